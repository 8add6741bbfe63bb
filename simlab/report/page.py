"""A report's files: the page, its Markdown summary, each chart and table, and the manifest."""

import base64
import html
import importlib.metadata
import json
import platform
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import jinja2
import pandas as pd

from simlab import __version__
from simlab.games.contract import numbered
from simlab.games.rosters import csv_bytes
from simlab.plans.reading import MANIFEST_FORMAT
from simlab.plans.running import Results
from simlab.report.drawing import images
from simlab.report.folder import MANIFEST, digest
from simlab.report.terms import explained
from simlab.search import strong
from simlab.sections.parts import Chart, Look, Section, caption
from simlab.sections.words import slug
from simlab.studies.fight import rounded_table

PAGE, SUMMARY = "index.html", "summary.md"
_DECIMALS = 6


def versions() -> dict[str, str]:
    libraries = {name: importlib.metadata.version(name) for name in ("numpy", "numba", "pandas", "scipy", "cmaes")}
    return {"simlab": __version__, "python": platform.python_version(), **libraries}


def _as_markdown(text: object) -> str:
    if hasattr(text, "__html__"):  # marked as safe: a block of code
        return str(text)
    return re.sub(r"([\\`*_\[\]|$~#@])", r"\\\1", html.escape(str(text), quote=False))


def _render(template: str, **values: Any) -> bytes:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("simlab.report"),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_as_markdown if template == SUMMARY else None,
    )
    return pages.get_template(template).render(values).encode()


def table_bytes(table: pd.DataFrame) -> bytes:
    return csv_bytes(rounded_table(table, _DECIMALS))


class _Files(dict[str, bytes]):
    def add(self, name: str, content: bytes | str | pd.DataFrame) -> str:
        """Returns its name, which is numbered if it was taken."""
        path, number = PurePath(name), 1
        while name in self:
            number += 1
            name = f"{path.stem}-{number}{path.suffix}"
        if isinstance(content, pd.DataFrame):
            content = table_bytes(content)
        self[name] = content.encode() if isinstance(content, str) else content
        return name


def _embedded(content: bytes, kind: str) -> str:
    return f"data:image/{'svg+xml' if kind == 'svg' else kind};base64," + base64.b64encode(content).decode()


def _told_apart(sections: Sequence[Section]) -> list[Section]:
    """Where two charts have one title or one name, each takes its section's too."""
    charts = [(section, chart) for section in sections for chart in section.charts]
    same_title, same_name = Counter(chart.title for _, chart in charts), Counter(chart.name for _, chart in charts)
    titles = iter(numbered([f"{s.title}. {c.title}" if same_title[c.title] > 1 else c.title for s, c in charts]))

    def first_met(section: Section, chart: Chart) -> Chart:
        name = slug(f"{slug(section.title)} {chart.name}", 90) if same_name[chart.name] > 1 else chart.name
        return replace(chart, title=next(titles), name=name)

    return [replace(section, charts=[first_met(section, chart) for chart in section.charts]) for section in sections]


def _chart_files(files: _Files, chart: Chart, about: dict[Any, Any]) -> dict[str, Any]:
    drawn = images(chart, text := caption(chart, about), Look(**about.get("look", {})))
    pictures = {"svg": drawn.svg, "png": drawn.png}
    names = {kind: files.add(f"{chart.name}.{kind}", content) for kind, content in pictures.items()}
    names["csv"] = files.add(f"{chart.name}.csv", chart.data)
    return {
        "title": chart.title,
        "alt": f"{chart.title}. {chart.shows}",
        "caption": text,
        "source": _embedded(drawn.bare_svg, "svg"),
        "phone": drawn.phone_svg and _embedded(drawn.phone_svg, "svg"),
        "files": names,
        # From a page on disk, a browser opens a picture beside it, and downloads only one that the page holds.
        "links": names | {kind: _embedded(content, kind) for kind, content in pictures.items()},
    }


def _section_files(files: _Files, table: pd.DataFrame, section: Section) -> dict[str, Any]:
    kind = table.attrs["kind"]
    name = slug(f"{kind} {section.title}") if f"{kind}.csv" in files else kind
    saved = [files.add(f"{name}.csv", table), *(files.add(*each) for each in section.files.items())]
    charts = [_chart_files(files, chart, table.attrs) for chart in section.charts]
    return {**vars(section), "charts": charts, "files": saved, "id": PurePath(saved[0]).stem}


def report_files(results: Sequence[Results], sections: Sequence[Section], asked: str | None) -> dict[str, bytes]:
    """`sections` has one for each table of the results."""
    files, tables = _Files(), [table for each in results for table in each.tables]
    games = list({each.game.system: each.game for each in results}.values())
    shown = [_section_files(files, *pair) for pair in zip(tables, _told_apart(sections), strict=True)]
    terms = explained(games, shown)
    shown = [section | {"terms": first_met} for section, first_met in zip(shown, terms[1:], strict=True)]
    values = {
        "title": (len({each.inputs.get("title") for each in results}) == 1 and results[0].inputs.get("title"))
        or f"{' and '.join(g.title for g in games)}: a balance report",
        "sections": shown,
        "terms": terms[0],
        "theme": Look(**tables[0].attrs.get("look", {})).theme,
        "fights": sum(each.fights for each in results),
        "notes": list(dict.fromkeys(note for each in results for note in each.notes)),
        "credits": [game.credit for game in games],
        "version": __version__,
    }
    for each in results:
        if each.strong_builds is not None:
            files.add(strong.FILE_NAME, each.strong_builds)
    files |= {name: _render(name, **values) for name in (PAGE, SUMMARY)}
    manifest = {
        "simlab_manifest": MANIFEST_FORMAT,
        "versions": versions(),
        "fights": values["fights"],
        "asked": asked,
        "inputs": [{"seed": 0} | each.inputs for each in results],
        "files": {name: digest(content) for name, content in files.items()},
    }
    return {**files, MANIFEST: (json.dumps(manifest, indent=1, ensure_ascii=False) + "\n").encode()}
