"""What is each option worth, on the same builds and dice, in a fight that is close without it?"""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from pydantic import Field

from simlab.errors import InputError
from simlab.files import Model
from simlab.games.measures import Additions, Measure, Mix, Population
from simlab.sections import words
from simlab.sections.charts import RATES, extremes, gains_chart
from simlab.sections.parts import Section, Table, table_of
from simlab.studies.lab import Lab, rungs_in_words
from simlab.studies.paths import Fights, alternatives


class Edit(Model):
    set: dict[str, Any] = Field(default_factory=dict)
    add: Additions = Field(default_factory=dict)


def with_edit(mix: Mix, edit: Mapping[str, Mapping[str, Any]]) -> Mix:
    """With the first group of heroes changed."""
    return [
        (weight, population._replace(heroes=[population.heroes[0].edited(edit), *population.heroes[1:]]))
        for weight, population in mix
    ]


def close_fight(lab: Lab, rungs: Sequence[Population], names: Sequence[str]) -> tuple[Mix, str]:
    """In a fight that is already won or lost, every option looks worthless."""
    weighted = lab.even_rungs(rungs)
    return [(weight, rungs[rung]) for weight, rung in weighted], rungs_in_words(weighted, names)


def _section(table: pd.DataFrame) -> Section:
    first = table.iloc[0]
    title = "In points of score, {} is worth most and {} least".format(*extremes(table, "option"))
    title = title if len(table) > 1 else f"{first['option']} is worth {words.points(first['gain'])} points of score"
    basis = (
        f"Without any option, the heroes score {words.percent(first['baseline'])} (opposition: {first['opposition']})."
    )
    columns = {"Option": "option", "Gain in points": words.gain, **RATES}
    return Section(
        "What each option is worth",
        [f"{title}.", basis],
        [
            gains_chart(
                "worth-chart", title, f"Each option's gain, on the same builds and dice. {basis}", table, "option"
            )
        ],
        [Table("Every option", table_of(table, columns), "Intervals are 95%.", folded=True)],
    )


class Worth(Fights):
    """What each option gains, in a scenario or over generated builds."""

    kind = "worth"
    section = _section
    options: dict[str, Edit] = Field(min_length=1, max_length=200)
    """What each changes in the first group of heroes."""
    ladder: dict[str, Any] = Field(default_factory=dict, max_length=1)
    """A path with values in order of difficulty. The opposition is chosen among them."""

    def measures(self, lab: Lab) -> list[Measure]:
        if self.scenario:
            raise InputError("worth is measured over generated heroes and villains", fix="give those", place="scenario")
        steps = [(f"{key} {label}", c) for key, values in self.ladder.items() for label, c in alternatives(key, values)]
        names, changes = zip(*steps or [("as given", {})], strict=True)
        base, opposition = close_fight(lab, [self.population(lab, each) for each in changes], names)
        return [
            Measure({"option": name, "opposition": opposition}, with_edit(base, dict(edit)), base)
            for name, edit in self.options.items()
        ]
