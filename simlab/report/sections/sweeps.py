"""Sweeps, the worth of options, and comparisons."""

import pandas as pd
from matplotlib.figure import Figure

from simlab import stats
from simlab.errors import listed
from simlab.games.contract import numbered
from simlab.report import plots, words
from simlab.report.parts import Chart, Section, Table, table_of
from simlab.report.words import Row, counted, path_in_words

RATES = {"Score": words.rate, "Wins": lambda row: words.rate(row, "win"), "Draws": lambda row: words.rate(row, "draw")}
_MOST_DOTS, _MOST_PANELS = 40, 12


def gains_chart(
    name: str,
    title: str,
    shows: str,
    table: pd.DataFrame,
    label: str,
    by: str | None = None,
    value: str = "gain",
    axis: str = "Gain in score (points)",
    scale: float = 100,
) -> Chart:
    """Dots, in order of their mean gain."""
    by = by if by and table[by].nunique() > 1 else None
    mean = table.groupby(label, sort=False)[value].transform("mean")
    rows = table.loc[mean.sort_values(ascending=False, kind="stable").index]

    def draw(figure: Figure) -> None:
        ax = figure.subplots()
        plots.dots(ax, rows, label, value, by, scale=scale)
        ax.set_xlabel(axis)
        plots.legend(figure)

    height = plots.dots_height(rows[label], rows[by].nunique() if by else 1)
    return Chart(name, title, f"{shows} Bars are 95% intervals.", rows, draw, height)


def _one_fight(table: pd.DataFrame) -> Section:
    row = table.iloc[0]
    verdict = stats.verdict(row["score"], row["draw"], words.band(table))
    title = f"The fight {'is even' if verdict == 'even' else verdict}: the heroes score {words.percent(row['score'])}"
    rates = pd.DataFrame(
        {"what": name, **{f"rate{end}": row[column + end] for end in ("", "_low", "_high")}}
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
    shows += " The grey band is an even fight." * (is_score and not as_map)
    return Chart("sweep-chart", title, shows, table, draw, each * -(-count // columns) + 0.6 * (lines > 1))


def sweep(table: pd.DataFrame) -> Section:
    axes, is_score = table.attrs["axes"], table.attrs["measure"] == "score"
    y, what = ("score", "the heroes' score") if is_score else ("value", table.attrs["measure"].replace("_", " "))
    what = what.replace("{", "").replace("}", "").replace(" / ", " per ")
    known = table.dropna(subset=y)
    if known.empty:
        return Section(f"A sweep of {what}", [f"There is no {what} to measure: it never happens."])
    if not axes:
        return (
            _one_fight(table)
            if is_score
            else Section("One fight", [f"The mean of {what} is {words.amount(table.iloc[0], y)}."])
        )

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
            findings += [f"{lead} at {words.some(cases)}."] * bool(cases)
    columns = {axis: axis for axis in axes} | (RATES if is_score else {what: lambda row: words.amount(row, y)})
    label = "Heroes' score (%)" if is_score else words.sentence(what)
    values = Table("Every value", table_of(table, columns), "Intervals are 95%.", folded=len(table) > 12)
    return Section(f"A sweep of {listed(names)}", findings, [_sweep_chart(table, title, y, label)], [values])


def extremes(table: pd.DataFrame, label: str, value: str = "gain") -> tuple[str, str]:
    """The best and the worst, each with its gain."""
    known = table.dropna(subset=value)
    best, worst = (known.iloc[int(k)] for k in (known[value].argmax(), known[value].argmin()))
    return f"{best[label]} ({words.points(best[value])})", f"{worst[label]} ({words.points(worst[value])})"


def worth(table: pd.DataFrame) -> Section:
    first = table.iloc[0]
    title = "In points of score, {} is worth most and {} least".format(*extremes(table, "option"))
    title = title if len(table) > 1 else f"{first['option']} is worth {words.points(first['gain'])} points of score"
    basis = (
        f"Without any option, the heroes score {words.percent(first['baseline'])} (opposition: {first['opposition']})."
    )
    columns = {"Option": "option", "Gain in points": words.gain, **RATES}
    return Section(
        "What each option is worth",
        [f"{title}.", basis],
        [
            gains_chart(
                "worth-chart", title, f"Each option's gain, on the same builds and dice. {basis}", table, "option"
            )
        ],
        [Table("Every option", table_of(table, columns), "Intervals are 95%.", folded=True)],
    )


def _change(row: Row, column: str) -> str:
    if row["of"] not in ("score", "gain"):
        return words.amount(row, column)
    return words.rate(row, column) if row["of"] == "score" and column != "change" else words.gain(row, column)


def compare(table: pd.DataFrame) -> Section:
    in_points = table[table["of"].isin(["score", "gain"])]
    moved = table[(table["change_low"] > 0) | (table["change_high"] < 0)]
    largest = (in_points if len(in_points) else table).sort_values("change", key=abs, ascending=False, kind="stable")[
        :20
    ]
    top = largest.iloc[0]
    if len(table) == 1:
        title = f"From A to B, {top['case']} changes by {_change(top, 'change')}" + " points" * len(in_points)
        findings = [f"{title}{'' if len(moved) else ', which is within sampling error'}."]
        findings += [
            f"It is {_change(top, name.lower())} in {name}, with {words.percent(top[f'{name.lower()}_draw'], 1)} draws."
            for name in "AB"
        ]
    else:
        title = f"From A to B, {len(moved):,} of {counted(len(table), 'result')} change beyond their 95% intervals"
        findings = [f"{title}; chance alone would move up to 1 in 20."]
        findings += [f"The largest change is {_change(top, 'change')}, in {top['study']}, {top['case']}."]
    shown = largest.assign(
        result=largest["case"]
        if len(table) == 1
        else largest["study"] + ": " + largest["case"].str.replace(r"[\w' ]+: ", " ", regex=True).str.strip()
    )
    shown = shown.assign(result=numbered(list(shown["result"])))
    shows = "The change, B less A, on the same builds and dice" + (", for the 20 largest." if len(table) > 20 else ".")
    columns = {"Study": "study", "Case": "case"} | {
        n: lambda row, n=n: _change(row, n.lower()) for n in ("A", "B", "Change")
    }
    ranked = table.sort_values("change", key=abs, ascending=False, kind="stable")
    return Section(
        "A comparison",
        findings,
        [gains_chart("changes", title, shows, shown, "result", value="change", axis="Change (points)")]
        * bool(len(in_points)),
        [
            Table(
                "The results, by the size of their change",
                table_of(ranked, columns),
                "Intervals are 95%.",
                len(table) > 12,
            )
        ],
    )
