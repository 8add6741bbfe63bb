"""Three ways to draw a table on an Axes. Each shows the 95% intervals in its `_low` and `_high` columns."""

import itertools
import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from simlab.sections.words import bare_percent

# Okabe and Ito's colours, which stay apart under colour blindness. Markers differ too, for print.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#000000", "#56B4E9", "#777777")
MARKERS = "osD^vPX*"
MOST_LINES = len(COLOURS)
_MOST_WRITTEN = 16
"""Columns of a heat map whose values fit in its cells."""
Band = tuple[float, float]


def wrapped(label: object, width: int = 30, lines: int = 2) -> str:
    text = str(label)
    width = width if max(text, default=" ") < "\u1100" else width // 2  # such scripts are twice as wide
    return "\n".join(textwrap.wrap(text, width, max_lines=lines, placeholder="…"))


def _series(table: pd.DataFrame, by: str | None) -> Iterator[tuple[pd.DataFrame, dict[str, Any]]]:
    groups = table.groupby(by, sort=False) if by else [(None, table)]
    for (name, rows), colour, marker in zip(groups, itertools.cycle(COLOURS), itertools.cycle(MARKERS)):
        # Matplotlib leaves a label that starts with an underscore out of the legend.
        yield rows, {"label": None if name is None else " " + wrapped(name, 26), "color": colour, "marker": marker}


def _bars(rows: pd.DataFrame, column: str) -> Any:
    return 100 * np.abs([rows[column] - rows[f"{column}_low"], rows[f"{column}_high"] - rows[column]])


def legend(figure: Figure, title: str | None = None) -> None:
    """One for all the panels, above them."""
    entries = {label: mark for ax in figure.axes for mark, label in zip(*ax.get_legend_handles_labels(), strict=True)}
    longest = max((len(line) for label in entries for line in label.splitlines()), default=0)
    if entries:
        columns = min(len(entries), max(2, 66 // (longest + 6)))
        figure.legend(entries.values(), entries, loc="upper center", ncols=columns, title=title, borderaxespad=0)


def curves(ax: Axes, table: pd.DataFrame, x: str, y: str, by: str | None = None, scale: float = 100) -> None:
    for rows, style in _series(table, by):
        rows = rows.sort_values(x)
        ax.plot(rows[x], scale * rows[y], markersize=4 if len(rows) <= 25 else 0, linewidth=1.4, **style)
        ends = scale * rows[f"{y}_low"], scale * rows[f"{y}_high"]
        ax.fill_between(rows[x], *ends, color=style["color"], alpha=0.25, linewidth=0)
    if table[x].nunique() <= 13:
        ax.set_xticks(table[x].unique())


def score_axis(ax: Axes, even: Band, label: str = "Heroes' score (%)") -> None:
    ax.axhspan(100 * even[0], 100 * even[1], color="0.88", linewidth=0, zorder=0)
    ax.set(ylim=(-2, 102), ylabel=label)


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
    for k, (rows, style) in enumerate(series):
        y = rows[label].map(places).astype(float) + (k - (len(series) - 1) / 2) * apart
        ax.errorbar(scale * rows[value], y, xerr=_bars(rows, value) * scale / 100, linestyle="", markersize=4, **style)
    for name in sorted(places.keys() - set(table.dropna(subset=value)[label]), key=places.__getitem__):
        words = "no combat rules" if "played" in table else "never happens"
        ax.text(0.5, places[name], words, transform=ax.get_yaxis_transform(), ha="center", va="center", style="italic",
                color="0.3", bbox={"color": "white", "pad": 1}, zorder=5)  # fmt: skip
    if isinstance(mark, tuple):
        ax.axvspan(scale * mark[0], scale * mark[1], color="0.88", linewidth=0, zorder=0)
    elif mark is not None:
        ax.axvline(scale * mark, color="0.3", linewidth=0.8, zorder=1)
    ax.set_yticks(range(len(places)), [wrapped(name, 34) for name in places])
    ax.set_ylim(len(places) - 0.5, -0.5)


def dots_height(labels: Sequence[object] | pd.Series, series: int = 1) -> float:
    labels = list(dict.fromkeys(labels))
    two_lines = any("\n" in wrapped(label, 34) for label in labels)
    return (1.2 if series > 1 else 0.8) + len(labels) * max(0.33 if two_lines else 0.22, 0.09 * series)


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
    for axis, names in (ax.xaxis, grid.columns), (ax.yaxis, grid.index):
        shown = range(0, len(names), 1 + len(names) // 25)
        axis.set_ticks(shown, [wrapped(names[k], 32, 2 if len(names) < 13 else 1) for k in shown])
    if sum(len(str(name)) + 1 for name in grid.columns) > 50:
        ax.tick_params("x", rotation=90)
    ax.grid(False)
    for (y, x), cell in np.ndenumerate(values) if max(values.shape[1], len(values) / 3) <= _MOST_WRITTEN else ():
        if not np.isnan(cell):
            dark = abs((cell - limits[0]) / (limits[1] - limits[0]) - 0.5) > 0.3
            size = 8 if values.shape[1] <= 10 else 7
            colour = "white" if dark else "black"
            ax.text(x, y, text(cell), ha="center", va="center", color=colour, size=size, in_layout=False)
    if label:
        ax.figure.colorbar(image, ax=ax, label=label, fraction=0.04, pad=0.02, use_gridspec=False)


def panels(
    figure: Figure, table: pd.DataFrame, by: str | None, columns: int = 1, share: bool = True
) -> Iterator[tuple[Axes, pd.DataFrame]]:
    groups = list(table.groupby(by, sort=False)) if by else [(None, table)]
    columns = min(columns, len(groups))
    axes = figure.subplots(-(-len(groups) // columns), columns, squeeze=False, sharey=share).ravel()
    for spare in axes[len(groups) :]:
        spare.remove()
    for ax, (name, rows) in zip(axes, groups, strict=False):
        ax.set_title("" if name is None else wrapped(name, 64 // columns))
        yield ax, rows
