"""The examples in the docs, the experiments and the notebooks all run."""

import ast
import inspect
import json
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
from simlab.plans.reading import read_plan

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def each(files):
    return pytest.mark.parametrize("file", sorted(files), ids=lambda file: file.name)


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    (tmp_path / "experiments").symlink_to(ROOT / "experiments")
    monkeypatch.chdir(tmp_path)
    with mock.patch.dict(games._MODULES):
        yield


def check_toml(text):
    table = tomllib.loads(text)
    if named := re.match(r"# (\S+\.toml)\n", text):
        Path(named[1]).write_text(text, "utf-8")
    elif "system" in table:
        assert simlab.load(table).lineup.names


@each(PAGES)
def test_a_page(file, tmp_path, monkeypatch):
    if "store --clear" in (text := file.read_text("utf-8")):
        monkeypatch.setenv("SIMLAB_STORE", str(tmp_path / "store"))
    for link in re.findall(r"\]\((?!http|#)([^)#]+)", text):
        assert (file.parent / link).exists()
    names = {}
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", text):
        if language == "python":
            exec(block, names)
        elif language == "toml":
            check_toml(block)
        elif language == "csv":
            Path("example.csv").write_text(block, "utf-8")
            assert read_rows("example.csv", simlab.games.loading.load_setting(None), Path())
        for command in re.findall(r"(?m)^simlab (?!.*--scheduler)(.*)", block) if language == "sh" else ():
            arguments = shlex.split(command, comments=True)
            main(arguments + ["--quick"] * (arguments[0] == "report" and "--quick" not in arguments))


@each(ROOT.glob("experiments/*.toml"))
def test_a_study_file_is_sound(file):
    assert read_plan(file).studies


@each(set(ROOT.glob("experiments/*.py")) - {ROOT / "experiments" / name for name in ("d20.py", "risk.py")})
def test_a_report_script_draws_a_chart(file, tmp_path):
    runpy.run_path(str(file))
    assert list(tmp_path.rglob("*.png"))


@each(ROOT.glob("notebooks/*.ipynb"))
def test_a_notebook_runs_and_shows_a_chart(file):
    """In this process: under a Jupyter kernel driven by a script, a notebook with widgets now and then hangs."""
    names, shown = {}, []
    for cell in json.loads(file.read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            code = ast.parse("".join(cell["source"]))
            last = (
                code.body.pop().value
                if isinstance(code.body[-1], ast.Expr)
                else ast.Constant(None, lineno=1, col_offset=0)
            )
            exec(compile(code, file.name, "exec"), names)
            shown.append(eval(compile(ast.Expression(last), file.name, "eval"), names))
    shown += [value.widget.result for value in names.values() if inspect.isfunction(value) and hasattr(value, "widget")]
    assert any(value._repr_png_().startswith(b"\x89PNG") for value in shown if hasattr(value, "_repr_png_"))
