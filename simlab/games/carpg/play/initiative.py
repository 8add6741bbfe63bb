"""The start of a round: each hero declares an attack type, and weapons then decide the order."""

from simlab.engine import turns
from simlab.engine.arena import luck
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
from simlab.games.carpg.play.odds import expected_harm, power_threat, ready_power, threat
from simlab.games.carpg.play.state import AUTO, HEAVY, LIGHT, MOST_SPEED, NORMAL, TYPE_COUNT, Fighter, Scene
from simlab.games.carpg.play.targets import choose_target


@rule
def _initiative(arena: Scene, fighter: Fighter, seat: Ints, attack_type: Ints) -> Ints:
    """Light, medium, heavy; then melee, ranged, magic; then the side. The lot settles the rest."""
    numbers = arena.rules.numbers
    weight = fighter.weight - arena.rules.attack_types[attack_type].speed
    weight = where(numbers.speed_passes_scale, weight, within(weight, LIGHT, HEAVY))
    loses_ties = (seat < arena.heroes) ^ numbers.ties_go_to_heroes
    return -(((weight + MOST_SPEED) * 3 + fighter.kind) * 2 + one_if(loses_ties))


@rule
def _share_ahead_of(arena: Scene, initiative: Ints) -> Reals:
    """The share of the standing foes that would act later than a hero with this initiative."""
    later = ints(0)
    for seat in range(arena.heroes, len(arena.fighters)):
        later += one_if((arena.fighters[seat].hp > 0) & (arena.fighters[seat].initiative < initiative))
    return reals(later) / highest(arena.fight.villains_up, 1)


@rule
def _least_hero_health(arena: Scene) -> Ints:
    least = ints(LARGEST)
    for seat in range(arena.heroes):
        hp = arena.fighters[seat].hp
        least = where(hp > 0, lowest(least, hp), least)
    return least


@rule
def _sturdiest_foe(arena: Scene) -> Ints:
    chosen, most, lot = ints(arena.heroes), ints(0), ints(0)
    for seat in range(arena.heroes, len(arena.fighters)):
        foe = arena.fighters[seat]
        sturdier = (foe.hp > most) | ((foe.hp == most) & (foe.lot < lot))
        chosen, most, lot = where(sturdier, seat, chosen), highest(most, foe.hp), where(sturdier, foe.lot, lot)
    return chosen


@rule
def _doom(arena: Scene, me: Fighter, attacks: Ints) -> Reals:
    """About the chance that the hero falls this round."""
    incoming = reals(0.0)
    for seat in range(arena.heroes, len(arena.fighters)):
        foe = arena.fighters[seat]
        incoming += where(foe.hp > 0, threat(arena.rules.numbers, me, foe) * attacks + power_threat(foe), 0.0)
    safety = reals(highest(me.hp, 1)) + highest(me.hp - _least_hero_health(arena), 0) * 2  # foes go for the weakest
    return within(incoming / safety - 0.45, 0.0, 1.0)


@rule
def _action_harm(arena: Scene, me: Fighter, foe: Fighter, style: Ints, most: Ints, power: tuple[Reals, Reals]) -> Reals:
    harm = expected_harm(arena, me, foe, style, most)
    return harm + power[1] * highest(lowest(power[0], reals(most)) - harm, 0.0)


@rule
def _best_type(arena: Scene, mask: Mask, me: Fighter) -> Ints:
    """The type that saves the party most enemy turns, were all heroes like this one.

    Harm brings the end nearer. Acting early also stops the foes that fall this round, and forestalls the hero's fall.
    """
    fight, numbers = arena.fight, arena.rules.numbers
    foe, sturdiest = arena.fighters[choose_target(arena, mask, me)], arena.fighters[_sturdiest_foe(arena)]
    foes, attacks = reals(fight.villains_up), where(numbers.every_action_may_attack, numbers.actions, 1)
    most, hp = where(fight.villains_up > 1, foe.health, foe.hp), reals(highest(foe.hp, 1))
    doom, by_power = _doom(arena, me, attacks), ready_power(numbers, mask, me)
    several, party_attacks = mask & (fight.villains_up > 1), reals(attacks * fight.heroes_up)
    chosen, best, usual, usual_later = ints(NORMAL), reals(-1.0), reals(1.0), reals(1.0)
    for attack_type in range(TYPE_COUNT):
        style = ints(attack_type)
        tie_break = reals(arena.rules.attack_types[style].dice + 5) * 0.001  # for when all seems hopeless
        harm = _action_harm(arena, me, foe, style, most, by_power) + tie_break
        usual = harm if attack_type == NORMAL else usual
        pace, rounds_worth = harm / usual, harm * party_attacks / hp
        felled = within(rounds_worth * 0.9 - 0.35, 0.0, 1.0)
        if anywhere(several):
            later = _action_harm(arena, me, sturdiest, style, sturdiest.health, by_power) + tie_break
            usual_later = later if attack_type == NORMAL else usual_later
            left_over = where(several, 1.0 - 1.0 / highest(usual * party_attacks / hp, 1.0), 0.0)
            pace += left_over * (later / usual_later - pace)
            felled += lowest(left_over * later * party_attacks / sturdiest.health, foes - 1.0)
        early = _share_ahead_of(arena, _initiative(arena, me, me.seat, style))
        worth = foes * pace * (1.0 - 0.6 * doom * (1.0 - early)) + early * felled
        chosen, best = where(worth > best, attack_type, chosen), highest(best, worth)
    return chosen


@rule
def take_places(arena: Scene, fresh: Mask) -> None:
    """Set the order as scripts have it."""
    turns.draw_lots(arena.fighters, fresh, luck(arena.fight))
    for seat in range(len(arena.fighters)):
        fighter = arena.fighters[seat]
        fighter.attack_type = where(fresh, highest(fighter.scripted_type, NORMAL), fighter.attack_type)
        fighter.initiative = _initiative(arena, fighter, ints(seat), fighter.attack_type)
        fighter.tie_break = fighter.lot
    turns.hand_out_tickets(arena.fighters, fresh)


@rule
def declare(arena: Scene, live: Mask) -> None:
    declared = False
    for seat in range(arena.heroes):
        choosing = live & (arena.fighters[seat].scripted_type == AUTO) & (arena.fighters[seat].hp > 0)
        if anywhere(choosing):
            me = arena.fighters[ints(seat)]
            me.attack_type = where(choosing, _best_type(arena, choosing, me), me.attack_type)
            me.initiative, declared = _initiative(arena, me, me.seat, me.attack_type), True
    if declared:
        turns.hand_out_tickets(arena.fighters, live)
