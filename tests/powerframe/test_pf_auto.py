"""`auto` does at least as well as every script, over generated matchups of many kinds."""

import numpy as np
import pytest

from simlab.engine.run import play
from simlab.games.measures import Group, Population
from simlab.games.powerframe import GAME
from simlab.studies.sampler import Sampler

MATCHUPS, FIGHTS = 192, 32
DETAILED = {"rules": {"criticals": "detailed"}}
MANOEUVRE = {"attacks_with": "melee", "forces_with": "strength", "resisted_with": "toughness"}
SPEAR = {"weapon.reach": 2, "weapon.hold_off": "contest"}
# The setting, the sides' sizes, what both sides have, and what only the heroes have.
KINDS = {
    "three a side": ({}, (3, 3), {}, {}),
    "outnumbered": (DETAILED, (2, 3), {}, {"armour": 3}),
    "one point of Fortune": ({}, (1, 1), {"abilities.fortune": 1}, {}),
    "Fortune against detailed criticals": (DETAILED, (1, 1), {"abilities.fortune": 1}, {}),
    "much Fortune": (DETAILED, (1, 1), {"abilities.fortune": 5}, {}),
    "Fortune in teams": ({}, (2, 2), {"abilities.fortune": 2}, {}),
    "free subduing": ({"rules": {"subdue_penalty": 0}}, (1, 1), {}, {}),
    "free subduing in teams": ({"rules": {"subdue_penalty": 0, "criticals": "detailed"}}, (3, 3), {}, {}),
    "cheap subduing alone": ({"rules": {"subdue_penalty": 1}}, (1, 1), {}, {}),
    "cheap subduing": ({"rules": {"subdue_penalty": 1}}, (2, 2), {}, {}),
    "dear subduing": ({"rules": {"subdue_penalty": 3}}, (1, 1), {}, {}),
    "weak holds": ({"grapple": {**MANOEUVRE, "penalty": 1, "turns": 2}}, (1, 1), {}, {}),
    "strong holds": ({"grapple": {**MANOEUVRE, "penalty": 4, "turns": 6, "immobilises_from": 3}}, (1, 1), {}, {}),
    "holds in teams": ({"grapple": {**MANOEUVRE, "penalty": 3, "turns": 3, "immobilises_from": 5}}, (3, 3), {}, {}),
    "pushing with a pike": ({"push": {**MANOEUVRE, "hexes": 1}, "distance": 4}, (1, 1), {"speed": 2}, SPEAR),
    "pushing with a long reach": ({"push": {**MANOEUVRE, "hexes": 6}}, (2, 2), {"speed": 1}, {"weapon.reach": 8}),
}


def shortfalls(kind):
    """For each script, how far `auto` falls below it, and the standard error of that."""
    keys, sizes, shared, own = KINDS[kind]
    sampler = Sampler({"system": "powerframe", **keys}, 1, MATCHUPS, {"kind": "any", "points": 10}, None)

    def scores(tactics):
        population = Population(
            [Group(count=sizes[0], set=shared | own | {"tactics": tactics})], [Group(count=sizes[1], set=shared)]
        )
        return play(sampler.matchups(population, 0, MATCHUPS), range(FIGHTS), threads=1).outcomes @ [1, 0, 0.5] / FIGHTS

    setting, auto = sampler.setting({}), scores("auto")
    scripts = GAME.scripts(setting.to_entry({"weapon.family": "sword", **shared}), setting)
    gaps = {str(s): scores(s) - auto for s in scripts if sizes[1] > 1 or s["target"] == "weakest"}
    return {script: (gap.mean(), gap.std() / np.sqrt(MATCHUPS)) for script, gap in gaps.items()}


@pytest.mark.parametrize("kind", KINDS)
def test_no_script_beats_auto(kind):
    assert {script: gap for script, (gap, error) in shortfalls(kind).items() if gap > 3 * error} == {}
