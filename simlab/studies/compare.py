"""What difference does a change make? Both versions meet the same builds and dice."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from simlab import stats
from simlab.errors import InputError, at
from simlab.games.cells import Cell, Measure
from simlab.games.loading import game_of
from simlab.studies.about import about
from simlab.studies.lab import Lab, case_in_words
from simlab.studies.study import Study

Side = tuple[Lab, Measure]


def _row(labels: Mapping[str, Any], a: Side, b: Side) -> dict[str, Any]:
    def change(units: int) -> stats.Estimate:
        return stats.mean(b[0].results(b[1], units) - a[0].results(a[1], units), 0.25)

    units = a[0].units_for(change, a[1])
    row = {**labels, "of": a[1].result, **change(units).named("change")}
    for name, (lab, measure) in ("a", a), ("b", b):
        values, sample = lab.results(measure, units), lab.sample(measure.cells, measure.tallies, units)
        row |= (stats.mean_share(values) if measure.result == "score" else stats.mean(values, 0.25)).named(name)
        row |= stats.mean_share(sample["draw"]).named(f"{name}_draw")
        row["fights"] = row.get("fights", 0) + int(sample["fights"].sum())
    return row


def compare_rules(before: Lab, after: Lab, studies: Sequence[tuple[str, Study]]) -> pd.DataFrame:
    """Each row of each study, with the oppositions that it chose `before`."""
    if before.game is not after.game:
        raise InputError(
            f"one is for {before.game.system}, and the other for {after.game.system}", fix="compare within a game"
        )

    def row(item: tuple[str, Measure]) -> dict[str, Any]:
        kind, measure = item
        return _row({"study": kind, "case": case_in_words(measure)}, (before, measure), (after, measure))

    rows = [(kind, measure) for kind, study in studies for measure in study.measures(before)]
    return pd.DataFrame(before.runner.each(row, [item for item in rows if after.can_measure(item[1])]))


class Compare(Study):
    """Two scenarios."""

    scenario: dict[str, Any]
    other: dict[str, Any]

    def about(self, lab: Lab) -> dict[str, Any]:
        return about(lab, self.scenario)

    def run(self, lab: Lab) -> pd.DataFrame:
        sides = []
        for name, table in ("scenario", self.scenario), ("other", self.other):
            with at(name):
                if game_of({"system": lab.game.system, **table}) is not lab.game:
                    raise InputError(f"it is for {table['system']}, not {lab.game.system}", fix="compare within a game")
                lab.casting.setting(table)
            sides.append((lab, Measure({}, Cell(changes=table), headline=True)))
        return pd.DataFrame([_row({"study": "scenario", "case": "the heroes' score"}, *sides)])
