"""Use Power. Powers always work, and reach anyone."""

from simlab.engine.journal import tell
from simlab.engine.lanes import Ints, Mask, Reals, anywhere, highest, ints, lowest, reals, rule, where, within
from simlab.games.carpg.play.harm import armour_against_powers, do_harm, do_mental_harm, moves_short
from simlab.games.carpg.play.odds import expected_harm, foe_action_worth, threat
from simlab.games.carpg.play.state import (
    ACTIONS,
    AMOUNT,
    AUTO,
    COST,
    FLAGS,
    HEALS,
    MENTAL,
    MOST_POWERS,
    ONCE,
    Fighter,
    Power,
    Scene,
    power_of,
)
from simlab.games.carpg.play.targets import neediest_ally


@rule
def _gain(
    arena: Scene, me: Fighter, foe: Fighter, power: Power, wound: Ints, attack_worth: Reals, may_attack: Mask
) -> Reals:
    """What `auto` makes of a power, over the attacks that it displaces."""
    numbers = arena.rules.numbers
    harm = reals(within(power[AMOUNT] - armour_against_powers(numbers, foe), 0, foe.hp))
    healing = foe_action_worth(arena, attack_worth + 0.1) * lowest(power[AMOUNT], wound) / threat(numbers, me, foe)
    worth = where(power[FLAGS] & HEALS != 0, where(wound * 2 >= power[AMOUNT], healing, 0.0), harm)
    must_close_in = (moves_short(me, foe) > 0) & (foe.reach > 0) & (harm < reals(foe.hp))  # so it only puts off a Move
    return worth - where(may_attack | must_close_in, attack_worth * power[ACTIONS], 0.0)


@rule
def _choose(arena: Scene, mask: Mask, me: Fighter, foe: Fighter, wound: Ints, may_attack: Mask) -> tuple[Ints, Power]:
    """The power's number, or -1, and its words. A script takes the first that it can pay for.

    `auto` takes the best for its cost, and keeps its Power if that one must wait for the next turn.
    """
    fight, weighs = arena.fight, me.uses_powers == AUTO
    chosen, best, words = ints(-1), reals(0.0), (ints(0), ints(0), ints(0), ints(0))
    attack_worth = expected_harm(arena, me, foe, me.attack_type, foe.hp)
    for number in range(MOST_POWERS):
        able = mask & (me.power_count > number) & ((me.spent_powers | fight.used_powers) & (1 << number) == 0)
        if not anywhere(able):
            continue
        power = power_of(me, number)
        has_time = power[ACTIONS] <= fight.actions
        saves_up = weighs & (power[COST] > 0) & (me.power_per_turn == 0)
        able &= (power[COST] <= me.power) & (has_time | saves_up)
        able &= (power[FLAGS] & HEALS == 0) | (wound > 0)
        gain = _gain(arena, me, foe, power, wound, attack_worth, may_attack) / (reals(power[COST]) + 1.0)
        able &= where(weighs, gain > best, chosen < 0)
        chosen, best = where(able, where(has_time, number, -1), chosen), where(able, gain, best)
        use = able & has_time
        words = (
            where(use, power[AMOUNT], where(able, 0, words[AMOUNT])),
            where(use, power[COST], where(able, 0, words[COST])),
            where(use, power[ACTIONS], where(able, 0, words[ACTIONS])),
            where(use, power[FLAGS], where(able, 0, words[FLAGS])),
        )
    return chosen, words


@rule
def use_power(arena: Scene, mask: Mask, me: Fighter, foe: Fighter, may_attack: Mask) -> Mask:
    """Returns the lanes in which it used one."""
    fight, numbers = arena.fight, arena.rules.numbers
    neediest, wound = neediest_ally(arena, me)
    number, power = _choose(arena, mask, me, foe, wound, may_attack)
    using = number >= 0
    if not anywhere(using):
        return using
    heals = power[FLAGS] & HEALS != 0
    mental = (power[FLAGS] & MENTAL != 0) & foe.rolls
    bit = ints(1) << highest(number, 0)
    me.power -= power[COST]
    me.spent_powers |= where(power[FLAGS] & ONCE != 0, bit, 0)
    fight.used_powers |= where(using & (power[ACTIONS] == 0), bit, 0)
    fight.actions -= power[ACTIONS]
    tell(
        using,
        "{:name} uses {:power} on {:name}.",
        me.seat,
        me.seat * MOST_POWERS + number,
        where(heals, neediest, foe.seat),
    )
    tell(power[COST] > 0, "  It costs {} Power: {} left.", power[COST], me.power)
    do_harm(using & ~heals & ~mental, me, foe, power[AMOUNT], armour_against_powers(numbers, foe))
    do_mental_harm(numbers, mental, me, foe, power[AMOUNT])
    ally = arena.fighters[neediest]
    ally.hp += where(heals, lowest(power[AMOUNT], wound), 0)
    tell(heals, "  {:name} is back at {} Health.", neediest, ally.hp)
    return using
