"""Three ways to draw a table on an Axes. Each shows the 95% intervals in its `_low` and `_high` columns.

Colours and widths come from Matplotlib's settings, so that one chart can be drawn in any theme and size.
"""

import contextvars
import itertools
import textwrap
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
lazy import matplotlib
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from simlab.sections.words import bare_percent

MARKERS = "osD^vPX*"
_DASHES = ("solid", (0, (4, 2)), (0, (1, 1.5)), (0, (6, 2, 1, 2)), (0, (2, 3)), (0, (8, 3)), (0, (1, 3)), (0, (3, 1)))
MOST_LINES = len(MARKERS)
_GOOD, _BAD, _MIXED, _UNSURE = 2, 1, 0, 7
_VERDICTS = {
    **dict.fromkeys(("holds", "always good", "usually good"), _GOOD),
    **dict.fromkeys(("fails", "a trap"), _BAD),
    **dict.fromkeys(("depends", "sometimes good"), _MIXED),
    **dict.fromkeys(("cannot tell", "too close to call"), _UNSURE),
}
"""Each verdict's place among the colours and markers."""
_MOST_WRITTEN = 16
"""Columns of a heat map whose values fit in its cells."""
USUAL_WIDTH = 6.0
"""In inches."""
RENAMED: contextvars.ContextVar[Mapping[str, str]] = contextvars.ContextVar("renamed", default=frozendict())
"""The user's own labels, by the ones that they replace."""
Band = tuple[float, float]


def _setting(name: Any) -> Any:
    return matplotlib.rcParams[name]


def _stretch() -> float:
    return float(_setting("figure.figsize")[0] / USUAL_WIDTH)


def is_narrow() -> bool:
    return _stretch() < 0.8


def wrapped(label: object, width: int = 30) -> str:
    """`width` is in letters, at the usual size of chart. Nothing is cut short."""
    text = RENAMED.get().get(str(label), str(label))
    width //= 2 if any(unicodedata.east_asian_width(letter) in "WF" for letter in text) else 1
    return "\n".join(textwrap.wrap(text, max(12, int(width * _stretch())), break_on_hyphens=False))


def style(place: int) -> dict[str, Any]:
    colours = _setting("axes.prop_cycle").by_key()["color"]
    return {"color": colours[place % len(colours)], "marker": MARKERS[place % len(MARKERS)]}


def _series(table: pd.DataFrame, by: str | None) -> Iterator[tuple[pd.DataFrame, dict[str, Any]]]:
    for place, (name, rows) in enumerate(table.groupby(by, sort=False) if by else [(None, table)]):
        # Matplotlib leaves a label that starts with an underscore out of the legend.
        label = None if name is None else " " + wrapped(name, 60 if is_narrow() else 38)
        yield rows, {"label": label} | style(_VERDICTS.get(str(name), place) if by == "verdict" else place)


def _bars(rows: pd.DataFrame, column: str) -> Any:
    return 100 * np.abs([rows[column] - rows[f"{column}_low"], rows[f"{column}_high"] - rows[column]])


def legend(figure: Figure, title: str | None = None) -> None:
    """One for all the panels, above them."""
    entries = {label: mark for ax in figure.axes for mark, label in zip(*ax.get_legend_handles_labels(), strict=True)}
    longest = max((len(line) for label in entries for line in label.splitlines()), default=0)
    if entries:
        columns = min(len(entries), max(1, int(84 * _stretch()) // (longest + 8)))
        columns = -(-len(entries) // -(-len(entries) // columns))  # rows of about one length
        title = title and wrapped(title, 70)
        figure.legend(entries.values(), entries, loc="upper center", ncols=columns, title=title, borderaxespad=0)


def crossings(x: Sequence[float] | pd.Series, y: Sequence[float] | pd.Series, level: float = 0.5) -> list[float]:
    """Where a curve passes from one side of `level` to the other, between its points."""
    points = [(a, b - level) for a, b in sorted(zip(x, y, strict=True))]
    return [a + (b - a) * u / (u - v) for (a, u), (b, v) in itertools.pairwise(points) if u > 0 >= v or u < 0 <= v]


def curves(ax: Axes, table: pd.DataFrame, x: str, y: str, by: str | None = None, scale: float = 100) -> None:
    """Each has its own dashes and open markers, so that one drawn over another leaves it in sight."""
    series = list(_series(table, by))
    for place, (rows, look) in enumerate(series):
        rows, dashes = rows.sort_values(x), _DASHES[place % len(_DASHES)]
        every = 1 + len(rows) // 16
        marks: dict[str, Any] = {
            "markevery": (place % every, every),
            "markersize": 4.5,
            "fillstyle": "none" if series[1:] else "full",
        }
        ax.plot(rows[x], scale * rows[y], linewidth=1.4, linestyle=dashes, **marks, **look)
        ends = scale * rows[f"{y}_low"], scale * rows[f"{y}_high"]
        ax.fill_between(rows[x], *ends, color=look["color"], alpha=0.3 / len(series) ** 0.5, linewidth=0)
    if table[x].nunique() <= 13:
        ax.set_xticks(table[x].unique())


def _shade() -> dict[str, Any]:
    return {"color": _setting("text.color"), "alpha": 0.13, "linewidth": 0, "zorder": 0}


def _backing() -> dict[str, Any]:
    return {"color": _setting("figure.facecolor"), "pad": 0.6, "alpha": 0.85}


def score_axis(ax: Axes, even: Band, label: str = "Heroes' score (%)") -> None:
    ax.axhspan(100 * even[0], 100 * even[1], **_shade())
    ax.set(ylim=(-2, 102), ylabel=wrapped(label, 50 if is_narrow() else 30))


CROSSES = "A cross marks where a curve passes 50%."


def mark_crossings(ax: Axes) -> None:
    """Where each curve of scores passes an even fight, if it does so once. The value is written if there is room."""
    lines: Any = list(ax.lines)
    found = sorted(each[0] for line in lines if len(each := crossings(line.get_xdata(), line.get_ydata(), 50)) == 1)
    ax.scatter(found, [50] * len(found), s=34, marker="x", linewidths=1.3, color=_setting("text.color"), zorder=4)
    room = np.ptp(ax.get_xlim()) * 0.3 / (ax.get_position().width * _setting("figure.figsize")[0])
    found = sorted({round(x, 1): x for x in found}.values())
    if all(b - a > room for a, b in zip(found, found[2:], strict=False)):
        for k, x in enumerate(found):
            place: Any = {"xytext": (0, -14 if k % 2 else 7), "textcoords": "offset points", "ha": "center"}
            ax.annotate(f"{x:.1f}", (x, 50), size=8, weight="bold", bbox=_backing(), **place)


def _label_rows(ax: Axes, places: Sequence[int] | range, names: Sequence[object]) -> None:
    ax.set_yticks(places, [wrapped(name, 36) for name in names])


def dots(
    ax: Axes,
    table: pd.DataFrame,
    label: str,
    value: str,
    by: str | None = None,
    mark: Band | float | None = 0,
    scale: float = 100,
) -> None:
    """A row for each label, from the top. `mark` is a line or a band to compare with."""
    places = {name: place for place, name in enumerate(table[label].unique())}
    series = list(_series(table.dropna(subset=value), by))
    apart = 0.7 / max(len(series), 1) if table[label].duplicated().any() else 0
    for k, (rows, look) in enumerate(series):
        y = rows[label].map(places).astype(float) + (k - (len(series) - 1) / 2) * apart
        ax.errorbar(scale * rows[value], y, xerr=_bars(rows, value) * scale / 100, linestyle="", markersize=4.5, **look)
    for name in sorted(places.keys() - set(table.dropna(subset=value)[label]), key=places.__getitem__):
        words = "no combat rules" if "played" in table else "never happens"
        ax.text(0.5, places[name], words, transform=ax.get_yaxis_transform(), ha="center", va="center", style="italic",
                bbox=_backing(), zorder=5)  # fmt: skip
    if isinstance(mark, tuple):
        ax.axvspan(scale * mark[0], scale * mark[1], **_shade())
    elif mark is not None:
        ax.axvline(scale * mark, color=_setting("text.color"), alpha=0.7, linewidth=0.8, zorder=1)
    if apart:  # a line through a row would pass for the edge between two
        ax.grid(False, axis="y")
        ax.hlines(
            np.arange(1, len(places)) - 0.5, 0, 1, _setting("grid.color"), transform=ax.get_yaxis_transform(), zorder=0
        )
    _label_rows(ax, range(len(places)), list(places))
    ax.set_ylim(len(places) - 0.5, -0.5)


def dots_height(labels: Sequence[object] | pd.Series, series: int = 1) -> float:
    """At the least. A chart grows where its labels take several lines."""
    return (1.2 if series > 1 else 0.8) + len(set(labels)) * max(0.22, 0.09 * series)


def _order(labels: pd.Series) -> list[Any]:
    return list((labels.sort_values() if labels.dtype == "category" else labels).unique())


def heat_map(
    ax: Axes,
    table: pd.DataFrame,
    row: str,
    column: str,
    value: str,
    limits: Band = (0, 1),
    text: Callable[[Any], str] = bare_percent,
    label: str | None = None,
) -> None:
    """Orange is low, white the middle of `limits`, and purple high. With a `label`, it gets a key."""
    grid = table.pivot(index=row, columns=column, values=value).reindex(
        _order(table[row]), columns=_order(table[column])
    )
    values = grid.to_numpy(float)
    least, most = 100 * limits[0], 100 * limits[1]
    image = ax.imshow(
        np.clip(values, *limits) * 100, "PuOr", vmin=least, vmax=most, aspect="auto", interpolation="none"
    )
    across, down = (range(0, len(names), 1 + len(names) // 25) for names in (grid.columns, grid.index))
    ax.set_xticks(across, [wrapped(grid.columns[k], 32 if len(across) < 7 else 200) for k in across])
    _label_rows(ax, down, list(grid.index[down]))
    if len(across) * (1 + max(len(str(name)) for name in grid.columns)) > 50 * _stretch():
        ax.tick_params("x", rotation=90)
    ax.grid(False)
    for (y, x), cell in np.ndenumerate(values) if max(values.shape[1], len(values) / 3) <= _MOST_WRITTEN else ():
        if not np.isnan(cell):
            dark = abs((cell - limits[0]) / (limits[1] - limits[0]) - 0.5) > 0.3
            colour = "white" if dark else "black"
            ax.text(x, y, text(cell), ha="center", va="center", color=colour, size=8, in_layout=False)
    if label and not is_narrow():
        ax.figure.colorbar(image, ax=ax, label=label, fraction=0.04, pad=0.02, use_gridspec=False)


def panels(
    figure: Figure, table: pd.DataFrame, by: str | None, columns: int = 1, share: bool = True
) -> Iterator[tuple[Axes, pd.DataFrame]]:
    groups = list(table.groupby(by, sort=False)) if by else [(None, table)]
    for ax, (name, rows) in zip(grid(figure, len(groups), columns, share), groups, strict=True):
        ax.set_title(
            "" if name is None else wrapped(name, 32 if min(columns, len(groups)) > 1 and not is_narrow() else 44)
        )
        yield ax, rows


def grid(figure: Figure, count: int, columns: int, share: bool = False) -> list[Axes]:
    """Panels in that many columns, or on a phone in one."""
    columns = 1 if is_narrow() else min(columns, count)
    axes = list(figure.subplots(-(-count // columns), columns, squeeze=False, sharey=share).ravel())
    for spare in axes[count:]:
        spare.remove()
    return axes[:count]
