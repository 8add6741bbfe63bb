"""Short ways to write Capes vs Cloaks scenarios, and to play one fight with loaded dice."""

from contextlib import ExitStack
from unittest import mock

from helpers.fights import watched

from simlab.engine import dice, turns
from simlab.engine.arena import this_arena
from simlab.games.capes_vs_cloaks.players import script
from simlab.games.capes_vs_cloaks.rules import damage, rolls, state


def fighter(*actions, powers=(), tactics=None, **keys):
    """A 60/50/40/40 fighter, free of the point buy, with that script. `tactics` adds keys to it, or names a style."""
    if not isinstance(tactics, str):
        tactics = {"actions": list(actions), **(tactics or {})}
    if "advances" in keys:
        keys.setdefault("level", len(keys["advances"]))
    stats = {"combat": 60, "brawn": 50, "reflex": 40, "will": 40}
    return {**stats, "custom": True, "powers": list(powers), "tactics": tactics, **keys}


def user(power, *then, **keys):
    """A fighter that has the power, and puts it first on its script."""
    return fighter(power, *then, powers=[power], **keys)


def auto(*powers, **keys):
    return fighter(powers=powers, tactics="auto", **keys)


def dummy(**keys):
    """A fighter that never acts."""
    return fighter(never=["Punch"], **keys)


def scenario(heroes, villains=None, **keys):
    sides = {"heroes": heroes} | ({"villains": villains} if villains else {})
    sides = {side: team if isinstance(team, list) else [team] for side, team in sides.items()}
    return {"system": "capes-vs-cloaks", "distance": 0, **sides, **keys}


def loaded(heroes, villains=None, rounds=1, *, aim=1, second=None, die=3, knockout=100, brawn_save=100,
           second_brawn_save=None, target_die=1, push_die=1, **keys):  # fmt: skip
    """Play some rounds with every die fixed: to one face, or to a list with a face for each round.

    `aim` is the d100 of an attack or a Will save, `second` its partner under advantage or disadvantage, and `die`
    every die of damage or healing. The higher Reflex acts first, and ties go to the first listed.
    """
    faces = {
        state.AIM_DIE: aim,
        state.SECOND_AIM_DIE: second or aim,
        state.KNOCKOUT_DIE: knockout,
        state.BREAK_FREE_DIE: brawn_save,
        state.SECOND_BREAK_FREE_DIE: second_brawn_save or brawn_save,
        state.TARGET_DIE: target_die,
        state.PUSH_DIE: push_die,
    }

    def roll(_, purpose, sides):
        face = faces.get(purpose, die)
        if isinstance(face, list):
            face = face[min(max(this_arena().fight.round, 1), len(face)) - 1]
        return min(face, sides)

    with ExitStack() as stack:
        stack.enter_context(mock.patch.object(turns, "die", lambda _, purpose, sides: sides))
        for module in dice, damage, rolls, script:
            stack.enter_context(mock.patch.object(module, "die", roll))
        return watched(scenario(heroes, villains, round_limit=rounds, **keys))
