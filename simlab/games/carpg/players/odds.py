"""What `auto` expects of a roll. These estimates steer choices, and never decide what happens."""

from simlab.engine.rules import Real, rule, square_root, within
from simlab.games.carpg.players.tactics import NEVER
from simlab.games.carpg.rules.harm import armour_against
from simlab.games.carpg.rules.rolls import needed
from simlab.games.carpg.rules.state import HEALS, Fighter, Numbers, Scene, power_of

ZERO, ONE = Real(0), Real(1)

type Curve = tuple[Real, Real]
"""A smooth step that stands for the chance of at least k successes: where it is at k = 0, and its slope."""


@rule
def _curve(numbers: Numbers, dice: int) -> Curve:
    count = Real(max(dice, 0))
    slope = 0.25 / square_root(count * numbers.die_variance * 0.001 + 0.02)
    return (count * numbers.die_mean * 0.001 + 0.45) * slope + 0.5, slope


@rule
def _chance(pool: Curve, need: int) -> Real:
    step = within(pool[0] - pool[1] * need, ZERO, ONE)
    return step * step * (3.0 - 2.0 * step)


@rule
def _rerolled(numbers: Numbers, dice: int, rerolls: int) -> Curve:
    return _curve(numbers, dice + min(rerolls, dice))


@rule
def attack_curve(numbers: Numbers, me: Fighter, more_dice: int = 0) -> Curve:
    return _rerolled(numbers, me.attack_dice + more_dice, me.attack_rerolls)


@rule
def defence_curve(numbers: Numbers, me: Fighter, more_dice: int = 0) -> Curve:
    return _rerolled(numbers, me.defence_dice + more_dice, me.defence_rerolls)


@rule
def hit_chance(numbers: Numbers, me: Fighter, foe: Fighter, attack: Curve) -> Real:
    return _chance(attack, needed(numbers, foe.defense) - me.attack_automatic)


@rule
def failure_chance(numbers: Numbers, me: Fighter, foe: Fighter, defence: Curve) -> Real:
    """Of a defence against that foe. It is never 0."""
    return 1.02 - _chance(defence, needed(numbers, foe.attack_value) - me.defence_automatic)


@rule
def threat(numbers: Numbers, me: Fighter, foe: Fighter, defence: Curve) -> Real:
    """The harm to expect from one of the foe's attacks. It is never 0."""
    return failure_chance(numbers, me, foe, defence) * max(Real(foe.harm - armour_against(me, foe.weight)), Real(0.3))


@rule
def powers_in_use(fighter: Fighter) -> int:
    return 0 if fighter.uses_powers == NEVER else fighter.power_count


@rule
def power_threat(foe: Fighter) -> Real:
    """The harm to expect from an enemy's first power, while it has one to use."""
    power = power_of(foe, 0)
    ready = powers_in_use(foe) > 0 and not foe.spent_powers & 1 and not power.flags & HEALS
    return Real(power.amount) * 0.5 if ready else ZERO


@rule
def expected_harm(arena: Scene, me: Fighter, foe: Fighter, attack_type: int, most: int) -> Real:
    """Of one attack that spends on damage, when harm past `most` is wasted."""
    numbers, style = arena.rules.numbers, arena.rules.attack_types[attack_type]
    harm = me.harm + style.harm - armour_against(foe, me.weight)
    total = hit_chance(numbers, me, foe, attack_curve(numbers, me, style.dice)) * within(harm, 0, most)
    pool = _curve(numbers, me.attack_dice + style.dice)
    need = needed(numbers, foe.defense) - me.attack_automatic
    for extra in 1, 2, 3:
        if 0 < harm + extra <= most and extra <= numbers.most_extra_successes:
            total += _chance(pool, need + extra)
    return total


@rule
def ready_power(numbers: Numbers, me: Fighter) -> tuple[Real, Real]:
    """The most Harm for an action, of the powers that a hero can pay for; and for what share of a turn it can pay."""
    most = share = ZERO
    for number in range(powers_in_use(me)):
        power = power_of(me, number)
        harm = Real(power.amount) / max(power.actions, 1)
        if power.cost <= me.power and not power.flags & HEALS and power.actions > 0 and harm > most:
            uses = me.power // power.cost if power.cost else numbers.actions
            most, share = harm, Real(uses * power.actions) / numbers.actions
    return most, min(share, ONE)


@rule
def foe_action_worth(arena: Scene, attack_worth: Real) -> Real:
    """What it is worth, in harm dealt, to cancel one enemy action: in a close fight, each side's round is equal."""
    return attack_worth * arena.fight.heroes_up / max(arena.fight.villains_up, 1)
