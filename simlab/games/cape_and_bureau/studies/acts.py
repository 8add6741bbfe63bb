"""How does a team wear down, act by act?"""

import functools
from dataclasses import replace
from typing import Any

import pandas as pd
from pydantic import Field
lazy from matplotlib.figure import Figure

from simlab.errors import InputError, listed
from simlab.games.cape_and_bureau.setting import Setting
from simlab.games.measures import Measure, Population, Tally
from simlab.sections import Chart, Section, Table, plots, words
from simlab.sections.words import Row
from simlab.studies.lab import Lab
from simlab.studies.paths import Fights
from simlab.studies.sweep import Sweep

_AMOUNTS = ("drive", "intel", "rests")
_HEADINGS = {
    "drive": "Drive at the end",
    "out": "Out of action",
    "failed": "Objective failed",
    "bad": "Bad outcome",
    "cost": "Success at a cost",
    "clean": "Clean success",
    "extra": "Extra effect",
    "intel": "Intel gained",
    "rests": "Rests taken",
}
_MEANING = (
    "The four outcomes are shares of the act's rolls, a failed objective of all teams, and all else is per hero."
    " A team that has failed stays out of action, at Drive 0."
)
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
        f"act by act, mean Drive ends at {listed(f'{drive:.1f}' for drive in rows['drive'])}, and"
        f" {listed(map(words.percent, rows['bad'].dropna()))} of rolls have a bad outcome."
        f" In the end {words.percent(last['out'])} of heroes are out of action, and {words.percent(last['score'])} of"
        f" teams have lasted, {f'with rests averaging {rests:.2g}' if rests else 'with no rest'}."
    )


def _span(texts: list[str]) -> str:
    return " to ".join(dict.fromkeys(texts))


def _chart(table: pd.DataFrame, title: str, axis: str | None) -> Chart:
    shown = table[table["case"].isin(table["case"].unique()[: plots.MOST_LINES])]

    def draw(figure: Figure) -> None:
        for ax, (column, heading) in zip(figure.subplots(3, 3, sharex=True).flat, _HEADINGS.items(), strict=True):
            is_share = column not in _AMOUNTS
            plots.curves(ax, shown, "act", column, "case" if axis else None, 100 if is_share else 1)
            top = max(1.06 * ax.get_ylim()[1], 1 if is_share else 0.1)  # what never happens shouldn't fill its panel
            ax.set(title=heading + (" (%)" if is_share else ""), ylim=(-top / 30, top))
        figure.axes[-2].set_xlabel("Act")
        plots.legend(figure, axis)

    first_only = f" Only the first {plots.MOST_LINES} cases are drawn." if len(shown) < len(table) else ""
    once = shown.assign(fights=shown["fights"].mask(shown["case"].duplicated(), 0))
    return Chart("acts-chart", title, f"Each act, with 95% intervals. {_MEANING}{first_only}", once, draw, 5.6)


def _section(table: pd.DataFrame) -> Section:
    axis, cases = next(map(words.path_in_words, table.attrs["axes"]), None), table.groupby("case", sort=False)
    ends, rests = cases.tail(1), cases["rests"].sum()
    drive = _span([f"{value:.1f}" for value in (ends["drive"].min(), ends["drive"].max())])
    lasts = _span([words.percent(value) for value in (ends["score"].min(), ends["score"].max())])
    bad = _span([words.percent(value) for value in (table["bad"].min(), table["bad"].max())])
    title = f"Heroes end on {drive} Drive, {bad} of an act's rolls go badly, and {lasts} of teams last"
    if rests.any():
        title += f", with rests averaging {_span([f'{n:.2g}' for n in (rests.min(), rests.max())])}"
    findings = [f"{title}{f', as {axis} varies' if axis else ''}."]
    findings += [
        f"With {axis} = {case}: {_story(rows)}" if axis else words.sentence(_story(rows)) for case, rows in cases
    ]
    if rests.any():
        findings.append("No rest is free: each lets the situation worsen, by as much as the GM says.")
    columns = {heading: functools.partial(_cell, column=column) for column, heading in _HEADINGS.items()}
    headings = {**({axis: "case"} if axis else {}), "Act": "act", **columns}
    every = Table.of("Every act", table, headings, f"Intervals are 95%. {_MEANING}", folded=len(table) > 6)
    return Section("Act by act", findings, [_chart(table, title, axis)], [every])


class Acts(Fights):
    """How a team wears down, act by act."""

    kind = "acts"
    section = _section
    vary: dict[str, Any] = Field(default_factory=dict)
    """As in a sweep, with one key at most."""

    def about(self, lab: Lab) -> dict[str, Any]:
        return Sweep(**dict(self)).about(lab)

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
