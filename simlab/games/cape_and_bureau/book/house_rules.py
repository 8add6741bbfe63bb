"""The printed numbers, and what the rules leave open."""

from typing import Self

from pydantic import Field, model_validator

from simlab.errors import InputError
from simlab.files import Model
from simlab.games.kit import number
from simlab.games.measures import MAX_FIGHTERS

# The largest value in a fight is a round's number, at most MAX_ACTS * MAX_ROLLS, or MAX_ROLLS * MAX_DRIVE.
MAX_ROLLS, MAX_DRIVE, MAX_DICE = 200, 100, 15
WORKED_EXAMPLES = (3, 4, 3, 3)
"""The dice that the book's examples earn."""


class HouseRules(Model):
    full_drive: int = number(5, "Drive at the start, and after a rest", 1, MAX_DRIVE, label="Full Drive")
    drive_lost: int = number(
        1,
        "Drive that a hero loses when its own dice would give a bad outcome",
        0,
        MAX_DRIVE,
        label="Drive lost to a bad roll",
    )
    most_dice: int = number(
        5, "The most that a hero's `dice` may list", 5, MAX_DICE, label="Most dice that a hero earns"
    )
    action_die: int = number(6, "Sides of an Action die", 2, 100)
    success_from: int = number(5, "An Action die this high is a success", 1, 100, label="Least roll for a success")
    intel_die: int = number(10, "Sides of the Intel die", 2, 100)
    cost_from: int = number(
        1,
        "Successes for a success at a cost; fewer are a bad outcome",
        1,
        100,
        label="Successes for a success at a cost",
    )
    clean_from: int = number(2, "Successes for a clean success", 1, 100)
    extra_from: int = number(3, "Successes for a success with an extra effect", 1, 100)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        for lower, upper in ("success_from", "action_die"), ("cost_from", "clean_from"), ("clean_from", "extra_from"):
            if (low := getattr(self, lower)) > (high := getattr(self, upper)):
                raise InputError(f"{lower} is {low}, and {upper} only {high}", fix="lower the one or raise the other")
        return self


class Rulings(Model):
    whole_team_rests: bool = Field(
        default=True,
        description="false: a rest restores only the heroes who call for it",
        title="The whole team rests together",
    )
    rests_within_acts: bool = Field(
        default=True,
        description="false: the story has room for a rest only between acts",
        title="A team may rest within an act",
    )
    most_together: int = number(
        MAX_FIGHTERS,
        "The most heroes who can work on one task; 2 makes pairs",
        2,
        MAX_FIGHTERS,
        label="Most heroes on one task",
    )


ASSUMPTIONS = {"whole_team_rests": [False], "rests_within_acts": [False], "most_together": [2]}
