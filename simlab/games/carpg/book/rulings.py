"""What the public rules leave open, as `[rulings]` settles it."""

from typing import Annotated, Any

from pydantic import Field

from simlab.files import Model, one_of
from simlab.games.carpg.rules.state import WEIGHTS
from simlab.games.kit import number


def _either(default: bool, otherwise: str) -> Any:
    return Field(default, description=f"{str(not default).lower()}: {otherwise}")


class Rulings(Model):
    meeting_succeeds: bool = _either(True, "a roll must beat the difficulty, and extra successes count from there")
    speed_passes_scale: bool = _either(
        True, "Fast does nothing for a light weapon's order, nor Heavy for a heavy one's"
    )
    ties_go_to_heroes: bool = _either(True, "enemies act first among equal weapons")
    every_action_may_attack: bool = _either(True, "only one action of a turn may be an attack")
    extra_successes_split: bool = _either(False, "they may buy from a lower row, and the rest are damage")
    enemy_armor_weight: Annotated[str, one_of(*WEIGHTS)] = Field(
        default="heavy",
        description='"heavy": an enemy\'s Armor comes off every hit. "medium", "light": it works as such armour',
    )
    shortfall_adds_harm: bool = _either(False, "a failed defence takes 1 more Harm for each further success it lacked")
    spare_die_helps_defence: bool = _either(True, "the die for the next roll waits for an attack")
    extra_attacks_per_action: int = number(1, "The most extra attacks that one action can lead to", 1, 4)
    merits_stack: bool = _either(True, "only the highest Merit helps a roll")
    focus_helps_merit_attacks: bool = _either(True, "an attack made with a Merit gets nothing from a Focus")
    armour_stops_powers: bool = _either(False, "armour counts against a power as against a heavy weapon")
    mental_harm_downs: bool = _either(True, "a hero fights on at 0 Mental Health")
    npcs_compare_success_values: bool = _either(False, "NPCs compare those, not Attack Value and Defense")
    values_round_up: bool = _either(False, "a character played as an enemy rounds its Defense and Attack Value up")
    advance_points_keep: bool = _either(True, "points that a milestone leaves unspent are lost")
    abilities_share_category: bool = _either(True, "each ability is a category of advance by itself")


ASSUMPTIONS: dict[str, list[Any]] = {
    name: [not field.default] for name, field in Rulings.model_fields.items() if type(field.default) is bool
} | {"enemy_armor_weight": ["medium"], "extra_attacks_per_action": [4]}
