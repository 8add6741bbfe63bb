"""An attack. Whichever of the two is a player's character rolls; two NPCs compare their numbers."""

from simlab.engine.arena import credit
from simlab.engine.journal import tell
from simlab.engine.rules import rule
from simlab.engine.turns import turn_moment
from simlab.games.carpg.rules.extras import spend_extra_successes
from simlab.games.carpg.rules.harm import armour_against, do_harm
from simlab.games.carpg.rules.rolls import needed, roll_pool
from simlab.games.carpg.rules.state import ATTACKS, HITS, SUCCESSES, Fighter, Numbers, Scene


@rule
def _npc_hits_npc(numbers: Numbers, me: Fighter, foe: Fighter) -> bool:
    by_success = numbers.npcs_compare_success_values
    mine, theirs = (me.success_value, foe.success_value) if by_success else (me.attack_value, foe.defense)
    tell(t"{me} attacks {foe}: {by_success:Attack|Success} Value {mine} against {theirs}.")
    return mine >= needed(numbers, theirs)


@rule
def _take_spare_die(roller: Fighter) -> int:
    dice = roller.spare_die
    if dice:
        roller.spare_die = 0
    return dice


@rule
def _roll_margin(arena: Scene, me: Fighter, foe: Fighter) -> int:
    """A hero rolls to attack, or to defend: its successes over those needed, or below 0 for a failure."""
    numbers = arena.rules.numbers
    if me.rolls:
        tell(t"{me} attacks {foe} ({me.attack_type:attack_type}), against Defense {foe.defense}.")
        pool = max(me.attack_dice + arena.rules.attack_types[me.attack_type].dice, 0) + _take_spare_die(me)
        rerolls, automatic, difficulty = me.attack_rerolls, me.attack_automatic, foe.defense
    else:
        tell(t"{me} attacks {foe}, who defends against Attack Value {me.attack_value}.")
        pool = foe.defence_dice + (_take_spare_die(foe) if numbers.spare_die_helps_defence else 0)
        rerolls, automatic, difficulty = foe.defence_rerolls, foe.defence_automatic, me.attack_value
    need = needed(numbers, difficulty)
    successes = roll_pool(numbers, turn_moment(arena.fight), pool, rerolls, automatic, need)
    if me.rolls:
        credit(me.seat, SUCCESSES, successes)
    return successes - need


@rule
def attack(arena: Scene, me: Fighter, foe: Fighter) -> None:
    numbers = arena.rules.numbers
    credit(me.seat, ATTACKS)
    if me.rolls or foe.rolls:
        margin = _roll_margin(arena, me, foe)
        hit = margin >= 0 if me.rolls else margin < 0
    else:
        margin, hit = 0, _npc_hits_npc(numbers, me, foe)
    if not hit:
        tell("  It misses.")
        return
    credit(me.seat, HITS)
    harm = max(me.harm + arena.rules.attack_types[me.attack_type].harm, 0)
    if foe.rolls and numbers.shortfall_adds_harm:
        harm += -margin - 1
    extra = min(margin, numbers.most_extra_successes)
    if extra > 0:
        harm += spend_extra_successes(arena, me, foe, harm, extra)
    do_harm(arena, me, foe, harm, armour_against(foe, me.weight))
