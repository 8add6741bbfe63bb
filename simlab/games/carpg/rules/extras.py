"""What a hero's extra successes buy."""

from simlab.engine.journal import tell
from simlab.engine.rules import rule
from simlab.games.carpg.rules import choices
from simlab.games.carpg.rules.harm import armour_against, do_harm
from simlab.games.carpg.rules.state import CLEAVE, DAMAGE, DIE, EXTRA_ATTACK, TRICK, Fighter, Numbers, Scene


@rule
def damage_left(numbers: Numbers, spend: int, extra: int) -> int:
    """Of the extra successes, after buying something else."""
    return extra - choices.PRICES[spend] if numbers.extra_successes_split else 0


@rule
def cleave_harm(numbers: Numbers, harm: int) -> int:
    return harm * numbers.cleave_percent // 100


@rule
def spend_extra_successes(arena: Scene, me: Fighter, foe: Fighter, harm: int, extra: int) -> int:
    """Buy one thing, and return the extra damage."""
    fight, numbers = arena.fight, arena.rules.numbers
    spend = choices.purchase(arena, me, foe, harm, extra)
    tell(t"  {extra} extra: {spend:more damage|a die for the next roll|Cleave|a trick|an extra attack}.")
    if spend == DAMAGE:
        return extra
    if spend == DIE:
        me.spare_die = 1
    elif spend == CLEAVE:
        second = arena.fighters[choices.cleave_target(arena, me, foe)]
        do_harm(arena, me, second, cleave_harm(numbers, harm), armour_against(second, me.weight))
    elif spend == TRICK:
        foe.lost_actions = min(foe.lost_actions + numbers.trick_actions, numbers.actions)
    elif spend == EXTRA_ATTACK:
        fight.free_attack = True
        fight.bought_attacks += 1
    return damage_left(numbers, spend, extra)
