"""Does what a hero's `tactics` say. `auto` is one such script."""

from simlab.engine.arena import Arena
from simlab.engine.decisions import Player
from simlab.engine.dice import die, moment
from simlab.engine.rules import rule
from simlab.games.cape_and_bureau.rules import choices
from simlab.games.cape_and_bureau.rules.acts import best_drive
from simlab.games.cape_and_bureau.rules.state import TEAM_UP_BEAT, Adventure, Book, Hero


class Outlook(Adventure, memory=True):
    occasion: int = 100
    """One d100 a round says who is willing to team up."""
    could_fail: bool
    """Whether bad rolls could put everyone out of action before the next chance to rest."""


type Watched = Arena[Hero, Outlook, Book]


@rule
def _look_ahead(arena: Watched) -> None:
    fight, numbers = arena.fight, arena.rules.numbers
    if arena.rules.anyone_teams_up:
        fight.occasion = die(moment(fight, fight.round, 0, TEAM_UP_BEAT), 0, 100)
    if arena.rules.anyone_rests:
        fight.could_fail = best_drive(arena.fighters) <= numbers.rolls_between_rests * numbers.drive_lost


@rule
def _call_for_rest(arena: Watched, me: Hero) -> bool:
    if not arena.rules.anyone_rests:
        return False
    fight = arena.fight
    planned = fight.between_acts and fight.act == me.rest_before_act
    return planned or me.drive < me.rest_below or (me.rest_to_last and fight.could_fail)


@rule
def _team_up(arena: Watched, me: Hero) -> bool:
    return arena.fight.occasion <= me.team_up_percent


SCRIPT = Player(
    {choices.round_begins: _look_ahead, choices.call_for_rest: _call_for_rest, choices.team_up: _team_up},
    fight_memory=Outlook,
)
