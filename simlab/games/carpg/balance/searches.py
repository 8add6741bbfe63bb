"""What searches choose among: scripts, and ever harder opposition."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

from simlab.files import lower_keys
from simlab.games.carpg.book.house_rules import LEVELS
from simlab.games.carpg.builds.entries import GRADES
from simlab.games.carpg.builds.sheets import played_spends
from simlab.games.carpg.players.tactics import HABITS, TARGETS
from simlab.games.carpg.rules.state import ATTACK_TYPES
from simlab.games.carpg.setting import Setting
from simlab.games.contract import Entry
from simlab.games.measures import Group, fixed

_MOST_ENEMIES = 60


def scripts(entry: Entry, setting: Setting) -> list[dict[str, Any]]:
    entry = lower_keys(entry)
    options: dict[str, Sequence[str]] = {"target": TARGETS}
    if "level" not in entry:
        options = {"attack": ATTACK_TYPES, "spend": played_spends(setting.rules), "target": ("weakest", "strongest")}
        options |= {"revive": HABITS} if setting.rules.revive_health else {}
    options |= {"powers": HABITS} if entry.get("powers") else {}
    return [dict(zip(options, each, strict=True)) for each in itertools.product(*options.values())]


def enemies(level: int, grade: str, count: int = 1, **more: Any) -> Group:
    return fixed({"level": level, "grade": grade, **more}, count)


def ladders(setting: Setting) -> dict[str, Iterable[Sequence[Group]]]:
    levels = range(1, LEVELS + 1)
    return {
        "one max enemy": [[enemies(level, "max")] for level in levels],
        **{
            f"level {level} {grade} enemies": [[enemies(level, grade, n)] for n in range(1, _MOST_ENEMIES + 1)]
            for grade in GRADES
            for level in levels
        },
    }
