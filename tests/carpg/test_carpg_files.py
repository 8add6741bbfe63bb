import tomllib

import numpy as np
import pytest
from helpers.carpg import enemy, hero, scenario
from helpers.fights import matchups_of

from simlab.engine.records import unpack
from simlab.errors import InputError
from simlab.games.carpg import GAME
from simlab.games.carpg.builds.generate import Recipe
from simlab.games.carpg.rules.state import Sheet
from simlab.games.loading import load, load_setting
from simlab.studies.claims import Claims
from simlab.studies.lab import Lab, Terms
from simlab.studies.runner import Runner


def numbers(table, seat, *fields):
    return [int(unpack(Sheet, matchups_of(table).sheets, field)[seat]) for field in fields]


@pytest.mark.parametrize(
    ("level", "grade", "row"),
    [(1, "minion", [1, 1, 1, 1, 0]), (6, "average", [12, 2, 2, 4, 1]), (9, "max", [45, 5, 5, 7, 4]),
     (10, "minion", [5, 4, 4, 6, 3])],
)  # fmt: skip
def test_the_enemy_table(level, grade, row):
    table = scenario({}, {"level": level, "grade": grade})
    assert numbers(table, 1, "health", "defense", "attack_value", "harm", "armour_heavy") == row


def test_advances_change_the_sheet():
    advances = [["brawn", "attack focus"], ["health", "power"], ["attack focus"], ["fighting"]]
    table = scenario({"fighting": 4, "advances": advances}, enemy())
    assert numbers(table, 0, "health", "mental_health", "most_power", "attack_dice") == [13, 9, 8, 7]


@pytest.mark.parametrize(
    ("advances", "ruling"),
    [
        ([[], ["fighting"]], {"advance_points_keep": False}),
        ([["brawn", "dexterity"]], {"abilities_share_category": True}),
    ],
)
def test_rulings_on_advances(advances, ruling):
    me = {"fighting": 6, "advances": advances}
    load(scenario(me, enemy(), rulings={key: not value for key, value in ruling.items()}))
    with pytest.raises(InputError, match="advances, milestone"):
        load(scenario(me, enemy(), rulings=ruling))


@pytest.mark.parametrize(
    ("me", "foe", "words"),
    [
        ({"fighting": 9}, enemy(), "heroes #1, fighting: got 9; give at most 8"),
        ({}, {"level": 11}, "villains #1, level: got 11"),
        ({}, {}, "level is missing"),
        ({}, enemy(health=2_001), "at most 2,000"),
        ({}, enemy(fighting=3), "fighting: an entry with a level takes only"),
        ({}, enemy(armour={"weight": "light", "rating": 1}), "armor = 1"),
        ({"armor": 1}, enemy(), "a character wears armour"),
        ({"tactics": {"attack": "heavvy"}}, enemy(), "did you mean heavy"),
        ({"tactics": "brave"}, enemy(), "a script is a table"),
        (hero({"spend": ["auto", "die"]}), enemy(), '"auto" alone'),
        (hero({"spend": "cleave"}), enemy(), "set cleave_percent"),
        (hero({"revive": "always"}), enemy(), "set revive_health"),
        ({"merits": [{"rating": 3, "use": "other"}] * 3}, enemy(), "9 points; keep to 8"),
        ({"merits": [{"rating": 1, "use": "weapon"}] * 2}, enemy(), "one weapon"),
        ({}, enemy(level=3, powers=[{}]), "gives this level no powers"),
        ({"powers": [{"name": "Zap"}]}, enemy(), r"powers #1 \(Zap\): the rules give it no numbers"),
        ({"powers": [{"harm": 1, "actions": 0}]}, enemy(), "must be paid for"),
        ({"powers": [{"harm": 1, "cost": 7}]}, enemy(), "costs 7, of 6 Power"),
        ({"advances": [["health"], ["health"]]}, enemy(), "wait until milestone 3"),
        ({"advances": [["health", "power", "brawn"]]}, enemy(), "costs 1, with 0 left"),
        ({"advances": [["new power"]]}, enemy(), "list that power"),
        ({"advances": [["new power"], [], ["new power"]], "powers": [{"harm": 1}] * 2}, enemy(), "until milestone 5"),
        ({"brawn": 8, "advances": [[], ["brawn"]]}, enemy(), "brawn is at 8"),
    ],
)
def test_refusals(me, foe, words):
    with pytest.raises(InputError, match=words):
        load(scenario(me, foe))


def test_keys_that_do_nothing_are_noted():
    assert load(tomllib.loads(GAME.starter())).lineup.notes == []
    notes = load(scenario({"power": 3}, enemy(tactics={"attack": "wild"}, power_harm=3))).lineup.notes
    assert notes == [
        "Hero: Power can make no difference to this fight.",
        "Villain: tactics.attack and power_harm can make no difference to this fight.",
    ]


@pytest.mark.parametrize(
    "recipe", [{}, {"kind": "plain", "most_ability": 8, "milestones": 12}, {"kind": "enemy"}], ids=str
)
def test_generated_builds_and_their_neighbours_are_seeded_legal_and_varied(recipe):
    setting, seed, recipe = load_setting({"system": "carpg"}), np.random.SeedSequence(1), Recipe(**recipe)
    builds = setting.generate(100, seed, recipe)
    assert builds.head(10).equals(setting.generate(10, seed, recipe))
    for table in builds, setting.neighbours(builds, seed, recipe):
        for villains in False, True:
            assert len(np.unique(setting.sheets(table, villains=villains, foes=np.ones(100)), axis=0)) > 50


def test_claims_measure_what_the_dice_give():
    rulings = load_setting({"system": "carpg"}).rulings.model_dump()
    with Runner(0, threads=1, store=False) as runner:
        table = Claims().run(Lab(runner, {"system": "carpg", "rulings": rulings}, Terms(precision=5)))
    by_claim = table.groupby("claim")
    assert list(by_claim.get_group(1)["value"]) == pytest.approx([1.25, 2.5, 3.75, 5], abs=0.03)
    assert list(by_claim.get_group(3)["value"]) == pytest.approx([48 / 64, 24 / 64, 7 / 64, 1 / 64], abs=0.01)
    assert list(by_claim["verdict"].first()[[1, 3]]) == ["fails", "holds"]
    steps = by_claim.get_group(4)  # a medium weapon fells a minion of 1 Health or of 2 alike
    assert list(steps["case"][~steps["met"]]) == ["grade: minion, level: 3", "grade: average, level: 3"]
