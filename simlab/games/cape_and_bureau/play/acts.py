"""An adventure from start to end. A step is a round: one roll for each hero."""

from simlab.engine.arena import HEROES_WIN, VILLAINS_WIN, luck
from simlab.engine.dice import moment, roll
from simlab.engine.journal import tell
from simlab.engine.lanes import Mask, anywhere, one_if, rule, where
from simlab.games.cape_and_bureau.play.rests import best_drive, take_a_rest
from simlab.games.cape_and_bureau.play.rolls import roll_in_turn
from simlab.games.cape_and_bureau.play.state import ACT_BEAT, Story


@rule
def begin(arena: Story, fresh: Mask) -> None:
    fight = arena.fight
    fight.round, fight.act = where(fresh, 0, fight.round), where(fresh, 0, fight.act)
    fight.rolls_left = where(fresh, 0, fight.rolls_left)
    for seat in range(len(arena.fighters)):
        hero = arena.fighters[seat]
        hero.drive = where(fresh, arena.rules.numbers.full_drive, hero.drive)


@rule
def open_act(arena: Story, opening: Mask) -> None:
    fight = arena.fight
    fight.act += one_if(opening)
    pace = roll(moment(luck(fight), fight.act, 0, ACT_BEAT), 0, arena.rules.numbers.paces)
    fight.rolls_left = where(opening, arena.rules.paces[pace - 1].rolls, fight.rolls_left)
    tell(opening, "Act {} begins: {} {:rolls|roll} for each hero.", fight.act, fight.rolls_left, fight.rolls_left == 1)


@rule
def step(arena: Story, live: Mask) -> Mask:
    fight = arena.fight
    fight.round += one_if(live)
    tell(live, "{:round}", fight.round)
    new_act = live & (fight.rolls_left == 0)
    if anywhere(new_act):
        open_act(arena, new_act)
    if arena.rules.anyone_rests:
        take_a_rest(arena, live, new_act)
    roll_in_turn(arena, live)
    fight.rolls_left -= one_if(live)
    failed = live & (best_drive(arena) == 0)
    ended = failed | (live & (fight.rolls_left == 0) & (fight.act == arena.rules.acts))
    fight.outcome = where(live, where(failed, VILLAINS_WIN, HEROES_WIN), fight.outcome)
    tell(ended, "{:The team has lasted|Everyone is out of action: the team fails its objective}.", failed)
    return ended
