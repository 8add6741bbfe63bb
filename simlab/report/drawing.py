"""A chart as a figure, with its title above and its caption below, and as image files."""

import contextlib
import functools
import io
import logging
import re
import textwrap
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import matplotlib
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image

from simlab.errors import printable
from simlab.sections.parts import Chart

WIDTH = 6.0
_FONT = "DejaVu Sans"
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "font.sans-serif": ["Verdana"],  # for viewers without the usual font; an SVG lists these for every label
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "0.92",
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


@contextlib.contextmanager
def _styled(chart: Chart, caption: str) -> Iterator[None]:
    words = chart.data.select_dtypes(exclude=["number", "bool"])
    texts = [chart.title, caption, *chart.data.columns, *(cell for name in words for cell in words[name].unique())]
    letters = frozenset(letter for text in texts for letter in str(text) if not letter.isascii())
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # a fallback font may have no bold
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE | {"font.family": _fonts(letters)})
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


def _lines(text: str, width: int) -> list[str]:
    wide = sum(letter >= "\u1100" and letter != "−" for letter in text)
    return textwrap.wrap(text, max(width // 2, width - wide), max_lines=12, placeholder="…")


def draw(chart: Chart, caption: str) -> Picture:
    title, footer = _lines(chart.title, 60), _lines(caption, 104)
    above, below = 0.14 + 0.19 * len(title), 0.12 + 0.125 * len(footer)
    height = above + chart.height + below
    with _styled(chart, caption):
        figure = Picture((WIDTH, height))
        figure.body, room = (above, chart.height), chart.height
        FigureCanvasAgg(figure)
        chart.draw(figure)
        for key in figure.legends:
            key.set_bbox_to_anchor((0, 0, 1, 1 - above / height), figure.transFigure)
            room -= key.get_window_extent().height / figure.dpi
        figure.text(0.015, 1 - 0.08 / height, "\n".join(title), va="top", size=11, weight="bold")
        figure.text(0.015, 0.06 / height, "\n".join(footer), va="bottom", size=7.2, color="0.25")
        ConstrainedLayoutEngine(w_pad=0.06, rect=(0, below / height, 1, room / height)).execute(figure)
    return figure


class Images(NamedTuple):
    svg: bytes
    png: bytes
    bare_svg: bytes
    """Without the title and the caption, which the page sets as text."""


def _compact(svg: bytes) -> bytes:
    """Without indents or groups' names, and with shapes to a hundredth of a point. Text is left as it is."""

    def shorter(tag: re.Match[bytes]) -> bytes:
        return re.sub(rb"\s+", b" ", re.sub(rb"(\d\d\.\d\d)\d+", rb"\1", tag[0].lstrip()))

    return re.sub(rb'<g id="[^"]*">', b"<g>", re.sub(rb"(?:\n *)?<[^>]*>", shorter, svg))


def _with_palette(png: bytes) -> bytes:
    """A third of the size, and a chart has few colours to lose."""
    Image.open(io.BytesIO(png)).convert("RGB").quantize(96, dither=Image.Dither.NONE).save(file := io.BytesIO(), "png")
    return file.getvalue()


def images(chart: Chart, caption: str) -> Images:
    figure = draw(chart, caption)
    with _styled(chart, caption):
        svg = _compact(_saved(figure, "svg", metadata={"Date": None, "Creator": None}))
        png = _with_palette(_saved(figure, "png", dpi=130, pil_kwargs={"compress_level": 0}))
    top, height = (72 * inches for inches in figure.body)
    frame = f'height="{height:.1f}pt" viewBox="0 {top:.1f} {72 * WIDTH:g} {height:.1f}"'
    return Images(svg, png, re.sub(rb'height="[^"]*" viewBox="[^"]*"', frame.encode(), svg, count=1))
