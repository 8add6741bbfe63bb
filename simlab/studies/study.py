"""What every kind of study has in common."""

from collections.abc import Collection
from typing import Any, ClassVar

import pandas as pd

from simlab.errors import InputError
from simlab.files import Model, Name
from simlab.games.cells import Measure
from simlab.studies.about import about
from simlab.studies.lab import Lab


class Study(Model):
    """One `[[studies]]` table, less its kind."""

    only_for: ClassVar[str | None] = None
    """The one game that it is about, if so."""
    as_target: ClassVar[dict[str, Any]] = {}
    """Narrower defaults, for when it is a target of house-rule tuning."""
    title: Name | None = None

    def unused(self, builds: Collection[str]) -> set[str]:
        """Those keys of the file's `builds` that make no difference to it."""
        return set()

    def measures(self, lab: Lab) -> list[Measure]:
        """Its rows, before they are measured. Comparisons and house-rule tuning work from these."""
        raise InputError("this kind of study has no fixed rows to compare or tune", fix="use another")

    def run(self, lab: Lab) -> pd.DataFrame:
        return lab.measure(self.measures(lab))

    def about(self, lab: Lab) -> dict[str, Any]:
        """What its chart and sentences need besides its table."""
        return about(lab)
