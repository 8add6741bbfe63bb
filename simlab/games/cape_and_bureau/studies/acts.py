"""How does a team wear down, act by act?"""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
from pydantic import Field
lazy from matplotlib.figure import Figure

from simlab.errors import InputError, listed
from simlab.games.cape_and_bureau.setting import Setting
from simlab.games.measures import Measure, Population, Tally
from simlab.sections import Chart, Section, Table, plots, words
from simlab.sections.axes import Axes
from simlab.sections.words import Row
from simlab.studies.lab import Lab
from simlab.studies.paths import Fights
from simlab.studies.sweep import Sweep

_AMOUNTS = ("drive", "intel", "rests")
_STANDING = {"drive": "Drive left", "out": "Heroes out of action", "failed": "Teams that have failed"}
_WITHIN = {
    "bad": "Bad outcome",
    "cost": "Success at a cost",
    "clean": "Clean success",
    "extra": "Extra effect",
    "intel": "Intel gained",
    "rests": "Rests taken",
}
_STANDING_MEANS = "Each counts all that has happened so far. A team that has failed stays out of action, at Drive 0."
_WITHIN_MEANS = "The four outcomes are shares of that act's rolls alone; Intel and rests are for each hero in that act."
_OUTCOMES = ("bad", "cost", "clean", "extra")
_COLUMNS = ("drive", "out", "failed", *_OUTCOMES, "intel", "rests")
_ENDS = ("", "_low", "_high")


def _acts(lab: Lab, population: object) -> range:
    assert isinstance(population, Population)
    setting = lab.sampler.setting(population.changes)
    assert isinstance(setting, Setting)
    return range(1, setting.acts + 1)


def _tallies(acts: range) -> dict[str, Tally]:
    return {"final drive": Tally("drive")} | {
        f"act {act} {name}": Tally(f"act {act} {name}", f"act {act} rolls" if name in _OUTCOMES else None)
        for act in acts
        for name in _COLUMNS
    }


def _cell(row: Row, column: str) -> str:
    return words.amount(row, column) if column in _AMOUNTS or pd.isna(row[column]) else words.rate(row, column)


def _story(rows: pd.DataFrame) -> str:
    last, rests = rows.iloc[-1], rows["rests"].sum()
    return (
        f"{words.percent(last['score'])} of teams last to the end{f', resting {_times(rests)}' if rests else ''}. "
        f"Act by act, a hero is left with {listed(f'{drive:.1f}' for drive in rows['drive'])} Drive, and "
        f"{listed(map(words.percent, rows['bad'].dropna()))} of rolls go badly."
    )


def _times(mean: float) -> str:
    return "hardly ever" if mean < 0.05 else "about once" if 0.9 < mean < 1.1 else f"{mean:.1f} times on average"


def _answer(table: pd.DataFrame, value: str, case: Callable[[Row], str], says: Callable[[float], str]) -> str:
    """The two cases that lie farthest apart, or one figure where they agree."""
    low, high = (table.iloc[int(k)] for k in (table[value].argmin(), table[value].argmax()))
    if says(low[value]) == says(high[value]):
        return says(low[value]) + " in every case" * (table["case"].nunique() > 1)
    if low[f"{value}_high"] >= high[f"{value}_low"]:
        return f"about {says(table[value].mean())} in every case"
    return f"{says(low[value])} with {case(low)}, and {says(high[value])} with {case(high)}"


def _chart(name: str, title: str, shows: str, table: pd.DataFrame, headings: dict[str, str], axis: str | None) -> Chart:
    shown = table[table["case"].isin(table["case"].unique()[: plots.MOST_LINES])]

    def draw(figure: Figure) -> None:
        for ax, (column, heading) in zip(plots.grid(figure, len(headings), 3), headings.items(), strict=True):
            is_share = column not in _AMOUNTS
            plots.curves(ax, shown, "act", column, "case" if axis else None, 100 if is_share else 1)
            top = max(1.06 * ax.get_ylim()[1], 1 if is_share else 0.1)  # what never happens shouldn't fill its panel
            ax.set(title=plots.wrapped(heading + " (%)" * is_share, 28), ylim=(-top / 30, top), xlabel="Act")
        plots.legend(figure, axis)

    first_only = f" Only the first {plots.MOST_LINES} cases are drawn." if len(shown) < len(table) else ""
    once = shown.assign(fights=shown["fights"].mask(shown["case"].duplicated(), 0))
    return Chart(
        name, title, f"{shows} Bands are 95% intervals.{first_only}", once, draw, 0.8 + 1.9 * -(-len(headings) // 3)
    )


def _section(table: pd.DataFrame) -> Section:
    axes, path = Axes(table.attrs), next(iter(table.attrs["axes"]), None)
    failures = [f"failed{end}" for end in _ENDS]
    so_far = table.groupby("case", sort=False)[failures].cumsum().clip(upper=1)
    table = table.assign(**{column: so_far[column] for column in failures})
    cases, axis = table.groupby("case", sort=False), path and axes.label(path)

    def case(row: Row) -> str:
        return axes.case(path, row["case"]) if path else ""

    ends, latest = cases.tail(1), table.dropna(subset="bad").groupby("case", sort=False).tail(1)
    lasts = f"The share of teams that last is {_answer(ends, 'score', case, words.percent)}"
    drive = f"A hero ends with a Drive of {_answer(ends, 'drive', case, '{:.1f}'.format)}"
    bad = f"By the last act, the share of rolls that go badly is {_answer(latest, 'bad', case, words.percent)}"
    findings = [f"{lasts}. {drive}. {bad}."]
    findings += [f"With {case(rows.iloc[0])}, {_story(rows)}" if path else _story(rows) for _, rows in cases]
    if table["rests"].any():
        findings.append("No rest is free: each lets the situation worsen, by as much as the GM says.")
    by = f" by {axes.name(path)}" if path else ""
    standing = f"Where the team stands as each act ends. {_STANDING_MEANS}"
    charts = [
        _chart(
            words.slug(f"after each act{by}"),
            drive if "in every case" in lasts else lasts,
            standing,
            table,
            _STANDING,
            axis,
        ),
        _chart(
            words.slug(f"within each act{by}"),
            bad,
            f"What happens within each act. {_WITHIN_MEANS}",
            table,
            {column: heading for column, heading in _WITHIN.items() if column != "rests" or table["rests"].any()},
            axis,
        ),
    ]
    tables = []
    for title, headings, note in (
        ("After each act", _STANDING, _STANDING_MEANS),
        ("Within each act", _WITHIN, _WITHIN_MEANS),
    ):
        columns = {heading: functools.partial(_cell, column=column) for column, heading in headings.items()}
        labelled = {**({axis: "case"} if axis else {}), "Act": "act", **columns}
        tables.append(Table.of(title, table, labelled, f"Intervals are 95%. {note}", folded=len(table) > 6))
    return Section("Act by act", findings, charts, tables)


class Acts(Fights):
    """How a team wears down, act by act."""

    kind = "acts"
    section = _section
    vary: dict[str, Any] = Field(default_factory=dict)
    """As in a sweep, with one key at most."""

    def about(self, lab: Lab) -> dict[str, Any]:
        return Sweep(**dict(self)).about(lab)

    def case_in_words(self, lab: Lab, measure: Measure) -> str:
        return Sweep(**dict(self), measure="drive left").case_in_words(lab, measure)

    def measures(self, lab: Lab) -> list[Measure]:
        if self.villains:
            raise InputError(f"{lab.game.system} has none", fix="leave them out", place="villains")
        cases = Sweep(**dict(self)).measures(lab)
        if len(cases[0].labels) > 1:
            raise InputError(
                "give one key", fix='for more, use a sweep with a measure such as "act 3 drive"', place="vary"
            )
        return [replace(case, tallies=_tallies(_acts(lab, case.populations)), of="final drive") for case in cases]

    def run(self, lab: Lab) -> pd.DataFrame:
        """A row for each case and act. The four outcomes are shares of the act's rolls; all else is per hero."""
        cases = self.measures(lab)
        measured = lab.measure([replace(case, labels={}) for case in cases]).to_dict("records")
        return pd.DataFrame(
            {"case": next(iter(case.labels.values()), "as given"), "act": act}
            | {name + end: row[f"act {act} {name}{end}"] for name in _COLUMNS for end in _ENDS}
            | {name: row[name] for name in ("score", "score_low", "score_high", "fights")}
            for case, row in zip(cases, measured, strict=True)
            for act in _acts(lab, case.populations)
        )
