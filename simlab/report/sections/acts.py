"""A Cape & Bureau adventure, act by act."""

import functools

import pandas as pd
from matplotlib.figure import Figure

from simlab.errors import listed
from simlab.report import plots, words
from simlab.report.parts import Chart, Section, Table, table_of
from simlab.report.words import Row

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
            ax.set(title=heading + " (%)" * is_share, ylim=(-top / 30, top))
        figure.axes[-2].set_xlabel("Act")
        plots.legend(figure, axis)

    first_only = f" Only the first {plots.MOST_LINES} cases are drawn." * (len(shown) < len(table))
    once = shown.assign(fights=shown["fights"].mask(shown["case"].duplicated(), 0))
    return Chart("acts-chart", title, f"Each act, with 95% intervals. {_MEANING}{first_only}", once, draw, 5.6)


def acts(table: pd.DataFrame) -> Section:
    axis, cases = next(map(words.path_in_words, table.attrs["axes"]), None), table.groupby("case", sort=False)
    ends, rests = cases.tail(1), cases["rests"].sum()
    drive = _span([f"{value:.1f}" for value in (ends["drive"].min(), ends["drive"].max())])
    lasts = _span([words.percent(value) for value in (ends["score"].min(), ends["score"].max())])
    bad = _span([words.percent(value) for value in (table["bad"].min(), table["bad"].max())])
    title = f"Heroes end on {drive} Drive, {bad} of an act's rolls go badly, and {lasts} of teams last"
    title += f", with rests averaging {_span([f'{n:.2g}' for n in (rests.min(), rests.max())])}" * bool(rests.any())
    findings = [f"{title}{f', as {axis} varies' if axis else ''}."]
    findings += [
        f"With {axis} = {case}: {_story(rows)}" if axis else words.sentence(_story(rows)) for case, rows in cases
    ]
    findings += ["No rest is free: each lets the situation worsen, by as much as the GM says."] * bool(rests.any())
    columns = {heading: functools.partial(_cell, column=column) for column, heading in _HEADINGS.items()}
    cells = table_of(table, {**({axis: "case"} if axis else {}), "Act": "act", **columns})
    every = Table("Every act", cells, f"Intervals are 95%. {_MEANING}", folded=len(table) > 6)
    return Section("Act by act", findings, [_chart(table, title, axis)], [every])
