"""Rankings in which ties are ties: nothing is put above what its interval overlaps."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from simlab.sections import words
from simlab.sections.parts import Table

TIES = "Those that share a rank are tied: their 95% intervals overlap that of the first of them."


def ranked(table: pd.DataFrame, value: str = "gain") -> pd.DataFrame:
    """Best first, with a `place`. A row shares the place of the first one above it that isn't clearly better."""
    rows = table.dropna(subset=value).sort_values(value, ascending=False, kind="stable")
    places, place, floor = [], 0, float("inf")
    for number, (low, high) in enumerate(zip(rows[f"{value}_low"], rows[f"{value}_high"], strict=True), 1):
        place, floor = (place, floor) if high >= floor else (number, low)
        places.append(place)
    return rows.assign(place=places)


def leaders(table: pd.DataFrame, value: str = "gain", lowest: bool = False) -> pd.DataFrame:
    """The highest row, or the lowest, and all whose intervals overlap its own."""
    rows = table.dropna(subset=value).sort_values(value, ascending=lowest, kind="stable")
    low, high = rows[f"{value}_low"], rows[f"{value}_high"]
    return rows[high.ge(low.iloc[0]) & low.le(high.iloc[0])]


def lead(
    table: pd.DataFrame,
    label: str,
    most: str = "most",
    value: str = "gain",
    lowest: bool = False,
    written: Callable[[float], str] = words.points,
    verb: tuple[str, str] = ("gains", "gain"),
) -> str:
    """As in "Flight gains most (+9.1)", or "Blink and Flight gain most, in a tie (+8.8 to +9.1)"."""
    rows = leaders(table, value, lowest)
    span = " to ".join(dict.fromkeys(map(written, (rows[value].min(), rows[value].max()))))
    names = words.some(rows[label], 3)
    return f"{names} {verb[0]} {most} ({span})" if len(rows) == 1 else f"{names} {verb[1]} {most}, in a tie ({span})"


def ranked_table(
    title: str, table: pd.DataFrame, columns: Mapping[str, Any], value: str = "gain", note: str = "", most: int = 20
) -> Table:
    rows = ranked(table, value)
    rows = rows.assign(
        place=rows["place"].astype(str) + rows["place"].duplicated(keep=False).map({True: "=", False: ""})
    )
    cut = f"The first {most} of {len(rows)}." if len(rows) > most else ""
    return Table.of(title, rows[:most], {"Rank": "place", **columns}, " ".join(filter(None, (note, cut, TIES))))
