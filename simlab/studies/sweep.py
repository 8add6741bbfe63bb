"""What happens as one, two or three things change, in a scenario or over generated builds?"""

import itertools
import math
import re
from typing import Any

import pandas as pd
from pydantic import Field
lazy from matplotlib.figure import Figure

from simlab import stats
from simlab.errors import InputError, listed, quoted
from simlab.games.measures import Measure, Tally
from simlab.sections import Chart, Section, Table, plots, words
from simlab.sections.charts import RATES
from simlab.sections.words import Row, path_in_words
from simlab.studies.lab import Lab
from simlab.studies.paths import MAX_COMBINATIONS, Changes, Fights, axes_of

_MOST_DOTS, _MOST_PANELS = 40, 12
_RESULT_COLUMNS = {"score", "win", "draw", "value", "matchups", "fights"}


def read_tally(text: str) -> Tally:
    """As in "damage_taken", "villains: survived" or "hits / attacks"."""
    side, rest = re.findall(r"(?s)^(?:(villains|heroes):)?(.*)", text)[0]
    column, _, per = rest.partition(" / ")
    return Tally(column.strip(), per.strip() or None, side == "villains")


def _one_fight(table: pd.DataFrame) -> Section:
    row = table.iloc[0]
    verdict = stats.verdict(row["score"], row["draw"], words.band(table))
    title = f"The fight {'is even' if verdict == 'even' else verdict}: the heroes score {words.percent(row['score'])}"
    rates = pd.DataFrame(
        {"what": name, **stats.Estimate.of(row, column).named("rate")}
        for name, column in (("Heroes' score", "score"), ("Heroes win", "win"), ("Draw", "draw"))
    ).assign(fights=[row["fights"], 0, 0])

    def draw(figure: Figure) -> None:
        plots.dots(ax := figure.subplots(), rates, "what", "rate", mark=words.band(table))
        ax.set(xlim=(-2, 102), xlabel="Share of fights (%)")

    shows = "Rates with 95% intervals; the grey band is an even score."
    finding = f"{title}. They win {words.rate(row, 'win')} and draw {words.rate(row, 'draw')}."
    return Section("One fight", [finding], [Chart("odds", title, shows, rates, draw, 1.5)])


def _sweep_chart(table: pd.DataFrame, title: str, y: str, label: str) -> Chart:
    x, by, panel = [*table.attrs["axes"], "", ""][:3]
    along = pd.api.types.is_numeric_dtype(table[x]) and table[x].nunique() > 1
    lines, even, is_score = table[by].nunique() if by else 1, words.band(table), y == "score"
    as_map = lines > plots.MOST_LINES or (lines > 1 and not along and table[x].nunique() > _MOST_DOTS)
    shown = table[table[panel].isin(table[panel].unique()[:_MOST_PANELS])] if panel else table
    shown = shown.assign(**{panel: f"{path_in_words(panel)}: " + shown[panel].astype(str)}) if panel else shown
    count, scale = shown[panel].nunique() if panel else 1, 100 if is_score else 1
    across, down = (words.sentence(path_in_words(axis)) for axis in (x, by))
    columns = 2 if along and not as_map and count > 1 else 1

    def draw(figure: Figure) -> None:
        for ax, rows in plots.panels(figure, shown, panel, columns):
            if as_map:
                limits = (0, 1) if is_score else (table[y].min() / 100, table[y].max() / 100 + 1e-9)
                rows = rows.assign(**{y: rows[y] * scale / 100})
                text = words.bare_percent if is_score else lambda value: words.number(100 * value, 2)
                plots.heat_map(ax, rows, by, x, y, limits, text, label)
                ax.set(xlabel=plots.wrapped(across, 60), ylabel=plots.wrapped(down))
            elif along:
                plots.curves(ax, rows, x, y, by, scale)
                ax.set(xlabel=plots.wrapped(across, 60 // columns), ylabel=plots.wrapped(label))
                if is_score:
                    plots.score_axis(ax, even)
            else:
                plots.dots(ax, rows, x, y, by, even if is_score else None, scale)
                ax.set(xlabel=plots.wrapped(label, 40), ylabel=plots.wrapped(across))
        plots.legend(figure, down or None)

    each = 3.6 if as_map else (2.3 if count > 1 else 2.9) if along else min(30, plots.dots_height(table[x], lines))
    shows = f"{label} by {listed(map(path_in_words, table.attrs['axes']))}"
    shows += (
        f"; each cell is within ±{scale * words.widest(table, y):.2g} (95%)." if as_map else ", with 95% intervals."
    )
    if is_score and not as_map:
        shows += " The grey band is an even fight."
    return Chart("sweep-chart", title, shows, table, draw, each * -(-count // columns) + (0.6 if lines > 1 else 0))


def _section(table: pd.DataFrame) -> Section:
    axes, is_score = table.attrs["axes"], table.attrs["measure"] == "score"
    y, what = ("score", "the heroes' score") if is_score else ("value", table.attrs["measure"].replace("_", " "))
    what = what.replace("{", "").replace("}", "").replace(" / ", " per ")
    known = table.dropna(subset=y)
    if known.empty:
        return Section(f"A sweep of {what}", [f"There is no {what} to measure: it never happens."])
    if not axes:
        mean = f"The mean of {what} is {words.amount(table.iloc[0], y)}."
        return _one_fight(table) if is_score else Section("One fight", [mean])

    def case(row: Row) -> str:
        return ", ".join(f"{path_in_words(axis)}: {row[axis]}" for axis in axes)

    rows, names = known.to_dict("records"), [path_in_words(axis) for axis in axes]
    low, high = min(rows, key=lambda row: row[y]), max(rows, key=lambda row: row[y])
    least, most = (words.percent(row[y]) if is_score else words.number(row[y]) for row in (low, high))
    title = words.sentence(f"{what} runs from {least} to {most} with {listed(names)}")
    findings = [f"{words.sentence(what)} runs from {least} ({case(low)}) to {most} ({case(high)})."]
    if low[f"{y}_high"] >= high[f"{y}_low"]:
        title = words.sentence(f"{what} shows no clear change with {listed(names, 'or')}")
        findings = [f"{title}: it stays from {least} to {most}, within sampling error."]
    if is_score:
        verdicts = [stats.verdict(row["score"], row["draw"], words.band(table)) for row in rows]
        for verdict, lead in (
            ("even", f"The fight is even ({words.band_in_words(table)})"),
            ("stalls", "The fight stalls"),
        ):
            cases = [f"[{case(row)}]" for row, each in zip(rows, verdicts, strict=True) if each == verdict]
            if cases:
                findings.append(f"{lead} at {words.some(cases)}.")
    columns = {axis: axis for axis in axes} | (RATES if is_score else {what: lambda row: words.amount(row, y)})
    label = "Heroes' score (%)" if is_score else words.sentence(what)
    values = Table.of("Every value", table, columns, "Intervals are 95%.", folded=len(table) > 12)
    return Section(f"A sweep of {listed(names)}", findings, [_sweep_chart(table, title, y, label)], [values])


class Sweep(Fights):
    """The score as up to three things change: `vary={path: values}`."""

    kind = "sweep"
    section = _section
    first_argument = "scenario"
    vary: dict[str, Any] = Field(default_factory=dict)
    """The first runs along the chart, the second gives its lines, and a third its panels."""
    measure: str = "score"
    """Or a tally. `{key}` in it stands for a value of `vary`, which then changes nothing else."""

    def measures(self, lab: Lab) -> list[Measure]:
        axes = axes_of(self.vary, "vary")
        if len(axes) > 3 or math.prod(map(len, axes.values())) > MAX_COMBINATIONS:
            raise InputError(
                f"give at most three keys, and {MAX_COMBINATIONS:,} combinations of their values", place="vary"
            )
        if taken := axes.keys() & _RESULT_COLUMNS:
            raise InputError(
                f"{quoted(min(taken))} is a column of the result", fix="give those changes another name", place="vary"
            )
        measures = []
        for combination in itertools.product(*axes.values()):
            labels, text = dict(zip(axes, (label for label, _ in combination), strict=True)), self.measure
            changes: Changes = {}
            for key, (label, more) in zip(axes, combination, strict=True):
                more = {} if f"{{{key}}}" in text else more
                if twice := set(map(str.lower, more)) & set(map(str.lower, changes)):
                    raise InputError(f"two of its keys change {min(twice)}", fix="keep one", place="vary")
                changes |= more
                text = text.replace(f"{{{key}}}", str(label))
            tallies = {} if text == "score" else {"value": read_tally(text)}
            measures.append(
                Measure(labels, self.population(lab, changes), tallies=tallies, of=next(iter(tallies), "score"))
            )
        return measures

    def about(self, lab: Lab) -> dict[str, Any]:
        base, axes = super().about(lab), list(axes_of(self.vary, "vary"))
        rules = base["rules"] + ("; all except as varied" if axes else "")
        return base | {"axes": axes, "measure": self.measure, "rules": rules}
