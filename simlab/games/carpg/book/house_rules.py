"""Every number that the rules print, as `[rules]` may change it, and the few that they leave to the table."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from simlab.errors import InputError
from simlab.files import Model
from simlab.games.carpg.rules.state import MOST_SPEED
from simlab.games.kit import number

LEVELS = 10
# These keep every sum in a fight, within 16 bits.
MAX_HEALTH, MAX_HARM, MAX_HEALING, MAX_ACTIONS, MAX_DIFFICULTY = 2_000, 50, 30, 4, 20

Healths = list[Annotated[int, Field(ge=1, le=MAX_HEALTH)]]
Harms = list[Annotated[int, Field(ge=0, le=MAX_HARM)]]
Difficulties = list[Annotated[int, Field(ge=0, le=MAX_DIFFICULTY)]]


def _column(meaning: str, *by_level: int) -> Any:
    return Field(list(by_level), description=f"{meaning}, by level", min_length=LEVELS, max_length=LEVELS)


def _harm(default: int, attack_type: str) -> Any:
    return number(default, f"Harm that {attack_type} attack adds", -5, 5)


def _speed(default: int, attack_type: str) -> Any:
    return number(default, f"Weights by which {attack_type} attack acts earlier", -MOST_SPEED, MOST_SPEED)


def _dice(default: int, attack_type: str) -> Any:
    return number(default, f"Dice that {attack_type} attack adds", -4, 4)


class HouseRules(Model):
    die_sides: int = number(8, "Sides of each die", 2, 20)
    success_from: int = number(5, "A die this high is a success", 1, 20, label="Least roll for a success")
    double_from: int = number(8, "A die this high is two successes", 1, 21, label="Least roll for two successes")
    focus_1_dice: int = number(1, "Dice that Focus 1 adds", 0, 6)
    focus_2_dice: int = number(2, "Dice that Focus 2 adds", 0, 6)
    focus_rerolls: int = number(1, "Re-rolls that a Focus gives", 0, 6)
    trait_rerolls: int = number(1, "Re-rolls that a relevant Trait gives", 0, 3)

    merit_points: int = number(8, "Points of Merits that a hero may have", 0, 20)
    merit_1_rerolls: int = number(1, "Re-rolls from a Merit rated 1", 0, 4)
    merit_2_rerolls: int = number(0, "Re-rolls from a Merit rated 2", 0, 4)
    merit_3_rerolls: int = number(1, "Re-rolls from a Merit rated 3", 0, 4)
    merit_4_rerolls: int = number(0, "Re-rolls from a Merit rated 4", 0, 4)
    merit_1_successes: int = number(0, "Automatic successes from a Merit rated 1", 0, 4)
    merit_2_successes: int = number(1, "Automatic successes from a Merit rated 2", 0, 4)
    merit_3_successes: int = number(1, "Automatic successes from a Merit rated 3", 0, 4)
    merit_4_successes: int = number(2, "Automatic successes from a Merit rated 4", 0, 4)
    merit_attack_dice: int = number(
        2,
        "Dice of an attack made with a Merit, for each point of it",
        0,
        4,
        label="Dice per point of an attacking Merit",
    )
    merit_attack_harm: int = number(
        2,
        "Harm of an attack made with a Merit, for each point of it",
        0,
        4,
        label="Harm per point of an attacking Merit",
    )

    base_health: int = number(4, "Health before abilities", 1, 100)
    health_per_brawn: int = number(2, "Health for each point of Brawn", 0, 10)
    health_per_willpower: int = number(1, "Health for each point of Willpower", 0, 10)
    base_mental_health: int = number(4, "Mental Health before Intellect and Willpower", 1, 100)
    base_power: int = number(4, "Power before Willpower", 0, 100)

    actions: int = number(2, "Actions in a turn", 1, MAX_ACTIONS)
    light_harm: int = number(2, "Harm of a light weapon", 0, 20)
    medium_harm: int = number(3, "Harm of a medium weapon", 0, 20)
    heavy_harm: int = number(4, "Harm of a heavy weapon", 0, 20)
    fast_attack_harm: int = _harm(-1, "a Fast")
    fast_attack_speed: int = _speed(1, "a Fast")
    fast_attack_dice: int = _dice(0, "a Fast")
    heavy_attack_harm: int = _harm(1, "a Heavy")
    heavy_attack_speed: int = _speed(-1, "a Heavy")
    heavy_attack_dice: int = _dice(0, "a Heavy")
    accurate_attack_harm: int = _harm(-1, "an Accurate")
    accurate_attack_speed: int = _speed(0, "an Accurate")
    accurate_attack_dice: int = _dice(1, "an Accurate")
    wild_attack_harm: int = _harm(1, "a Wild")
    wild_attack_speed: int = _speed(0, "a Wild")
    wild_attack_dice: int = _dice(-1, "a Wild")
    most_extra_successes: int = number(
        3, "The most successes over the Defense that count", 0, 10, label="Most extra successes"
    )
    medium_armour_percent: int = number(
        50,
        "The share of medium armour that counts against heavy weapons",
        0,
        100,
        label="Medium armour against heavy weapons (%)",
    )
    best_light_armour: int = number(2, "The highest rating of light armour", 1, 10)
    best_medium_armour: int = number(2, "The highest rating of medium armour", 1, 10)
    best_heavy_armour: int = number(3, "The highest rating of heavy armour", 1, 10)

    trick_actions: int = number(
        0,
        "Not printed: actions that a trick costs its victim. 0: no tricks",
        0,
        MAX_ACTIONS,
        label="Actions that a trick costs",
    )
    cleave_percent: int = number(
        0,
        "Not printed: the share of Harm that Cleave deals a second foe. 0: none",
        0,
        100,
        label="Cleave's share of Harm (%)",
    )
    revive_health: int = number(
        0, "Not printed: the Health of a revived hero. 0: no Revive", 0, MAX_HEALING, label="Health of a revived hero"
    )

    milestone_points: int = number(2, "Advance points at each milestone", 1, 10)
    advance_health: int = number(1, "Health, and Mental Health, from an advance", 0, 10)
    advance_power: int = number(2, "Power from an advance", 0, 10)
    new_power_milestones: int = number(
        4, "A new power may be gained once in this many milestones", 1, 20, label="Milestones between new powers"
    )
    focus_2_cost: int = number(2, "Advance points to improve a Focus", 1, 10)
    ability_above_4_cost: int = number(2, "Advance points to raise an ability above 4", 1, 10)
    ability_above_6_cost: int = number(3, "Advance points to raise an ability above 6", 1, 10)

    dice_per_value: int = number(
        2,
        "Dice for each point of Defense or Attack Value, when a character is an enemy",
        1,
        4,
        label="Dice per point of an enemy's values",
    )
    best_value: int = number(
        4,
        "The highest Defense or Attack Value of such an enemy",
        1,
        MAX_DIFFICULTY,
        label="Highest value of a character as an enemy",
    )
    minion_health: Healths = _column("A minion's Health", 1, 1, 2, 2, 3, 3, 4, 4, 5, 5)
    average_health: Healths = _column("Average Health", 3, 4, 6, 8, 10, 12, 14, 16, 18, 20)
    max_health: Healths = _column("Max Health", 5, 10, 15, 20, 25, 30, 35, 40, 45, 50)
    success_value: Difficulties = _column("Success Value", 1, 1, 2, 2, 3, 3, 4, 4, 5, 5)
    average_defense: Difficulties = _column("Average Defense", 1, 1, 1, 2, 2, 2, 3, 3, 3, 4)
    max_defense: Difficulties = _column("Max Defense", 1, 2, 2, 2, 3, 3, 4, 4, 5, 5)
    average_attack_value: Difficulties = _column("Average Attack Value", 1, 1, 1, 2, 2, 2, 3, 3, 3, 4)
    max_attack_value: Difficulties = _column("Max Attack Value", 1, 2, 2, 2, 3, 3, 4, 4, 5, 5)
    average_attack_harm: Harms = _column("Average Attack Harm", 1, 2, 2, 3, 3, 4, 4, 5, 5, 6)
    max_attack_harm: Harms = _column("Max Attack Harm", 2, 2, 3, 4, 5, 5, 6, 6, 7, 8)
    average_armor: Harms = _column("Average Armor", 0, 0, 0, 1, 1, 1, 2, 2, 2, 3)
    max_armor: Harms = _column("Max Armor", 1, 1, 2, 2, 2, 3, 3, 4, 4, 4)
    average_power_harm: Harms = _column("Average Power Harm, or 0 for no powers", 0, 0, 0, 2, 3, 3, 4, 4, 5, 5)
    max_power_harm: Harms = _column("Max Power Harm, or 0 for no powers", 0, 0, 0, 4, 5, 6, 7, 8, 9, 10)

    @model_validator(mode="after")
    def _doubles_are_successes(self) -> Self:
        if self.double_from < self.success_from:
            raise InputError(
                f"double_from is {self.double_from}", fix=f"give at least success_from, {self.success_from}"
            )
        return self

    def named(self, *words: object) -> Any:
        """The rule whose name is those words."""
        return getattr(self, "_".join(map(str, words)))
