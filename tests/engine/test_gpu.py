"""A GPU gives the processor's counts. Without a card, the processor stands in for one."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from helpers.card import card_or_stand_in
from helpers.fights import matchups_of, numbers_of
from helpers.programs import RandomProgram
from helpers.programs import matchups_of as program_of

import simlab
from simlab import games
from simlab.engine import gpu
from simlab.engine.book import cells_of
from simlab.engine.gpu.kernel import compile_rules
from simlab.engine.playthrough import interpret
from simlab.engine.rules import RuleError
from simlab.engine.run import play

CASES = Path(__file__).parents[1] / "cases" / "capes-vs-cloaks"


@pytest.fixture(scope="module", autouse=True)
def _card():
    with pytest.MonkeyPatch.context() as patch:
        card_or_stand_in(patch)
        yield


def case(name):
    return tomllib.loads((CASES / f"{name}.toml").read_text())


def assert_same(matchups, fights, tallies=True):
    on_card = gpu.play(matchups, fights, 7, tallies=tallies)
    assert on_card.outcomes.sum() == len(matchups) * len(fights)
    assert numbers_of(on_card) == numbers_of(play(matchups, fights, 7, tallies=tallies))


@pytest.mark.parametrize("system", sorted(games.systems()))
def test_every_game(system):
    assert_same(matchups_of(games.find_game(system).starter_table()), range(1_001))


@pytest.mark.parametrize("name", ["duel", "boss", "henchmen", "mixed-05"])
def test_many_matchups_and_late_fights(name):
    assert_same(matchups_of(case(name)).repeated(np.arange(37)), range(10**11, 10**11 + 45), tallies=name != "boss")


def test_a_job_that_takes_many_launches(monkeypatch):
    monkeypatch.setattr(gpu, "_MOST_JOBS", 1_000)
    assert_same(matchups_of(case("duel")).repeated(np.arange(3)), range(5, 2_000))
    assert_same(matchups_of(case("duel")).repeated(np.arange(1_500)), range(3))


@pytest.mark.parametrize("seed", range(int(os.environ.get("SIMLAB_PROGRAMS", 6))))
def test_a_random_program(seed, tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    program = RandomProgram(seed)
    matchups = program_of(program.body, tmp_path, program.helpers)
    plain = interpret(matchups, range(2), tallies=True)
    assert numbers_of(gpu.play(matchups, range(2), tallies=True)) == numbers_of(plain)


def test_a_mistake_names_its_line(tmp_path):
    with pytest.raises(RuleError, match=r"program0.py, line \d+: .*outside -32,768"):
        gpu.play(program_of("fighters[0].hp = a * 9000", tmp_path), range(50))
    with pytest.raises(RuleError, match="ended in round 2"):
        gpu.play(program_of("fight.round = 2", tmp_path), range(50))


def test_a_study_plays_there():
    there, here = (simlab.fight(case("duel"), 3_000, store=False, gpu=gpu).counts for gpu in (True, False))
    assert numbers_of(there) == numbers_of(here)


def test_products_and_sums_are_rounded_apart_as_python_does(tmp_path):
    matchups = program_of("return (int(Real(a) * 0.1 + Real(b)), int(a * 0.1 + b))", tmp_path)
    ptx, _ = compile_rules(matchups.ruleset, cells_of(matchups.books)[0], 8)
    assert all(f"{step}.rn.{kind}" in ptx for step in ("mul", "add") for kind in ("f32", "f64")) and "fma" not in ptx


def test_without_a_card_it_says_so():
    line = [sys.executable, "-m", "simlab", "fight", CASES / "duel.toml", "--gpu"]
    done = subprocess.run(line, capture_output=True, text=True, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""})
    assert done.returncode and done.stderr.startswith("gpu: ") and len(done.stderr.splitlines()) == 1
