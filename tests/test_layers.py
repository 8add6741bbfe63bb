"""Imports run one way, and the engine names no game."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "simlab"
LAYERS = ["errors", "files", "stats", "engine", "games", "sections", "studies", "search", "plans", "report", "cli"]
GAMES = [folder.name for folder in (PACKAGE / "games").iterdir() if (folder / "__init__.py").exists()]


def imports_in(layer):
    for file in [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]:
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield from ((file, f"{node.module}.{alias.name}".split(".")) for alias in node.names)
            elif isinstance(node, ast.Import):
                yield from ((file, alias.name.split(".")) for alias in node.names)


def test_every_part_of_the_package_is_a_layer():
    assert {path.stem for path in PACKAGE.glob("[!_.]*")} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_a_layer_imports_only_those_before_it(layer):
    allowed = [["simlab", name] for name in (*LAYERS[: LAYERS.index(layer) + 1], "__version__")]
    assert [(file, name) for file, name in imports_in(layer) if name[0] == "simlab" and name[:2] not in allowed] == []


@pytest.mark.parametrize("game", GAMES)
def test_a_game_imports_no_other(game):
    assert {name[2] for _, name in imports_in(f"games/{game}") if name[1:2] == ["games"]} & set(GAMES) == {game}


def test_the_engine_names_no_game():
    named = re.compile("cape|cloak|carpg|powerframe|bureau|blast|hench", re.IGNORECASE)
    assert [file for file in PACKAGE.glob("engine/**/*.py") if named.search(file.read_text("utf-8"))] == []


def test_the_command_line_starts_without_the_heavy_libraries():
    code = "import sys, simlab.cli; print(sorted({'numpy', 'pandas', 'numba', 'pydantic'} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
