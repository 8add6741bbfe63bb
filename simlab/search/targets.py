"""What a designer wants of a house rule: the rows of a study, and where their results should lie."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from simlab import stats
from simlab.errors import InputError, choose, folded
from simlab.files import Model, lower_keys, validate
from simlab.games.measures import Band, Measure, mix_of
from simlab.studies.kinds import read_study, studies_of
from simlab.studies.lab import Lab
from simlab.studies.sampler import is_strong


class _Aim(Model):
    between: Band | None = None
    """In points, for every row."""
    within: float | None = Field(default=None, gt=0, le=100)
    """The most points between the highest row and the lowest."""
    only: dict[str, Any] = Field(default_factory=dict)
    """Keeps the rows whose labels have these values."""

    @model_validator(mode="after")
    def _one_aim(self) -> Self:
        if self.between and self.within:
            raise InputError("give between or within, not both")
        return self


class Reading(NamedTuple):
    miss: float
    """How far outside its aim it lies. Below 0, how far inside."""
    margin: float


class Target:
    def __init__(self, lab: Lab, table: Mapping[str, Any]) -> None:
        table = lower_keys(table)
        self.aim = validate(_Aim, {key: table.pop(key) for key in _Aim.model_fields if key in table})
        self.study = read_study(table, studies_of(lab.game), as_target=True)
        self.band = np.array(self.aim.between or lab.terms.bands.even) / 100
        self.measures = self.rows(lab)
        if not self.aim.between and not self.aim.within and self.measures[0].result != "score":
            raise InputError(f"{self.study.kind} measures no score; give within = 5, or between = [least, most]")

    def rows(self, lab: Lab) -> list[Measure]:
        """Its measures, with any opposition chosen under that lab's rules."""
        measures = self.study.measures(lab)
        for key, values in self.aim.only.items():
            label = choose(key, {name for measure in measures for name in measure.labels}, "a label of its rows")
            wanted = {folded(str(value)) for value in (values if isinstance(values, list) else [values])}
            seen = dict.fromkeys(str(m.labels[label]) for m in measures if label in m.labels)
            if not (measures := [m for m in measures if folded(str(m.labels.get(label))) in wanted]):
                raise InputError(f"only, {key}: no row has that value; choose from {', '.join(seen)}")
        return measures

    def needs_strong_builds(self, lab: Lab) -> bool:
        populations = [population for measure in self.measures for _, population in mix_of(measure.populations)]
        groups = [group for population in populations for group in (*population.heroes, *population.villains)]
        return any(is_strong(lab.terms.builds if group.builds is None else group.builds) for group in groups)

    def misses(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        least, most = self.band
        if self.aim.within:
            least, most = values.max() - self.aim.within / 100, values.min() + self.aim.within / 100
        misses: NDArray[np.float64] = np.maximum(least - values, values - most)
        return misses

    def read(self, lab: Lab, units: int) -> Reading:
        """The worst of its rows, from their first matchups."""
        estimate = stats.mean(np.array([lab.results(measure, units) for measure in self.measures]))
        misses = self.misses(estimate.value)
        return Reading(float(misses.max()), float(estimate.margin[misses.argmax()]))

    def in_words(self) -> str:
        if self.aim.within:
            return f"all within {self.aim.within:g} points of each other"
        least, most = 100 * self.band
        said = {"score": f"a score of {least:g}% to {most:g}%", "gain": f"a gain of {least:g} to {most:g} points"}
        return said.get(self.measures[0].result, f"an average of {least / 100:g} to {most / 100:g}")
