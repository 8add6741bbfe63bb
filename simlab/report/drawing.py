"""A chart as a figure, with its title above and its caption below, and as image files."""

import contextlib
import functools
import io
import itertools
import logging
import re
import textwrap
import threading
import unicodedata
import warnings
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.rcsetup import cycler
from PIL import Image

from simlab.errors import printable
from simlab.sections import plots
from simlab.sections.parts import Chart, Look

USUAL = Look()
_SIZES = {"page": (plots.USUAL_WIDTH, 130), "blog": (1_200 / 180, 180), "phone": (3.6, 300)}
"""Each one's width in inches, and a PNG's pixels to the inch."""
# Okabe and Ito's colours, which stay apart under colour blindness; for a dark ground, lighter ones of the same hues.
_THEMES = {
    "light": ("#ffffff", "#1b1b1b", "#ebebeb", "#0072B2 #D55E00 #009E73 #CC79A7 #E69F00 #000000 #56B4E9 #777777"),
    "dark": ("#16181d", "#e8e8e8", "#2c2f36", "#4DA3E0 #FF8340 #2CC79B #E39BC4 #F0C040 #FFFFFF #A8DCFF #9A9A9A"),
}
"""The ground, the ink, the grid and the lines."""
_LEAST_PANEL, _LEAST_CELL = 1.35, 0.27
"""In inches: the height of a panel of curves, and the width of a heat map's cell."""
_DRAWING = threading.RLock()
"""Matplotlib's settings are shared by all threads."""
_FONT = "DejaVu Sans"
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "font.sans-serif": ["Verdana"],  # for viewers without the usual font; an SVG lists these for every label
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "legend.handlelength": 2.6,
    "legend.frameon": False,
    "legend.columnspacing": 1,
    "legend.handletextpad": 0.2,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "simlab",
}


def _lacking(path: str, letters: frozenset[str]) -> frozenset[str]:
    font = FT2Font(path)
    return frozenset(letter for letter in letters if not font.get_char_index(ord(letter)))


@functools.cache
def _fonts(letters: frozenset[str]) -> list[str]:
    """The usual font, then installed ones for the letters that it lacks."""
    families, missing = [_FONT], _lacking(font_manager.findfont(_FONT), letters)
    paths = font_manager.findSystemFonts() if missing else []
    for path in sorted(paths, key=lambda path: ("Sans" not in path, "Regular" not in path, path)):
        with contextlib.suppress(OSError, RuntimeError, NotImplementedError):  # not a font that Matplotlib can draw
            if missing and (still := _lacking(path, missing)) != missing:
                font_manager.fontManager.addfont(path)
                families, missing = [*families, FT2Font(path).family_name], still
    if missing:
        logging.getLogger("simlab").warning(
            printable(f"No installed font has {''.join(sorted(missing))[:20]}, so PNG charts show boxes.")
        )
    return [*families, "sans-serif"]


def _settings(look: Look) -> dict[Any, Any]:
    ground, ink, grid, lines = _THEMES[look.theme]
    inked = "text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"
    return _STYLE | {
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), ground),
        **dict.fromkeys(inked, ink),
        "grid.color": grid,
        "axes.prop_cycle": cycler(color=lines.split()),
        "figure.figsize": (_SIZES[look.size][0], 4),
    }


@contextlib.contextmanager
def _styled(chart: Chart, caption: str, look: Look) -> Iterator[None]:
    words = chart.data.select_dtypes(exclude=["number", "bool"])
    texts = [chart.title, caption, chart.x_label, chart.y_label, *chart.labels.values(), *chart.data.columns]
    texts += [cell for name in words for cell in words[name].unique()]
    letters = frozenset(letter for text in texts for letter in str(text) if not letter.isascii())
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # a fallback font may have no bold
    with _DRAWING, matplotlib.rc_context(), warnings.catch_warnings(), plots.RENAMED.set(chart.labels):
        warnings.filterwarnings("ignore", "Glyph|constrained_layout not applied")
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_settings(look) | {"font.family": _fonts(letters)})
        yield


class Picture(Figure):
    """A figure that Jupyter shows with no pyplot."""

    body = (0.0, 0.0)
    """The inches from the top to the chart itself, and its height."""

    def _repr_png_(self) -> bytes:
        return _saved(self, "png", dpi=100)


def _saved(figure: Figure, kind: str, **options: Any) -> bytes:
    figure.savefig(file := io.BytesIO(), format=kind, **options)
    return file.getvalue()


def _lines(text: str, width: float) -> list[str]:
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return textwrap.wrap(text, int(max(width / 2, width - wide)))


def _label_axes(chart: Chart, figure: Figure) -> None:
    """The user's labels go wherever the first panel's own are. A long one is wrapped."""
    panels = [ax for ax in figure.axes if ax.get_subplotspec()]
    across = max((ax.get_gridspec().ncols for ax in panels), default=1)  # type: ignore[union-attr]
    for name, chosen, width in (
        ("xaxis", chart.x_label, 46 // across),
        ("yaxis", chart.y_label, 60 if plots.is_narrow() else 36),
    ):
        labels = [getattr(ax, name).label for ax in panels]
        first = next((label.get_text() for label in labels if label.get_text()), "")
        for label in labels:
            text = chosen if chosen and label.get_text() == first else label.get_text()
            label.set_text(plots.wrapped(text.replace("\n", " "), width + 10 * (across > 1)))


def _height_lacking(ax: Axes) -> float:
    """In inches, for its rows' labels to stand clear of each other, and its own label to fit."""
    labels = [label.get_text() for label in ax.get_yticklabels()]
    lines = [1 + label.count("\n") for label in labels]
    rows = len(labels) * (0.085 * max(map(sum, itertools.pairwise(lines * 2)), default=0) + 0.03)
    along = ax.yaxis.label.get_window_extent().height / ax.figure.dpi - 0.3
    return float(max(along, rows if ax.yaxis_inverted() else _LEAST_PANEL) - ax.bbox.height / ax.figure.dpi)


def _laid_out(figure: Picture, above: float, body: float, below: float) -> float:
    """Returns how much taller its body should be."""
    height, room = above + body + below, body
    figure.set_figheight(height)
    figure.body = above, body
    for key in figure.legends:
        key.set_bbox_to_anchor((0, 0, 1, 1 - above / height), figure.transFigure)
        room -= key.get_window_extent().height / figure.dpi
    ConstrainedLayoutEngine(w_pad=0.06, rect=(0, below / height, 1, max(room, 0.1) / height)).execute(figure)
    grids = ((ax, ax.get_gridspec()) for ax in figure.axes)
    return max((_height_lacking(ax) * grid.nrows for ax, grid in grids if grid), default=0)


def draw(chart: Chart, caption: str, look: Look = USUAL) -> Picture:
    width = _SIZES[look.size][0]
    title, footer = _lines(chart.title, 10 * width), _lines(caption, 15.6 * width)
    above, body, below = 0.14 + 0.19 * len(title), chart.height, 0.12 + 0.137 * len(footer)
    with _styled(chart, caption, look):
        figure = Picture((width, body))
        FigureCanvasAgg(figure)
        chart.draw(figure)
        _label_axes(chart, figure)
        for _ in range(4):
            if (lacking := _laid_out(figure, above, body, below)) < 0.03:
                break
            body += lacking
        if look.size == "phone" and not _cells_fit(figure):
            return draw(chart, caption, look.model_copy(update={"size": "page"}))
        height = figure.get_figheight()
        figure.text(0.015, 1 - 0.08 / height, "\n".join(title), va="top", size=11, weight="bold")
        figure.text(0.015, 0.06 / height, "\n".join(footer), va="bottom", size=8, alpha=0.8)
    return figure


class Images(NamedTuple):
    svg: bytes
    png: bytes
    bare_svg: bytes
    """Without the title and the caption, which the page sets as text."""
    phone_svg: bytes | None
    """The same, drawn narrow. A map with too many columns for that has none."""


def _compact(svg: bytes) -> bytes:
    """Without indents or groups' names, and with shapes to a hundredth of a point. Text is left as it is."""

    def shorter(tag: re.Match[bytes]) -> bytes:
        return re.sub(rb"\s+", b" ", re.sub(rb"(\d\d\.\d\d)\d+", rb"\1", tag[0].lstrip()))

    svg = re.sub(rb'<g id="[^"]*">', b"<g>", re.sub(rb"(?:\n *)?<[^>]*>", shorter, svg))
    # Matplotlib names a clip by its unrounded corners, whose last bits differ from run to run.
    for name, shape in re.findall(rb'<clipPath id="(\w+)">(<[^>]*>)', svg):
        svg = svg.replace(name, b"p%08x" % zlib.crc32(re.sub(rb"(\.\d\d)\d+", rb"\1", shape)))
    return svg


def _with_palette(png: bytes) -> bytes:
    """A third of the size, and a chart has few colours to lose."""
    Image.open(io.BytesIO(png)).convert("RGB").quantize(96, dither=Image.Dither.NONE).save(file := io.BytesIO(), "png")
    return file.getvalue()


def _svg(figure: Picture) -> bytes:
    return _compact(_saved(figure, "svg", metadata={"Date": None, "Creator": None}))


def _png(figure: Picture, look: Look) -> bytes:
    return _with_palette(_saved(figure, "png", dpi=_SIZES[look.size][1], pil_kwargs={"compress_level": 0}))


def _bare(svg: bytes, figure: Picture) -> bytes:
    top, height = (72 * inches for inches in figure.body)
    frame = f'height="{height:.1f}pt" viewBox="0 {top:.1f} {72 * figure.get_figwidth():g} {height:.1f}"'
    return re.sub(rb'height="[^"]*" viewBox="[^"]*"', frame.encode(), svg, count=1)


def _cells_fit(figure: Figure) -> bool:
    maps = (ax for ax in figure.axes if ax.images)
    return all(ax.bbox.width / figure.dpi >= _LEAST_CELL * len(ax.get_xticks()) for ax in maps)


def image(chart: Chart, caption: str, kind: str, look: Look = USUAL) -> bytes:
    """`kind` is "svg" or "png"."""
    with _styled(chart, caption, look):
        figure = draw(chart, caption, look)
        return _svg(figure) if kind == "svg" else _png(figure, look)


def images(chart: Chart, caption: str, look: Look = USUAL) -> Images:
    page, phone = (look.model_copy(update={"size": size}) for size in ("page", "phone"))
    with _styled(chart, caption, look):
        figure, narrow = draw(chart, caption, look), draw(chart, caption, phone)
        svg, shown = _svg(figure), figure if look == page else draw(chart, caption, page)
        bare = _bare(svg if shown is figure else _svg(shown), shown)
        return Images(
            svg,
            _png(figure, look),
            bare,
            _bare(_svg(narrow), narrow) if narrow.get_figwidth() < plots.USUAL_WIDTH else None,
        )
