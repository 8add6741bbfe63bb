"""What the public rules leave open, as `[rulings]` settles it."""

from typing import Annotated, Any

from pydantic import Field

from simlab.files import Model, one_of
from simlab.games.carpg.rules.state import WEIGHTS
from simlab.games.kit import number


def _either(default: bool, otherwise: str, label: str) -> Any:
    return Field(default, title=label, description=f"{str(not default).lower()}: {otherwise}")


class Rulings(Model):
    meeting_succeeds: bool = _either(
        True,
        "a roll must beat the difficulty, and extra successes count from there",
        label="Meeting the difficulty succeeds",
    )
    speed_passes_scale: bool = _either(
        True,
        "Fast does nothing for a light weapon's order, nor Heavy for a heavy one's",
        label="Speed can pass the lightest and heaviest weapon",
    )
    ties_go_to_heroes: bool = _either(True, "enemies act first among equal weapons", label="Heroes act first in a tie")
    every_action_may_attack: bool = _either(
        True, "only one action of a turn may be an attack", label="Every action may be an attack"
    )
    extra_successes_split: bool = _either(
        False, "extra successes may buy from a lower row, and the rest are damage", label="Extra successes may be split"
    )
    enemy_armor_weight: Annotated[str, one_of(*WEIGHTS)] = Field(
        default="heavy",
        description='"heavy": an enemy\'s Armor comes off every hit. '
        '"medium": enemy Armor works as medium armour. "light": it works as light armour',
        title="Weight of an enemy's Armor",
    )
    shortfall_adds_harm: bool = _either(
        False,
        "a failed defence takes 1 more Harm for each further success it lacked",
        label="A badly failed defence adds Harm",
    )
    spare_die_helps_defence: bool = _either(
        True, "the die for the next roll waits for an attack", label="A spare die helps a defence"
    )
    extra_attacks_per_action: int = number(
        1, "The most extra attacks that one action can lead to", 1, 4, label="Extra attacks from one action"
    )
    merits_stack: bool = _either(True, "only the highest Merit helps a roll", label="Merits stack")
    focus_helps_merit_attacks: bool = _either(
        True, "an attack made with a Merit gets nothing from a Focus", label="A Focus helps a Merit's attack"
    )
    armour_stops_powers: bool = _either(
        False, "armour counts against a power as against a heavy weapon", label="Armour stops powers"
    )
    mental_harm_downs: bool = _either(True, "a hero fights on at 0 Mental Health", label="Mental Harm can down a hero")
    npcs_compare_success_values: bool = _either(
        False, "NPCs compare Success Values, not Attack Value and Defense", label="NPCs compare Success Values"
    )
    values_round_up: bool = _either(
        False, "a character played as an enemy rounds its Defense and Attack Value up", label="Enemies' values round up"
    )
    advance_points_keep: bool = _either(
        True, "points that a milestone leaves unspent are lost", label="Unspent advance points keep"
    )
    abilities_share_category: bool = _either(
        True, "each ability is a category of advance by itself", label="Abilities share one category of advance"
    )


ASSUMPTIONS: dict[str, list[Any]] = {
    name: [not field.default] for name, field in Rulings.model_fields.items() if type(field.default) is bool
} | {"enemy_armor_weight": ["medium"], "extra_attacks_per_action": [4]}
