"""Imports run one way, and all that is about one game lies in its folder."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

from simlab.games import DEFAULT_GAME

PACKAGE = Path(__file__).parents[1] / "simlab"
LAYERS = [
    *("errors", "files", "stats", "engine", "players", "games"),
    *("sections", "studies", "search", "plans", "report", "workbench", "cli"),
]
GAMES = [file.parent.name for file in sorted(PACKAGE.glob("games/*/starter.toml"))]


def files_in(layer):
    return [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]


def folders_of(file):
    return list(file.relative_to(PACKAGE).parts[:-1])


def is_general(file):
    return not set(folders_of(file)) & set(GAMES)


def imports_in(layer):
    for file in files_in(layer):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield from ((file, f"{node.module}.{alias.name}".split(".")) for alias in node.names)
            elif isinstance(node, ast.Import):
                yield from ((file, alias.name.split(".")) for alias in node.names)


def test_every_part_of_the_package_is_a_layer():
    assert {path.stem for path in PACKAGE.glob("[!_.]*")} <= set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_a_layer_imports_only_those_before_it(layer):
    allowed = [["simlab", name] for name in (*LAYERS[: LAYERS.index(layer) + 1], "__version__")]
    allowed += [["simlab"]] if layer == "workbench" else []  # like the command line, it calls the public API
    beyond = [(file, name) for file, name in imports_in(layer) if name[0] == "simlab" and name[:2] not in allowed]
    of_a_games_studies = [
        (file, name)
        for file, name in beyond
        if folders_of(file)[:3] in (["games", game, "studies"] for game in GAMES) and name[1] in ("sections", "studies")
    ]
    assert beyond == of_a_games_studies


@pytest.mark.parametrize("game", GAMES)
def test_a_games_rules_and_players_import_only_the_engine_and_themselves(game):
    rules = ["simlab.engine.", f"simlab.games.{game}.rules."]
    for folder, allowed in ("rules", rules), ("players", [*rules, "simlab.players.", f"simlab.games.{game}.players."]):
        names = [(file, ".".join([*name, ""])) for file, name in imports_in(f"games/{game}/{folder}")]
        assert [
            each for each in names if each[1].startswith("simlab.") and not each[1].startswith(tuple(allowed))
        ] == []


@pytest.mark.parametrize("game", GAMES)
def test_a_game_imports_no_other(game):
    assert {name[2] for _, name in imports_in(f"games/{game}") if name[1:2] == ["games"]} & set(GAMES) == {game}


def test_no_game_or_player_sees_lanes_or_the_compiler():
    hidden = {"compiler", "loop", "numba", "llvmlite"}
    imports = [each for layer in ("games", "players", "../experiments") for each in imports_in(layer)]
    assert any(file.name == "d20.py" for file, _ in imports)
    assert [(file, name) for file, name in imports if hidden & set(name)] == []


def test_general_layers_name_no_game():
    """Only the list of games may, and the default game's documented functions and options."""
    named = re.compile(r"\bcapes?\b|cloak|carpg|powerframe|bureau|blast|hench|\bacts? \d|\badvances\b|\bpowers\b", re.I)
    naming = {
        file.relative_to(PACKAGE).as_posix()
        for file in PACKAGE.glob("**/*.py")
        if is_general(file) and named.search(file.read_text("utf-8").replace(DEFAULT_GAME, ""))
    }
    assert naming == {"__init__.py", "games/__init__.py", "cli/options.py"}


@pytest.mark.parametrize("game", GAMES)
def test_loading_a_scenario_imports_no_study_and_no_other_game(game):
    starter = PACKAGE / "games" / game / "starter.toml"
    code = "import sys, simlab; simlab.load(sys.argv[1]); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code, starter], text=True).split())
    assert not loaded & {"pandas", "matplotlib", "simlab.studies.study", f"simlab.games.{game}.studies"}
    assert {other for other in GAMES if f"simlab.games.{other}" in loaded} == {game}


def test_the_command_line_starts_without_the_heavy_libraries():
    code = "import sys, simlab.cli; print(sorted({'numpy', 'pandas', 'numba', 'pydantic'} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
