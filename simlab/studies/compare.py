"""What difference does a change make? Both versions meet the same builds and dice."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
lazy from matplotlib.figure import Figure

from simlab import stats
from simlab.errors import InputError, at
from simlab.files import merged
from simlab.games.contract import numbered
from simlab.games.labels import in_a_sentence
from simlab.games.layers import SCENARIO
from simlab.games.measures import Measure, Population
from simlab.sections import Chart, Section, Table, plots, words
from simlab.sections.axes import Axes
from simlab.sections.charts import gains_chart
from simlab.sections.words import Row, counted
from simlab.studies import scenarios
from simlab.studies.about import about, names_in
from simlab.studies.lab import Lab, case_in_words
from simlab.studies.study import Study

Side = tuple[Lab, Measure]
_MOST_DRAWN = 12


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

    def row(item: tuple[Study, Measure]) -> dict[str, Any]:
        study, measure = item
        labels = {"study": study.kind, "case": case_in_words(measure) or "the heroes' score"}
        said = words.sentence(study.case_in_words(before, measure)) or "The heroes' score"
        said = f"{study.title}: {said}" if study.title and len(studies) > 1 else said
        return _row(labels, (before, measure), (after, measure)) | {"description": said}

    rows = [(study, measure) for study in studies for measure in study.measures(before)]
    for scenario in filter(None, (getattr(study, SCENARIO, None) for study in studies)):
        scenarios.note_replaced(after, scenario, " after the change")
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


def before_and_after(before: str, after: str) -> str:
    return before if before == after else f"Before: {before}. After: {after}"


def _charts(shown: pd.DataFrame, title: str, of_many: bool) -> list[Chart]:
    """Both results side by side, then their difference, whose interval is narrower than theirs."""
    shown = shown.assign(result=numbered(list(shown["description"])))
    both = pd.concat(
        shown.assign(when=when, **stats.Estimate.of(shown, column).named("value"))
        for when, column in (("Before", "a"), ("After", "b"))
    )
    kinds = set(shown["of"])
    axis = {"score": "Score (%)", "gain": "Points of score gained"}.get(shown["of"].iloc[0], "Average")
    axis, in_points = "Score (%), or points of score gained" if len(kinds) > 1 else axis, kinds <= {"score", "gain"}

    def draw(figure: Figure) -> None:
        mark = words.band(shown) if kinds == {"score"} else 0
        plots.dots(ax := figure.subplots(), both, "result", "value", "when", mark, 100 if in_points else 1)
        ax.set_xlabel(axis)
        plots.legend(figure)

    which = f"The {len(shown)} results that change most" if of_many else "Each result"
    shows = f"{which}, before and after, on the same builds and dice. Bars are 95% intervals."
    shows += " The grey band is an even fight." if kinds == {"score"} else ""
    charts = [Chart("before-and-after", title, shows, shown, draw, 1.2 + 0.3 * len(shown))]
    if in_points:
        top = shown.iloc[0]
        title = f"The {'largest ' * (len(shown) > 1)}change is {words.points(top['change'])} points"
        shows = f"{which}: after, less before."
        charts.append(gains_chart("changes", title, shows, shown, "result", value="change", axis="Change (points)"))
    return charts


def _section(table: pd.DataFrame) -> Section:
    ranked = table.sort_values("change", key=abs, ascending=False, kind="stable")
    in_points = ranked[ranked["of"].isin(["score", "gain"])]
    moved = table[(table["change_low"] > 0) | (table["change_high"] < 0)]
    drawn = in_points if len(in_points) else ranked
    top = drawn.iloc[0]
    written = {"score": lambda share: words.percent(share, 1), "gain": words.points}.get(top["of"], words.number)
    step, change = (
        f"from {written(top['a'])} to {written(top['b'])}",
        _change(top, "change") + " points" * bool(len(in_points)),
    )
    if len(table) == 1:
        title = f"{top['description']} goes {step}"
        findings = [f"{title}: a change of {change}{'' if len(moved) else ', which is within sampling error'}."]
        findings += [
            f"Draws are {words.percent(top['a_draw'], 1)} of the fights before, and "
            f"{words.percent(top['b_draw'], 1)} after."
        ]
    else:
        title = f"The change clearly moves {len(moved):,} of {counted(len(table), 'result')}"
        findings = [f"{title}; chance alone would move up to 1 in 20."]
        if len(moved):
            findings += [f"The largest change is in “{top['description']}”, which goes {step}, a change of {change}."]
    columns = {"Result": "description"} | {
        heading: lambda row, column=column: _change(row, column)
        for heading, column in (("Before", "a"), ("After", "b"), ("Change", "change"))
    }
    every = Table.of("The results, by the size of their change", ranked, columns, "Intervals are 95%.", len(table) > 12)
    return Section("Before and after", findings, _charts(drawn[:_MOST_DRAWN], title, len(drawn) > _MOST_DRAWN), [every])


class Compare(Study):
    """Two scenarios."""

    kind = "compare"
    section = _section
    heeds = ("precision", "headline_precision")
    scenario: dict[str, Any]
    other: dict[str, Any]

    def about(self, lab: Lab) -> dict[str, Any]:
        a, b = about(lab, self.scenario), about(lab, self.other)
        return a | {key: before_and_after(a[key], b[key]) for key in ("builds", "rules")}

    def run(self, lab: Lab) -> pd.DataFrame:
        sides, changes = [], []
        for name, table in ("scenario", self.scenario), ("other", self.other):
            with at(name):
                changes.append({SCENARIO: scenarios.in_study(lab, table)})
                scenarios.check(lab, changes[-1])
            sides.append((lab, Measure({}, Population(changes=changes[-1]), headline=True)))
        as_written = [merged(lab.table, table) for table in (self.scenario, self.other)]
        if (
            as_written[0] != as_written[1]
            and _alike(lab, changes[0], lab, changes[1])
            and not _alike(lab, as_written[0], lab, as_written[1])
        ):
            raise InputError("the study sets all in which the two scenarios differ", fix="take that out of the study")
        names = names_in(self.scenario)
        same = names.get("heroes") == names_in(self.other).get("heroes")
        said = Axes({"system": lab.game.system, "names": names if same else {}}).measure("score")
        return pd.DataFrame(
            [
                _row({"study": "scenario", "case": "the heroes' score"}, *sides)
                | {"description": words.sentence(in_a_sentence(said))}
            ]
        )
