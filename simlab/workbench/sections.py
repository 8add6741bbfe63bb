"""A study's answer: its sentences, its tables, and charts to download."""

import base64
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
from nicegui import run, ui

from simlab.errors import InputError
from simlab.plans.kinds import section_of
from simlab.report.notebook import chart_file
from simlab.sections.parts import Chart, Section, Table
from simlab.workbench.controls import boxed
from simlab.workbench.draft import Draft
from simlab.workbench.forms import folding

_THEMES = ("light", "dark")


class Answer(NamedTuple):
    table: pd.DataFrame
    section: Section
    pictures: dict[str, list[str]]
    """For each chart, its address in each theme."""


def _pictures(table: pd.DataFrame, chart: Chart, title: str | None) -> list[str]:
    files = (chart_file(table, chart, "svg", title=title, theme=theme) for theme in _THEMES)
    return [f"data:image/svg+xml;base64,{base64.b64encode(file).decode()}" for file in files]


def prepared(table: pd.DataFrame, titles: dict[str, str], more: Sequence[Chart] = ()) -> Answer:
    """The slow part of showing a table, for a run's thread. `more` are further charts of the same fights."""
    section = section_of(table)
    section = replace(section, charts=[*section.charts, *more])
    return Answer(table, section, {c.name: _pictures(table, c, titles.get(c.name)) for c in section.charts})


def _chart(draft: Draft, answer: Answer, chart: Chart) -> None:
    def hang(pictures: list[str]) -> None:
        for image, picture in zip(images, pictures, strict=True):
            image.props.update({"src": picture, "alt": f"{title.value or chart.title}. {chart.shows}"})

    async def retitle() -> None:
        wanted = draft.part("titles")[chart.name] = title.value
        draft.save()
        pictures = await run.io_bound(_pictures, answer.table, chart, wanted)
        if pictures and wanted == title.value and not title.is_deleted:
            hang(pictures)

    async def download(kind: Any) -> None:
        try:
            file = await run.io_bound(chart_file, answer.table, chart, kind, title=title.value, theme=theme.value)
            ui.download.content(file or b"", f"{chart.name}.{kind}")
        except InputError as error:
            ui.notify(str(error), type="negative")

    with ui.element("figure").classes("chart"):
        images = [ui.element("img").classes(f"when-{each}") for each in _THEMES]
        with ui.element().classes("line"):
            title = ui.input("Your own title", value=draft.part("titles").get(chart.name, ""), on_change=retitle)
            boxed(title).props("debounce=300 maxlength=100").classes("grow")
            theme = boxed(ui.select({each: each.title() for each in _THEMES}, label="Paper", value="light"))
            for kind in "svg", "png", "csv":
                ui.button(kind, icon="download", on_click=lambda kind=kind: download(kind)).props("flat dense")
    hang(answer.pictures[chart.name])


def _table(table: Table) -> None:
    with ui.element().classes("scrolls"), ui.element("table").classes("plain"):
        for tag, row in ("th", table.cells.columns), *(("td", row) for row in table.cells.to_numpy()):
            with ui.element("tr"):
                for cell in row:
                    with ui.element(tag):
                        ui.label(str(cell))
    ui.label(table.note).classes("quiet")


def show(draft: Draft, answer: Answer) -> None:
    for k, finding in enumerate(answer.section.findings):
        ui.label(finding).classes("" if k else "finding")
    for chart in answer.section.charts:
        _chart(draft, answer, chart)
    for table in answer.section.tables:
        folding(table.title, partial(_table, table), is_open=not table.folded)
    for note in answer.table.attrs.get("notes", ()):
        ui.label(note).classes("quiet")
