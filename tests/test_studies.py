"""Each study against the same fights played another way, or against rules that decide its answer."""

import tomllib

import numpy as np
import pandas as pd
import pytest

import simlab
from simlab.games import DEFAULT_GAME, find_game
from simlab.plans.kinds import kinds_of
from simlab.studies.level_gap import crossing
from simlab.studies.paths import axes_of

CLOSE = {"system": "capes-vs-cloaks", "distance": 0}
SCRIPTS = CLOSE | {"tactics": "blaster"}
PLAIN = {"combat": 60, "brawn": 50, "reflex": 40, "will": 40, "powers": ["Utility Belt", "Disguise"]}
SCRIPTED = PLAIN | {"tactics": "blaster"}
DUEL = CLOSE | {"heroes": [SCRIPTED | {"name": "Nova"}], "villains": [SCRIPTED]}


def score(scenario):
    return simlab.fight(scenario, 200_000, seed=8, tallies=False).score.value


def test_a_level_gap_cell_is_the_population_that_it_says():
    variant = "villain takes Blast upgrades"
    table = simlab.level_gap(SCRIPTS, teams=[4], gaps=[3], hero_levels=[1], variants=[variant], precision=1)
    teams = simlab.builds(8_000, team=4, level=1, advances="strong", seed=1).assign(tactics="blaster")
    villains = simlab.builds(8_000, level=4, advances="Blast", seed=2).assign(tactics="blaster")
    direct = simlab.population(simlab.matchups(teams, villains, 4, setting=CLOSE))
    assert table.set_index("variant")["score"][variant] == pytest.approx(direct["score"][0], abs=0.02)


def test_rows_reach_their_precision():
    table = simlab.level_gap(SCRIPTS, teams=[1, 3], gaps=[0, 2, 3], hero_levels=[0], variants=[])
    margins = np.maximum(table["score_high"] - table["score"], table["score"] - table["score_low"])
    assert (margins <= np.where(table["gap"] == 3, 0.005, 0.02)).all()
    assert simlab.even_gaps(table)["even_gap"][0] == pytest.approx(0, abs=0.15)


@pytest.mark.parametrize(("scores", "even"), [((0.9, 0.6, 0.2), 1.25), ((0.4, 0.3, 0.2), -np.inf), ((1, 1, 1), np.inf)])
def test_where_a_curve_crosses(scores, even):
    assert crossing(pd.Series([0, 1, 2]), pd.Series(scores), 0.5) == pytest.approx(even)


def test_henchmen_cost_the_hp_that_the_fight_tallies():
    row = {"combat": 60, "brawn": 50, "reflex": 40, "will": 40, "power 1": "Utility Belt", "power 2": "Disguise"}
    table = simlab.henchmen(SCRIPTS, builds={"roster": [row]}, teams=[2], per_hero=[3], casual=False, precision=0.5)
    henchmen = {"kind": "henchman", "count": 6, "tactics": "blaster"}
    direct = simlab.fight(CLOSE | {"heroes": [SCRIPTED | {"count": 2}], "villains": [henchmen]}, 50_000)
    assert table["score"][0] == pytest.approx(direct.score.value, abs=0.01)
    assert table["hp_lost"][0] == pytest.approx(direct.fighters["damage_taken"][:2].mean(), abs=0.5)


def test_powers_are_valued_in_close_fights_and_a_copy_is_worth_the_same():
    copy = {"name": "Nightmare", "cost": 3, "range": 60, "roll": "save", "dice": "2d8"}
    copy["ignores"] = ["Invulnerability", "Roll With the Punch", "Fly Back", "Force Field"]
    boost = {"name": "Boost", "passive": dict.fromkeys(("combat", "brawn", "reflex", "will"), 4)}
    keys = {"contexts": ["in a duel"], "fields": ["default field"], "tactics": "casual"}
    table = simlab.power_value(CLOSE | {"powers": [copy, boost]}, **keys).set_index("power")
    assert table["baseline"].dropna().between(0.4, 0.6).all()
    assert table["gain"]["Nightmare"] == table["gain"]["Phantasm"] != 0
    assert table["gain"]["Flight"] == 0, "nobody flies at close quarters"
    assert table["stat_points"]["Boost"] == pytest.approx(16, abs=2)
    assert list(table.index[~table["played"]]) == ["Disguise", "Utility Belt"]
    assert table["gain"][~table["played"]].isna().all()
    assert "best build" in table.attrs["notes"][0], "shipped builds belong to the printed rules"


def test_all_66_pairs_are_listed_and_an_idle_power_has_no_synergy():
    table = simlab.power_pairs(SCRIPTS, precision=8)
    assert len({frozenset(pair) for pair in zip(table["power"], table["with"], strict=True)}) == len(table) == 66
    assert (table.query("played and power == 'Flight'")["synergy"].abs() < 1e-9).all()


def test_an_upgrade_that_adds_nothing_loses_to_stats():
    table = simlab.upgrade_value(SCRIPTS, contexts=["in a duel"], precision=4).set_index("upgrade")
    assert table["gain_low"]["Blast"] > 0 > table["gain_high"]["Flight"]


def test_the_stat_study_finds_the_printed_cliffs():
    gains = simlab.stat_value(SCRIPTS, precision=5).set_index(["stat", "value"])["gain"]
    for stat, cliff in ("Reflex", 31), ("Brawn", 60), ("Will", 60):
        assert gains[stat, cliff] > 2 * max(gains[stat, cliff - 1], gains[stat, cliff + 1], 0.01)


def test_a_ruling_that_never_applies_moves_nothing():
    table = simlab.sensitivity(SCRIPTS, precision=8)
    moved = table.assign(size=table["gain"].abs()).groupby("change")["size"].max()
    assert moved["hurl_distance = 30"] == 0 and moved['knockout_damage = "total"'] > 0.02


def test_verdicts_follow_the_bands():
    def verdicts(band):
        bands = dict.fromkeys(("even", "should_lose", "handles", "trouble"), band)
        return simlab.claims(SCRIPTS, bands=bands, precision=10, headline_precision=10).drop_duplicates("claim")

    assert set(verdicts([0, 100])["verdict"]) == {"holds"}
    assert set(verdicts([-2, -1])["verdict"][:-1]) == {"fails"}
    first = verdicts([50, 100]).iloc[0]
    assert first["verdict"] == "depends" and "team size" in first["on"]


def test_a_sweep_plays_each_edited_scenario():
    table = simlab.sweep(DUEL, vary={"heroes.Nova.combat": [40, 80], "rules.blast_cost": [3, 9]}, precision=0.5)
    for combat, cost, swept in table[["heroes.Nova.combat", "rules.blast_cost", "score"]].itertuples(index=False):
        edited = DUEL | {"heroes": [SCRIPTED | {"combat": combat, "custom": True}], "rules": {"blast_cost": cost}}
        assert swept == pytest.approx(score(edited), abs=0.01)


def test_a_comparison_is_paired():
    other = DUEL | {"heroes": [SCRIPTED | {"combat": 61, "custom": True}]}
    row = simlab.compare(DUEL, other).iloc[0]
    assert row["change"] == pytest.approx(score(other) - score(DUEL), abs=0.007)
    assert row["change_high"] - row["change_low"] < (row["a_high"] - row["a_low"]) / 2
    assert simlab.compare(DUEL, DUEL)["change"][0] == 0


def test_house_rules_are_compared_over_a_study():
    study = SCRIPTS | {"kind": "henchmen", "teams": [1], "per_hero": [5, 6], "casual": False}
    table = simlab.compare({}, {"rules": {"henchman_hp": 10}}, study)
    assert len(table) == 2 and (table["change_low"] > 0).all()
    assert table["a"].tolist() == pytest.approx(simlab.study("henchmen", study)["score"].tolist(), abs=0.02)


def test_a_tournament_ranks_every_row():
    roster = pd.DataFrame({"name": ["A", "None", "A"], "combat": [30, 90, 60], "brawn": 50, "reflex": 40, "will": 40})
    table = simlab.tournament(roster.assign(custom=True), fights=20_000, **SCRIPTS)
    assert list(simlab.ranking(table)["name"]) == ["None", "A 2", "A 1"]
    matrix = table.set_index(["name", "foe"])["score"]
    assert matrix["None", "A 2"] == pytest.approx(1 - matrix["A 2", "None"])
    strongest = SCRIPTED | {"combat": 90, "custom": True}
    assert matrix["None", "A 2"] == pytest.approx(score(DUEL | {"heroes": [strongest]}), abs=0.012)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"kind": "level-gaps"}, "did you mean level-gap?"),
        ({"kind": "level-gap", "team": [4]}, "did you mean teams?"),
        ({"kind": "henchmen", "precision": 0}, "precision"),
        ({"kind": "henchmen", "system": "carpg"}, "not a kind of study of this game"),
        ({"kind": "sweep", "scenario": DUEL, "vary": {"rules.blast_cst": [1]}}, "did you mean blast_cost?"),
        ({"kind": "sweep", "scenario": DUEL, "vary": {"heroes.5.combat": [1]}}, "count from 1 to 1"),
        ({"kind": "sweep", "scenario": DUEL, "vary": {"distance": {"from": 0, "to": 10**9}}}, "2,500 combinations"),
        ({"kind": "tune", "targets": [{"kind": "henchmen"}], "ranges": {"blast_cost": [5, 1]}}, r"\[least, most\]"),
        ({"kind": "even", "scenario": DUEL}, "heroes.* only"),
    ],
)
def test_a_bad_study_is_refused_with_its_fix(keys, message):
    with pytest.raises(simlab.InputError, match=message):
        simlab.study(keys["kind"], **keys)


def test_worth_in_a_scenario_is_the_difference_between_two_scenarios():
    options = {"tough": {"add": {"brawn": 15}}, "quick": {"set": {"reflex": 70}}}
    table = simlab.worth(DUEL, options=options, precision=0.5).set_index("option")
    for name, stats in ("tough", {"brawn": 65}), ("quick", {"reflex": 70}):
        changed = DUEL | {"heroes": [SCRIPTED | stats | {"custom": True}]}
        assert table["gain"][name] == pytest.approx(score(changed) - score(DUEL), abs=0.012)
    own = simlab.worth(scenario=DUEL, precision=10)
    assert list(own["option"]) == ["Combat +1", "Brawn +1", "Reflex +1", "Will +1"]


@pytest.mark.parametrize("path", ["villains.count", "heroes.Nova.combat", "heroes.1.combat", "rules.blast_cost"])
@pytest.mark.parametrize("values", ["[2, 3]", "{ from = 2, to = 3 }"])
def test_a_path_means_the_same_with_and_without_quotes(path, values):
    quoted, bare = (tomllib.loads(f"{key} = {values}") for key in (f'"{path}"', path))
    assert axes_of(quoted, "vary") == axes_of(bare, "vary") == {path: [(2, {path: 2}), (3, {path: 3})]}


def test_a_ladder_takes_a_path_without_quotes():
    keys = {"scenario": DUEL, "options": {"a": {"add": {"brawn": 9}}}, "precision": 10}
    table = simlab.worth(ladder={"villains": {"count": [1, 2]}}, **keys)
    assert table["opposition"][0] == "1 villain"
    with pytest.raises(simlab.InputError, match="give one path"):
        simlab.worth(ladder={"villains": {"count": [1, 2], "level": [0, 1]}}, **keys)


def test_a_studys_function_runs_no_other_kind():
    sweep, henchmen = {"kind": "sweep", "scenario": DUEL}, {"kind": "henchmen", "teams": [1], "per_hero": [2]}
    for file in sweep, {"studies": [sweep]}:
        with pytest.raises(simlab.InputError, match="it asks for sweep, not henchmen"):
            simlab.henchmen(file)
    assert set(simlab.henchmen({"studies": [sweep, henchmen]}, precision=10)["henchmen"]) == {2}


def test_each_kind_of_the_default_game_has_its_function():
    assert {kind.replace("-", "_") for kind in kinds_of(find_game(DEFAULT_GAME))} <= set(simlab.__all__)


def test_a_game_without_levels_has_no_level_gap():
    with pytest.raises(simlab.InputError, match="can't be given a level"):
        simlab.level_gap(system="powerframe")
