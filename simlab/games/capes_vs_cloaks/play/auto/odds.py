"""Quick estimates of a roll's chance and a hit's damage, from the table and the rules in force."""

from simlab.engine.lanes import Ints, Mask, Reals, anywhere, highest, lowest, reals, rule, where, within
from simlab.games.capes_vs_cloaks.play.numbers import Numbers
from simlab.games.capes_vs_cloaks.play.rolls import best_roll_needed, creature_serves, levels_above, will_save_number
from simlab.games.capes_vs_cloaks.play.state import EIGHTHS, Arena, Fighter

TINY = 0.01


@rule
def share(number: Reals) -> Reals:
    return within(number, 0.0, 1.0)


@rule
def chance(numbers: Numbers, number: Ints) -> Reals:
    return reals(within(best_roll_needed(numbers, number), 0, numbers.roll_sides)) * (1.0 / reals(numbers.roll_sides))


@rule
def with_edge(plain: Reals, advantage: Mask, disadvantage: Mask) -> Reals:
    swing = plain * (1.0 - plain)
    return where(advantage ^ disadvantage, where(advantage, plain + swing, plain - swing), plain)


@rule
def fails_save(numbers: Numbers, saver: Fighter, attacker: Fighter) -> Reals:
    return 1.0 - chance(numbers, will_save_number(numbers, saver, attacker))


@rule
def supply(fighter: Fighter) -> Ints:
    """Its Energy, counting one Second Wind still to come."""
    return fighter.energy + where(fighter.winds_left > 0, lowest(fighter.wind_energy, fighter.full_energy), 0)


@rule
def at_least_minimum(numbers: Numbers, mean: Reals) -> Reals:
    """Near the minimum, low rolls are raised to it while high ones still count."""
    return highest(mean, reals(numbers.min_damage) + 0.3 * highest(mean, 0.0))


@rule
def fly_back_adds(numbers: Numbers, mean: Reals, target: Fighter) -> Reals:
    """A ramp across the thresholds, about as wide as the dice's spread."""
    start = reals(where(target.immovable, numbers.crash_threshold, numbers.fly_back_threshold) - 4)
    span = reals(highest(numbers.crash_threshold - numbers.fly_back_threshold, 0) + 8)
    slope = where(target.immovable, reals(numbers.fly_back_damage) * 0.125, reals(numbers.crash_damage) / span)
    return within(
        (mean - start) * slope, 0.0, reals(where(target.immovable, numbers.fly_back_damage, numbers.crash_damage))
    )


@rule
def affordable_hit(numbers: Numbers, attacker: Fighter, target: Fighter, energy: Ints) -> Reals:
    """What a hit does with the best aimed attack that `energy` pays for."""
    eighths = where(energy >= attacker.aimed_cost, attacker.aimed_damage, attacker.punch_damage)
    soaked = numbers.toughness_per_level * levels_above(target, attacker) + target.armour
    mean = reals(eighths) * (1 / EIGHTHS) - soaked
    return where(eighths > 0, at_least_minimum(numbers, mean) + fly_back_adds(numbers, mean, target), 0.0)


@rule
def hits_a_dodger(arena: Arena, attacker: Fighter) -> Reals:
    plain = chance(arena.rules.numbers, attacker.combat)
    return where(creature_serves(arena, attacker), plain, plain * plain)


@rule
def hits_otherwise(arena: Arena, attacker: Fighter, target: Fighter) -> Reals:
    numbers = arena.rules.numbers
    plain = chance(numbers, attacker.combat)
    rolled = with_edge(plain, creature_serves(arena, attacker), target.reflex > attacker.combat)
    return where(target.reflex <= numbers.auto_hit_reflex, 1.0, rolled)


@rule
def affordable_saved_attack(numbers: Numbers, attacker: Fighter, target: Fighter, energy: Ints) -> Reals:
    """What the attacker's best attack that allows a save does on average, or 0 if `energy` doesn't pay for it."""
    pays = (energy >= attacker.saved_cost) & (attacker.saved_damage > 0)
    if not anywhere(pays):
        return reals(0.0)
    mean = reals(attacker.saved_damage) * (1 / EIGHTHS) - numbers.toughness_per_level * levels_above(target, attacker)
    return where(pays, highest(mean, reals(numbers.min_damage)) * fails_save(numbers, target, attacker), 0.0)


@rule
def best_blow(arena: Arena, me: Fighter, foe: Fighter, energy: Ints) -> Reals:
    """The mean damage of the fighter's best attack that `energy` pays for, on a foe that isn't dodging."""
    aimed = affordable_hit(arena.rules.numbers, me, foe, energy) * hits_otherwise(arena, me, foe)
    return highest(highest(aimed, affordable_saved_attack(arena.rules.numbers, me, foe, energy)), TINY)


@rule
def range_in_force(fighter: Fighter, energy: Ints) -> Ints:
    short = where(energy >= fighter.cheap_cost, fighter.cheap_range, fighter.punch_range)
    return where(energy >= lowest(fighter.aimed_cost, fighter.saved_cost), fighter.attack_range, short)
