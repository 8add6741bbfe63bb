"""Super-Stat adds 10 to its stat and 5 for each upgrade, and may be picked for two."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import simlab
from simlab.engine.records import unpack
from simlab.games.capes_vs_cloaks.players.sheet import Sheet

BUILD = {"combat": 60, "brawn": 50, "reflex": 40, "will": 40, "powers": ["Super-Stat (Combat)", "Super-Stat (Reflex)"]}


def load(twice=True, **keys):
    sides = {"heroes": [BUILD | keys], "villains": [{"kind": "henchman"}]}
    return simlab.load({"system": "capes-vs-cloaks", "rulings": {"super_stat_twice": twice}, **sides})


def raised(sheets):
    return [int(unpack(Sheet, sheets, stat).ravel()[0]) for stat in ("combat", "reflex")]


def test_a_custom_build_may_always_pick_it_twice():
    scenario = simlab.load(Path(__file__).parents[1] / "cases" / "inputs" / "two-super-stats.toml")
    assert raised(scenario.lineup.matchups.sheets) == [70, 50]


@pytest.mark.parametrize(
    ("advances", "stats"),
    [
        ([], [70, 50]),
        (["Super-Stat"], [75, 50]),
        (["Super-Stat (Reflex)"] * 2, [70, 60]),
        (["Super-Stat (Reflex)", "Super-Stat (Combat)", "stats"], [77, 57]),
    ],
)
def test_an_upgrade_raises_one_stat_in_a_scenario_and_in_a_table(advances, stats):
    keys = {"level": len(advances), "advances": advances}
    scenario = load(**keys)
    assert raised(scenario.lineup.matchups.sheets) == stats
    rows = [scenario.to_row(BUILD | keys)]
    rows += [rows[0] | {"advances": f"all {advances[0]}"}] if len(set(advances)) == 1 else []
    for row in rows:
        assert raised(scenario.sheets(pd.DataFrame([row]), villains=False, foes=np.ones(1, np.int64))) == stats


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"twice": False}, "super_stat_twice = true"),
        ({"powers": ["Super-Stat (Will)"] * 2}, "repeats a power"),
        ({"level": 1, "advances": ["Super-Stat (Will)"]}, "no Super-Stat for Will"),
    ],
)
def test_refusals(keys, words):
    with pytest.raises(simlab.InputError, match=words):
        load(**keys)
