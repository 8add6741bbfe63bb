"""A `[[heroes]]` or `[[villains]]` table: a character, or with a `level`, a row of the enemy table."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from simlab.errors import InputError, choose, listed
from simlab.files import Model, Name, one_of
from simlab.games import kit
from simlab.games.carpg.book.house_rules import LEVELS, MAX_ACTIONS, MAX_DIFFICULTY, MAX_HARM, MAX_HEALING, MAX_HEALTH
from simlab.games.carpg.players.tactics import HABITS, TARGETS
from simlab.games.carpg.rules.state import ATTACK_TYPES, KINDS, MOST_POWERS, SPENDS, WEIGHTS

ABILITIES = ("accuracy", "brawn", "communication", "dexterity", "fighting", "intellect", "perception", "willpower")
ADVANCES = (*ABILITIES, "health", "power", "attack focus", "defence focus", "other focus", "new power", "improve power")
GRADES = ("minion", "average", "max")
MAX_ABILITY, MAX_MERIT, MAX_MILESTONES, MAX_DISTANCE, MAX_POWER = 8, 4, 40, 100, 1_000
NPC_KEYS = ("grade", "defense", "attack_value", "attack_harm", "armor", "success_value", "power_harm")
CHARACTER_KEYS = (
    *ABILITIES, "focus", "traits", "merits", "armour", "advances", "mental_health", "power", "starting_power",
    "power_per_turn",
)  # fmt: skip

Ability = Annotated[int, Field(ge=0, le=MAX_ABILITY)]
Weight = Annotated[str, one_of(*WEIGHTS)]
Habit = Annotated[str, one_of("auto", *HABITS)]


class Focus(Model):
    attack: int = Field(default=0, ge=0, le=2)
    defence: int = Field(default=0, ge=0, le=2)


class Traits(Model):
    """How many Traits, of the character or its gear, bear on each roll."""

    attack: int = Field(default=0, ge=0, le=8)
    defence: int = Field(default=0, ge=0, le=8)


class Merit(Model):
    name: Name | None = None
    rating: int = Field(ge=1, le=MAX_MERIT)
    use: Annotated[str, one_of("attack", "defence", "weapon", "other")]


class Weapon(Model):
    weight: Weight = "medium"
    kind: Annotated[str, one_of(*KINDS)] = "melee"
    range: int | None = Field(default=None, ge=0, le=MAX_DISTANCE)


class Armour(Model):
    weight: Weight
    rating: int = Field(ge=0, le=MAX_HARM)


class Power(Model):
    name: Name = "a power"
    harm: int | None = Field(default=None, ge=1, le=MAX_HARM)
    heal: int | None = Field(default=None, ge=1, le=MAX_HEALING)
    mental: bool = False
    cost: int = Field(default=0, ge=0, le=MAX_POWER)
    actions: int = Field(default=1, ge=0, le=MAX_ACTIONS)
    favoured: bool = False

    @model_validator(mode="after")
    def _one_effect(self) -> Self:
        if self.heal and (self.harm or self.mental):
            raise InputError("a power either heals or harms", fix="take out heal, or harm and mental")
        return self


def _spends(spend: Any) -> list[str]:
    words = [choose(word, ("auto", *SPENDS), "allowed here") for word in (spend if type(spend) is list else [spend])]
    if not words or ("auto" in words and len(words) > 1):
        raise InputError(f'give "auto" alone, or any of {listed(SPENDS)}')
    return words


class Tactics(Model):
    attack: Annotated[str, one_of("auto", *ATTACK_TYPES)] = "auto"
    spend: Annotated[list[str], BeforeValidator(_spends)] = Field(default=["auto"])
    target: Annotated[str, one_of("auto", *TARGETS)] = "auto"
    powers: Habit = "auto"
    revive: Habit = "auto"


def _table_or_auto(tactics: Any) -> Any:
    if isinstance(tactics, str):
        choose(tactics, ["auto"], 'a style of play here (a script is a table, as in { attack = "heavy" })')
    return {} if isinstance(tactics, str) else tactics


class Entry(kit.Entry):
    accuracy: Ability = 2
    brawn: Ability = 2
    communication: Ability = 2
    dexterity: Ability = 2
    fighting: Ability = 2
    intellect: Ability = 2
    perception: Ability = 2
    willpower: Ability = 2
    focus: Focus = Focus()
    traits: Traits = Traits()
    merits: list[Merit] = Field(default_factory=list, max_length=20)
    armour: Armour | None = None
    advances: list[list[Annotated[str, one_of(*ADVANCES)]]] = Field(default_factory=list, max_length=MAX_MILESTONES)
    mental_health: int | None = kit.number(None, "Its own Mental Health, in place of the usual", 1, MAX_HEALTH)
    power: int | None = kit.number(None, "Its own Power, in place of the usual", 0, MAX_POWER)
    starting_power: int | None = kit.number(None, "Its Power at the start, if that is not full", 0, MAX_POWER)
    power_per_turn: int = kit.number(0, "Power that it regains each turn", 0, MAX_POWER)

    level: int | None = kit.number(None, "Its level in the enemy table", 1, LEVELS, label="Level")
    grade: Annotated[str, one_of(*GRADES)] = "average"
    defense: int | None = kit.number(None, "Defense, in place of the table's", 0, MAX_DIFFICULTY)
    attack_value: int | None = kit.number(None, "Attack Value, in place of the table's", 0, MAX_DIFFICULTY)
    success_value: int | None = kit.number(None, "Success Value, in place of the table's", 0, MAX_DIFFICULTY)
    attack_harm: int | None = kit.number(None, "Harm of its attack, in place of the table's", 0, MAX_HARM)
    power_harm: int | None = kit.number(None, "Harm of its powers, in place of the table's", 1, MAX_HARM)
    armor: int | None = kit.number(None, "Armor, in place of the table's", 0, MAX_HARM)

    health: int | None = kit.number(None, "Its own Health, in place of the usual", 1, MAX_HEALTH)
    weapon: Weapon = Weapon()
    powers: list[Power] = Field(default_factory=list, max_length=MOST_POWERS)
    tactics: Annotated[Tactics, BeforeValidator(_table_or_auto)] = Tactics()
