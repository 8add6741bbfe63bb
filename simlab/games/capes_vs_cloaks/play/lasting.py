"""Lasting effects. A fighter bears at most one from a foe, its bane, and one of its own, its boon.

Each changes the sheet in place, and is undone when it ends.
"""

from simlab.engine.journal import tell
from simlab.engine.lanes import Ints, Mask, anywhere, ints, lowest, one_if, rule, where
from simlab.games.capes_vs_cloaks.play.actions import NOTHING, rounds_of
from simlab.games.capes_vs_cloaks.play.holds import in_hold, leave_hold
from simlab.games.capes_vs_cloaks.play.state import Arena, Fighter


@rule
def swap_changes(arena: Arena, bearer: Fighter, old: Ints, new: Ints) -> None:
    """Undo what one action changes on a sheet, and do what another does. Either may be NOTHING."""
    undone, done = arena.rules.actions[old], arena.rules.actions[new]
    bearer.combat += done.lasting_combat - undone.lasting_combat
    bearer.brawn += done.lasting_brawn - undone.lasting_brawn
    bearer.reflex += done.lasting_reflex - undone.lasting_reflex
    bearer.will += done.lasting_will - undone.lasting_will
    bearer.armour += done.lasting_armour - undone.lasting_armour


@rule
def _replace(arena: Arena, mask: Mask, bearer: Fighter, old: Ints, new: Ints | int) -> Ints:
    now = where(mask, new, old)
    if anywhere(now != old):
        swap_changes(arena, bearer, old, now)
    return now


@rule
def _tell_borne(mask: Mask, bearer: Fighter, own: Ints, rounds: Ints) -> None:
    tell(mask, "  {:action} lasts on {:name} for {} {:turn|turns}: Combat {}, Brawn {}, Reflex {}, Will {}, armour {}.",
         own, bearer.seat, rounds, rounds > 1, bearer.combat, bearer.brawn, bearer.reflex, bearer.will,
         bearer.armour)  # fmt: skip


@rule
def lay_bane(arena: Arena, lands: Mask, me: Fighter, target: Fighter, own: Ints) -> None:
    if anywhere(lands):
        target.bane = _replace(arena, lands, target, target.bane, own)
        target.bane_turns = where(lands, rounds_of(arena.rules.actions[own], own), target.bane_turns)
        target.bane_from = where(lands, me.seat, target.bane_from)
        _tell_borne(lands, target, own, target.bane_turns)


@rule
def take_boon(arena: Arena, works: Mask, me: Fighter, own: Ints) -> None:
    if anywhere(works):
        me.boon = _replace(arena, works, me, me.boon, own)
        me.boon_turns = where(works, rounds_of(arena.rules.actions[own], own), me.boon_turns)
        _tell_borne(works, me, own, me.boon_turns)


@rule
def _suffer(arena: Arena, opening: Mask, me: Fighter, own: Ints) -> Ints:
    lost = where(opening, lowest(arena.rules.actions[own].lasting_damage, me.hp), 0)
    me.hp -= lost
    tell(lost > 0, "{:name} takes {} from {:action}: {} of {} HP left{:|, and is down}.",
         me.seat, lost, own, me.hp, me.full_hp, me.hp == 0)  # fmt: skip
    return lost


@rule
def bear_effects(arena: Arena, opening: Mask, me: Fighter) -> Mask:
    """As a turn starts, count it off and take the damage. Returns where that brings the fighter down."""
    fight = arena.fight
    fight.bane_took, fight.lasting_took = ints(0), ints(0)
    bearing = opening & ((me.bane != NOTHING) | (me.boon != NOTHING))
    if anywhere(bearing):
        me.bane_turns -= one_if(opening & (me.bane != NOTHING))
        me.boon_turns -= one_if(opening & (me.boon != NOTHING))
        fight.bane_took, fight.bane_from = _suffer(arena, opening, me, me.bane), me.bane_from
        fight.lasting_took = fight.bane_took + _suffer(arena, opening, me, me.boon)
        drops = bearing & (me.hp == 0) & in_hold(me)
        tell(drops, "  The hold ends.")
        leave_hold(arena, drops, me)
    return bearing & (me.hp == 0)


@rule
def _end_effects(arena: Arena, bane_ends: Mask, boon_ends: Mask, fighter: Fighter) -> None:
    fighter.bane = _replace(arena, bane_ends, fighter, fighter.bane, NOTHING)
    fighter.boon = _replace(arena, boon_ends, fighter, fighter.boon, NOTHING)


@rule
def wear_off(arena: Arena, ending: Mask, me: Fighter) -> None:
    """As a turn ends."""
    bane_ends = ending & (me.bane != NOTHING) & (me.bane_turns == 0)
    boon_ends = ending & (me.boon != NOTHING) & (me.boon_turns == 0)
    if anywhere(bane_ends | boon_ends):
        tell(bane_ends, "{:action} wears off {:name}.", me.bane, me.seat)
        tell(boon_ends, "{:action} wears off {:name}.", me.boon, me.seat)
        _end_effects(arena, bane_ends, boon_ends, me)


@rule
def shake_off(arena: Arena, starting: Mask, fighter: Fighter) -> None:
    """As a fight starts: a lane keeps its sheets from one fight to the next."""
    _end_effects(arena, starting, starting, fighter)
