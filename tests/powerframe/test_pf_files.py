"""Refusals, notes, generated builds and claims."""

import tomllib

import numpy as np
import pytest
from helpers.powerframe import fighter, scenario

from simlab import InputError, claims, load
from simlab.files import validate
from simlab.games.loading import load_setting
from simlab.games.powerframe import GAME
from simlab.games.powerframe.builds.entries import FAMILIES
from simlab.games.powerframe.builds.generate import Recipe

SETTING = load_setting({"system": "powerframe"})


@pytest.mark.parametrize(
    ("hero", "keys", "message"),
    [
        (fighter(melee=6), {"rules": {"max_ability": 5}}, "heroes #1, abilities, melee: got 6; give at most 5"),
        (fighter(avoid=-101), {}, "abilities, avoid: got -101; give at least -100"),
        (fighter(mele=1), {}, "did you mean melee"),
        (fighter({"family": "swrod"}), {}, "weapon, family: .*did you mean sword"),
        ({"weapon": {"attacks_with": "melee"}}, {}, "for a custom weapon add damages_with, type"),
        ({}, {}, "weapon is missing"),
        (fighter(keys={"armour": True}), {}, "armour: got true; give a whole number"),
        (fighter(keys={"armour": "mail"}), {}, "choose from leather, chain, plate"),
        (fighter(keys={"armour": {"cutting": -1}}), {}, "armour, cutting: got -1"),
        (fighter(keys={"armour": {"slashing": 1}}), {}, 'unknown key "slashing"'),
        (fighter(keys={"stealth_margin": 5}), {}, "unless hidden = true"),
        (fighter(tactics="best"), {}, "a script is a table"),
        (fighter(tactics={"aim": "subdue"}), {}, r"give subdue_penalty under \[rules\]"),
        (fighter(tactics={"aim": "grapple"}), {}, r"add a \[grapple\] table"),
        (fighter(tactics={"aim": "push"}), {}, r"add a \[push\] table"),
        (fighter({"stuns": True}, {"aim": "wound"}), {}, "can't wound"),
        (fighter({"hold_off": "grapple"}), {}, r"hold_off: .*add a \[grapple\] table"),
        (fighter(), {"distance": 3}, "heroes #1, speed: "),
        (fighter(), {"push": {"hexes": 1}}, "push: attacks_with is missing"),
        (fighter(), {"rules": {"serious_from": 11}}, "none may be below the one before it"),
        (fighter(), {"rules": {"critical_damage": 11}}, "give at most 10"),
        (fighter(), {"rules": {"round_limit": 5}}, "belongs at the top of the file"),
    ],
)
def test_refusals(hero, keys, message):
    with pytest.raises(InputError, match=message):
        load(scenario(hero, fighter(), **keys))


@pytest.mark.parametrize(
    ("hero", "keys", "note"),
    [
        (fighter(stealth=2, hunting=1), {}, "no use of hunting and stealth"),
        (fighter({"reach": 2}, keys={"speed": 1}), {}, "no use of speed and reach"),
        (fighter(tactics={"reroll": ["hit"]}), {}, "no use of reroll"),
        (fighter(), {"rulings": {"minor_stun": 1}}, '"detailed" makes use of minor_stun'),
        (fighter(), {"rules": {"criticals": "detailed"}}, "rests on assumed amounts"),
    ],
)
def test_notes(hero, keys, note):
    assert [note in each for each in load(scenario(hero, fighter(), **keys)).lineup.notes] == [True]


def test_the_starter_uses_all_that_it_gives():
    assert load(tomllib.loads(GAME.starter())).lineup.notes == []


@pytest.mark.parametrize("keys", [{}, {"points": 15}, {"points": 0}, {"kind": "any", "points": 9, "most": 2}])
def test_builds_and_their_neighbours_keep_to_the_recipe(keys):
    recipe, seed = validate(Recipe, keys), np.random.SeedSequence(1)
    builds = SETTING.generate(200, seed, recipe)
    assert builds[:50].equals(SETTING.generate(50, seed, recipe))
    neighbours = SETTING.neighbours(builds, seed, recipe)
    assert (neighbours[builds.columns] != builds).any(axis=1).mean() > 0.1
    for table in builds, neighbours:
        ratings = table.filter(like="abilities.")
        assert set(ratings.sum(axis=1)) == {recipe.points}
        assert ratings.max(axis=None) <= (recipe.most or 5)
        assert set(table["weapon.family"]) == set(FAMILIES)
        entries = [SETTING.to_entry(row) for row in table[:40].to_dict("records")]
        notes = load({"system": "powerframe", "heroes": entries, "villains": entries}).lineup.notes
        assert bool(notes) == (recipe.kind == "any")


@pytest.mark.parametrize(("keys", "message"), [({"points": 16}, "give at most 15"), ({"most": 6}, "give at most 5")])
def test_impossible_recipes(keys, message):
    with pytest.raises(InputError, match=message):
        SETTING.generate(1, np.random.SeedSequence(0), validate(Recipe, keys))


def test_every_assumption_is_another_legal_value():
    for name, values in GAME.assumptions.items():
        for value in values:
            assert load_setting({"system": "powerframe", "rulings": {name: value}}).rulings != SETTING.rulings


def test_a_verdict_that_turns_on_an_assumption_names_it():
    table = claims(
        {"system": "powerframe"}, assumptions=["detailed_replaces_basic"], quick=True, threads=1, store=False
    )
    verdicts = table.groupby("claim")[["verdict", "on"]].first()
    assert list(verdicts["verdict"]) == ["holds", "holds", "fails", "cannot tell", "holds", "fails"]
    assert verdicts["on"][4] == "“Detailed criticals also add the basic ones' damage”"
