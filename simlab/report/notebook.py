"""A study's table as charts and sentences, for notebooks and scripts."""

from typing import Any

import pandas as pd

from simlab.errors import InputError, choose
from simlab.files import validate
from simlab.plans.kinds import section_of
from simlab.report.drawing import Picture, draw, image
from simlab.report.page import table_bytes
from simlab.sections.parts import Chart, Look, Wording, caption


class _Options(Look, Wording):
    pass


def _named(table: pd.DataFrame, name: str | None) -> Chart:
    if not (named := {each.name: each for each in section_of(table).charts}):
        raise InputError("this table has nothing to chart; see simlab.findings")
    return named[next(iter(named)) if name is None else choose(name, named, "a chart of this study")]


def _chosen(table: pd.DataFrame, name: str | Chart | None, options: dict[str, Any]) -> tuple[Chart, str, Look]:
    chosen = name if isinstance(name, Chart) else _named(table, name)
    given = validate(_Options, table.attrs.get("look", {}) | {key: value for key, value in options.items() if value})
    return chosen.worded(given), caption(chosen, table.attrs), given


def charts(table: pd.DataFrame, *, theme: str | None = None, size: str | None = None) -> dict[str, Picture]:
    """Every chart of a study's table, as Matplotlib figures by name."""
    return {each.name: chart(table, each.name, theme=theme, size=size) for each in section_of(table).charts}


def chart(table: pd.DataFrame, name: str | None = None, **options: str | None) -> Picture:
    """Its first chart, or the one of that name. Jupyter shows it, and `.savefig` saves it.

    The options are `title`, `x_label`, `y_label`, `theme` ("light" or "dark") and `size` ("page", "blog" or "phone").
    """
    return draw(*_chosen(table, name, options))


def chart_file(table: pd.DataFrame, name: str | Chart | None = None, kind: str = "svg", **options: str | None) -> bytes:
    """The same chart as an "svg" or "png" file, or its data as "csv"."""
    chosen, text, look = _chosen(table, name, options)
    kind = choose(kind, ("svg", "png", "csv"), "a kind of file")
    return table_bytes(chosen.data) if kind == "csv" else image(chosen, text, kind, look)


def findings(table: pd.DataFrame) -> list[str]:
    """What it shows, in sentences."""
    return list(section_of(table).findings)
