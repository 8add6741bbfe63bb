"""Short ways to write CARPG scenarios, to play them with loaded dice, and to solve a duel exactly."""

from functools import cache
from unittest import mock

import icepool
from helpers.fights import watched

from simlab.engine import turns
from simlab.games.carpg.rules import rolls, state

PLAIN = {"attack": "normal", "spend": "damage", "target": "weakest"}


def hero(tactics=None, **keys):
    return {"tactics": PLAIN | (tactics or {}), **keys}


def enemy(**keys):
    """It needs one success to hit or to dodge, and lasts."""
    return {"level": 1, "health": 100, **keys}


def scenario(heroes, villains, **keys):
    heroes, villains = (side if isinstance(side, list) else [side] for side in (heroes, villains))
    return {"system": "carpg", "heroes": heroes, "villains": villains, **keys}


def loaded(heroes, villains, rounds=1, *, pool=(5,), again=(1,), **keys):
    """Some rounds in which every pool shows those faces, and then 1s, and every re-roll shows `again`.

    Lots fall in list order.
    """

    def die(_, purpose, sides):
        faces, place = (again, purpose - state.REROLLED_DICE) if purpose >= state.REROLLED_DICE else (pool, purpose)
        return faces[place] if place < len(faces) else 1

    with mock.patch.object(rolls, "die", die), mock.patch.object(turns, "die", lambda _, purpose, sides: sides):
        return watched(scenario(heroes, villains, round_limit=rounds, **keys))


def successes(dice, need, rerolls=0, automatic=0):
    """The exact distribution of a roll's successes."""
    one = icepool.Die([0, 0, 0, 0, 1, 1, 1, 2])

    def settled(faces):
        total = sum(faces) + automatic
        return total + min(rerolls, faces.count(0)) @ one if total < need else total

    return one.pool(dice).expand().map(settled, star=False) if dice else icepool.Die([automatic])


def exact_duel(hero_health, enemy_health, dealt, taken, order, rounds):
    """The hero's wins, the draws and the mean length. `dealt` and `taken` are dice of the Health that one attack takes,
    and `order` lists a round's attacks, as in "hhee"."""

    @cache
    def value(mine, theirs, action):
        played = -(-action // len(order))
        if mine <= 0 or theirs <= 0 or action == rounds * len(order):
            return theirs <= 0, mine > 0 and theirs > 0, played
        my_turn = order[action % len(order)] == "h"
        die, total = dealt if my_turn else taken, [0.0, 0.0, 0.0]
        for harm, ways in die.items():
            after = value(mine, theirs - harm, action + 1) if my_turn else value(mine - harm, theirs, action + 1)
            total = [so_far + ways / die.denominator() * each for so_far, each in zip(total, after, strict=True)]
        return total

    return value(hero_health, enemy_health, 0)
