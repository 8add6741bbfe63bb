"""What difference does a change make? Both versions meet the same builds and dice."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pandas as pd

from simlab import stats
from simlab.errors import InputError, at
from simlab.files import merged
from simlab.games.cells import Cell, Measure
from simlab.games.layers import SCENARIO
from simlab.studies import scenarios
from simlab.studies.about import about
from simlab.studies.lab import Lab, case_in_words, mix_of
from simlab.studies.study import Study

Side = tuple[Lab, Measure]


def _row(labels: Mapping[str, Any], a: Side, b: Side) -> dict[str, Any]:
    def change(units: int) -> stats.Estimate:
        return stats.mean(b[0].results(b[1], units) - a[0].results(a[1], units))

    units = a[0].units_for(change, a[1])
    row = {**labels, "of": a[1].result, **change(units).named("change")}
    for name, (lab, measure) in ("a", a), ("b", b):
        values, sample = lab.results(measure, units), lab.sample(measure.cells, measure.tallies, units)
        row |= (stats.mean_share(values) if measure.result == "score" else stats.mean(values)).named(name)
        row |= stats.mean_share(sample["draw"]).named(f"{name}_draw")
        row["fights"] = row.get("fights", 0) + int(sample["fights"].sum())
    return row


def _alike(a: Lab, a_changes: Mapping[str, Any], b: Lab, b_changes: Mapping[str, Any]) -> bool:
    return a.casting.setting(a_changes).model_dump() == b.casting.setting(b_changes).model_dump()


def _hides_the_change(before: Lab, after: Lab, measure: Measure) -> bool:
    """Whether the row itself sets all in which the two differ, so that its change of 0 would mean nothing."""
    cells = [cell for _, cell in (*mix_of(measure.cells), *mix_of(measure.baseline))]
    below = [{key: value for key, value in cell.changes.items() if key == SCENARIO} for cell in cells]
    return (
        any(cell.changes.keys() - {SCENARIO} for cell in cells)
        and not all(_alike(before, each, after, each) for each in below)
        and all(_alike(before, cell.changes, after, cell.changes) for cell in cells)
    )


def compare_rules(before: Lab, after: Lab, studies: Sequence[tuple[str, Study]]) -> pd.DataFrame:
    """Each row of each study, with the oppositions that it chose `before`."""
    if before.game is not after.game:
        raise InputError(
            f"one is for {before.game.system}, and the other for {after.game.system}", fix="compare within a game"
        )

    def row(item: tuple[str, Measure]) -> dict[str, Any]:
        kind, measure = item
        return _row(
            {"study": kind, "case": case_in_words(measure) or "the heroes' score"}, (before, measure), (after, measure)
        )

    rows = [(kind, measure) for kind, study in studies for measure in study.measures(before)]
    for scenario in filter(None, (getattr(study, SCENARIO, None) for _, study in studies)):
        scenarios.note_replaced(after, scenario, " in B")
    telling = [item for item in rows if not _hides_the_change(before, after, item[1])]
    if not telling:
        raise InputError("the study varies the very rules that differ", fix="take them out of it, or run it alone")
    if len(telling) < len(rows):
        after.notes.add(f"{len(rows) - len(telling):,} rows are left out: they set the rules that differ themselves.")
    if not (possible := [item for item in telling if after.can_measure(item[1])]):
        raise InputError(*after.notes)
    return pd.DataFrame(before.runner.each(row, possible))


class Compare(Study):
    """Two scenarios."""

    scenario: dict[str, Any]
    other: dict[str, Any]

    def unused(self, builds: Collection[str]) -> set[str]:
        return set(builds)

    def about(self, lab: Lab) -> dict[str, Any]:
        return about(lab, self.scenario)

    def run(self, lab: Lab) -> pd.DataFrame:
        sides, changes = [], []
        for name, table in ("scenario", self.scenario), ("other", self.other):
            with at(name):
                changes.append({SCENARIO: scenarios.in_study(lab, table)})
                scenarios.check(lab, changes[-1])
            sides.append((lab, Measure({}, Cell(changes=changes[-1]), headline=True)))
        own = [merged(lab.table, table) for table in (self.scenario, self.other)]
        if own[0] != own[1] and _alike(lab, changes[0], lab, changes[1]) and not _alike(lab, own[0], lab, own[1]):
            raise InputError("the study sets all in which the two scenarios differ", fix="take that out of the study")
        return pd.DataFrame([_row({"study": "scenario", "case": "the heroes' score"}, *sides)])
