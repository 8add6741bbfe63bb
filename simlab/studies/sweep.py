"""What happens as one, two or three things change, in a scenario or over generated builds?"""

import itertools
import math
import re
from typing import Any

from pydantic import Field

from simlab.errors import InputError, listed, quoted
from simlab.games.layers import SIDES
from simlab.games.measures import Measure, Tally
from simlab.sections import sweeps
from simlab.sections.axes import Axes
from simlab.studies.about import names_in
from simlab.studies.lab import Lab
from simlab.studies.paths import MAX_COMBINATIONS, Changes, Fights, axes_of

_RESULT_COLUMNS = {"score", "win", "draw", "value", "matchups", "fights"}


def read_tally(text: str) -> Tally:
    """As in "damage_taken", "villains: survived" or "hits / attacks"."""
    side, rest = re.findall(r"(?s)^(?:(villains|heroes):)?(.*)", text)[0]
    column, _, per = rest.partition(" / ")
    return Tally(column.strip(), per.strip() or None, side == "villains")


class Sweep(Fights):
    """The score as up to three things change: `vary={path: values}`."""

    kind = "sweep"
    section = sweeps.section
    first_argument = "scenario"
    vary: dict[str, Any] = Field(default_factory=dict)
    """The first runs along the chart, the second gives its lines, and a third its panels."""
    measure: str = "score"
    """Or a tally. `{key}` in it stands for a value of `vary`, which then changes nothing else."""

    def measures(self, lab: Lab) -> list[Measure]:
        axes = axes_of(self.vary, "vary")
        if len(axes) > 3 or math.prod(map(len, axes.values())) > MAX_COMBINATIONS:
            raise InputError(
                f"give at most three keys, and {MAX_COMBINATIONS:,} combinations of their values", place="vary"
            )
        if taken := axes.keys() & _RESULT_COLUMNS:
            raise InputError(
                f"{quoted(min(taken))} is a column of the result", fix="give those changes another name", place="vary"
            )
        measures = []
        for combination in itertools.product(*axes.values()):
            labels, text = dict(zip(axes, (label for label, _ in combination), strict=True)), self.measure
            changes: Changes = {}
            for key, (label, more) in zip(axes, combination, strict=True):
                more = {} if f"{{{key}}}" in text else more
                if twice := set(map(str.lower, more)) & set(map(str.lower, changes)):
                    raise InputError(f"two of its keys change {min(twice)}", fix="keep one", place="vary")
                changes |= more
                text = text.replace(f"{{{key}}}", str(label))
            tallies = {} if text == "score" else {"value": read_tally(text)}
            measures.append(
                Measure(labels, self.population(lab, changes), tallies=tallies, of=next(iter(tallies), "score"))
            )
        return measures

    def case_in_words(self, lab: Lab, measure: Measure) -> str:
        axes = Axes({"system": lab.game.system, "names": names_in(self.scenario or {}), **self.wording()})
        case = listed(axes.case(path, value) for path, value in measure.labels.items())
        return axes.measure(self.measure) + (f", with {case}" if case else "")

    def about(self, lab: Lab) -> dict[str, Any]:
        base, axes = super().about(lab), list(axes_of(self.vary, "vary"))
        rules = base["rules"] + (
            ". What is varied overrides that" if any(not axis.lower().startswith(SIDES) for axis in axes) else ""
        )
        return base | {"axes": axes, "measure": self.measure, "rules": rules}
