"""Numbers as the report writes them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from simlab.errors import listed
from simlab.games.loading import SIDES
from simlab.stats import interval, rounded
from simlab.stats import percent as percent

Row = Mapping[Any, Any] | pd.Series
_CONTAINERS = ("builds", "set", "rules", "rulings", "abilities")


def bare_percent(share: float) -> str:
    """For a heat map's cell."""
    return percent(share).removesuffix("%").replace("over ", ">").replace("under ", "<")


def number(value: float, digits: int = 3) -> str:
    """It may be a rate, so it is never rounded to 1."""
    text = f"{value:.{digits}g}"
    return str(rounded(value, digits)) if text == "1" and value < 1 else text


def signed(value: float, digits: int = 1) -> str:
    return f"{round(value, digits) + 0.0:+.{digits}f}".replace("-", "−")


def points(gain: float) -> str:
    return signed(100 * gain)


def _with_interval(row: Row, column: str, written: Callable[[float], str]) -> str:
    return "{} ({} to {})".format(*(written(row[column + end]) for end in ("", "_low", "_high")))


def rate(row: Row, column: str = "score", digits: int = 1) -> str:
    return f"{percent(row[column], digits)} ({interval(row[f'{column}_low'], row[f'{column}_high'], digits)})"


def gain(row: Row, column: str = "gain") -> str:
    return _with_interval(row, column, points)


def amount(row: Row, column: str) -> str:
    if np.isnan(row[column]):
        return "never happens"
    return _with_interval(row, column, number)


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def some(items: Iterable[object], most: int = 4, last: str = "and") -> str:
    items = list(items)
    return listed(items if len(items) <= most + 1 else [*items[:most], f"{len(items) - most} more"], last)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def path_in_words(path: str) -> str:
    """As in "villains' family" for `villains.builds.family`."""
    first, *rest = [step for step in path.split(".") if step not in _CONTAINERS] or [path]
    return " ".join([f"{first}'" if first in SIDES and rest else first, *rest]).replace("_", " ")


def widest(table: pd.DataFrame, column: str) -> float:
    return float(np.nanmax([table[f"{column}_high"] - table[column], table[column] - table[f"{column}_low"]]))


def cell_margin(table: pd.DataFrame, column: str) -> str:
    """A heat map has no room for intervals."""
    return f"Each cell is within ±{np.ceil(1000 * widest(table, column)) / 10:.1f} points (95%)."


def band(table: pd.DataFrame, name: str = "even") -> tuple[float, float]:
    least, most = table.attrs["bands"][name]
    return least / 100, most / 100


def band_in_words(table: pd.DataFrame, name: str = "even") -> str:
    return "{:g}% to {:g}%".format(*table.attrs["bands"][name])
