"""What every kind of study has in common."""

from collections.abc import Callable, Collection
from typing import Any, ClassVar

import pandas as pd
from pydantic import Field

from simlab.errors import InputError
from simlab.files import Model, Name
from simlab.games.measures import Measure
from simlab.sections import Section
from simlab.sections.parts import Wording
from simlab.sections.words import Line
from simlab.studies.about import about, plain_case
from simlab.studies.lab import Lab


class Study(Model):
    """One `[[studies]]` table, less its kind."""

    kind: ClassVar[str]
    """Its name in a study file."""
    section: ClassVar[Callable[[pd.DataFrame], Section]]
    """Its sentences, charts and tables, worked out from what `run` returned and from `about`, in its `attrs`."""
    first_argument: ClassVar[str | None] = None
    """The key that its Python function takes first. Without this, a study file or a setting."""
    heeds: ClassVar[tuple[str, ...]] = ("builds", "precision")
    """Of those keys of the file and `headline_precision`, the ones that make a difference to it."""
    as_target: ClassVar[dict[str, Any]] = {}
    """Narrower defaults, for when it is a target of house-rule tuning."""
    title: Name | None = None
    chart: Wording | None = None
    """The user's own words for its first chart."""
    charts: dict[str, Wording] = Field(default_factory=dict)
    """And for any chart, by its name."""
    labels: dict[str, Line] = Field(default_factory=dict)
    """The user's own labels, by the path, measure or label that each stands for."""

    phrases: dict[str, Line] = Field(default_factory=dict)
    """How a sentence names one value of a path, which stands at {}: "Level {} enemies"."""

    def wording(self) -> dict[str, Any]:
        """For its table's `attrs`."""
        charts = ({"": self.chart} if self.chart else {}) | self.charts
        reworded = {name: wording.model_dump() for name, wording in charts.items()}
        return {
            "kind": self.kind,
            "title": self.title,
            "charts": reworded,
            "labels": self.labels,
            "phrases": self.phrases,
        }

    def case_in_words(self, lab: Lab, measure: Measure) -> str:
        """One of its rows, as a phrase that can stand alone."""
        return plain_case(measure)

    def unused(self, builds: Collection[str]) -> set[str]:
        """Those keys of the file's `builds` that make no difference to it."""
        return set() if "builds" in self.heeds else set(builds)

    def measures(self, lab: Lab) -> list[Measure]:
        """Its rows, before they are measured. Comparisons and house-rule tuning work from these."""
        raise InputError("this kind of study has no fixed rows to compare or tune", fix="use another")

    def run(self, lab: Lab) -> pd.DataFrame:
        return lab.measure(self.measures(lab))

    def about(self, lab: Lab) -> dict[str, Any]:
        """What its chart and sentences need besides its table."""
        return about(lab)
