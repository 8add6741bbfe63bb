"""Quick estimates of a roll's chance and a hit's damage, from the table and the rules in force."""

from simlab.engine.rules import Real, rule, within
from simlab.games.capes_vs_cloaks.players.sheet import EIGHTHS, Arena, Fighter
from simlab.games.capes_vs_cloaks.rules.numbers import Numbers
from simlab.games.capes_vs_cloaks.rules.rolls import best_roll_needed, creature_serves, levels_above, will_save_number

ZERO, ONE, TINY = Real(0), Real(1), Real(0.01)


@rule
def at_least(number: float, least: float) -> Real:
    return Real(max(number, least))


@rule
def at_most(number: float, most: float) -> Real:
    return Real(min(number, most))


@rule
def between(number: float, least: float, most: float) -> Real:
    return Real(within(number, least, most))


@rule
def share(number: float) -> Real:
    return between(number, 0, 1)


@rule
def chance(numbers: Numbers, number: int) -> Real:
    return within(best_roll_needed(numbers, number), 0, numbers.roll_sides) * (ONE / numbers.roll_sides)


@rule
def with_edge(plain: Real, advantage: bool, disadvantage: bool) -> Real:
    swing = plain * (1 - plain)
    return plain if advantage == disadvantage else plain + swing if advantage else plain - swing


@rule
def fails_save(numbers: Numbers, saver: Fighter, attacker: Fighter) -> Real:
    return 1 - chance(numbers, will_save_number(numbers, saver, attacker))


@rule
def supply(fighter: Fighter) -> int:
    """Its Energy, counting one Second Wind still to come."""
    return fighter.energy + (min(fighter.wind_energy, fighter.full_energy) if fighter.winds_left > 0 else 0)


@rule
def power_cost(fighter: Fighter) -> int:
    return min(fighter.aimed_cost, fighter.saved_cost, 1_000)


@rule
def at_least_minimum(numbers: Numbers, mean: Real) -> Real:
    """Near the minimum, low rolls are raised to it while high ones still count."""
    return at_least(mean, numbers.min_damage + 0.3 * at_least(mean, 0))


@rule
def fly_back_adds(numbers: Numbers, mean: Real, target: Fighter) -> Real:
    """A ramp across the thresholds, about as wide as the dice's spread."""
    span = max(numbers.crash_threshold - numbers.fly_back_threshold, 0) + 8
    start, slope, most = (
        (numbers.crash_threshold, Real(numbers.fly_back_damage) * 0.125, numbers.fly_back_damage)
        if target.immovable
        else (numbers.fly_back_threshold, Real(numbers.crash_damage) / span, numbers.crash_damage)
    )
    return between((mean - (start - 4)) * slope, 0, most)


@rule
def affordable_hit(numbers: Numbers, attacker: Fighter, target: Fighter, energy: int) -> Real:
    """What a hit does with the best aimed attack that `energy` pays for."""
    eighths = attacker.aimed_damage if energy >= attacker.aimed_cost else attacker.punch_damage
    soaked = numbers.toughness_per_level * levels_above(target, attacker) + target.armour
    mean = Real(eighths) * (1 / EIGHTHS) - soaked
    hit = at_least_minimum(numbers, mean) + fly_back_adds(numbers, mean, target)
    return hit if eighths > 0 else ZERO


@rule
def hits_a_dodger(arena: Arena, attacker: Fighter) -> Real:
    plain = chance(arena.rules.numbers, attacker.combat)
    return plain if creature_serves(arena, attacker) else plain * plain


@rule
def hits_otherwise(arena: Arena, attacker: Fighter, target: Fighter) -> Real:
    numbers = arena.rules.numbers
    rolled = with_edge(
        chance(numbers, attacker.combat), creature_serves(arena, attacker), target.reflex > attacker.combat
    )
    return ONE if target.reflex <= numbers.auto_hit_reflex else rolled


@rule
def affordable_saved_attack(numbers: Numbers, attacker: Fighter, target: Fighter, energy: int) -> Real:
    """What the attacker's best attack that allows a save does on average, or 0 if `energy` doesn't pay for it."""
    if energy < attacker.saved_cost or attacker.saved_damage <= 0:
        return ZERO
    mean = Real(attacker.saved_damage) * (1 / EIGHTHS) - numbers.toughness_per_level * levels_above(target, attacker)
    return at_least(mean, numbers.min_damage) * fails_save(numbers, target, attacker)


@rule
def best_blow(arena: Arena, me: Fighter, foe: Fighter, energy: int) -> Real:
    """The mean damage of the fighter's best attack that `energy` pays for, on a foe that isn't dodging."""
    aimed = affordable_hit(arena.rules.numbers, me, foe, energy) * hits_otherwise(arena, me, foe)
    return max(aimed, affordable_saved_attack(arena.rules.numbers, me, foe, energy), TINY)


@rule
def range_in_force(fighter: Fighter, energy: int) -> int:
    if energy >= min(fighter.aimed_cost, fighter.saved_cost):
        return fighter.attack_range
    return fighter.cheap_range if energy >= fighter.cheap_cost else fighter.punch_range
