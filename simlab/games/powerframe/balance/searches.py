"""What searches try: scripts for a fighter, and ever harder opposition."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from simlab.errors import InputError
from simlab.files import validate
from simlab.games.measures import Group
from simlab.games.powerframe.builds.entries import Entry
from simlab.games.powerframe.builds.sheets import aims
from simlab.games.powerframe.rules.state import TARGETS
from simlab.games.powerframe.setting import Setting

_REROLLS = (["critical"], ["drop"], ["critical", "drop"], ["hit", "drop"], ["miss"], ["miss", "hit", "drop"])
_FEWEST_ABILITIES = 3


def scripts(fighter: Mapping[str, Any], setting: Setting) -> list[Any]:
    entry = validate(Entry, fighter)
    possible = [aim for aim, refusal in aims(entry.weapon.stuns, setting).items() if refusal is None]
    rerolls = [{"reroll": when} for when in _REROLLS] if entry.abilities.fortune > 0 else [{}]
    return [
        {"aim": aim, "target": target, **more} for aim, target, more in itertools.product(possible, TARGETS, rerolls)
    ]


def ladders(setting: Setting) -> Mapping[str, Iterator[Sequence[Group]]]:
    if setting.has_field:
        raise InputError("generated foes have no speed", fix="leave out distance and [push], or list the foes yourself")

    def by_points(count: int) -> Iterator[Sequence[Group]]:
        most = _FEWEST_ABILITIES * setting.rules.max_ability
        return ([Group(count=count, builds={"points": points})] for points in range(most + 1))

    return {
        "one foe": by_points(1),
        "two foes": by_points(2),
        "four foes": by_points(4),
        "an untrained crowd": ([Group(count=count, builds={"points": 0})] for count in range(1, 61)),
    }
