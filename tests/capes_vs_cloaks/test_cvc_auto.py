"""`auto` against exact answers and simple play. benchmarks/play.py measures it on more."""

import json
import tomllib
from pathlib import Path

import pytest

import simlab

CASES = Path(__file__).parents[1] / "cases"
BUILD = {"combat": 50, "brawn": 40, "reflex": 60, "will": 40, "custom": True}


def each(pattern):
    return pytest.mark.parametrize("case", sorted(CASES.glob(pattern)), ids=lambda case: case.stem)


def fight(heroes, villains, **setting):
    return simlab.fight({"system": "capes-vs-cloaks", "heroes": heroes, "villains": villains, **setting}, 8_000)


@each("perfect-play/*.toml")
def test_it_nears_perfect_play(case):
    exact = json.loads(case.with_suffix(".json").read_text())["heroes"]
    assert simlab.fight(case, 20_000).score.value == pytest.approx(exact, abs=0.03)


@each("capes-vs-cloaks/mixed-*.toml")
def test_it_does_no_worse_than_a_script(case):
    scenario, wins = tomllib.loads(case.read_text()), json.loads(case.with_suffix(".json").read_text())["wins"]
    scenario["heroes"] = [hero | {"tactics": "auto"} for hero in scenario["heroes"]]
    scripted = (wins["heroes"] + wins["draw"] / 2) / sum(wins.values())
    assert simlab.fight(scenario, 3_000, tallies=False).score.high > scripted - 0.015


@pytest.mark.parametrize("power", ["Flight", "Phantasm", "Force Field", "Animal/Plant Control", "Mind Push", "Blink"])
@pytest.mark.parametrize("foes", [BUILD, {"kind": "henchman", "count": 7}], ids=["duel", "henchmen"])
def test_owning_a_power_costs_nothing_in_open_sky(power, foes):
    owning, lacking = (fight([BUILD | {"powers": powers}], [foes], ceiling=1_000).score for powers in ([power], []))
    assert owning.high > lacking.low


def test_it_beats_a_foe_that_only_dodges():
    dodger = BUILD | {"brawn": 60, "combat": 60, "tactics": {"actions": ["Dodge"]}}
    assert fight([{"kind": "henchman", "count": 7}], [dodger]).score.value > 0.99


def test_a_flier_with_phantasm_stays_beyond_blast():
    flier = BUILD | {"powers": ["Flight", "Phantasm"], "will": 100}
    low, high = (fight([flier], [BUILD], ceiling=ceiling).fighters["damage_taken"][0] for ceiling in (40, 200))
    assert high < low / 2
