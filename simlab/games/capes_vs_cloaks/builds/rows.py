"""A build as a row of a table, and as an entry of a scenario."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from simlab.errors import folded
from simlab.files import from_inline, lower_keys, to_inline
from simlab.games.capes_vs_cloaks.book.house_rules import MAX_LEVEL, MAX_STAT
from simlab.games.capes_vs_cloaks.book.powers import Power
from simlab.games.capes_vs_cloaks.builds.loadouts import STATS, STATS_ADVANCE, pick_names
from simlab.games.capes_vs_cloaks.builds.tactics import STYLES
from simlab.games.contract import Column, Entry

PICKS = tuple(f"power {k}" for k in range(1, 9))
COLUMNS = ("name", *STATS, *PICKS, "level", "advances", "kind", "custom", "never", "tactics")
OF_THE_NAMED = (*STATS, "powers", "level", "advances", "custom")
"""The keys that a henchman can't have."""


def columns(powers: Sequence[Power]) -> dict[str, Column]:
    def naming(*words: str) -> Column:
        known = set(map(folded, words))
        return Column(takes=lambda cell: set(map(folded, names_in(every_level(cell) or cell))) <= known)

    return {
        "name": Column("name"),
        **dict.fromkeys(STATS, Column("number", lambda stat: 0 <= stat <= MAX_STAT)),
        **dict.fromkeys(PICKS, naming(*pick_names(powers))),
        "level": Column("number", lambda level: 0 <= level <= MAX_LEVEL, 0),
        "advances": naming(STATS_ADVANCE, *(power.name for power in powers if power.is_upgradable)),
        "kind": naming("named", "henchman"),
        "custom": Column("flag"),
        "never": Column(),
        "tactics": naming(*STYLES),
    }


def names_in(cell: object) -> list[str]:
    return [name.strip() for name in re.split(r"[,;]", str(cell)) if name.strip()]


def every_level(cell: object) -> str | None:
    """The advance in a cell such as "all Blast"."""
    found = re.fullmatch(r"(?i)\s*all\s+(.+)", str(cell))
    return found[1] if found else None


def to_row(entry: Entry) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for key, value in lower_keys(entry).items():
        if key == "powers":
            row |= {f"power {k + 1}": name for k, name in enumerate(value)}
        elif key in ("advances", "never"):
            row[key] = ", ".join(value)
        elif key != "count":
            row[key] = to_inline(value) if isinstance(value, Mapping) else value
    return row


def to_entry(row: Mapping[str, Any]) -> Entry:
    entry: Entry = {}
    for key, cell in row.items():
        if key.startswith("power "):
            entry.setdefault("powers", []).append(cell)
        elif key == "advances" and every_level(cell):
            entry[key] = [every_level(cell)] * row.get("level", 0)
        elif key in ("advances", "never"):
            entry[key] = names_in(cell)
        else:
            entry[key] = bool(cell) if key == "custom" else from_inline(cell) if key == "tactics" else cell
    return entry


def describe(entry: Entry) -> str:
    """As in "60/50/40/40 Flight + Phantasm, Level 3 (Blast ×2, stats)"."""
    if entry.get("kind") == "henchman":
        return "henchman"
    taken: Counter[str] = Counter(entry.get("advances", []))
    advances = ", ".join(name + f" ×{n}" * (n > 1) for name, n in taken.items())
    build = f"{'/'.join(str(entry[stat]) for stat in STATS)} {' + '.join(entry.get('powers', []))}".strip()
    return build + f", Level {entry.get('level')}" * bool(entry.get("level")) + f" ({advances})" * bool(advances)


def changed(entry: Entry, key: str) -> Entry:
    """A swept stat or list of powers leaves the point buy. Listed advances repeat, or stop, to fit a swept Level."""
    if key in (*STATS, "powers"):
        return {**entry, "custom": True}
    advances, level = entry.get("advances"), entry.get("level")
    if key == "level" and isinstance(advances, list) and isinstance(level, int):
        rest = {other: entry[other] for other in entry if other != "advances"}
        return rest | ({"advances": (advances * 100)[:level]} if advances else {})
    return entry
