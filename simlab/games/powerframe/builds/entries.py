"""The keys of `[[heroes]]` and `[[villains]]`."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BeforeValidator, Field, PlainValidator, model_validator

from simlab.errors import InputError, choose, quoted
from simlab.files import Model, one_of
from simlab.games import kit
from simlab.games.powerframe.rules.state import AIMS, DAMAGE_TYPES, HOLD_OFFS, MOST, TARGETS

ARMOURS = ("leather", "chain", "plate")
REROLLS = ("miss", "hit", "critical", "drop")
Rating = Annotated[int, Field(ge=-MOST, le=MOST)]


class Abilities(Model):
    melee: Rating = 0
    avoid: Rating = 0
    strength: Rating = 0
    toughness: Rating = 0
    hunting: Rating = 0
    wits: Rating = 0
    unarmed: Rating = 0
    stealth: Rating = 0
    move: Rating = 0
    fortune: Rating = 0


Ability = Annotated[str, one_of(*Abilities.model_fields)]
DamageType = Annotated[str, one_of(*DAMAGE_TYPES)]
FIXED = "nothing"


class Family(NamedTuple):
    attacks_with: str
    damages_with: str


FAMILIES = {
    "sword": Family("melee", "strength"),
    "axe": Family("strength", "toughness"),
    "bludgeon": Family("melee", "toughness"),
    "flail": Family("avoid", "melee"),
    "spear": Family("melee", "hunting"),
    "light-sword": Family("melee", "avoid"),
}
FamilyName = Annotated[str, one_of(*FAMILIES)]


class Weapon(Model):
    family: FamilyName | None = None
    damage: Rating = 0
    attacks_with: Ability | None = None
    damages_with: Annotated[str, one_of(*Abilities.model_fields, FIXED)] | None = None
    type: DamageType | None = None
    dual: bool = False
    stuns: bool = False
    reach: int = Field(1, ge=1, le=1_000)
    hold_off: Annotated[str, one_of(*HOLD_OFFS)] = "none"

    @model_validator(mode="after")
    def _whole(self) -> Self:
        missing = [key for key in (*Family._fields, "type") if getattr(self, key) is None]
        if self.family is None and missing:
            raise InputError(
                f'give a family, such as family = "sword", or for a custom weapon add {", ".join(missing)}'
            )
        return self

    @property
    def abilities(self) -> Family:
        usual = FAMILIES[self.family or "sword"]
        return Family(self.attacks_with or usual.attacks_with, self.damages_with or usual.damages_with)


def _armour_rating(value: Any) -> int | str:
    if isinstance(value, str):
        return choose(value, ARMOURS, "a kind of armour")
    if type(value) is not int or not 0 <= value <= MOST:
        raise InputError(f"got {quoted(value)}", fix=f'give a whole number from 0 to {MOST}, or a name such as "chain"')
    return value


ArmourRating = Annotated[Any, PlainValidator(_armour_rating)]


class ArmourTable(Model):
    cutting: ArmourRating = 0
    piercing: ArmourRating = 0
    bludgeoning: ArmourRating = 0
    energy: ArmourRating = 0


def _against_every_type(armour: Any) -> Any:
    return armour if isinstance(armour, Mapping) else dict.fromkeys(DAMAGE_TYPES, _armour_rating(armour))


class Script(Model):
    aim: Annotated[str, one_of(*AIMS)] | None = None
    """Without this, what the weapon is made for."""
    target: Annotated[str, one_of(*TARGETS)] = "weakest"
    reroll: list[Annotated[str, one_of(*REROLLS)]] = Field(["critical"], max_length=len(REROLLS))


def _script_or_auto(tactics: Any) -> Any:
    if isinstance(tactics, str):
        choose(tactics, ["auto"], 'a way to play (a script is a table, as in { aim = "wound" })')
        return None
    return tactics


class Entry(kit.Entry):
    abilities: Abilities = Abilities()
    health: int | None = kit.number(None, "Its own Health, in place of the usual", 1)
    armour: Annotated[ArmourTable, BeforeValidator(_against_every_type)] = ArmourTable()
    weapon: Weapon
    speed: int | None = kit.number(None, "Hexes that it moves in a turn")
    hidden: bool = False
    stealth_margin: Rating | None = None
    tactics: Annotated[Script | None, BeforeValidator(_script_or_auto)] = None
    """None is `auto`."""
