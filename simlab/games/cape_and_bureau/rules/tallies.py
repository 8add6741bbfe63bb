"""What each hero did, over the whole adventure and act by act."""

from simlab.engine.arena import credit
from simlab.engine.rules import known_between, rule
from simlab.engine.turns import SURVIVED
from simlab.games.cape_and_bureau.rules.state import MAX_ACTS, Hero, Story

_OF_THE_WHOLE = ("rolls", "bad", "cost", "clean", "extra", "intel", "together", "rests", "drive")
_OF_AN_ACT = (*_OF_THE_WHOLE, "out", "failed")
ROLLS, BAD, _, _, _, INTEL, TOGETHER, RESTS, _DRIVE, _OUT, _FAILED = range(len(_OF_AN_ACT))
_WHOLE, _FIRST_ACT = 1, 1 + len(_OF_THE_WHOLE)


def tally_columns(acts: int) -> tuple[str, ...]:
    return "survived", *_OF_THE_WHOLE, *(f"act {act} {name}" for act in range(1, acts + 1) for name in _OF_AN_ACT)


@rule
def _column(act: int, tally: int) -> int:
    return _FIRST_ACT + (known_between(act, 1, MAX_ACTS) - 1) * len(_OF_AN_ACT) + tally


@rule
def count(arena: Story, hero: Hero, tally: int) -> None:
    credit(hero.seat, _WHOLE + tally)
    credit(hero.seat, _column(arena.fight.act, tally))


@rule
def close_act(arena: Story, failed: bool, ended: bool) -> None:
    act = arena.fight.act
    for hero in arena.fighters:
        credit(hero.seat, _column(act, _DRIVE), hero.drive)
        credit(hero.seat, _column(act, _OUT), hero.drive == 0)
        if ended:
            credit(hero.seat, SURVIVED, hero.drive > 0)
            credit(hero.seat, _WHOLE + _DRIVE, hero.drive)
        credit(hero.seat, _column(act, _FAILED), failed)
        # A team that has failed stays out in the acts that it never reaches, or those would flatter the game.
        for other in range(2, arena.rules.acts + 1):
            credit(hero.seat, _column(other, _OUT), failed and other > act)
