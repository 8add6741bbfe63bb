"""The charts and columns that many studies share."""

import numpy as np
import pandas as pd
lazy from matplotlib.figure import Figure

from simlab.sections import plots, words
from simlab.sections.parts import Chart

RATES = {"Score": words.rate, "Wins": lambda row: words.rate(row, "win"), "Draws": lambda row: words.rate(row, "draw")}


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


def extremes(table: pd.DataFrame, label: str, value: str = "gain") -> tuple[str, str]:
    """The best and the worst, each with its gain."""
    known = table.dropna(subset=value)
    best, worst = (known.iloc[int(k)] for k in (known[value].argmax(), known[value].argmin()))
    return f"{best[label]} ({words.points(best[value])})", f"{worst[label]} ({words.points(worst[value])})"


def scores_chart(name: str, title: str, shows: str, table: pd.DataFrame, label: str, band: plots.Band | None) -> Chart:
    def draw(figure: Figure) -> None:
        plots.dots(ax := figure.subplots(), table, label, "score", mark=band)
        ax.set_xlabel("Score (%)")

    return Chart(name, title, f"{shows} Bars are 95% intervals.", table, draw, plots.dots_height(table[label]))


def matrix_chart(
    name: str, title: str, table: pd.DataFrame, order: list[str], labels: list[str] | None = None
) -> Chart:
    """`labels` replace the rows' names."""
    rows = table.astype(dict.fromkeys(("name", "foe"), pd.CategoricalDtype(order, ordered=True)))
    rows["name"] = rows["name"].cat.rename_categories(dict(zip(order, labels or order, strict=True)))

    def draw(figure: Figure) -> None:
        plots.heat_map(ax := figure.subplots(), rows, "name", "foe", "score", label="Score (%)")
        ax.set_xlabel("Foe")

    shows = f"Each row's score against each column. {words.cell_margin(table, 'score')}"
    return Chart(
        name, title, shows, table, draw, min(5.6, 1.9 + 0.3 * len(order)), int(each_pair_once(table)["fights"].sum())
    )


def each_pair_once(table: pd.DataFrame) -> pd.DataFrame:
    """One row for each pair, which may have a row from either side."""
    names = np.sort(pd.factorize(table[["name", "foe"]].to_numpy().ravel())[0].reshape(-1, 2), axis=1)
    return table[~pd.DataFrame(names).duplicated().to_numpy()]
