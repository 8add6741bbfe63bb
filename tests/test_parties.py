"""A user's own party in studies: the same heroes in every fight, however they are written."""

import tomllib

import pandas as pd
import pytest

import simlab

NOVA = {"name": "Nova", "combat": 60, "brawn": 50, "reflex": 40, "will": 40, "powers": ["Flight", "Force Field"]}
WISP = {"name": "Wisp", "combat": 40, "brawn": 40, "reflex": 60, "will": 50, "powers": ["Phantasm", "Blink"]}
ROSTER = """name,combat,brawn,reflex,will,power 1,power 2
Nova,60,50,40,40,Flight,Force Field
Wisp,40,40,60,50,Phantasm,Blink
"""
BRUTE = {"combat": 60, "brawn": 50, "reflex": 40, "will": 40, "power 1": "Disguise", "power 2": "Utility Belt"}
BRUTES = {"roster": [BRUTE]}
GAP = {"gaps": [1], "variants": [], "precision": 4, "headline_precision": 1}


def played(heroes, level, **villain):
    brute = {key: BRUTE[key] for key in ("combat", "brawn", "reflex", "will")} | {"level": level} | villain
    table = {
        "system": "capes-vs-cloaks",
        "heroes": heroes,
        "villains": [brute | {"powers": ["Disguise", "Utility Belt"]}],
    }
    return simlab.fight(table, 100_000, seed=9, tallies=False).score.value


def near(row, score):
    return abs(row["score"] - score) < row["score_high"] - row["score_low"] + 0.003


def test_every_spelling_is_the_same_party(tmp_path):
    (roster := tmp_path / "party.csv").write_text(ROSTER)
    spellings = [NOVA, WISP], str(roster), {"roster": roster}, [{"roster": roster}], pd.read_csv(roster)
    tables = [simlab.level_gap(heroes=each, builds=BRUTES, **GAP) for each in spellings]
    assert all(table.equals(tables[0]) for table in tables)
    assert tables[0][["team", "hero_level"]].values.tolist() == [[2, 0]]
    assert near(tables[0].iloc[0], played([NOVA, WISP], 1))
    assert "Nova and Wisp" in tables[0].attrs["builds"] and simlab.findings(tables[0])

    (file := tmp_path / "study.toml").write_text('heroes = "party.csv"\n[[studies]]\nkind = "level-gap"\ngaps = [1]')
    assert simlab.level_gap(file, builds=BRUTES, precision=4, headline_precision=1)["score"][0] == tables[0]["score"][0]


def test_gaps_count_from_the_partys_level():
    party = [NOVA | {"level": 3}, WISP | {"count": 2, "level": 1, "advances": ["Phantasm"]}]
    table = simlab.level_gap(heroes=party, builds=BRUTES, **GAP)
    assert table[["team", "hero_level"]].values.tolist() == [[3, 2]]
    assert near(table.iloc[0], played(party, 3)) and "Level 2" in "".join(table.attrs["notes"])


def test_a_sweep_changes_one_of_the_party_as_a_scenario_would():
    vary = {"heroes.Nova.combat": [20, 90]}
    table = simlab.sweep(heroes=[NOVA, WISP], villains=[{"builds": BRUTES, "set": {"level": 1}}], vary=vary)
    for (_, row), combat in zip(table.iterrows(), (20, 90), strict=True):
        assert near(row, played([NOVA | {"combat": combat, "custom": True}, WISP], 1))


def test_a_level_alone_means_a_generated_villain():
    table = simlab.sweep(heroes=[NOVA, WISP], villains=[{"level": 2}], builds=BRUTES)
    assert near(table.iloc[0], played([NOVA, WISP], 2))


def test_a_power_is_valued_as_one_more_pick():
    table = simlab.power_value(heroes=[NOVA, WISP], members=["wisp"], builds=BRUTES, precision=4).set_index("power")
    assert set(table["member"]) == {"Wisp"} and "Flight" in table.index and "Phantasm" not in table.index
    words = table["opposition"].iloc[0].replace("(", "").replace("%)", "").split(" or ")
    rungs = [(int(each.split()[2]), int([*each.split(), 100][4]) / 100) for each in words]
    armoured = [NOVA, WISP | {"powers": [*WISP["powers"], "Force Field"], "custom": True}]
    assert near(table.loc["Force Field"], sum(share * played(armoured, level) for level, share in rungs))
    assert "Wisp" in simlab.findings(table.reset_index())[0]


@pytest.mark.parametrize("game", ["carpg", "powerframe"])
def test_any_games_party_meets_generated_foes(game):
    starter = tomllib.loads(simlab.new(game))
    sides = {side: starter.pop(side) for side in ("heroes", "villains")}
    table = simlab.study("sweep", starter, **sides)
    assert near(table.iloc[0], simlab.fight(starter | sides, 50_000, tallies=False).score.value)


@pytest.mark.parametrize(
    ("kind", "keys", "message"),
    [
        ("level-gap", {"heroes": [NOVA], "teams": [3]}, "teams: the party under heroes settles this"),
        ("level-gap", {"heroes": [NOVA | {"brwan": 3}]}, "brwan"),
        ("level-gap", {"heroes": [NOVA | {"combat": 99}]}, "Nova"),
        ("power-value", {"heroes": [NOVA], "contexts": ["in a duel"]}, "a party doesn't fight in a duel"),
        ("power-value", {"heroes": [NOVA], "members": ["Wisp"]}, "members"),
        ("power-value", {"members": ["Wisp"]}, "add heroes"),
        ("henchmen", {"heroes": [NOVA]}, "heroes"),
    ],
)
def test_what_cant_be_meant_is_refused(kind, keys, message):
    with pytest.raises(simlab.InputError, match=message):
        simlab.study(kind, **keys)


def test_heroes_drawn_from_a_roster_are_remarked_on(tmp_path):
    (roster := tmp_path / "party.csv").write_text(ROSTER)
    table = simlab.sweep(heroes=[{"count": 2, "builds": roster}], villains=[{}], precision=5)
    assert "drawn from at random" in "".join(table.attrs["notes"])
