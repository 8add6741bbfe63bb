"""Whatever a scenario or a roster holds, it is either played, with its invariants holding, or refused."""

import copy

import numpy as np
import pandas as pd
import pytest
from helpers.capes_brawls import BRAWLS, CUSTOM_POWERS
from helpers.fights import numbers_of
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

import simlab
from simlab.engine.playthrough import interpret
from simlab.engine.run import play
from simlab.errors import InputError
from simlab.games.capes_vs_cloaks.builds.loadouts import pick_names
from simlab.games.loading import load_setting
from simlab.games.rosters import csv_bytes, read_rows

SETTING = load_setting({"powers": CUSTOM_POWERS})
COLUMNS = list(SETTING.columns())
PICKS = list(pick_names(SETTING.catalog))
ACTIONS = [power.name for power in SETTING.catalog[1:] if power.is_action]


def examples(count):
    return settings(
        max_examples=count, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
    )


def settings_under(section):
    """A few of its keys, each often at an end of its range."""
    rows = simlab.rules("capes-vs-cloaks").query("section == @section").itertuples()
    choices = [
        st.tuples(st.just(row.name), st.booleans() if row.most is None else edgy(row.least, row.most))
        for row in rows
        if not isinstance(row.default, str)
    ]
    return st.lists(st.one_of(choices), max_size=8).map(dict)


def edgy(least, most):
    return st.sampled_from([least, most]) | st.integers(least, min(most, least + 100))


SCRIPTS = st.fixed_dictionaries(
    {"actions": st.lists(st.sampled_from(ACTIONS), max_size=6), "push": st.booleans()},
    optional={"target": st.just("random"), "roll_with_punch": st.just(True)}
    | dict.fromkeys(["keep_distance", "keep_height", "second_wind_below"], edgy(0, 10_000)),
)
FIGHTERS = st.just({"kind": "henchman", "count": 2}) | st.fixed_dictionaries(
    {
        **dict.fromkeys(["combat", "brawn", "reflex", "will"], edgy(1, 5_000)),
        "custom": st.just(True),
        "powers": st.lists(st.sampled_from(PICKS), max_size=6, unique_by=lambda pick: pick[:10]),
        "level": st.sampled_from([0, 0, 1, 3, 30, 100]),
        "tactics": st.sampled_from(["auto", "auto", "casual"]) | SCRIPTS,
    }
)
SIDES = st.lists(FIGHTERS, min_size=1, max_size=2)
SCENARIOS = st.fixed_dictionaries(
    {
        "system": st.just("capes-vs-cloaks"),
        "powers": st.just(CUSTOM_POWERS),
        "round_limit": st.integers(1, 4),
        "distance": st.sampled_from([0, 1, 30, 70, 10_000]),
        "length": st.just(10_000),
        "ceiling": edgy(0, 10_000),
        "rules": settings_under("rules"),
        "rulings": settings_under("rulings"),
        "heroes": SIDES,
        "villains": SIDES,
    }
)
WORDS = st.sampled_from([*PICKS, *COLUMNS, "all Blast", "stats", "henchman", "auto", "heroes", "roster", "{", "true"])
CELLS = WORDS | st.text(max_size=6) | edgy(-1, 10**20) | st.floats() | st.booleans() | st.dates()
JUNK = st.recursive(
    CELLS, lambda some: st.lists(some, max_size=2) | st.dictionaries(WORDS, some, max_size=2), max_leaves=3
)


def check_invariants(lineup, fights=4):
    counts = play(lineup.matchups, range(fights), threads=1, tallies=True)
    survived, dealt, taken = counts.tallies[0, :, :3].T
    heroes, villains, _ = counts.outcomes[0]
    assert counts.outcomes.sum() == counts.lengths[1:].sum() == fights and counts.tallies.min() >= 0
    assert survived.max() <= fights and dealt.sum() <= taken.sum()
    assert survived[: lineup.matchups.heroes].sum() >= heroes and survived[lineup.matchups.heroes :].sum() >= villains
    return counts


def lineup_of(table):
    """None if it is refused. Only loading may refuse: an error while it plays is a fault."""
    try:
        return simlab.load(table).lineup
    except InputError as error:
        assert error.problems and all(problem.cause for problem in error.problems)
        return None


@examples(40)
@given(SCENARIOS)
def test_extreme_scenarios_overflow_nothing(table):
    assume(lineup := lineup_of(table))
    assert numbers_of(check_invariants(lineup)) == numbers_of(interpret(lineup.matchups, range(4), tallies=True))


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


@examples(400)
@given(st.sampled_from(list(BRAWLS)), st.integers(0, 10**6), JUNK, st.none() | WORDS)
def test_a_scenario_with_junk_anywhere(name, place, junk, new_key):
    table = copy.deepcopy(BRAWLS[name])
    places = list(places_in(table))
    holder, key = places[place % len(places)]
    holder[new_key if new_key and isinstance(holder, dict) else key] = junk
    if lineup := lineup_of(table):
        check_invariants(lineup)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("rosters") / "party.csv"


def play_roster(file):
    """A roster that is accepted plays, as a table and as a side, with the same sheets."""
    try:
        rows = read_rows(file, SETTING)
    except InputError:
        return
    sheets = SETTING.sheets(pd.DataFrame(rows), villains=False, foes=np.ones(len(rows), np.int64))
    lineup = simlab.load(SETTING.model_dump(exclude_unset=True) | {"heroes": file, "villains": file}).lineup
    assert (lineup.matchups.sheets[: len(rows)] == sheets).all()
    check_invariants(lineup)


@examples(150)
@given(st.integers(0, 99), st.lists(st.tuples(st.integers(0, 2), st.sampled_from(COLUMNS), CELLS), max_size=2))
def test_a_roster_with_junk_in_its_cells(file, seed, edits):
    rows = simlab.builds(3, seed=seed, level=seed % 3, setting=SETTING).to_dict("records")
    for row, column, cell in edits:
        rows[row][column] = cell
    file.write_bytes(csv_bytes(pd.DataFrame(rows, dtype=object)))
    play_roster(file)


@examples(150)
@given(st.integers(0, 200), st.integers(0, 5), st.binary(max_size=5), st.sampled_from([".csv", ".csv", ".xlsx"]))
def test_a_roster_with_junk_in_its_bytes(file, place, cut, junk, suffix):
    content = csv_bytes(simlab.builds(3).assign(name="Zoë"))
    file.with_suffix(suffix).write_bytes(content[:place] + junk + content[place + cut :])
    play_roster(file.with_suffix(suffix))
