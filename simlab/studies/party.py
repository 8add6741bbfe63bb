"""A user's own party, in a study that would otherwise generate its heroes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import Field

from simlab.errors import InputError
from simlab.games.contract import numbered
from simlab.games.measures import Group
from simlab.sections.words import some
from simlab.studies.lab import Lab
from simlab.studies.study import Study


def names_of(party: Sequence[Group]) -> list[str]:
    """One for each group."""
    return numbered([str((group.row or {}).get("name") or "Hero") for group in party])


def party_level(lab: Lab, party: Sequence[Group], start: int) -> int:
    """Their mean Level, rounded. `start` is that of a build which states none."""
    means = []
    for number, group in enumerate(party):
        builds = lab.sampler.builds({}, group, (0, number, 0, 0))
        means += [builds["level"].fillna(start).mean() if "level" in builds else start] * group.count
    level = int(np.mean(means) + 0.5)
    if len(set(means)) > 1:
        lab.notes.add(f"The party's Levels differ, so gaps count from their mean, rounded: Level {level}.")
    return level


class OfAParty(Study):
    heroes: list[Group] | None = Field(None, min_length=1)
    """Listed as in a scenario, or a roster. They are in every fight, in place of generated heroes."""

    def party(self, *replaced: str) -> list[Group]:
        """`replaced` are the keys that can't be given with it."""
        if given := [key for key in replaced if key in self.model_fields_set - self.as_target_set]:
            raise InputError("the party under heroes settles this", fix="remove it", place=given[0])
        if not (party := [group for group in self.heroes or () if group.count]):
            raise InputError("there are none", fix="give a count of at least one", place="heroes")
        return party

    @property
    def as_target_set(self) -> set[str]:
        """The keys that only hold a target's narrower default."""
        return {key for key, value in self.as_target.items() if getattr(self, key) == value}

    def about(self, lab: Lab) -> dict[str, Any]:
        about = super().about(lab)
        if not self.heroes:
            return about
        names = (
            name + f" ×{g.count}" * (g.count > 1) for name, g in zip(names_of(self.heroes), self.heroes, strict=True)
        )
        scripted = lab.terms.tactics is None and any((group.row or group.set).get("tactics") for group in self.heroes)
        return about | {
            "builds": f"the party of {some(names, 6)}; its foes are {about['builds']}",
            "tactics": "as the party has them, or else " * scripted + about["tactics"],
        }
