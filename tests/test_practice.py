"""`auto` practises on what is new, and what it learns is played alike everywhere."""

import json
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from helpers.d20_solved import perfect_score
from helpers.fights import numbers_of

import simlab
from simlab import games
from simlab.engine.network import HIDDEN, Layer, Network
from simlab.engine.playthrough import interpret
from simlab.engine.run import play
from simlab.games.capes_vs_cloaks.players.syllabus import PRINTED_ROWS
from simlab.players.learned import taught
from simlab.studies import practising
from simlab.studies.runner import Runner

USUAL = {"health": 20, "attack": 4, "armour": 14, "damage_die": 8}
# The game's own habit drinks at half HP. These potions heal less than a turn costs.
HERO, VILLAIN = USUAL | {"potions": 4, "armour": 8}, USUAL | {"potions": 1, "attack": 8, "health": 14}
DUEL = {"system": "d20", "rules": {"potion_dice": 1}, "heroes": [HERO], "villains": [VILLAIN]}
TEAMS = {"system": "d20", "heroes": [HERO, USUAL, USUAL | {"attack": 9}], "villains": [VILLAIN, VILLAIN, HERO]}
SHOCKWAVE = Path(__file__).parent / "cases" / "play" / "shockwave.toml"
LITTLE = 5


@pytest.fixture(scope="module", autouse=True)
def _example():
    with mock.patch.dict(games._MODULES):
        yield simlab.register(Path(__file__).parents[1] / "experiments" / "d20.py")


def any_network(matchups, seed=0):
    """Its weights are large enough to overflow."""
    rng = np.random.default_rng(seed)

    def layer():
        scales = np.column_stack([rng.integers(40, size=9), *np.tile([[-1], [30], [3], [500]], 9)])
        rows = np.hstack([scales, rng.integers(-32767, 32767, (9, HIDDEN))])
        return Layer(rows.astype(np.int16), *rng.integers(-3_000, 3_000, (2, HIDDEN), np.int16))

    return Network([layer() for _ in range(2 * len(matchups.ruleset.syllabus.lessons))])


def score(scenario, fights=400_000, **options):
    return simlab.fight(scenario, fights, tallies=False, **options).score.value


def test_it_comes_within_half_a_point_of_perfect_play_where_the_games_habit_is_far_off():
    exact = perfect_score(HERO, VILLAIN, 1)
    assert abs(score(DUEL) - exact) > 0.03
    assert score(DUEL, practice=LITTLE) == pytest.approx(exact, abs=0.005)


def test_python_and_compiled_code_reckon_a_network_alike():
    plain = simlab.load(TEAMS).lineup.matchups
    matchups = taught(plain, Network.from_text(any_network(plain).as_text(), 4))
    expected = numbers_of(interpret(matchups, range(25), tallies=True))
    assert expected != numbers_of(play(plain, range(25), tallies=True))
    assert numbers_of(play(matchups, range(25), tallies=True)) == expected


def test_the_order_of_a_list_changes_nothing_that_a_network_does():
    orders = [TEAMS, TEAMS | {side: TEAMS[side][::-1] for side in ("heroes", "villains")}]
    tables = [simlab.load(order).lineup.matchups for order in orders]
    wins = [play(taught(each, any_network(each, 3)), range(100_000)).outcomes[0, 0] / 1e5 for each in tables]
    assert wins[0] == pytest.approx(wins[1], abs=0.008)


def test_stated_tactics_hold_and_tallies_count_what_was_really_chosen():
    result = simlab.fight(DUEL, 2_000, practice=LITTLE)
    drunk = sum("drinks" in line for k in range(40) for line in simlab.replay(result.scenario, k)["text"])
    assert 40 * simlab.fight(result.scenario, 40).fighters["used drink"].sum() == pytest.approx(drunk)
    told = DUEL | {"heroes": [HERO | {"tactics": {"action": "drink"}}]}
    hero_drinks = simlab.fight(told, 2_000, practice=LITTLE).fighters["used drink"].iloc[0]
    assert hero_drinks > 2 > result.fighters["used drink"].iloc[0]


def test_a_seed_repeats_and_a_player_is_stored():
    def network(**options):
        with mock.patch.object(practising, "_recent", practising.Memo(1)):
            return simlab.practised(DUEL, practice=LITTLE, **options).lineup.matchups.learned.network.as_text()

    assert network(threads=1, store=False) == (first := network(threads=2))
    with mock.patch.object(practising, "practise", side_effect=AssertionError):
        assert network() == first


def test_it_practises_unasked_on_new_material_alone(monkeypatch):
    monkeypatch.delenv("SIMLAB_PRACTICE")
    printed = games.find_game("capes-vs-cloaks").starter_table()
    amounts = [practising.amount(Runner(), [simlab.load(each)]) for each in (DUEL, SHOCKWAVE, printed)]
    assert amounts[0] > 0 and amounts[1] > 0 and amounts[2] == 0
    assert len(simlab.load(printed).catalog) == PRINTED_ROWS
    assert practising.amount(Runner(practice=0), [simlab.load(DUEL)]) == 0
    with mock.patch("simlab.players.practice.fitted", side_effect=AssertionError):
        assert simlab.fight({"system": "d20", "heroes": [USUAL], "villains": [USUAL]}, 10).lineup.notes == []


def test_a_report_keeps_its_player_and_reruns_by_it(tmp_path):
    study = {"system": "d20", "kind": "sweep", "scenario": DUEL, "vary": {"villains.1.health": [14, 16]}}
    first = simlab.write_report(study, out=tmp_path / "first", practice=LITTLE)
    assert any("practised" in note for note in first.notes)
    assert first.tables[0]["score"][0] == pytest.approx(perfect_score(HERO, VILLAIN, 1), abs=0.025)
    manifest = tmp_path / "first" / "manifest.json"
    with mock.patch.object(practising, "practise", side_effect=AssertionError):
        again = simlab.write_report(manifest, out=tmp_path / "again", store=False)
    assert again.tables[0].equals(first.tables[0])

    saved = json.loads(manifest.read_text())
    saved["inputs"][0]["player"]["network"] = saved["inputs"][0]["player"]["network"][:200]
    manifest.write_text(json.dumps(saved))
    with pytest.raises(simlab.InputError, match="player: it is damaged"):
        simlab.write_report(manifest, out=tmp_path / "damaged")


def test_a_new_power_is_no_longer_a_curse():
    """Forbidden to use it, the villain wins 38%."""
    assert 1 - score(SHOCKWAVE, 20_000) < 0.12
    practised = simlab.practised(SHOCKWAVE, practice=20)
    assert 1 - score(practised, 20_000) > 0.3
    matchups = practised.lineup.matchups
    assert numbers_of(interpret(matchups, range(3), tallies=True)) == numbers_of(play(matchups, range(3), tallies=True))
