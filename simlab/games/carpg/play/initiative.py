"""The start of a round: each hero declares an attack type, and weapons then decide the order."""

from simlab.engine.arena import MAX_SEATS
from simlab.engine.lanes import (
    LARGEST,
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
    where,
    within,
)
from simlab.games.carpg.play.odds import expected_harm, threat
from simlab.games.carpg.play.state import AUTO, HEAVY, LIGHT, MOST_SPEED, NORMAL, TYPE_COUNT, Fighter, Scene
from simlab.games.carpg.play.targets import choose_target


@rule
def _ticket(arena: Scene, fighter: Fighter, seat: Ints, attack_type: Ints) -> Ints:
    """Light, medium, heavy; then melee, ranged, magic; then the side; then list order."""
    numbers = arena.rules.numbers
    weight = fighter.weight - arena.rules.attack_types[attack_type].speed
    weight = where(numbers.speed_passes_scale, weight, within(weight, LIGHT, HEAVY))
    loses_ties = (seat < arena.heroes) ^ numbers.ties_go_to_heroes
    return (((weight + MOST_SPEED) * 3 + fighter.kind) * 2 + one_if(loses_ties)) * MAX_SEATS + seat


@rule
def _share_ahead_of(arena: Scene, ticket: Ints) -> Reals:
    """The share of the standing foes that would act later than this ticket."""
    later = ints(0)
    for seat in range(arena.heroes, len(arena.fighters)):
        later += one_if((arena.fighters[seat].hp > 0) & (arena.fighters[seat].ticket > ticket))
    return reals(later) / highest(arena.fight.villains_up, 1)


@rule
def _least_hero_health(arena: Scene) -> Ints:
    least = ints(LARGEST)
    for seat in range(arena.heroes):
        hp = arena.fighters[seat].hp
        least = where(hp > 0, lowest(least, hp), least)
    return least


@rule
def _best_type(arena: Scene, mask: Mask, me: Fighter) -> Ints:
    """The type that saves the party most enemy turns, were all heroes like this one.

    Harm brings the end nearer. Acting early also stops the foes that fall this round, and forestalls the hero's fall.
    """
    fight, numbers = arena.fight, arena.rules.numbers
    foe = arena.fighters[choose_target(arena, mask, me)]
    foes, attacks = reals(fight.villains_up), where(numbers.every_action_may_attack, numbers.actions, 1)
    most, hp = where(fight.villains_up > 1, foe.health, foe.hp), reals(highest(foe.hp, 1))
    incoming = threat(numbers, me, foe) * foes * attacks
    safety = reals(highest(me.hp, 1)) + highest(me.hp - _least_hero_health(arena), 0) * 2  # foes go for the weakest
    doom = within(incoming / safety - 0.45, 0.0, 1.0) / highest(fight.heroes_up, 1)
    chosen, best, usual = ints(NORMAL), reals(-1.0), reals(1.0)
    for attack_type in range(TYPE_COUNT):
        harm = expected_harm(arena, me, foe, ints(attack_type), most) * attacks * fight.heroes_up
        harm += reals(arena.rules.attack_types[ints(attack_type)].dice + 5) * 0.001  # when all seems hopeless
        if attack_type == NORMAL:
            usual = harm
        felled = lowest(within(harm / hp * 0.9 - 0.35, 0.0, 1.0) + highest(harm - hp, 0.0) / foe.health, foes)
        early = _share_ahead_of(arena, _ticket(arena, me, me.seat, ints(attack_type)))
        worth = foes * harm / usual * (1.0 - 0.6 * doom * (1.0 - early)) + early * felled
        chosen, best = where(worth > best, attack_type, chosen), highest(best, worth)
    return chosen


@rule
def take_places(arena: Scene, fresh: Mask) -> None:
    """Set the order as scripts have it."""
    for seat in range(len(arena.fighters)):
        fighter = arena.fighters[seat]
        fighter.attack_type = where(fresh, highest(fighter.scripted_type, NORMAL), fighter.attack_type)
        fighter.ticket = _ticket(arena, fighter, ints(seat), fighter.attack_type)


@rule
def declare(arena: Scene, live: Mask) -> None:
    for seat in range(arena.heroes):
        choosing = live & (arena.fighters[seat].scripted_type == AUTO) & (arena.fighters[seat].hp > 0)
        if anywhere(choosing):
            me = arena.fighters[ints(seat)]
            me.attack_type = where(choosing, _best_type(arena, choosing, me), me.attack_type)
            me.ticket = _ticket(arena, me, me.seat, me.attack_type)
