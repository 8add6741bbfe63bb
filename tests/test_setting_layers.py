"""What a file asks for is played: each layer lies over those below it, and the report says what gave way."""

import json
from pathlib import Path

import pytest

import simlab
from simlab.games.layers import SCENARIO
from simlab.games.measures import Group
from simlab.plans.reading import read_plan
from simlab.studies.lab import Lab
from simlab.studies.runner import Runner

CASES = Path(__file__).parent / "cases" / "inputs"
NOVA = {"combat": 60, "brawn": 50, "reflex": 40, "will": 40, "powers": ["Force Field", "Blink"]}
DUEL = {"system": "capes-vs-cloaks", "heroes": [NOVA], "villains": [{"kind": "henchman", "count": 4}]}


def populations_of(**table):
    plan = read_plan({"kind": "sweep", **table})
    lab = Lab(Runner(), simlab.games.loading.setting_keys(plan.inputs), plan.terms)
    return lab, [measure.populations for measure in plan.studies[0].measures(lab)]


def played(**table):
    lab, populations = populations_of(**table)
    return [lab.sampler.setting(population.changes) for population in populations]


def test_compared_rules_lie_over_the_scenarios_own():
    table = simlab.compare(CASES / "printed.toml", CASES / "tough.toml", CASES / "over-duel-30.toml")
    tough = simlab.fight(DUEL | {"rules": {"henchman_hp": 90}}, 20_000).score.value
    assert table["b"][0] == pytest.approx(tough, abs=0.03) and table["change"][0] < -0.8
    assert "A henchman's HP, and its Brawn: the scenario's 30 gives way to 90 after the change." in table.attrs["notes"]


def test_a_studys_tactics_reach_its_scenario():
    casual = {side: [entry | {"tactics": "casual"} for entry in DUEL[side]] for side in ("heroes", "villains")}
    table = simlab.study("sweep", CASES / "tactics-casual.toml")
    assert table["score"][0] == pytest.approx(simlab.fight(DUEL | casual, 20_000).score.value, abs=0.04)
    assert table.attrs["tactics"] == "casual"


def test_a_default_is_swept_like_the_same_value_written_out():
    left_out, stated = (simlab.study("sweep", CASES / f"sweep-level{end}.toml") for end in ("", "-stated"))
    assert left_out["score"].tolist() == stated["score"].tolist()


def test_the_order_of_the_layers():
    scenario = DUEL | {"rules": {"blast_cost": 1, "blast_dice": 1, "blast_sides": 4}, "distance": 10}
    study = {"scenario": scenario, "rules": {"blast_dice": 3, "blast_sides": 6}, "vary": {"rules.blast_sides": [12]}}
    (setting,) = played(**study)
    assert (setting.rules.blast_cost, setting.rules.blast_dice, setting.rules.blast_sides) == (1, 3, 12)
    assert setting.distance == 10 and played(**study, distance=50)[0].distance == 50


def test_varied_tactics_lie_over_the_studys_and_reach_a_days_encounters():
    day = {"heroes": [NOVA | {"tactics": "auto"}], "encounters": [{"villains": [NOVA]}]}
    (setting,) = played(scenario=day, tactics="casual", vary={"heroes.tactics": ["blaster"]})
    assert setting.heroes[0].tactics.actions == ["Blast"]
    assert setting.encounters[0].villains[0].tactics.target == "random"


def test_custom_powers_of_the_scenario_and_the_study_both_exist_and_can_be_swept():
    fire, ice = ({"name": name, "dice": "2d6", "roll": "aimed", "cost": 2} for name in ("Fire", "Ice"))
    (setting,) = played(scenario=DUEL | {"powers": [fire]}, powers=[ice], vary={"powers.Ice.cost": [7]})
    assert {power.name: power.cost for power in setting.powers} == {"Fire": 2, "Ice": 7}


def test_a_key_goes_to_all_who_can_have_it():
    mixed = DUEL | {"villains": [NOVA | {"level": 1}, NOVA, {"kind": "henchman"}]}
    assert [each.level for each in played(scenario=mixed, vary={"villains.level": [3]})[0].villains] == [3, 3, 0]
    groups = [{"set": {"custom": True}}, {}, {"builds": {"kind": "henchman"}}]
    _, (population,) = populations_of(heroes=[{}], villains=groups, vary={"villains.level": [3]})
    assert [group.set.get("level") for group in population.villains] == [3, 3, None]
    carpg = {"system": "carpg", "heroes": [{"brawn": 3}, {}, {"level": 2}], "villains": [{"level": 2}]}
    assert [each.brawn for each in played(scenario=carpg, vary={"heroes.brawn": [5]})[0].heroes] == [5, 5, 2]


def test_a_count_of_0_doesnt_shift_the_numbers_of_other_paths():
    scenario = DUEL | {"heroes": [NOVA | {"name": name} for name in "ABC"]}
    _, (population,) = populations_of(scenario=scenario, vary={"heroes.1.count": [0], "heroes.2.level": [4]})
    assert [(each["name"], each.get("level")) for each in population.changes["heroes"]] == [("B", 4), ("C", None)]
    assert len(population.changes[SCENARIO]["heroes"]) == 3


def test_varying_one_constraint_keeps_the_files_others():
    _, (population,) = populations_of(
        builds={"powers": ["Flight"]}, heroes=[{}], villains=[{}], vary={"heroes.builds.level": [2]}
    )
    assert population.heroes[0].builds == {"powers": ["Flight"], "level": 2}


def test_a_set_table_beats_the_builds_own_columns_and_additions_add_up():
    heroes = [{"set": {"weapon": {"damage": 7}}}]
    lab, (population,) = populations_of(system="powerframe", heroes=heroes, villains=[{}])
    assert set(lab.sampler.builds({}, population.heroes[0], (0, 0, 0, 0))["weapon.damage"]) == {7}
    assert Group(add={"brawn": 5}).edited({"add": {"brawn": 1}}).add == {"brawn": 6}


def test_a_search_plays_the_studys_setting_and_tactics():
    party = {"heroes": [NOVA | {"level": 1}], "distance": 30}
    table = simlab.even(party, distance=0, tactics="blaster", fights=2_000, within=20)
    assert all("distance = 0" in text and text.count('"blaster"') >= 2 for text in table["scenario"])
    assert [note[:31] for note in table.attrs["notes"]] == [
        "Starting distance, in feet: the",
        "heroes #1: simlab picked the ad",
    ]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"scenario": DUEL, "builds": {"level": 2}}, "no study here makes use of level"),
        ({"kind": "henchmen", "builds": {"level": 2, "kind": "uniform"}}, "makes use of level;"),
        ({"scenario": DUEL, "vary": {"distance": [0], "far": {"yes": {"distance": 50}}}}, "two of its keys change"),
        ({"scenario": DUEL, "quick": {"vray": {}}}, "did you mean vary"),
        ({"heroes": [{"set": {"advnces": ""}}], "villains": [{}]}, "did you mean advances"),
        ({"heroes": [{"add": {"brawn": 2**63}}], "villains": [{}]}, "at most 30,000"),
        ({"system": "carpg", "heroes": [{"set": {"count": 3}}], "villains": [{}]}, "no column count"),
        ({"kind": "compare", "scenario": DUEL, "other": DUEL | {"distance": 5}, "distance": 0}, "the study sets all"),
    ],
)
def test_what_would_be_dropped_is_refused(keys, words):
    with pytest.raises(simlab.InputError, match=words):
        simlab.study(keys.get("kind", "sweep"), keys)


def test_a_comparison_never_reports_0_for_a_rule_that_the_study_varies():
    study = {"kind": "sweep", "scenario": DUEL, "vary": {"rules.henchman_hp": [20, 40]}}
    with pytest.raises(simlab.InputError, match="varies the very rules"):
        simlab.compare({}, {"rules": {"henchman_hp": 90}}, study)


def test_two_compared_study_files_differ_only_in_their_rules():
    file = {"studies": [{"kind": "henchmen"}]}
    with pytest.raises(simlab.InputError, match="differ in tactics"):
        simlab.compare(file, file | {"tactics": "casual"})


def test_an_empty_study_file_starts_nothing(tmp_path):
    (tmp_path / "study.toml").write_text("# to do\n")
    with pytest.raises(simlab.InputError, match="it is empty"):
        simlab.write_report(tmp_path / "study.toml", out=tmp_path / "out")


def test_the_saved_report_says_what_was_assumed_and_so_does_its_rerun(tmp_path):
    (tmp_path / "foes.csv").write_text("name,count,kind,Motto\nThug,2,henchman,Ugh\n")
    study = {"kind": "sweep", "precision": 10}
    study["scenario"] = DUEL | {"heroes": [NOVA | {"level": 1}], "villains": tmp_path / "foes.csv"}
    simlab.write_report(study, out=tmp_path / "a")
    simlab.write_report(tmp_path / "a" / "manifest.json", out=tmp_path / "b")
    for folder in "ab":
        summary = (tmp_path / folder / "summary.md").read_text("utf-8")
        assert "not played: Motto" in summary and "simlab picked the advances" in summary


def test_an_old_manifest_with_a_key_that_did_nothing_still_runs(tmp_path):
    inputs = {"builds": {"level": 2}, "precision": 10, "studies": [{"kind": "sweep", "scenario": DUEL}]}
    manifest = {"simlab_manifest": 1, "inputs": [inputs], "files": {}, "versions": {}}
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    report = simlab.write_report(tmp_path / "manifest.json", out=tmp_path / "out")
    assert "No study here makes use of the builds' level." in report.notes
