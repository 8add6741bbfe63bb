"""What is each option worth, on the same builds and dice, in a fight that is close without it?"""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from simlab.errors import InputError
from simlab.files import Model
from simlab.games.cells import Additions, Cell, Measure, Mix
from simlab.studies.lab import Lab, rungs_in_words
from simlab.studies.sweep import Fights, alternatives


class Edit(Model):
    set: dict[str, Any] = Field(default_factory=dict)
    add: Additions = Field(default_factory=dict)


def with_edit(mix: Mix, edit: Mapping[str, Mapping[str, Any]]) -> Mix:
    """With the first group of heroes changed."""
    return [(weight, cell._replace(heroes=[cell.heroes[0].edited(edit), *cell.heroes[1:]])) for weight, cell in mix]


def close_fight(lab: Lab, rungs: Sequence[Cell], names: Sequence[str]) -> tuple[Mix, str]:
    """In a fight that is already won or lost, every option looks worthless."""
    weighted = lab.even_rungs(rungs)
    return [(weight, rungs[rung]) for weight, rung in weighted], rungs_in_words(weighted, names)


class Worth(Fights):
    options: dict[str, Edit] = Field(min_length=1, max_length=200)
    """What each changes in the first group of heroes."""
    ladder: dict[str, Any] = Field(default_factory=dict, max_length=1)
    """A path with values in order of difficulty. The opposition is chosen among them."""

    def measures(self, lab: Lab) -> list[Measure]:
        if self.scenario:
            raise InputError("worth is measured over generated heroes and villains", fix="give those", place="scenario")
        steps = [(f"{key} {label}", c) for key, values in self.ladder.items() for label, c in alternatives(key, values)]
        names, changes = zip(*steps or [("as given", {})], strict=True)
        base, opposition = close_fight(lab, [self.cell(lab, each) for each in changes], names)
        return [
            Measure({"option": name, "opposition": opposition}, with_edit(base, dict(edit)), base)
            for name, edit in self.options.items()
        ]
