"""The attack type that `auto` declares."""

from collections.abc import Iterator

from simlab.engine.rules import LARGEST, Real, rule, within
from simlab.games.carpg.players.odds import ONE, ZERO, defence_curve, expected_harm, power_threat, ready_power, threat
from simlab.games.carpg.rules.initiative import initiative
from simlab.games.carpg.rules.state import NORMAL, TYPE_COUNT, Fighter, Scene


@rule
def _standing_villains(arena: Scene) -> Iterator[Fighter]:
    for seat in range(arena.heroes, len(arena.fighters)):
        if arena.fighters[seat].hp > 0:
            yield arena.fighters[seat]


@rule
def _share_ahead_of(arena: Scene, mine: int) -> Real:
    """The share of the standing foes that would act later than a hero with this initiative."""
    return Real(sum(foe.initiative < mine for foe in _standing_villains(arena))) / arena.fight.villains_up


@rule
def _sturdiest_foe(arena: Scene) -> Fighter:
    chosen, most, lot = arena.heroes, 0, 0
    for foe in _standing_villains(arena):
        if foe.hp > most or (foe.hp == most and foe.lot < lot):
            chosen, most, lot = foe.seat, foe.hp, foe.lot
    return arena.fighters[chosen]


@rule
def _doom(arena: Scene, me: Fighter, attacks: int) -> Real:
    """About the chance that the hero falls this round."""
    incoming, least, defence = ZERO, LARGEST, defence_curve(arena.rules.numbers, me)
    for foe in _standing_villains(arena):
        incoming += threat(arena.rules.numbers, me, foe, defence) * attacks + power_threat(foe)
    for seat in range(arena.heroes):
        if arena.fighters[seat].hp > 0:
            least = min(least, arena.fighters[seat].hp)
    safety = me.hp + (me.hp - least) * 2  # foes go for the weakest
    return within(incoming / safety - 0.45, ZERO, ONE)


@rule
def _action_harm(arena: Scene, me: Fighter, foe: Fighter, style: int, most: int, power: tuple[Real, Real]) -> Real:
    harm = expected_harm(arena, me, foe, style, most)
    tie_break = Real(arena.rules.attack_types[style].dice + 5) * 0.001  # for when all seems hopeless
    return harm + power[1] * max(min(power[0], Real(most)) - harm, ZERO) + tie_break


@rule
def best_type(arena: Scene, me: Fighter, foe: Fighter) -> int:
    """The type that saves the party most enemy turns, were all heroes like this one.

    Harm brings the end nearer. Acting early also stops the foes that fall this round, and forestalls the hero's fall.
    """
    fight, numbers, sturdiest = arena.fight, arena.rules.numbers, _sturdiest_foe(arena)
    foes, attacks = Real(fight.villains_up), numbers.actions if numbers.every_action_may_attack else 1
    several, party_attacks = fight.villains_up > 1, Real(attacks * fight.heroes_up)
    most, hp = foe.health if several else foe.hp, Real(foe.hp)
    doom, by_power = _doom(arena, me, attacks), ready_power(numbers, me)
    chosen, best, usual, usual_later = NORMAL, Real(-1), ONE, ONE
    for style in range(TYPE_COUNT):
        harm = _action_harm(arena, me, foe, style, most, by_power)
        usual = harm if style == NORMAL else usual
        pace, rounds_worth = harm / usual, harm * party_attacks / hp
        felled = within(rounds_worth * 0.9 - 0.35, ZERO, ONE)
        if several:
            later = _action_harm(arena, me, sturdiest, style, sturdiest.health, by_power)
            usual_later = later if style == NORMAL else usual_later
            left_over = 1.0 - 1.0 / max(usual * party_attacks / hp, ONE)
            pace += left_over * (later / usual_later - pace)
            felled += min(left_over * later * party_attacks / sturdiest.health, foes - 1.0)
        early = _share_ahead_of(arena, initiative(arena, me, style))
        worth = foes * pace * (1.0 - 0.6 * doom * (1.0 - early)) + early * felled
        if worth > best:
            chosen, best = style, worth
    return chosen
