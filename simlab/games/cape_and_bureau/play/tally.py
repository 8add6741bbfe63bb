"""What each hero did, over the whole adventure and act by act."""

from simlab.engine.arena import VILLAINS_WIN, Ledger, credit
from simlab.engine.lanes import Ints, Mask, anywhere, ints, rule
from simlab.games.cape_and_bureau.play.rolls import result_of
from simlab.games.cape_and_bureau.play.state import Story

_OF_THE_WHOLE = ("rolls", "bad", "cost", "clean", "extra", "intel", "together", "rests", "drive")
_OF_AN_ACT = (*_OF_THE_WHOLE, "out", "failed")
_ROLLS, _BAD, _, _, _, _INTEL, _TOGETHER, _RESTS, _DRIVE, _OUT, _FAILED = range(len(_OF_AN_ACT))
_SURVIVED, _WHOLE, _FIRST_ACT, _PER_ACT = 0, 1, 1 + len(_OF_THE_WHOLE), len(_OF_AN_ACT)


def tally_columns(acts: int) -> tuple[str, ...]:
    return "survived", *_OF_THE_WHOLE, *(f"act {act} {name}" for act in range(1, acts + 1) for name in _OF_AN_ACT)


@rule
def _column(act: Ints, offset: Ints | int) -> Ints:
    return (act - 1) * _PER_ACT + _FIRST_ACT + offset


@rule
def _count(ledger: Ledger, mask: Mask, seat: int, act: Ints, offset: Ints) -> None:
    credit(ledger, mask, ints(seat), offset + _WHOLE, ints(1))
    credit(ledger, mask, ints(seat), _column(act, offset), ints(1))


@rule
def _tally_round(arena: Story, seat: int, live: Mask, ledger: Ledger) -> None:
    hero, act = arena.fighters[seat], arena.fight.act
    _count(ledger, live & hero.rolled, seat, act, ints(_ROLLS))
    _count(ledger, live & hero.rolled, seat, act, result_of(hero.successes, arena.rules.numbers) + _BAD)
    _count(ledger, live & hero.intel, seat, act, ints(_INTEL))
    _count(ledger, live & hero.together, seat, act, ints(_TOGETHER))
    _count(ledger, live & hero.rested, seat, act, ints(_RESTS))


@rule
def _tally_ends(arena: Story, seat: int, act_over: Mask, ended: Mask, ledger: Ledger) -> None:
    fight, drive, here = arena.fight, arena.fighters[seat].drive, ints(seat)
    failed = ended & (fight.outcome == VILLAINS_WIN)
    credit(ledger, act_over, here, _column(fight.act, _DRIVE), drive)
    credit(ledger, act_over & (drive == 0), here, _column(fight.act, _OUT), ints(1))
    credit(ledger, failed, here, _column(fight.act, _FAILED), ints(1))
    credit(ledger, ended & (drive > 0), here, ints(_SURVIVED), ints(1))
    credit(ledger, ended, here, ints(_WHOLE + _DRIVE), drive)
    # A team that has failed stays out in the acts that it never reaches, or those would flatter the game.
    for later in range(2, arena.rules.acts + 1):
        credit(ledger, failed & (fight.act < later), here, _column(ints(later), _OUT), ints(1))


@rule
def tally(arena: Story, live: Mask, ended: Mask, ledger: Ledger) -> None:
    act_over = ended | (live & (arena.fight.rolls_left == 0))
    for seat in range(len(arena.fighters)):
        _tally_round(arena, seat, live, ledger)
        if anywhere(act_over):
            _tally_ends(arena, seat, act_over, ended, ledger)
