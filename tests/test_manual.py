"""The examples in the docs and the experiments all run, and a task's commands draw the charts that its page shows.

With SIMLAB_RECORD=1, they run at full precision, and docs/pictures is drawn again.
"""

import functools
import os
import re
import runpy
import shlex
import tomllib
from pathlib import Path
from unittest import mock

import pytest

import simlab
from simlab import games
from simlab.cli import main
from simlab.games.rosters import read_rows
from simlab.plans.questions import plan_of
from simlab.plans.reading import read_plan

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = r"(?ms)^```(\w+)\n(.*?)^```"
RECORDING = bool(os.environ.get("SIMLAB_RECORD"))


def each(files):
    return pytest.mark.parametrize("file", sorted(files), ids=lambda file: file.relative_to(ROOT).as_posix())


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    (tmp_path / "experiments").symlink_to(ROOT / "experiments")
    monkeypatch.chdir(tmp_path)
    with mock.patch.dict(games._MODULES):
        yield


def run_command(line):
    arguments = shlex.split(line, comments=True)
    roughly = arguments[0] in ("report", "compare", "power") and "--quick" not in arguments and not RECORDING
    few = {"contexts": ["in a duel"], "fields": ["default field"]} if roughly and arguments[0] == "power" else {}
    with mock.patch("simlab.cli.studies.plan_of", functools.partial(plan_of, **few)):
        main(arguments + ["--quick"] * roughly)


def links(text):
    return re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", re.sub(BLOCK, "", text))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(BLOCK, "", page.read_text("utf-8")))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@each(PAGES)
def test_every_link_and_picture_leads_somewhere(file):
    def leads_somewhere(path, anchor):
        target = file.parent / path if path else file
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links(file.read_text("utf-8")) if not leads_somewhere(*link)] == []


def test_the_contents_list_every_page():
    listed = {path for path, _ in links((ROOT / "docs/README.md").read_text("utf-8"))}
    assert {page.name for page in ROOT.glob("docs/*.md")} - listed == {"README.md"}


@each(PAGES)
def test_a_page(file, tmp_path, monkeypatch):
    if "store --clear" in (text := file.read_text("utf-8")):
        monkeypatch.setenv("SIMLAB_STORE", str(tmp_path / "store"))
    names = {}
    for language, block in re.findall(BLOCK, text):
        if named := re.match(r"# (\S+\.(?:toml|py))\n", block):
            Path(named[1]).write_text(block, "utf-8")
        if language == "python" and not named:
            exec(block, names)
        elif language == "toml" and "system" in (table := tomllib.loads(block)) and not named:
            assert simlab.load(table).lineup.names
        elif language == "csv":
            Path("example.csv").write_text(block, "utf-8")
            assert read_rows("example.csv", simlab.games.loading.load_setting(None), Path())
        for command in re.findall(r"(?m)^simlab (?!.*--scheduler)(.*)", block) if language == "sh" else ():
            run_command(command)
    for picture in re.findall(r"!\[.*?\]\((.*?)\)", text) if "## The picture" in text else ():
        (drawn,) = Path().glob(f"*/{Path(picture).name}")
        if RECORDING and picture.startswith("pictures/"):
            drawn.copy(file.parent / picture)


@each(ROOT.glob("experiments/*.toml"))
def test_a_study_file_is_sound(file):
    assert read_plan(file).studies


@each(set(ROOT.glob("experiments/*.py")) - {ROOT / "experiments" / name for name in ("d20.py", "risk.py")})
def test_a_report_script_draws_a_chart(file, tmp_path):
    runpy.run_path(str(file))
    assert list(tmp_path.rglob("*.png"))
