"""Harm, armour and reach."""

from simlab.engine.journal import tell
from simlab.engine.lanes import Ints, Mask, highest, lowest, magnitude, rule, where
from simlab.games.carpg.play.state import LIGHT, MEDIUM, Fighter, Numbers


@rule
def armour_against(wearer: Fighter, weight: Ints) -> Ints:
    return where(
        weight == LIGHT, wearer.armour_light, where(weight == MEDIUM, wearer.armour_medium, wearer.armour_heavy)
    )


@rule
def armour_against_powers(numbers: Numbers, wearer: Fighter) -> Ints:
    return where(numbers.armour_stops_powers, wearer.armour_heavy, 0)


@rule
def moves_short(me: Fighter, other: Fighter) -> Ints:
    """How many Moves it would take to bring the other within the weapon's reach."""
    return highest(magnitude(other.place - me.place) - me.reach, 0)


@rule
def lose_health(me: Fighter, foe: Fighter, lost: Ints) -> None:
    foe.hp -= lost
    foe.damage_taken += lost
    me.damage_dealt += lost
    tell((lost > 0) & (foe.hp == 0), "  {:name} is down.", foe.seat)


@rule
def do_harm(mask: Mask, me: Fighter, foe: Fighter, harm: Ints, armour: Ints) -> None:
    lost = where(mask, lowest(highest(harm - armour, 0), foe.hp), 0)
    tell(mask, "  Harm {}{:bonus}{:| armour}: {:name} has {} Health left.",
         harm, -armour, armour > 0, foe.seat, foe.hp - lost)  # fmt: skip
    lose_health(me, foe, lost)


@rule
def do_mental_harm(numbers: Numbers, mask: Mask, me: Fighter, foe: Fighter, harm: Ints) -> None:
    foe.mind = where(mask, highest(foe.mind - harm, 0), foe.mind)
    tell(mask, "  Mental harm {}: {:name} has {} Mental Health left.", harm, foe.seat, foe.mind)
    lose_health(me, foe, where(mask & (foe.mind == 0) & numbers.mental_harm_downs, foe.hp, 0))
