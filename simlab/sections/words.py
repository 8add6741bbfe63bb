"""Numbers as the report writes them."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import AfterValidator, Field

from simlab.errors import listed, printable
from simlab.games.labels import capital
from simlab.stats import interval, rounded
from simlab.stats import percent as percent

Row = Mapping[Any, Any] | pd.Series
Line = Annotated[str, Field(min_length=1, max_length=300), AfterValidator(printable)]
"""A user's title or label."""
sentence = capital


def bare_percent(share: float) -> str:
    """For a heat map's cell."""
    return percent(share).removesuffix("%").replace("over ", ">").replace("under ", "<")


def number(value: float, digits: int = 3) -> str:
    """It may be a rate, so it is never rounded to 1."""
    text = np.format_float_positional(value, digits, fractional=False, trim="-")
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


def spelt(count: int) -> str:
    names = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    return names[count] if 0 <= count < len(names) else f"{count:,}"


def some(items: Iterable[object], most: int = 4, last: str = "and") -> str:
    items = list(items)
    return listed(items if len(items) <= most + 1 else [*items[:most], f"{len(items) - most} more"], last)


def cases(items: Iterable[str], most: int = 3) -> str:
    """Phrases that may hold commas of their own."""
    items = list(items)
    return "; ".join(items if len(items) <= most + 1 else [*items[:most], f"and {len(items) - most} more"])


def about(value: float) -> str:
    """A mean, as one would say it."""
    return (
        "none"
        if not value
        else "almost none"
        if abs(value) < 0.01
        else f"about {number(value, 3 if value >= 100 else 2)}"
    )


def play(tactics: str) -> str:
    return re.sub(r"\bauto\b", "skilled play", tactics)


def slug(text: str, most: int = 60) -> str:
    """For a file's name: whole words, as far as they fit."""
    text = "-".join(re.findall(r"[^\W_]+", text.lower().replace("'", "")))
    return text if len(text) <= most else text[: most + 1].rpartition("-")[0] or text[:most]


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
