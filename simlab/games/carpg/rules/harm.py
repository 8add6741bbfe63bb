"""Harm, armour and reach."""

from simlab.engine.arena import credit
from simlab.engine.journal import tell
from simlab.engine.rules import rule, within
from simlab.engine.turns import is_hero
from simlab.games.carpg.rules.state import DAMAGE_DEALT, DAMAGE_TAKEN, LIGHT, MEDIUM, Fighter, Numbers, Scene


@rule
def armour_against(wearer: Fighter, weight: int) -> int:
    if weight == LIGHT:
        return wearer.armour_light
    return wearer.armour_medium if weight == MEDIUM else wearer.armour_heavy


@rule
def armour_against_powers(numbers: Numbers, wearer: Fighter) -> int:
    return wearer.armour_heavy if numbers.armour_stops_powers else 0


@rule
def moves_short(arena: Scene, me: Fighter, other: Fighter) -> int:
    """How many Moves it would take to bring the other within the weapon's reach."""
    return max(abs(other.place - me.place) - me.reach, 0) if arena.rules.numbers.distance else 0


@rule
def in_reach(arena: Scene, me: Fighter, other: Fighter) -> bool:
    return moves_short(arena, me, other) == 0


@rule
def _lose_health(arena: Scene, me: Fighter, foe: Fighter, lost: int) -> None:
    foe.hp -= lost
    credit(me.seat, DAMAGE_DEALT, lost)
    credit(foe.seat, DAMAGE_TAKEN, lost)
    if foe.hp == 0:
        tell(t"  {foe} is down.")
        if is_hero(arena, foe):
            arena.fight.heroes_up -= 1
        else:
            arena.fight.villains_up -= 1


@rule
def do_harm(arena: Scene, me: Fighter, foe: Fighter, harm: int, armour: int) -> None:
    lost = within(harm - armour, 0, foe.hp)
    tell(t"  Harm {harm}{-armour:bonus}{armour > 0:| armour}: {foe} has {foe.hp - lost} Health left.")
    _lose_health(arena, me, foe, lost)


@rule
def do_mental_harm(arena: Scene, me: Fighter, foe: Fighter, harm: int) -> None:
    foe.mind = max(foe.mind - harm, 0)
    tell(t"  Mental harm {harm}: {foe} has {foe.mind} Mental Health left.")
    if foe.mind == 0 and arena.rules.numbers.mental_harm_downs:
        _lose_health(arena, me, foe, foe.hp)
