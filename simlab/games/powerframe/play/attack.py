"""One attack, from the Stealth roll to its effects."""

from simlab.engine.dice import Dice
from simlab.engine.journal import tell
from simlab.engine.lanes import Ints, Mask, anywhere, highest, ints, nowhere, rule, where
from simlab.games.powerframe.play import effects, field
from simlab.games.powerframe.play.fortune import opposed
from simlab.games.powerframe.play.rolls import full_steps, open_ended, penalty
from simlab.games.powerframe.play.state import (
    GRAPPLE,
    PUSH,
    STEALTH_ROLL,
    SUBDUE,
    WITS_ROLL,
    WOUND,
    Arena,
    Blow,
    Numbers,
)


@rule
def stealth_attack(mask: Mask, dice: Dice, blow: Blow, numbers: Numbers) -> tuple[Mask, Mask]:
    """Whether the target loses its Avoid roll, and its Toughness roll."""
    me, foe = blow.me, blow.foe
    rolled = mask & me.stealth_is_rolled
    stealth = me.stealth - penalty(me, numbers)
    wits = foe.wits - penalty(foe, numbers)
    mine = stealth + open_ended(rolled, dice, STEALTH_ROLL, numbers)
    tell(rolled, "  Stealth {} + {dice} = {}.", stealth, mine)
    theirs = wits + open_ended(rolled, dice, WITS_ROLL, numbers)
    margin = where(rolled, mine - theirs, me.stealth_margin)
    tell(rolled, "  Wits {} + {dice} = {}: margin {}.", wits, theirs, margin)
    tell(mask & ~rolled, "  The Stealth margin is {}.", margin)
    me.unseen &= ~mask
    return mask & (margin >= numbers.stealth_denies_avoid), mask & (margin >= numbers.stealth_denies_toughness)


@rule
def _lasting_effects(arena: Arena, hit: Mask, dice: Dice, blow: Blow, criticals: Ints, margin: Ints) -> None:
    book, fight, foe = arena.rules, arena.fight, blow.foe
    stun = where(blow.aim == SUBDUE, highest(margin, 0), 0)
    if book.detailed and anywhere(fight.critical):
        stun += effects.detailed_critical(arena, fight.critical, dice, blow, criticals, margin)
    fight.health_taken += effects.stun(hit, foe, stun, book.numbers)
    forced = hit & (margin > 0) & (foe.hp > 0)
    if book.grapples:
        effects.grapple(forced & (blow.aim == GRAPPLE), blow, margin, book.numbers)
    if book.pushes:
        field.push(arena, forced & (blow.aim == PUSH), blow)
    field.hold_off(fight.attacked & (blow.aim <= SUBDUE), blow, fight.health_taken > 0)
    effects.let_go(arena, hit & (foe.hp == 0), foe.seat)


@rule
def attack(arena: Arena, mask: Mask, dice: Dice, blow: Blow) -> None:
    book, numbers, fight, me, foe = arena.rules, arena.rules.numbers, arena.fight, blow.me, blow.foe
    tell(mask, "{:name} attacks {:name} to {:aim}{:|, unseen}.", me.seat, foe.seat, blow.aim, me.unseen)
    no_avoid = no_toughness = nowhere()
    fight.by_stealth = mask & me.unseen
    if book.any_hidden and anywhere(fight.by_stealth):
        no_avoid, no_toughness = stealth_attack(fight.by_stealth, dice, blow, numbers)
    threat, margin = opposed(book, mask, dice, blow, True, ints(0), no_avoid)
    hit, criticals = mask & (margin >= numbers.hit_margin), full_steps(margin, numbers.critical_margin)
    tell(mask, "  {:A miss|A hit|A critical hit}.", where(hit, where(criticals > 0, 2, 1), 0))
    bonus = where(numbers.basic_criticals, criticals * numbers.critical_damage, 0)
    _, damage = opposed(book, hit, dice, blow, False, bonus, no_toughness)
    unhurt = foe.hp == foe.health
    fight.attacked, fight.hit, fight.critical = mask, hit, hit & (criticals > 0)
    fight.threatened = mask & (threat >= numbers.critical_margin)
    fight.health_taken = effects.wound(hit & (blow.aim == WOUND), foe, damage)
    if book.lasting:
        fight.fatal = fight.bloodless = nowhere()
        unhurt &= foe.stun == 0
        _lasting_effects(arena, hit, dice, blow, criticals, damage)
    fight.takedown = hit & unhurt & (foe.hp == 0)
