"""Scripted tactics: the target, the action and the move."""

from simlab.engine.arena import MAX_SEATS
from simlab.engine.dice import Dice, roll
from simlab.engine.journal import tell
from simlab.engine.lanes import LARGEST, Ints, Mask, anywhere, highest, ints, lowest, magnitude, one_if, rule, where
from simlab.engine.turns import seat_of
from simlab.games.capes_vs_cloaks.play.actions import NOBODY_HURT, NOTHING, TURN_SPENT, range_of
from simlab.games.capes_vs_cloaks.play.field import (
    Gap,
    Legs,
    away_from,
    close_in,
    gap_after_moving,
    height_in_range,
    toward,
)
from simlab.games.capes_vs_cloaks.play.healing import most_hurt
from simlab.games.capes_vs_cloaks.play.options import forced_attack, possible, usable
from simlab.games.capes_vs_cloaks.play.state import NOBODY, TARGET_DIE, Arena, Fighter, any_custom, on_field


@rule
def _weakest_or_first(arena: Arena, me: Fighter, among_villains: Mask, forced: Mask, legs: Legs) -> Ints:
    chosen, least, among = ints(NOBODY), ints(LARGEST), ~among_villains
    hp_counts = where(me.targets_weakest | forced, -1, 0)
    needs_reach = on_field(arena) and anywhere(forced)
    span = ints(LARGEST)
    if needs_reach:
        attack = forced_attack(arena, me)
        span = where(forced, range_of(arena.rules.actions[attack], attack), span)
    for seat in range(len(arena.fighters)):
        if seat == arena.heroes:
            among = among_villains
        other = arena.fighters[seat]
        eligible = among & (other.hp > 0) & (me.seat != seat)
        if needs_reach:
            eligible &= gap_after_moving(me, legs, other).walking <= span
        rank, lot = where(eligible, other.hp & hp_counts, LARGEST), other.lot & (hp_counts | (MAX_SEATS - 1))
        chosen, least = where((rank < least) | ((rank == least) & (lot < chosen)), lot, chosen), lowest(rank, least)
    return where(chosen == NOBODY, NOBODY, seat_of(chosen))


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
def scripted_target(arena: Arena, choosing: Mask, me: Fighter, forced: Mask, legs: Legs, dice: Dice) -> Ints:
    """The foe that the script names or, for a forced attack, the weakest ally in reach."""
    among_villains = (me.seat < arena.heroes) ^ forced
    chosen = _weakest_or_first(arena, me, among_villains, forced, legs)
    random = choosing & me.targets_at_random & ~forced
    if anywhere(random):
        chosen = where(random, _at_random(arena, random, among_villains, dice), chosen)
    return chosen


@rule
def scripted_action(
    arena: Arena, me: Fighter, legs: Legs, pushing: Mask, energy: Ints, bars: Ints, gap: Gap
) -> tuple[Ints, Ints]:
    """The first possible action on the list, or else a Punch; and the first but for range and the cost of a Push."""
    chosen = where(~pushing & possible(arena, me.punch, energy, bars, gap), me.punch, NOTHING)
    wished = where(usable(arena.rules.actions[me.punch], me.energy, bars & ~TURN_SPENT), me.punch, NOTHING)
    for place in range(arena.rules.longest_list - 1, -1, -1):
        own = me.actions[place]
        own_bars = bars
        if any_custom(arena):
            own_bars |= where(most_hurt(arena, me, legs, own)[0] == NOBODY, NOBODY_HURT, 0)
        chosen = where(possible(arena, own, energy, own_bars, gap), own, chosen)
        wished = where(usable(arena.rules.actions[own], me.energy, own_bars & ~TURN_SPENT), own, wished)
    return chosen, wished


@rule
def spot_in_range(arena: Arena, me: Fighter, legs: Legs, target: Fighter, span: Ints) -> tuple[Ints, Ints]:
    """Just near enough, on foot if that will do, and as near to the height it keeps as the range allows."""
    gap = gap_after_moving(me, legs, target)
    fly = where((gap.walking <= span) & ((me.keep_height == 0) | (gap.flying > span)), 0, legs.fly)
    height = height_in_range(arena, highest(me.keep_height, lowest(me.height, target.height)), target, span)
    return close_in(me, target, span, where(fly > 0, fly, legs.walk)), toward(me.height, height, fly)


@rule
def spot_to_keep(arena: Arena, me: Fighter, legs: Legs, target: Fighter) -> tuple[Ints, Ints]:
    """Back off to the distance that the script keeps, at the height that it keeps."""
    wanted = where(
        me.keep_height > 0, lowest(me.keep_height, arena.rules.numbers.ceiling), lowest(me.height, target.height)
    )
    height = toward(me.height, wanted, legs.fly)
    speed = where((height > 0) | (me.height > 0), legs.fly, legs.walk)
    too_near = highest(me.keep_distance - magnitude(me.x - target.x), 0)
    return away_from(arena, me, target, lowest(too_near, speed)), height
