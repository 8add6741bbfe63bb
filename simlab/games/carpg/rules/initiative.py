"""The start of a round: each hero declares an attack type, and weapons then decide the order."""

from simlab.engine import turns
from simlab.engine.rules import rule, within
from simlab.games.carpg.rules import choices
from simlab.games.carpg.rules.state import HEAVY, LIGHT, MOST_SPEED, Fighter, Scene


@rule
def initiative(arena: Scene, fighter: Fighter, attack_type: int) -> int:
    """Light, medium, heavy; then melee, ranged, magic; then the side. The lot settles the rest."""
    numbers = arena.rules.numbers
    weight = fighter.weight - arena.rules.attack_types[attack_type].speed
    if not numbers.speed_passes_scale:
        weight = within(weight, LIGHT, HEAVY)
    loses_ties = turns.is_hero(arena, fighter) != numbers.ties_go_to_heroes
    return -(((weight + MOST_SPEED) * 3 + fighter.kind) * 2 + loses_ties)


@rule
def declare(arena: Scene) -> None:
    order_changes = arena.fight.round == 0
    for seat in range(arena.heroes):
        me = arena.fighters[seat]
        if me.rolls and me.hp > 0:
            attack_type = choices.attack_type(arena, me)
            if attack_type != me.attack_type:
                me.attack_type, me.initiative = attack_type, initiative(arena, me, attack_type)
                order_changes = True
    if order_changes:
        turns.hand_out_tickets(arena)
