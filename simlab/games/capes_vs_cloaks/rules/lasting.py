"""Lasting effects. A fighter bears at most one from a foe, its bane, and one of its own, its boon.

Each changes the sheet in place, and is undone when it ends.
"""

from simlab.engine.arena import credit
from simlab.engine.journal import tell
from simlab.engine.rules import rule
from simlab.games.capes_vs_cloaks.rules import choices
from simlab.games.capes_vs_cloaks.rules.actions import NOTHING, rounds_of
from simlab.games.capes_vs_cloaks.rules.holds import end_hold, in_hold
from simlab.games.capes_vs_cloaks.rules.state import Arena, Fighter
from simlab.games.capes_vs_cloaks.rules.tally import DEALT, TAKEN


@rule
def _swap_changes(arena: Arena, bearer: Fighter, old: int, new: int) -> int:
    """Undo what one power changes on a sheet, and do what another does. Either may be NOTHING. Returns the new one."""
    if old != new:
        undone, done = arena.rules.actions[old], arena.rules.actions[new]
        bearer.combat += done.lasting_combat - undone.lasting_combat
        bearer.brawn += done.lasting_brawn - undone.lasting_brawn
        bearer.reflex += done.lasting_reflex - undone.lasting_reflex
        bearer.will += done.lasting_will - undone.lasting_will
        bearer.armour += done.lasting_armour - undone.lasting_armour
    return new


@rule
def _turns_borne(arena: Arena, bearer: Fighter, power: int) -> int:
    turns = rounds_of(arena.rules.actions[power], power)
    tell(t"  {power:action} lasts on {bearer} for {turns} {turns > 1:turn|turns}: Combat {bearer.combat}, "
         t"Brawn {bearer.brawn}, Reflex {bearer.reflex}, Will {bearer.will}, armour {bearer.armour}.")  # fmt: skip
    return turns


@rule
def lay_bane(arena: Arena, me: Fighter, target: Fighter, power: int) -> None:
    target.bane = _swap_changes(arena, target, target.bane, power)
    target.bane_turns, target.bane_from = _turns_borne(arena, target, power), me.seat


@rule
def take_boon(arena: Arena, me: Fighter, power: int) -> None:
    me.boon = _swap_changes(arena, me, me.boon, power)
    me.boon_turns = _turns_borne(arena, me, power)


@rule
def _suffer(arena: Arena, me: Fighter, power: int) -> int:
    lost = min(arena.rules.actions[power].lasting_damage, me.hp)
    if lost > 0:
        me.hp -= lost
        credit(me.seat, TAKEN, lost)
        choices.someone_was_hurt(arena)
        tell(t"{me} takes {lost} from {power:action}: {me.hp} of {me.full_hp} HP left{me.hp == 0:|, and is down}.")
    return lost


@rule
def bear_effects(arena: Arena, me: Fighter) -> None:
    """As a turn starts, count it off and take the damage."""
    if me.bane != NOTHING:
        me.bane_turns -= 1
        credit(me.bane_from, DEALT, _suffer(arena, me, me.bane))
    if me.boon != NOTHING:
        me.boon_turns -= 1
        _suffer(arena, me, me.boon)
    if me.hp == 0 and in_hold(me):
        tell("  The hold ends.")
        end_hold(arena, me)


@rule
def wear_off(arena: Arena, me: Fighter) -> None:
    """As a turn ends."""
    if me.bane != NOTHING and me.bane_turns == 0:
        tell(t"{me.bane:action} wears off {me}.")
        me.bane = _swap_changes(arena, me, me.bane, NOTHING)
    if me.boon != NOTHING and me.boon_turns == 0:
        tell(t"{me.boon:action} wears off {me}.")
        me.boon = _swap_changes(arena, me, me.boon, NOTHING)


@rule
def end_effects(arena: Arena, fighter: Fighter) -> None:
    fighter.bane = _swap_changes(arena, fighter, fighter.bane, NOTHING)
    fighter.boon = _swap_changes(arena, fighter, fighter.boon, NOTHING)
