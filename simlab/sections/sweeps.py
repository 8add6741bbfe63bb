"""A sweep's sentences, chart and table."""

import re
from collections.abc import Sequence

import pandas as pd
lazy from matplotlib.figure import Figure

from simlab import stats
from simlab.errors import listed
from simlab.games.labels import in_a_sentence
from simlab.sections import plots, words
from simlab.sections.axes import Axes
from simlab.sections.charts import RATES
from simlab.sections.parts import Chart, Section, Table
from simlab.sections.words import Row

_MOST_DOTS, _MOST_PANELS = 40, 12


def _one_fight(table: pd.DataFrame) -> Section:
    row, names = table.iloc[0], table.attrs.get("names", {})
    heroes, score = names.get("heroes", "the heroes"), Axes(table.attrs).measure("score")
    verdict = stats.verdict(row["score"], row["draw"], words.band(table))
    fight = f"The fight against {names['villains']}" if "villains" in names else "The fight"
    title = (
        f"{fight} {'is even' if verdict == 'even' else verdict}: {in_a_sentence(score)} is "
        f"{words.percent(row['score'])}"
    )
    rates = pd.DataFrame(
        {"what": name, **stats.Estimate.of(row, column).named("rate")}
        for name, column in ((score, "score"), (f"A win for {heroes}", "win"), ("A draw", "draw"))
    ).assign(fights=[row["fights"], 0, 0])

    def draw(figure: Figure) -> None:
        plots.dots(ax := figure.subplots(), rates, "what", "rate", mark=words.band(table))
        ax.set(xlim=(-2, 102), xlabel="Share of fights (%)")

    shows = "Rates with 95% intervals; the grey band is an even score."
    finding = f"{title}. Of all fights, {words.rate(row, 'win')} are wins and {words.rate(row, 'draw')} are draws."
    return Section("One fight", [finding], [Chart("odds", title, shows, rates, draw, 1.5)])


def _is_scale(values: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(values) and values.nunique() > 1


class _Sweep:
    def __init__(self, table: pd.DataFrame) -> None:
        self.table, self.paths, self.axes = table, table.attrs["axes"], Axes(table.attrs)
        self.is_score = table.attrs["measure"] == "score"
        self.y, self.what = "score" if self.is_score else "value", self.axes.measure(table.attrs["measure"])
        self.known = table.dropna(subset=self.y)

    def _amount(self, row: Row) -> str:
        if self.is_score or self.what.endswith("(%)"):
            return words.percent(row[self.y])
        return words.about(row[self.y])

    def _case(self, row: Row, paths: Sequence[str]) -> str:
        return listed(self.axes.case(path, row[path]) for path in paths)

    def _telling_line(self, path: str) -> pd.DataFrame:
        """Of the rows in which only that path changes, those that differ most; of several such, the middle ones."""
        if not (others := [other for other in self.paths if other != path]):
            return self.known
        groups = self.known.groupby(others, sort=False)
        reach = groups[self.y].max() - groups[self.y].min()
        telling = [place for place, each in enumerate(reach) if each >= 0.9 * reach.max()]
        return self.known[groups.ngroup() == telling[len(telling) // 2]]

    def effect(self, path: str) -> tuple[str, str]:
        """What one path does, as a title and in full."""
        line, y, name = self._telling_line(path), self.y, self.axes.name(path)
        rows = (line.sort_values(path) if _is_scale(line[path]) else line).to_dict("records")
        low, high = min(rows, key=lambda row: row[y]), max(rows, key=lambda row: row[y])
        what = in_a_sentence(self.what.removesuffix(" (%)")) + ("," if "," in self.what else "")
        held = self._case(low, [other for other in self.paths if other != path and self.known[other].nunique() > 1])
        given = f", given {held}" if held else ""
        if low[f"{y}_high"] >= high[f"{y}_low"]:
            title = words.sentence(f"changing {name} makes no clear difference to {what.rstrip(',')}")
            return title, f"{title}: it stays near {self._amount(high).removeprefix('about ')}{given}."
        first, last = rows[0], rows[-1]
        at_ends = any(
            a[f"{y}_low"] <= low[f"{y}_high"] and b[f"{y}_high"] >= high[f"{y}_low"]
            for a, b in ((first, last), (last, first))
        )

        if _is_scale(line[path]) and at_ends:
            step = f"{'rises' if last[y] > first[y] else 'falls'} from {self._amount(first)} to {self._amount(last)}"
            title = words.sentence(f"{what} {step} as {name} goes from {first[path]:g} to {last[path]:g}{given}")
            even = plots.crossings(line[path], line[y]) if self.is_score else []
            return title, title + (f". It passes 50% at about {even[0]:.1f}." if len(even) == 1 else ".")
        most, least = (f"{self._amount(row)} with {self._case(row, [path])}" for row in (high, low))
        title = words.sentence(f"{what} is {most}, but only {least}{given}")
        return title, f"{title}."

    def _verdicts(self) -> list[str]:
        rows, findings = self.known.to_dict("records"), []
        verdicts = [stats.verdict(row["score"], row["draw"], words.band(self.table)) for row in rows]
        for verdict, lead in (
            ("even", f"The fight is even ({words.band_in_words(self.table)})"),
            ("stalls", "It stalls"),
        ):
            if cases := [
                f"with {self._case(row, self.paths)}"
                for row, each in zip(rows, verdicts, strict=True)
                if each == verdict
            ]:
                count = f" in {len(cases)} of the {len(rows)} cases:" if len(cases) > 1 else ""
                findings.append(f"{lead}{count} {words.cases(cases)}.")
        return findings

    def chart(self, title: str) -> Chart:
        table, y, is_score = self.table, self.y, self.is_score
        x, by, panel = [*self.paths, "", ""][:3]
        along, lines, even = _is_scale(table[x]), table[by].nunique() if by else 1, words.band(table)
        as_map = lines > plots.MOST_LINES or (lines > 1 and not along and table[x].nunique() > _MOST_DOTS)
        as_map = as_map or (is_score and not along and lines > 4)
        shown = table.assign(**{path: table[path].map(self.axes.value) for path in self.paths})
        if panel:
            shown = shown[shown[panel].isin(shown[panel].unique()[:_MOST_PANELS])]
            shown = shown.assign(**{panel: f"{self.axes.label(panel)}: " + shown[panel].astype(str)})
        count, scale = shown[panel].nunique() if panel else 1, 100 if is_score or self.what.endswith("(%)") else 1
        across, down, label = self.axes.label(x), by and self.axes.label(by), self.what + " (%)" * is_score
        columns = 2 if along and not as_map and count > 1 else 1

        def draw(figure: Figure) -> None:
            for ax, rows in plots.panels(figure, shown, panel, columns):
                if as_map:
                    limits = (0, 1) if is_score else (table[y].min() * scale / 100, table[y].max() * scale / 100 + 1e-9)
                    rows = rows.assign(**{y: rows[y] * scale / 100})
                    text = words.bare_percent if is_score else lambda value: words.number(100 * value, 2)
                    plots.heat_map(ax, rows, by, x, y, limits, text, plots.wrapped(label, 44))
                    ax.set(xlabel=across, ylabel=down)
                elif along:
                    plots.curves(ax, rows, x, y, by, scale)
                    ax.set(xlabel=across, ylabel=label)
                    if is_score:
                        plots.score_axis(ax, even, label)
                        plots.mark_crossings(ax)
                else:
                    plots.dots(ax, rows, x, y, by, even if is_score else None, scale)
                    ax.set(xlabel=label, ylabel=across)
            plots.legend(figure, down or None)

        each = (2.3 if count > 1 else 2.9) if along else min(30, plots.dots_height(table[x], lines))
        each = min(3.6, 1 + 0.24 * lines) if as_map else each
        varied = listed(map(self.axes.name, self.paths))
        shows = f"{self.what.removesuffix(' (%)')}, by {varied}"
        margin = words.number(scale * words.widest(table, y), 2)
        shows += f"; each cell is within ±{margin} (95%)." if as_map else ", with 95% intervals."
        if is_score and not as_map:
            shows += " The grey band is an even fight." + f" {plots.CROSSES}" * along
        brief = (re.sub(r"\b(builds|abilities|rules|rulings)\.", "", path) for path in self.paths)
        name = words.slug(f"{table.attrs['measure'].partition('/')[0]} by {' and '.join(brief)}", 80)
        return Chart(name, title, shows, table, draw, each * -(-count // columns) + (0.6 if lines > 1 else 0))

    def section(self) -> Section:
        moved = [path for path in self.paths if self.known[path].nunique() > 1]
        case = f"With {self._case(first := self.known.iloc[0], self.paths)}"
        only = f"{case}, {in_a_sentence(self.what)} is {self._amount(first)}"
        effects = [self.effect(path) for path in moved] or [(only, f"{only}.")]
        findings = [" ".join(text for _, text in effects[:2]), *(text for _, text in effects[2:])]
        findings += self._verdicts() if self.is_score else []
        said = words.rate if self.what.endswith("(%)") else words.amount
        columns = {self.axes.label(path): lambda row, path=path: self.axes.value(row[path]) for path in self.paths}
        results = RATES if self.is_score else {self.what: lambda row: said(row, self.y)}
        values = Table.of("Every value", self.table, columns | results, "Intervals are 95%.", len(self.table) > 12)
        question = (
            f"How {in_a_sentence(self.what.removesuffix(' (%)'))} changes with "
            f"{listed(map(self.axes.name, self.paths))}"
        )
        return Section(question, findings, [self.chart(effects[0][0])], [values])


def section(table: pd.DataFrame) -> Section:
    sweep = _Sweep(table)
    if sweep.known.empty:
        return Section(sweep.what, [f"{sweep.what}: there is nothing to measure, as it never happens."])
    if sweep.paths:
        return sweep.section()
    if sweep.is_score:
        return _one_fight(table)
    return Section("One fight", [f"{sweep.what}: {words.amount(table.iloc[0], 'value')} on average."])
