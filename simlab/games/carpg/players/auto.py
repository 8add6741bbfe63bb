"""What `auto` makes of a target, a power, and the things that extra successes buy."""

from typing import NamedTuple

from simlab.engine.rules import LARGEST, Real, rule, within
from simlab.engine.turns import LAST_TICKET, seat_of
from simlab.games.carpg.players.odds import (
    ONE,
    ZERO,
    Curve,
    attack_curve,
    defence_curve,
    expected_harm,
    failure_chance,
    foe_action_worth,
    hit_chance,
    power_threat,
    ready_power,
    threat,
)
from simlab.games.carpg.rules.choices import for_sale, others_in_reach
from simlab.games.carpg.rules.extras import cleave_harm, damage_left
from simlab.games.carpg.rules.harm import armour_against, armour_against_powers, in_reach
from simlab.games.carpg.rules.state import CLEAVE, DAMAGE, DIE, EXTRA_ATTACK, HEALS, TRICK, Fighter, Power, Scene


class Outlook(NamedTuple):
    """What a hero brings against any foe."""

    by_power: Real = ZERO
    attack: Curve = ZERO, ZERO
    defence: Curve = ZERO, ZERO


@rule
def outlook(arena: Scene, me: Fighter) -> Outlook:
    numbers = arena.rules.numbers
    return Outlook(ready_power(numbers, me)[0], attack_curve(numbers, me), defence_curve(numbers, me))


@rule
def urgency(arena: Scene, me: Fighter, foe: Fighter, mine: Outlook) -> int:
    """The harm that felling it prevents, for each action that this takes."""
    numbers = arena.rules.numbers
    harm = max(Real(me.harm - armour_against(foe, me.weight)) + 1.0, Real(0.3))
    pace = (hit_chance(numbers, me, foe, mine.attack) + 0.02) / max(foe.hp / harm + 0.4, ONE)
    pace = max(pace, min(mine.by_power / foe.hp, ONE))
    danger = threat(numbers, me, foe, mine.defence) + power_threat(foe)
    return int(min(danger * pace * 2000.0, Real(30000)))


@rule
def can_finish(arena: Scene, me: Fighter, foe: Fighter) -> bool:
    """Whether one attack will probably end the fight."""
    return arena.fight.villains_up == 1 and expected_harm(arena, me, foe, me.attack_type, foe.hp) >= Real(foe.hp) * 0.8


@rule
def power_gain(arena: Scene, me: Fighter, foe: Fighter, power: Power, wound: int, attack_worth: Real) -> Real:
    """Over the attacks that it displaces, and for its cost."""
    numbers = arena.rules.numbers
    worth = harm = Real(within(power.amount - armour_against_powers(numbers, foe), 0, foe.hp))
    if power.flags & HEALS:
        blow = threat(numbers, me, foe, defence_curve(numbers, me))
        healing = foe_action_worth(arena, attack_worth + 0.1) * min(power.amount, wound) / blow
        worth = healing if wound * 2 >= power.amount else ZERO
    only_puts_off_a_move = foe.reach > 0 and harm < foe.hp
    if arena.fight.attacks > 0 if in_reach(arena, me, foe) else only_puts_off_a_move:
        worth -= attack_worth * power.actions
    return worth / (power.cost + 1)


@rule
def _die_worth(arena: Scene, me: Fighter, foe: Fighter, attack_worth: Real, harm: int) -> Real:
    fight, numbers = arena.fight, arena.rules.numbers
    dice = arena.rules.attack_types[me.attack_type].dice
    hits = hit_chance(numbers, me, foe, attack_curve(numbers, me, dice))
    more_hits = hit_chance(numbers, me, foe, attack_curve(numbers, me, dice + 1)) - hits
    on_attack = more_hits * harm + hits * 0.25 * min(foe.health - harm, 2)
    if numbers.spare_die_helps_defence and (fight.actions == 0 or fight.attacks == 0):
        failures = failure_chance(numbers, me, foe, defence_curve(numbers, me))
        saved = 1.0 - failure_chance(numbers, me, foe, defence_curve(numbers, me, 1)) / failures
        return min(saved * foe_action_worth(arena, attack_worth) * 0.6, on_attack * 1.5) + 0.01
    return on_attack * 0.85 + 0.01


@rule
def _harm_worth(foe: Fighter, harm: int) -> Real:
    """A blow that fells also saves the waste of another."""
    return Real(foe.hp) + 1.5 if harm >= foe.hp else Real(max(harm, 0))


@rule
def _trick_worth(arena: Scene, foe: Fighter, attack_worth: Real, harm: int) -> Real:
    fight, numbers = arena.fight, arena.rules.numbers
    if harm >= foe.hp:
        return ZERO
    worth = foe_action_worth(arena, attack_worth) * min(numbers.actions - foe.lost_actions, numbers.trick_actions)
    doomed = attack_worth * (fight.actions + (fight.heroes_up - 1)) >= foe.hp - harm
    return worth * 0.4 if doomed else worth


@rule
def cleave_target(arena: Scene, me: Fighter, foe: Fighter) -> int:
    """The weakest other foe in reach; of equals, by lot."""
    lot, least = LAST_TICKET, LARGEST
    for other in others_in_reach(arena, me, foe):
        if other.hp < least or (other.hp == least and other.lot < lot):
            lot, least = other.lot, other.hp
    return seat_of(lot)


@rule
def best_purchase(arena: Scene, me: Fighter, foe: Fighter, harm: int, extra: int) -> int:
    numbers, through = arena.rules.numbers, harm - armour_against(foe, me.weight)
    most = foe.health if arena.fight.villains_up > 1 else max(foe.hp - max(through, 0), 0)
    attack_worth = expected_harm(arena, me, foe, me.attack_type, most)
    chosen, best = DAMAGE, _harm_worth(foe, through + extra)
    for spend in DIE, CLEAVE, TRICK, EXTRA_ATTACK:
        if for_sale(arena, me, foe, extra, spend):
            left = through + damage_left(numbers, spend, extra)
            worth = _harm_worth(foe, left)
            if spend == DIE:
                worth += _die_worth(arena, me, foe, attack_worth, within(through, 0, foe.health))
            elif spend == CLEAVE:
                second = arena.fighters[cleave_target(arena, me, foe)]
                worth += _harm_worth(second, cleave_harm(numbers, harm) - armour_against(second, me.weight))
            elif spend == TRICK:
                worth += _trick_worth(arena, foe, attack_worth, left)
            else:
                worth += attack_worth
            if worth > best:
                chosen, best = spend, worth
    return chosen
