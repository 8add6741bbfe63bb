"""How fights are shared out never changes their counts."""

import os
import platform
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from helpers.capes import fighter, scenario
from helpers.fights import matchups_of, numbers_of
from helpers.processes import TRIPLE_CRITICALS, copy_of_d20, finish, start_game, wait_until

from simlab.engine.compiler import target
from simlab.engine.playthrough import interpret
from simlab.engine.run import Halt, play

SHOW = "show(simlab.fight(duel, 30_000, threads=1))"
SHOW_IN_PYTHON = """
from simlab.engine.playthrough import interpret
from simlab.engine.run import play
matchups = simlab.load(duel).lineup.matchups
print(*(way(matchups, range(500)).by_matchup.tolist() for way in (play, interpret)), sep="\\n")
"""


@pytest.fixture(scope="module")
def table():
    trio = matchups_of(scenario([fighter("Blast"), fighter("Grab", "Blast")], fighter("Blast", brawn=80)))
    return replace(trio, seats=np.random.default_rng(0).integers(0, 3, (37, 3), np.int32), streams=np.arange(37))


@pytest.mark.parametrize(("threads", "batch_size"), [(1, 1), (1, 63), (2, 65), (3, None), (7, 1_000)])
def test_threads_and_batches(table, threads, batch_size):
    counts = play(table, range(101), 3, threads=threads, tallies=True, batch_size=batch_size)
    assert numbers_of(counts) == numbers_of(play(table, range(101), 3, threads=1, tallies=True, batch_size=10**6))
    assert (counts.outcomes.sum(axis=1) == 101).all()


@pytest.mark.parametrize("middle", [3, 2**15, 2**32, 10**12 - 2])
def test_stretches_of_fights_add_up(table, middle):
    counts = play(table, range(middle - 3, middle), threads=1)
    counts.add(play(table, range(middle, middle + 2), threads=1))
    assert numbers_of(counts) == numbers_of(interpret(table, range(middle - 3, middle + 2)))


def test_a_matchup_plays_the_same_alone_and_without_tallies(table):
    together = play(table, range(50), threads=1, tallies=True).by_matchup
    assert (together == np.vstack([play(table[k : k + 1], range(50), threads=1).by_matchup for k in range(37)])).all()


def test_seeds_and_far_fights_differ(table):
    runs = [(0, 0), (0, 1), (0, 2**32), (2**32, 0)]
    assert len({play(table, range(at, at + 9), seed, threads=1).by_matchup.tobytes() for at, seed in runs}) == 4


def test_a_cpu_without_wide_vectors_gives_the_same_counts():
    assert finish(start_game(SHOW, NUMBA_CPU_NAME="generic"))[0] == finish(start_game(SHOW))[0]


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="these are x86 processors")
@pytest.mark.parametrize(
    ("name", "features", "expected"),
    [
        ("haswell", "", "False True"),
        ("ivybridge", "", "False False"),
        ("skylake-avx512", "", "True False"),
        ("skylake-avx512", "+avx512bw,-avx512f", "False True"),
    ],
)
def test_instructions_are_chosen_by_what_the_processor_really_has(name, features, expected):
    code = "from simlab.engine.compiler import target; print(target.AVX512, target.ONLY_AVX2)"
    environment = os.environ | {"NUMBA_CPU_NAME": name, "NUMBA_CPU_FEATURES": features}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True).strip() == expected


@pytest.mark.skipif(not target.AVX512, reason="every other test runs the widest code that this CPU has")
def test_avx2_gives_the_same_counts_as_avx512():
    narrower = start_game(SHOW, NUMBA_CPU_NAME="haswell", NUMBA_CPU_FEATURES="+avx,+avx2")
    assert finish(narrower)[0] == finish(start_game(SHOW))[0]


def test_a_rule_file_is_compiled_once_and_again_after_an_edit(tmp_path):
    def run(game):
        printed, messages = finish(start_game(SHOW_IN_PYTHON, game, NUMBA_CACHE_DIR=tmp_path))
        compiled, plain = printed.splitlines()
        assert compiled == plain
        return compiled, "Compiling" in messages

    game = copy_of_d20(tmp_path)
    first, again, edited = run(game), run(game), run(copy_of_d20(tmp_path, TRIPLE_CRITICALS))
    assert [first[1], again[1], edited[1]] == [True, False, True] and first[0] == again[0] != edited[0]


def test_ctrl_c_while_threads_are_starting_stops_them():
    halt, stopped = Halt(), []

    def tasks():
        yield lambda: stopped.append(wait_until(lambda: halt.flag[0]))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        halt.together(tasks(), 2)
    assert halt.flag[0] and all(stopped)
