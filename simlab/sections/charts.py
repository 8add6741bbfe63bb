"""The charts and columns that many studies share."""

from typing import Any

import numpy as np
import pandas as pd
lazy from matplotlib.figure import Figure

from simlab.sections import plots, words
from simlab.sections.parts import Chart

RATES = {"Score": words.rate, "Wins": lambda row: words.rate(row, "win"), "Draws": lambda row: words.rate(row, "draw")}


def dots_chart(
    name: str, title: str, shows: str, table: pd.DataFrame, label: str, value: str, axis: str, **style: Any
) -> Chart:
    """`style` is as for `plots.dots`."""

    def draw(figure: Figure) -> None:
        plots.dots(ax := figure.subplots(), table, label, value, **style)
        ax.set_xlabel(axis)
        plots.legend(figure)

    height = plots.dots_height(table[label], table[style["by"]].nunique() if style.get("by") else 1)
    return Chart(name, title, f"{shows} Bars are 95% intervals.", table, draw, height)


def gains_chart(name: str, title: str, shows: str, table: pd.DataFrame, label: str, by: str = "", **how: Any) -> Chart:
    """In order of their mean gain. `how` may give another `value`, `axis` or `scale`."""
    table = table.reset_index(drop=True)
    how = {
        "value": "gain",
        "axis": "Points of score gained",
        "by": by if by and table[by].nunique() > 1 else None,
    } | how
    mean = table.groupby(label, sort=False)[how["value"]].transform("mean")
    shows += " Rows are in order of their average." if how["by"] else ""
    return dots_chart(
        name, title, shows, table.loc[mean.sort_values(ascending=False, kind="stable").index], label, **how
    )


def scores_chart(name: str, title: str, shows: str, table: pd.DataFrame, label: str, band: plots.Band | None) -> Chart:
    return dots_chart(name, title, shows, table, label, "score", "Score (%)", mark=band)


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
