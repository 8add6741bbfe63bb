"""An attack. Whichever of the two is a player's character rolls; two NPCs compare their numbers."""

from simlab.engine.arena import luck
from simlab.engine.dice import moment
from simlab.engine.journal import tell
from simlab.engine.lanes import Ints, Mask, anywhere, highest, lowest, one_if, rule, where
from simlab.games.carpg.play.extras import spend_extra_successes
from simlab.games.carpg.play.harm import armour_against, do_harm
from simlab.games.carpg.play.rolls import needed, roll_pool
from simlab.games.carpg.play.state import Fighter, Numbers, Scene


@rule
def _npc_against_npc(numbers: Numbers, mask: Mask, me: Fighter, foe: Fighter) -> Mask:
    by_success = numbers.npcs_compare_success_values
    mine = where(by_success, me.success_value, me.attack_value)
    theirs = where(by_success, foe.success_value, foe.defense)
    tell(mask, "{:name} attacks {:name}: {:Attack|Success} Value {} against {}.",
         me.seat, foe.seat, by_success, mine, theirs)  # fmt: skip
    return mask & (mine >= needed(numbers, theirs))


@rule
def _take_spare_die(mask: Mask, roller: Fighter) -> Ints:
    die = where(mask, roller.spare_die, 0)
    if anywhere(die > 0):
        roller.spare_die -= die
    return die


@rule
def attack(arena: Scene, mask: Mask, me: Fighter, foe: Fighter) -> None:
    fight, numbers, style = arena.fight, arena.rules.numbers, arena.rules.attack_types[me.attack_type]
    attacking, defending = mask & me.rolls, mask & foe.rolls
    tell(attacking, "{:name} attacks {:name} ({:attack_type}), against Defense {}.",
         me.seat, foe.seat, me.attack_type, foe.defense)  # fmt: skip
    tell(defending, "{:name} attacks {:name}, who defends against Attack Value {}.", me.seat, foe.seat, me.attack_value)
    pool = where(attacking, highest(me.attack_dice + style.dice, 0), foe.defence_dice)
    pool += _take_spare_die(attacking, me) + _take_spare_die(defending & numbers.spare_die_helps_defence, foe)
    need = needed(numbers, where(attacking, foe.defense, me.attack_value))
    successes = roll_pool(
        numbers,
        attacking | defending,
        moment(luck(fight), fight.round, me.seat, fight.beat),
        pool,
        where(attacking, me.attack_rerolls, foe.defence_rerolls),
        where(attacking, me.attack_automatic, foe.defence_automatic),
        need,
    )
    hit = (attacking & (successes >= need)) | (defending & (successes < need))
    if anywhere(mask & ~attacking & ~defending):
        hit |= _npc_against_npc(numbers, mask & ~attacking & ~defending, me, foe)
    tell(mask & ~hit, "  It misses.")
    me.attacks += one_if(mask)
    me.hits += one_if(hit)
    me.successes += where(attacking, successes, 0)
    harm = highest(me.harm + style.harm, 0) + where(defending & numbers.shortfall_adds_harm, need - successes - 1, 0)
    extra = where(attacking, lowest(successes - need, numbers.most_extra_successes), 0)
    if anywhere(extra > 0):
        harm += spend_extra_successes(arena, extra > 0, me, foe, harm, extra)
    do_harm(hit, me, foe, harm, armour_against(foe, me.weight))
