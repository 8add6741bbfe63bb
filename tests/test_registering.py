"""The rules that play are the rules as they are written now, whatever is in memory or on disk."""

import os
import sys

import nbformat
import pytest
from helpers.processes import finish, start
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient

import simlab
from simlab import games
from simlab.cli import main
from simlab.engine.store import Store

# Every fight lasts as many rounds as `length` says.
GAME = """\
from simlab.engine.arena import Fight, Ruleset
from simlab.engine.records import Record
from simlab.engine.rules import rule
from simlab.games import kit
IMPORT

class Sheet(Record):
    health: int

@rule
def begin(arena):
    pass

@rule
def step(arena):
    arena.fight.round = length()
    return True

class Entry(kit.Entry):
    health: int = kit.number(20, "Hit points", 1)

class Setting(kit.Setting):
    hero = villain = Entry
    ruleset = Ruleset(Sheet, Sheet, Fight, begin, step)

    def sheet(self, entry):
        return dict(entry)

    def book(self, sheets):
        return ()

    def longest(self):
        return 9

GAME = kit.simple_game("wait", "Waiting", "", Setting, "")
"""
LENGTH = "from simlab.engine.rules import rule\nROUNDS = {}\n@rule\ndef length():\n    return ROUNDS + {}\n"
DUEL = {"system": "wait", "heroes": [{}], "villains": [{}]}
ROUNDS = f"simlab.fight({DUEL}, precision=20, threads=1).summary()['mean_rounds']"
IMPORTS = {
    "clock.py": "from clock import length",
    "parts/clock.py": "from parts.clock import length",
    "late.py": "lazy from late import length",
}


@pytest.fixture(autouse=True)
def _apart(tmp_path, monkeypatch):
    monkeypatch.setenv("SIMLAB_STORE", str(tmp_path / "store"))
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setattr(games, "_MODULES", dict(games._MODULES))
    monkeypatch.setattr(sys, "path", sys.path.copy())


def write(file, text):
    """Always at the same moment, so that only the text tells two editions apart."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, "utf-8")
    os.utime(file, (1e9, 1e9))
    return file


def game_in(folder, helper="clock.py", rounds=1):
    write(folder / helper, LENGTH.format(rounds, 0))
    return write(folder / "waiting.py", GAME.replace("IMPORT", IMPORTS[helper]))


@pytest.mark.parametrize("helper", IMPORTS)
def test_an_edited_helper_plays_once_the_game_is_registered_again(helper, tmp_path):
    game = game_in(tmp_path, helper)
    for constant, added in (1, 0), (2, 0), (2, 3), (1, 0):
        write(tmp_path / helper, LENGTH.format(constant, added))
        simlab.register(game)
        assert eval(ROUNDS) == simlab.replay(DUEL)["round"].max() == constant + added
    assert len(Store().files()) == 3


def test_the_module_itself_is_run_again_and_other_modules_stay(tmp_path):
    game, before = game_in(tmp_path), sys.modules.copy()
    simlab.register(game)
    simlab.register(write(game, game.read_text().replace("length()", "7       ")))
    assert eval(ROUNDS) == 7
    assert {name for name in before if sys.modules.get(name) is not before[name]} <= {"waiting", "clock"}


def test_two_games_keep_their_own_helpers_of_the_same_name(tmp_path):
    first, second = game_in(tmp_path / "a"), game_in(tmp_path / "b", rounds=2)
    simlab.register(first)
    simlab.register(write(second.with_stem("other"), second.read_text().replace('"wait"', '"other"')))
    assert [simlab.fight(DUEL | {"system": each}, 1).summary()["mean_rounds"] for each in ("wait", "other")] == [1, 2]


@pytest.mark.parametrize("installed", [False, True])
def test_an_edited_helper_plays_in_the_next_run(installed, tmp_path):
    game = game_in(tmp_path)
    code = f"import simlab; {'' if installed else f'simlab.register({str(game)!r});'} print({ROUNDS})"
    if installed:
        write(tmp_path / "site" / "waiting-1.dist-info" / "METADATA", "Name: waiting\nVersion: 1\n")
        write(tmp_path / "site" / "waiting-1.dist-info" / "entry_points.txt", "[simlab.games]\nwait = waiting\n")
    path = [tmp_path, tmp_path / "site"]
    finish(start("-c", "import clock", path=path))  # leaves bytecode that Python would trust
    for rounds in 1, 2:
        game_in(tmp_path, rounds=rounds)
        assert float(finish(start("-c", code, path=path if installed else ()))[0]) == rounds


def test_rules_that_are_redefined_in_a_notebook(tmp_path):
    cells = [LENGTH.format(1, 0), GAME.replace("IMPORT", "import simlab") + "simlab.register(GAME);", ROUNDS]
    cells += ["ROUNDS = 2", ROUNDS, LENGTH.format(2, 3), ROUNDS]
    cells += [cells[1].replace("length()", "length() + 1"), ROUNDS]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    manager = AsyncKernelManager(transport="ipc", ip=str(tmp_path / "k"))
    NotebookClient(notebook, manager, timeout=300).execute(cleanup_kc=True)
    shown = [output["data"]["text/plain"] for cell in notebook.cells for output in cell.outputs if "data" in output]
    assert list(map(float, shown)) == [1, 2, 5, 6]


@pytest.mark.parametrize("file", ["waiting.py", "clock.py"])
@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("def broken(:", "invalid syntax"),
        ("x = rulle", "Did you mean: 'rule'?"),
        ("x = 1 // 0", "division by zero"),
        ("import json; json.loads('{')", "Expecting property name"),
        ("import nothing_so_called", "No module named 'nothing_so_called'"),
        ("from simlab.engine.lanes import where", "rewrite them in plain Python"),
    ],
)
def test_a_mistake_gets_its_file_and_line_and_can_be_mended(file, line, words, tmp_path, capsys):
    game = game_in(tmp_path)
    good = (tmp_path / file).read_text()
    write(tmp_path / file, good + line)
    with pytest.raises(SystemExit):
        main(["rules", "wait", "--module", str(game)])
    cause, shown = capsys.readouterr().err.splitlines()
    assert f"{file}, line {good.count('\n') + 1}: " in cause and words in cause and shown.strip() == line
    write(tmp_path / file, good)
    assert simlab.register(game) == "wait"


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("random.py", "", "another Python module is called random"),
        ("numpy.py", "", "another Python module is called numpy"),
        ("my.game.py", "", "a dot in its name"),
        ("empty.py", "", "it has no GAME"),
        ("second.py", GAME.replace("IMPORT", "").replace('"wait"', '"carpg"'), "a game is called carpg already"),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_that_is_refused(name, text, words, tmp_path):
    with pytest.raises(simlab.InputError, match=words):
        simlab.register(write(tmp_path / name, text))


@pytest.mark.parametrize("name", ["missing.py", "missing", "missing.part", "", "."])
def test_what_is_no_module_is_refused(name):
    with pytest.raises(simlab.InputError, match="no such module"):
        simlab.register(name)


def run_with_cache(game, cache):
    """The rounds, and whether it compiled the rules."""
    printed, messages = finish(
        start("-c", f"import simlab; simlab.register({str(game)!r}); print({ROUNDS})", NUMBA_CACHE_DIR=cache)
    )
    return float(printed), "Compiling" in messages


def test_damaged_compiled_code_is_compiled_again(tmp_path):
    game, cache = game_in(tmp_path, rounds=4), tmp_path / "cache"

    def run():
        Store().clear()
        return run_with_cache(game, cache)

    assert run() == (4, True)
    good = {file: file.read_bytes() for file in cache.rglob("*") if file.is_file()}
    assert len(good) == 2, "the rules, and the fight loop"
    for harm in lambda _: b"", lambda content: content[:3_000] + bytes(200) + content[3_200:] + b"\0":
        for file, content in good.items():
            file.write_bytes(harm(content))
        assert run() == (4, True)
    assert run() == (4, False)


def test_a_cache_that_cant_be_written_stops_nothing(tmp_path):
    game = game_in(tmp_path, rounds=4)
    assert run_with_cache(game, cache=game) == (4, True)
