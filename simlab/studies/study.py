"""What every kind of study has in common."""

from typing import Annotated, ClassVar

import pandas as pd
from pydantic import Field

from simlab.errors import InputError
from simlab.files import Model, Name
from simlab.games.cells import Measure
from simlab.studies.lab import Lab

Budget = Annotated[int, Field(ge=1_000, le=10**12)]
"""In fights."""


class Study(Model):
    """One `[[studies]]` table, less its kind."""

    only_for: ClassVar[str | None] = None
    """The one game that it is about, if so."""
    title: Name | None = None

    def measures(self, lab: Lab) -> list[Measure]:
        """Its rows, before they are measured. Comparisons and house-rule tuning work from these."""
        raise InputError("this kind of study has no fixed rows to compare or tune; use another")

    def run(self, lab: Lab) -> pd.DataFrame:
        return lab.measure(self.measures(lab))
