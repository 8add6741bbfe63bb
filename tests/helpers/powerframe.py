"""Short ways to write PowerFrame scenarios, and to play one fight with loaded dice."""

from contextlib import ExitStack
from unittest import mock

from helpers.fights import watched

from simlab.engine import turns
from simlab.games.powerframe.rules import effects, rolls, state

_PURPOSES = {
    "attack": state.ATTACK_ROLL,
    "avoid": state.AVOID_ROLL,
    "damage": state.DAMAGE_ROLL,
    "toughness": state.TOUGHNESS_ROLL,
    "stealth": state.STEALTH_ROLL,
    "wits": state.WITS_ROLL,
    "move": state.MOVE_ROLL,
    "hold_off": state.HOLD_OFF_ROLL,
    "critical": state.CRITICAL_DIE,
    "location": state.LOCATION_DIE,
    "attack_again": state.ATTACK_ROLL + state.ROLL,
    "avoid_again": state.AVOID_ROLL + state.ROLL,
    "avoid_third": state.AVOID_ROLL + 2 * state.ROLL,
    "toughness_again": state.TOUGHNESS_ROLL + state.ROLL,
}


def fighter(weapon=None, tactics=None, keys=None, **abilities):
    """A scripted fighter with a plain sword. `weapon` and `tactics` add keys to those, and `keys` to the entry."""
    return {
        "abilities": abilities,
        "weapon": {"family": "sword", **(weapon or {})},
        "tactics": tactics or {},
        **(keys or {}),
    }


def scenario(heroes, villains, rules=None, **keys):
    sides = {"heroes": heroes, "villains": villains}
    sides = {side: team if isinstance(team, list) else [team] for side, team in sides.items()}
    return {"system": "powerframe", "rules": {"max_ability": 100, **(rules or {})}, **sides, **keys}


def loaded(heroes, villains=None, rounds=1, dice=None, **keys):
    """Play some rounds. Each die shows 3, unless `dice` gives that roll a face or a chain. Ties go in list order."""
    faces = {}
    for name, chain in (dice or {}).items():
        faces |= dict(enumerate(chain if isinstance(chain, list) else [chain], _PURPOSES[name]))

    with ExitStack() as stack:
        stack.enter_context(mock.patch.object(turns, "die", lambda _, purpose, sides: sides))
        for module in rolls, effects:
            stack.enter_context(
                mock.patch.object(module, "die", lambda _, purpose, sides: min(faces.get(purpose, 3), sides))
            )
        return watched(scenario(heroes, villains or fighter(melee=-50), round_limit=rounds, **keys))
