"""A report's files: the page, its Markdown summary, each chart and table, and the manifest."""

import base64
import html
import importlib.metadata
import json
import platform
import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import jinja2
import pandas as pd

from simlab import __version__
from simlab.games.rosters import csv_bytes
from simlab.plans.reading import MANIFEST_FORMAT
from simlab.plans.running import Results
from simlab.report.drawing import images
from simlab.report.folder import MANIFEST, digest
from simlab.search import strong
from simlab.sections.parts import Section, caption
from simlab.studies.fight import rounded_table

PAGE, SUMMARY = "index.html", "summary.md"
_DECIMALS = 6


def versions() -> dict[str, str]:
    libraries = {name: importlib.metadata.version(name) for name in ("numpy", "numba", "pandas", "scipy", "cmaes")}
    return {"simlab": __version__, "python": platform.python_version(), **libraries}


def _as_markdown(text: object) -> str:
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


class _Files(dict[str, bytes]):
    def add(self, name: str, content: bytes | str | pd.DataFrame) -> str:
        """Returns its name, which is numbered if it was taken."""
        path, number = PurePath(name), 1
        while name in self:
            number += 1
            name = f"{path.stem}-{number}{path.suffix}"
        if isinstance(content, pd.DataFrame):
            content = csv_bytes(rounded_table(content, _DECIMALS))
        self[name] = content.encode() if isinstance(content, str) else content
        return name


def _section_files(files: _Files, table: pd.DataFrame, section: Section) -> dict[str, Any]:
    saved = [files.add(f"{table.attrs['kind']}.csv", table), *(files.add(*each) for each in section.files.items())]
    charts = []
    for chart in section.charts:
        drawn = images(chart, text := caption(chart, table.attrs))
        contents: dict[str, bytes | pd.DataFrame] = {"svg": drawn.svg, "png": drawn.png, "csv": chart.data}
        names = {kind: files.add(f"{chart.name}.{kind}", content) for kind, content in contents.items()}
        source = "data:image/svg+xml;base64," + base64.b64encode(drawn.bare_svg).decode()
        alt = f"{chart.title}. {chart.shows}"
        charts.append({"title": chart.title, "alt": alt, "caption": text, "source": source, "files": names})
    return {**vars(section), "charts": charts, "files": saved, "id": PurePath(saved[0]).stem}


def report_files(results: Sequence[Results], sections: Sequence[Section], asked: str | None) -> dict[str, bytes]:
    """`sections` has one for each table of the results."""
    files, tables = _Files(), [table for each in results for table in each.tables]
    games = list({each.game.system: each.game for each in results}.values())
    values = {
        "title": (len(results) == 1 and results[0].inputs.get("title"))
        or f"{' and '.join(g.title for g in games)}: a balance report",
        "sections": [_section_files(files, *pair) for pair in zip(tables, sections, strict=True)],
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
