"""What a hero's extra successes buy."""

from simlab.engine.journal import tell
from simlab.engine.lanes import (
    Ints,
    Mask,
    Reals,
    anywhere,
    highest,
    ints,
    lowest,
    one_if,
    reals,
    rule,
    truncated,
    where,
    within,
)
from simlab.games.carpg.play.harm import armour_against, do_harm
from simlab.games.carpg.play.odds import expected_harm, failure_chance, foe_action_worth, hit_chance
from simlab.games.carpg.play.state import CLEAVE, DAMAGE, DIE, EXTRA_ATTACK, TRICK, Fighter, Numbers, Scene
from simlab.games.carpg.play.targets import second_target

_TOP_ROW = 3


@rule
def _price(spend: Ints) -> Ints:
    return where(spend == DAMAGE, 0, where(spend == DIE, 1, where(spend == EXTRA_ATTACK, _TOP_ROW, 2)))


@rule
def _extra_damage(numbers: Numbers, spend: Ints, extra: Ints) -> Ints:
    return where((spend == DAMAGE) | numbers.extra_successes_split, extra - _price(spend), 0)


@rule
def _cleave_harm(numbers: Numbers, harm: Ints) -> Ints:
    return truncated(reals(harm) * numbers.cleave_percent / 100.0)


@rule
def _affords(numbers: Numbers, me: Fighter, spend: int, extra: Ints) -> Mask:
    price = _price(ints(spend))
    in_row = (lowest(extra, _TOP_ROW) == price) | (numbers.extra_successes_split & (extra >= price))
    return in_row & (me.spends & (1 << spend) != 0)


@rule
def _die_worth(arena: Scene, me: Fighter, foe: Fighter, attack_worth: Reals, harm: Ints) -> Reals:
    fight, numbers = arena.fight, arena.rules.numbers
    dice = arena.rules.attack_types[me.attack_type].dice
    hits = hit_chance(numbers, me, foe, dice)
    on_attack = (hit_chance(numbers, me, foe, dice + 1) - hits) * harm + hits * 0.25 * lowest(foe.health - harm, 2)
    failures = failure_chance(numbers, me, foe, 0)
    on_defence = (1.0 - failure_chance(numbers, me, foe, 1) / failures) * foe_action_worth(arena, attack_worth)
    defends_next = numbers.spare_die_helps_defence & ((fight.actions == 0) | (fight.attacks == 0))
    return where(defends_next, lowest(on_defence * 0.6, on_attack * 1.5), on_attack * 0.85) + 0.01


@rule
def _harm_worth(foe: Fighter, harm: Ints) -> Reals:
    """A blow that fells also saves the waste of another."""
    return reals(within(harm, 0, foe.hp)) + where(harm >= foe.hp, 1.5, 0.0)


@rule
def _choose(arena: Scene, mask: Mask, me: Fighter, foe: Fighter, other: Ints, harm: Ints, extra: Ints) -> Ints:
    """A script buys the dearest thing on its list that it can; `auto`, whatever is worth most."""
    fight, numbers = arena.fight, arena.rules.numbers
    through = harm - armour_against(foe, me.weight)
    weighs = mask & me.weighs_spends
    chosen, best, attack_worth = ints(DAMAGE), _harm_worth(foe, through + extra), reals(0.0)
    if anywhere(weighs):
        most = where(fight.villains_up > 1, foe.health, highest(foe.hp - highest(through, 0), 0))
        attack_worth = expected_harm(arena, me, foe, me.attack_type, most)
    for spend in range(DIE, EXTRA_ATTACK + 1):
        able = mask & _affords(numbers, me, spend, extra)
        if spend == CLEAVE:
            able &= other >= 0
        elif spend == EXTRA_ATTACK:
            able &= fight.bought_attacks < numbers.extra_attacks_per_action
        if anywhere(able & weighs):
            left = through + _extra_damage(numbers, ints(spend), extra)
            worth = _harm_worth(foe, left)
            if spend == DIE:
                worth += _die_worth(arena, me, foe, attack_worth, within(through, 0, foe.health))
            elif spend == CLEAVE:
                second = arena.fighters[other]
                worth += _harm_worth(second, _cleave_harm(numbers, harm) - armour_against(second, me.weight))
            elif spend == TRICK:
                lost = where(left < foe.hp, lowest(numbers.actions - foe.lost_actions, numbers.trick_actions), 0)
                doomed = attack_worth * (fight.actions + (fight.heroes_up - 1)) >= reals(foe.hp - left)
                worth += foe_action_worth(arena, attack_worth) * lost * where(doomed, 0.4, 1.0)
            else:
                worth += attack_worth
            able &= ~weighs | (worth > best)
            best = where(able, worth, best)
        chosen = where(able, spend, chosen)
    return chosen


@rule
def spend_extra_successes(arena: Scene, mask: Mask, me: Fighter, foe: Fighter, harm: Ints, extra: Ints) -> Ints:
    """Buy one thing, and return the extra damage."""
    fight, numbers = arena.fight, arena.rules.numbers
    spend, other = ints(DAMAGE), ints(-1)
    choosing = mask & (me.spends > 1 << DAMAGE)
    if anywhere(choosing):
        if anywhere(choosing & _affords(numbers, me, CLEAVE, extra)):
            other = second_target(arena, me, foe.seat)
        spend = _choose(arena, choosing, me, foe, other, harm, extra)
    tell(mask, "  {} extra: {:more damage|a die for the next roll|Cleave|a trick|an extra attack}.", extra, spend)
    if anywhere(spend != DAMAGE):
        me.spare_die = where(spend == DIE, 1, me.spare_die)
        fight.free_attack |= spend == EXTRA_ATTACK
        fight.bought_attacks += one_if(spend == EXTRA_ATTACK)
        if anywhere(spend == TRICK):
            lost = lowest(foe.lost_actions + numbers.trick_actions, numbers.actions)
            foe.lost_actions = where(spend == TRICK, lost, foe.lost_actions)
        if anywhere(spend == CLEAVE):
            second = arena.fighters[other]
            do_harm(spend == CLEAVE, me, second, _cleave_harm(numbers, harm), armour_against(second, me.weight))
            fight.villains_up -= one_if((spend == CLEAVE) & (second.hp == 0))
    return where(mask, _extra_damage(numbers, spend, extra), 0)
