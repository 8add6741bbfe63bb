"""Each notebook runs, and ends on what it promises."""

import ast
import contextlib
import functools
import inspect
import io
import json
from pathlib import Path

import pytest

import simlab

NOTEBOOKS = {file.name[:2]: file for file in sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb"))}


@functools.cache
def run(number):
    """Its variables, each cell's value, and what it prints. Under a scripted kernel, widgets now and then hang."""
    names, shown, file = {}, [], NOTEBOOKS[number]
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        for cell in json.loads(file.read_text("utf-8"))["cells"]:
            if cell["cell_type"] == "code":
                code = ast.parse("".join(cell["source"]))
                last = code.body.pop().value if isinstance(code.body[-1], ast.Expr) else None
                exec(compile(code, file.name, "exec"), names)
                shown.append(last and eval(compile(ast.Expression(last), file.name, "eval"), names))
    shown += [value.widget.result for value in names.values() if inspect.isfunction(value) and hasattr(value, "widget")]
    return names, shown, printed.getvalue()


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_a_notebook_shows_a_chart(number):
    _, shown, _ = run(number)
    assert any(value._repr_png_().startswith(b"\x89PNG") for value in shown if hasattr(value, "_repr_png_"))


@pytest.mark.parametrize("number", ["01", "06", "07", "08"])
def test_a_replay_is_told_to_its_end(number):
    _, _, printed = run(number)
    assert "win in round" in printed


def test_every_slider_moves_the_odds():
    names, _, _ = run("04")
    fight, sliders = names["fight"], names["before_and_after"].widget.kwargs_widgets
    for slider in sliders:
        ends = (fight | {"rules": {slider._kwarg: value}} for value in (slider.min, slider.max))
        least, most = (simlab.fight(scenario, 2_000).score.value for scenario in ends)
        assert abs(most - least) > 0.1, slider.description


def test_the_fix_makes_the_fight_even():
    names, _, _ = run("05")
    assert "is not an even fight" in simlab.findings(names["before"])[0]
    assert "is an even fight" in simlab.findings(names["after"])[0]
