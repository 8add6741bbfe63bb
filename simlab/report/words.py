"""Numbers as the report writes them."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from simlab.errors import listed
from simlab.games.loading import SIDES

Row = Mapping[Any, Any] | pd.Series
_CONTAINERS = ("builds", "set", "rules", "rulings", "abilities")


def percent(share: float, digits: int = 0) -> str:
    """Never rounded to a certainty."""
    text = f"{share:.{digits}%}"
    if 0 < share < 1 and float(text[:-1]) in (0, 100):
        return f"under {10**-digits:g}%" if share < 0.5 else f"over {100 - 10**-digits:g}%"
    return text


def signed(value: float, digits: int = 1) -> str:
    return f"{round(value, digits) + 0.0:+.{digits}f}".replace("-", "−")


def points(gain: float) -> str:
    return signed(100 * gain)


def rate(row: Row, column: str = "score") -> str:
    return f"{row[column]:.1%} ({row[f'{column}_low']:.1%} to {row[f'{column}_high']:.1%})"


def gain(row: Row, column: str = "gain") -> str:
    return f"{points(row[column])} ({points(row[f'{column}_low'])} to {points(row[f'{column}_high'])})"


def amount(row: Row, column: str) -> str:
    if np.isnan(row[column]):
        return "never happens"
    return f"{row[column]:.3g} ({row[f'{column}_low']:.3g} to {row[f'{column}_high']:.3g})"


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
    return f"Each cell is within ±{100 * widest(table, column):.1f} points (95%)."


def band(table: pd.DataFrame, name: str = "even") -> tuple[float, float]:
    least, most = table.attrs["bands"][name]
    return least / 100, most / 100


def band_in_words(table: pd.DataFrame, name: str = "even") -> str:
    return "{:g}% to {:g}%".format(*table.attrs["bands"][name])
