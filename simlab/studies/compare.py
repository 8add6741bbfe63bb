"""What difference does a change make? Both versions meet the same builds and dice."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from simlab import stats
from simlab.errors import InputError, at
from simlab.files import merged
from simlab.games.contract import numbered
from simlab.games.layers import SCENARIO
from simlab.games.measures import Measure, Population
from simlab.sections import Section, Table, words
from simlab.sections.charts import gains_chart
from simlab.sections.words import Row, counted
from simlab.studies import scenarios
from simlab.studies.about import about
from simlab.studies.lab import Lab, case_in_words
from simlab.studies.study import Study

Side = tuple[Lab, Measure]


def _row(labels: Mapping[str, Any], a: Side, b: Side) -> dict[str, Any]:
    def change(units: int) -> stats.Estimate:
        return stats.mean(b[0].results(b[1], units) - a[0].results(a[1], units))

    units = a[0].units_for(change, a[1])
    row = {**labels, "of": a[1].result, **change(units).named("change")}
    for name, (lab, measure) in ("a", a), ("b", b):
        values, sample = lab.results(measure, units), lab.sample(measure.populations, measure.tallies, units)
        row |= (stats.mean_share(values) if measure.result == "score" else stats.mean(values)).named(name)
        row |= stats.mean_share(sample["draw"]).named(f"{name}_draw")
        row["fights"] = row.get("fights", 0) + int(sample["fights"].sum())
    return row


def _alike(a: Lab, a_changes: Mapping[str, Any], b: Lab, b_changes: Mapping[str, Any]) -> bool:
    return a.sampler.setting(a_changes).model_dump() == b.sampler.setting(b_changes).model_dump()


def _hides_the_change(before: Lab, after: Lab, measure: Measure) -> bool:
    """Whether the row itself sets all in which the two differ, so that its change of 0 would mean nothing."""
    populations = measure.played
    below = [{key: value for key, value in population.changes.items() if key == SCENARIO} for population in populations]
    return (
        any(population.changes.keys() - {SCENARIO} for population in populations)
        and not all(_alike(before, each, after, each) for each in below)
        and all(_alike(before, population.changes, after, population.changes) for population in populations)
    )


def compare_rules(before: Lab, after: Lab, studies: Sequence[Study]) -> pd.DataFrame:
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

    rows = [(study.kind, measure) for study in studies for measure in study.measures(before)]
    for scenario in filter(None, (getattr(study, SCENARIO, None) for study in studies)):
        scenarios.note_replaced(after, scenario, " in B")
    telling = [item for item in rows if not _hides_the_change(before, after, item[1])]
    if not telling:
        raise InputError("the study varies the very rules that differ", fix="take them out of it, or run it alone")
    if len(telling) < len(rows):
        after.notes.add(f"{len(rows) - len(telling):,} rows are left out: they set the rules that differ themselves.")
    if not (possible := [item for item in telling if after.can_measure(item[1])]):
        raise InputError(*after.notes)
    return pd.DataFrame(before.runner.each(row, possible))


def _change(row: Row, column: str) -> str:
    if row["of"] not in ("score", "gain"):
        return words.amount(row, column)
    return words.rate(row, column) if row["of"] == "score" and column != "change" else words.gain(row, column)


def _section(table: pd.DataFrame) -> Section:
    in_points = table[table["of"].isin(["score", "gain"])]
    moved = table[(table["change_low"] > 0) | (table["change_high"] < 0)]
    largest = (in_points if len(in_points) else table).sort_values("change", key=abs, ascending=False, kind="stable")[
        :20
    ]
    top = largest.iloc[0]
    if len(table) == 1:
        title = f"From A to B, {top['case']} changes by {_change(top, 'change')}" + (
            " points" if len(in_points) else ""
        )
        findings = [f"{title}{'' if len(moved) else ', which is within sampling error'}."]
        findings += [
            f"It is {_change(top, name.lower())} in {name}, with {words.percent(top[f'{name.lower()}_draw'], 1)} draws."
            for name in "AB"
        ]
    else:
        title = f"From A to B, {len(moved):,} of {counted(len(table), 'result')} change beyond their 95% intervals"
        findings = [f"{title}; chance alone would move up to 1 in 20."]
        findings += [f"The largest change is {_change(top, 'change')}, in {top['study']}, {top['case']}."]
    brief = largest["study"] + ": " + largest["case"].str.replace(r"[\w' ]+: ", " ", regex=True).str.strip()
    shown = largest.assign(result=numbered(list(largest["case"] if len(table) == 1 else brief)))
    shows = "The change, B less A, on the same builds and dice" + (", for the 20 largest." if len(table) > 20 else ".")
    columns = {"Study": "study", "Case": "case"} | {
        n: lambda row, n=n: _change(row, n.lower()) for n in ("A", "B", "Change")
    }
    ranked = table.sort_values("change", key=abs, ascending=False, kind="stable")
    chart = gains_chart("changes", title, shows, shown, "result", value="change", axis="Change (points)")
    every = Table.of("The results, by the size of their change", ranked, columns, "Intervals are 95%.", len(table) > 12)
    return Section("A comparison", findings, [chart] if len(in_points) else [], [every])


class Compare(Study):
    """Two scenarios."""

    kind = "compare"
    section = _section
    heeds = ("precision", "headline_precision")
    scenario: dict[str, Any]
    other: dict[str, Any]

    def about(self, lab: Lab) -> dict[str, Any]:
        return about(lab, self.scenario)

    def run(self, lab: Lab) -> pd.DataFrame:
        sides, changes = [], []
        for name, table in ("scenario", self.scenario), ("other", self.other):
            with at(name):
                changes.append({SCENARIO: scenarios.in_study(lab, table)})
                scenarios.check(lab, changes[-1])
            sides.append((lab, Measure({}, Population(changes=changes[-1]), headline=True)))
        own = [merged(lab.table, table) for table in (self.scenario, self.other)]
        if own[0] != own[1] and _alike(lab, changes[0], lab, changes[1]) and not _alike(lab, own[0], lab, own[1]):
            raise InputError("the study sets all in which the two scenarios differ", fix="take that out of the study")
        return pd.DataFrame([_row({"study": "scenario", "case": "the heroes' score"}, *sides)])
