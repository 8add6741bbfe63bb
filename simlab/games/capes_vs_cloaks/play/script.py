"""Scripted tactics, and the forced action of a controlled fighter."""

from simlab.engine.dice import Dice, roll
from simlab.engine.journal import tell
from simlab.engine.lanes import LARGEST, Ints, Mask, anywhere, ints, lowest, one_if, rule, where
from simlab.games.capes_vs_cloaks.play.holds import in_hold, is_held
from simlab.games.capes_vs_cloaks.play.rolls import creature_serves
from simlab.games.capes_vs_cloaks.play.state import (
    BUFFER_UP,
    CREATURE_SERVING,
    IN_HOLD,
    NO_DODGE,
    NOBODY,
    NOT_HELD,
    NOTHING,
    TARGET_CONTROLLED,
    TARGET_DIE,
    TARGET_IN_HOLD,
    TARGET_READ,
    Action,
    Arena,
    Fighter,
)


@rule
def _weakest_or_first(arena: Arena, among_villains: Mask, weakest: Mask, skip: Ints) -> Ints:
    chosen, least, among = ints(NOBODY), ints(LARGEST), ~among_villains
    hp_counts = where(weakest, -1, 0)
    for seat in range(len(arena.fighters)):
        if seat == arena.heroes:
            among = among_villains
        hp = arena.fighters[seat].hp
        rank = where(among & (hp > 0) & (skip != seat), hp & hp_counts, LARGEST)
        chosen, least = where(rank < least, seat, chosen), lowest(rank, least)
    return chosen


@rule
def _at_random(arena: Arena, choosing: Mask, among_villains: Mask, dice: Dice) -> Ints:
    fight = arena.fight
    standing = where(among_villains, fight.villains_up, fight.heroes_up)
    face = roll(dice, TARGET_DIE, standing)
    tell(choosing & (standing > 1), "A random target: d{} shows {}.", standing, face)
    chosen, to_go = ints(0), face + where(among_villains, fight.heroes_up, 0)
    for seat in range(len(arena.fighters)):
        to_go -= one_if(arena.fighters[seat].hp > 0)
        chosen += one_if(to_go > 0)
    return chosen


@rule
def scripted_target(arena: Arena, choosing: Mask, me: Fighter, forced: Mask, dice: Dice) -> Ints:
    """The foe that the script names or, for a forced attack, the weakest ally."""
    among_villains = (me.seat < arena.heroes) ^ forced
    chosen = _weakest_or_first(arena, among_villains, me.targets_weakest | forced, me.seat)
    random = choosing & me.targets_at_random & ~forced
    if anywhere(random):
        chosen = where(random, _at_random(arena, random, among_villains, dice), chosen)
    return chosen


@rule
def situation(arena: Arena, me: Fighter, target: Fighter, pushing: Mask) -> Ints:
    """All that might bar an action just now, as bits."""
    return (
        where(in_hold(me), IN_HOLD, 0)
        | where(is_held(me), 0, NOT_HELD)
        | where(in_hold(target), TARGET_IN_HOLD, 0)
        | where(target.controlled, TARGET_CONTROLLED, 0)
        | where(me.read == target.seat, TARGET_READ, 0)
        | where(creature_serves(arena, me), CREATURE_SERVING, 0)
        | where(me.buffer > 0, BUFFER_UP, 0)
        | where(me.dodging | (pushing & ~arena.rules.numbers.dodge_with_push), NO_DODGE, 0)
    )


@rule
def usable(action: Action, energy: Ints, bars: Ints) -> Mask:
    return (action.cost <= energy) & (action.barred_by & bars == 0)


@rule
def scripted_action(arena: Arena, choosing: Mask, me: Fighter, energy: Ints, bars: Ints) -> Ints:
    """The first usable action on the fighter's list."""
    chosen = ints(NOTHING)
    for place in range(arena.rules.longest_list - 1, -1, -1):
        own = me.actions[place]
        chosen = where(usable(arena.rules.actions[own], energy, bars), own, chosen)
    return where(choosing, chosen, NOTHING)


@rule
def if_usable(arena: Arena, own: Ints, energy: Ints, bars: Ints) -> Ints:
    return where(usable(arena.rules.actions[own], energy, bars), own, NOTHING)
