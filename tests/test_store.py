"""Stored counts save work, and never change a result."""

import errno
import hashlib
import os
import shutil
import signal
import subprocess
import sys
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers.capes import fighter, scenario
from helpers.fights import matchups_of, numbers_of
from helpers.processes import ROOT, TRIPLE_CRITICALS, copy_of_d20, finish, start_game, wait_until

import simlab
from simlab.engine import store
from simlab.engine.run import play
from simlab.engine.store import Store

DUEL = scenario(fighter("Blast"), fighter("Blast", combat=55))
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SIMLAB_STORE", str(tmp_path / "store"))
    return tmp_path / "store"


@pytest.fixture
def short_stretches(monkeypatch):
    monkeypatch.setattr(store, "_FIRST_STRETCH", 4)
    monkeypatch.setattr(store, "_STRETCH_SECONDS", 0)


def played(fights, matchups=None, seed=0, tallies=True):
    """How many of those fights the store had to play. Its counts must be those of a run without it."""
    matchups, spent, reused = matchups or matchups_of(DUEL), [], []

    def player(part, stretch):
        spent.append(len(part) * len(stretch))
        return play(part, stretch, seed, threads=1, tallies=tallies)

    counts = Store().play(matchups, fights, seed, tallies, player, reused.append)
    assert numbers_of(counts) == numbers_of(play(matchups, fights, seed, threads=1, tallies=tallies))
    assert sum(spent) + sum(reused) == len(matchups) * len(fights)
    return sum(spent)


def test_fights_are_reused_and_added_to():
    assert [played(range(count)) for count in (500, 500, 800, 800, 500, 300)] == [500, 0, 300, 0, 0, 300]


def test_counts_dont_depend_on_what_is_stored():
    ranges = [range(*sorted(ends)) for ends in np.random.default_rng(1).choice(12, (60, 2)) * 7 if ends[0] != ends[1]]
    assert 0 < sum(map(played, ranges)) < sum(map(len, ranges)) / 2


def test_a_table_spreads_over_files(monkeypatch):
    monkeypatch.setattr(store, "_MATCHUPS_A_FILE", 2)
    duel = matchups_of(DUEL)
    table = replace(duel, seats=np.array([[0, 1], [1, 0], [0, 0], [1, 1], [0, 1]], np.int32), streams=np.arange(5))
    assert [played(range(10), each) for each in (table[:2], table, table)] == [20, 30, 0]
    assert len(Store().files()) == 3


def test_a_long_run_keeps_few_stretches_in_the_documented_format(short_stretches, folder):
    assert [played(range(300), tallies=False) for _ in range(2)] == [300, 0]
    (file,) = Store().files()
    assert file == folder / "counts-v1" / file.name[:2] / file.name
    content = file.read_bytes()
    assert content[:32] == hashlib.sha256(file.name.encode() + content[32:]).digest()
    rows = np.frombuffer(zlib.decompress(content[32:]), "<i8").reshape(-1, 2 + 5 + 101)
    assert rows[:, 1].tolist() == [1, 2, 4, 8, 16, 32, 64, 128, 256, 300]
    assert (rows[:, 2:5].sum(axis=1) == rows[:, 1] - rows[:, 0]).all()


def test_all_that_decides_a_fight_is_in_the_key():
    duel = matchups_of(DUEL)
    changes = [{"rules": {"blast_cost": 4}}, {"rulings": {"knockout_damage": "total"}}, {"round_limit": 3}]
    others = [matchups_of(DUEL | change) for change in (*changes, {"heroes": [fighter("Blast", will=41)]})]
    others += [replace(duel, streams=duel.streams + 1), replace(duel, seats=duel.seats[:, ::-1])]
    trio = matchups_of(DUEL | {"heroes": [fighter("Blast", count=2)]})
    assert {played(range(50), each) for each in (duel, *others, trio, replace(trio, heroes=1))} == {50}
    assert played(range(50), seed=1) == played(range(50), tallies=False) == 50
    assert played(range(50), matchups_of(DUEL | {"heroes": [fighter("Blast", name="Renamed")]})) == 0


def test_edited_rule_code_is_played_anew_and_never_stale(tmp_path):
    code, printed = "show(simlab.fight(duel, precision=5, threads=1))", []
    for edit in ("", ""), TRIPLE_CRITICALS:
        printed.append(finish(start_game(code, copy_of_d20(tmp_path, edit)))[0])
    assert printed[0] != printed[1] and len(Store().files()) == 2


@pytest.mark.parametrize("harm", ["emptied", "cut", "flipped", "lengthened", "swapped"])
def test_damage_is_noticed_and_mended(harm, caplog):
    played(range(100), seed=1)
    (other,) = Store().files()
    played(range(100))
    (file,) = set(Store().files()) - {other}
    good = file.read_bytes()
    flipped = good[:50] + bytes([good[50] ^ 1]) + good[51:]
    harmed = {"cut": good[:-1], "flipped": flipped, "lengthened": good + b"\0", "swapped": other.read_bytes()}
    file.write_bytes(harmed.get(harm, b""))
    assert [played(range(100)), played(range(100))] == [100, 0]
    assert caplog.text.count("damaged") == 1


def test_a_folder_that_cant_be_made_costs_one_warning(folder, short_stretches, caplog):
    folder.write_text("a file")
    assert played(range(5)) == 5
    assert caplog.text.count("set SIMLAB_STORE") == 1 and Store().size() == 0


def test_a_full_disk_keeps_what_was_stored(monkeypatch, caplog):
    def fill(path, content):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    played(range(100))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill)
        assert played(range(250)) == 150
    assert "No space left" in caplog.text and len(Store().files()) == 1
    assert [played(range(250)), played(range(250))] == [150, 0]


def test_size_and_clearing_leave_other_files_alone(folder):
    played(range(10))
    (file,) = Store().files()
    (notes := file.with_name("notes.txt")).write_text("mine")
    assert Store().size() == file.stat().st_size > 0
    Store().clear()
    assert Store().size() == 0 and notes.exists() and played(range(10)) == 10


def test_a_given_number_of_fights_is_really_played_and_precision_adds_up(folder):
    simlab.fight(DUEL, 1_000, threads=1)
    assert not folder.exists()
    simlab.fight(DUEL, precision=1, threads=1)
    finer, again, fresh = (simlab.fight(DUEL, precision=0.4, threads=1, store=keep) for keep in (True, True, False))
    assert numbers_of(finer.counts) == numbers_of(again.counts) == numbers_of(fresh.counts)
    assert again.counts.seconds == 0 < finer.counts.seconds


def test_tables_of_matchups_use_the_store():
    sides = [simlab.builds(20, seed=seed).assign(tactics="blaster") for seed in (1, 2)]
    first, again = (simlab.matchups(*sides, 10, setting={"distance": 0}, threads=1) for _ in range(2))
    pd.testing.assert_frame_equal(first, again)
    assert Store().size()


LONG_RUN = """
import signal, time, simlab.engine.store as store, simlab.studies.runner as runner
signal.signal(signal.SIGINT, signal.default_int_handler)
store._FIRST_STRETCH, store._STRETCH_SECONDS, play, played = 9_000, 0, runner.play, []
def counted(matchups, fights, *arguments, **keys):
    played.append(len(fights))
    # A run that is to be stopped sticks in a stretch that would take days.
    return play(matchups, range(10**12) if len(played) > STRETCHES else fights, *arguments, **keys)
runner.play = counted
show(simlab.fight(duel, precision=0.2, threads=1))
print(sum(played), file=sys.stderr)
"""


def long_run(stretches=10**9, **environment):
    return start_game(f"STRETCHES = {stretches}{LONG_RUN}", **environment)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    """The output, and the number of fights."""
    printed, messages = finish(long_run(SIMLAB_STORE=tmp_path_factory.mktemp("unbroken")))
    return printed, int(messages.split()[-1])


@posix
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_stopped_run_resumes(unbroken, stop):
    with long_run(stretches=1) as run:
        try:
            wait_until(lambda: any(not file.suffix for file in Store().files()))
            run.send_signal(getattr(signal, stop))
            assert run.wait(60) != 0
        finally:
            run.kill()
    printed, messages = finish(long_run())
    assert printed == unbroken[0] and int(messages) == unbroken[1] - 1_000


def test_two_runs_at_once(unbroken):
    runs = [long_run(), long_run()]
    for printed, messages in [*map(finish, runs), finish(long_run())]:
        assert printed == unbroken[0] and "damaged" not in messages
    assert int(messages) < unbroken[1]


def test_an_install_with_nowhere_to_write(tmp_path, unbroken):
    """A file in the way of each folder stops the superuser too, as permissions don't."""
    shutil.copytree(ROOT / "simlab", tmp_path / "simlab", ignore=shutil.ignore_patterns("__pycache__"))
    game = copy_of_d20(tmp_path)
    for each in [tmp_path, *(path for path in tmp_path.rglob("*") if path.is_dir())]:
        (each / "__pycache__").touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR", "SIMLAB_STORE"], game)
    before = set(tmp_path.rglob("*"))
    code = f"assert simlab.__file__.startswith({str(tmp_path)!r}); show(simlab.fight(duel, precision=0.2, threads=1))"
    printed, messages = finish(start_game(code, game, PYTHONPATH=tmp_path, PYTHONSAFEPATH=1, **nowhere))
    assert printed == unbroken[0] and "set SIMLAB_STORE" in messages and set(tmp_path.rglob("*")) == before


def test_another_process_finds_every_games_counts_kernels_and_players_under_the_same_keys():
    code = """
import tomllib, simlab
from simlab import games
from simlab.engine.fingerprint import fingerprint
from simlab.engine.store import key_of
for system in sorted(games.systems()):
    matchups = simlab.load(tomllib.loads(simlab.new(system))).lineup.matchups
    print(key_of(matchups, 0, False), fingerprint(matchups.ruleset.syllabus))
"""
    first, second = (subprocess.check_output([sys.executable, "-c", code], text=True) for _ in range(2))
    assert first == second and len(set(first.splitlines())) >= 4
