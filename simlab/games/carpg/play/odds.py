"""What `auto` expects of a roll. These estimates steer choices, and never decide what happens."""

from simlab.engine.lanes import (
    Ints,
    Mask,
    Reals,
    anywhere,
    highest,
    lowest,
    reals,
    rule,
    square_root,
    truncated,
    where,
    within,
)
from simlab.games.carpg.play.harm import armour_against
from simlab.games.carpg.play.rolls import needed
from simlab.games.carpg.play.state import (
    ACTIONS,
    AMOUNT,
    COST,
    FLAGS,
    HEALS,
    MOST_POWERS,
    Fighter,
    Numbers,
    Scene,
    power_of,
)

Curve = tuple[Reals, Reals]
"""A smooth step that stands for the chance of at least k successes: where it is at k = 0, and its slope."""


@rule
def curve(numbers: Numbers, dice: Ints) -> Curve:
    count = reals(highest(dice, 0))
    slope = 0.25 / square_root(count * numbers.die_variance * 0.001 + 0.02)
    return (count * numbers.die_mean * 0.001 + 0.45) * slope + 0.5, slope


@rule
def chance(pool: Curve, need: Ints) -> Reals:
    step = within(pool[0] - pool[1] * need, 0.0, 1.0)
    return step * step * (3.0 - 2.0 * step)


@rule
def _passes(numbers: Numbers, dice: Ints, rerolls: Ints, need: Ints) -> Reals:
    return chance(curve(numbers, dice + lowest(rerolls, dice)), need)


@rule
def hit_chance(numbers: Numbers, me: Fighter, foe: Fighter, more_dice: Ints) -> Reals:
    need = needed(numbers, foe.defense) - me.attack_automatic
    return _passes(numbers, me.attack_dice + more_dice, me.attack_rerolls, need)


@rule
def failure_chance(numbers: Numbers, me: Fighter, foe: Fighter, more_dice: int) -> Reals:
    """Of a defence against that foe. It is never 0."""
    need = needed(numbers, foe.attack_value) - me.defence_automatic
    return 1.02 - _passes(numbers, me.defence_dice + more_dice, me.defence_rerolls, need)


@rule
def threat(numbers: Numbers, me: Fighter, foe: Fighter) -> Reals:
    """The harm to expect from one of the foe's attacks. It is never 0."""
    return failure_chance(numbers, me, foe, 0) * highest(reals(foe.harm - armour_against(me, foe.weight)), 0.3)


@rule
def power_threat(foe: Fighter) -> Reals:
    """The harm to expect from an enemy's first power, while it has one to use."""
    power = power_of(foe, 0)
    ready = (foe.power_count > 0) & (foe.spent_powers & 1 == 0) & (power[FLAGS] & HEALS == 0)
    return where(ready, reals(power[AMOUNT]) * 0.5, 0.0)


@rule
def expected_harm(arena: Scene, me: Fighter, foe: Fighter, attack_type: Ints, most: Ints) -> Reals:
    """Of one attack that spends on damage, when harm past `most` is wasted."""
    numbers, style = arena.rules.numbers, arena.rules.attack_types[attack_type]
    harm = me.harm + style.harm - armour_against(foe, me.weight)
    total = hit_chance(numbers, me, foe, style.dice) * within(harm, 0, most)
    pool = curve(numbers, me.attack_dice + style.dice)
    need = needed(numbers, foe.defense) - me.attack_automatic
    for extra in range(1, 4):
        counts = (harm + extra > 0) & (harm + extra <= most) & (numbers.most_extra_successes >= extra)
        total += where(counts, chance(pool, need + extra), 0.0)
    return total


@rule
def ready_power(numbers: Numbers, mask: Mask, me: Fighter) -> tuple[Reals, Reals]:
    """The most Harm for an action, of the powers that a hero can pay for; and for what share of a turn it can pay."""
    most, share = reals(0.0), reals(0.0)
    for number in range(MOST_POWERS):
        if anywhere(mask & (me.power_count > number)):
            power = power_of(me, number)
            harm = reals(power[AMOUNT]) / highest(power[ACTIONS], 1)
            ready = (me.power_count > number) & (power[COST] <= me.power) & (power[FLAGS] & HEALS == 0)
            ready &= (power[ACTIONS] > 0) & (harm > most)
            uses = where(power[COST] == 0, numbers.actions, truncated(reals(me.power) / highest(power[COST], 1)))
            most = where(ready, harm, most)
            share = where(ready, reals(uses * power[ACTIONS]) / numbers.actions, share)
    return most, lowest(share, 1.0)


@rule
def foe_action_worth(arena: Scene, attack_worth: Reals) -> Reals:
    """What it is worth, in harm dealt, to cancel one enemy action: in a close fight, each side's round is equal."""
    return attack_worth * arena.fight.heroes_up / highest(arena.fight.villains_up, 1)
