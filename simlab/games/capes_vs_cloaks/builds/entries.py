"""The keys of `[[heroes]]` and `[[villains]]`, and how they are written as a row of a table."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field

from simlab.errors import at, folded
from simlab.files import from_inline, lower_keys, one_of, to_inline
from simlab.games import kit
from simlab.games.capes_vs_cloaks.book.house_rules import MAX_LEVEL, MAX_STAT
from simlab.games.capes_vs_cloaks.book.powers import Power
from simlab.games.capes_vs_cloaks.builds.loadouts import STATS, STATS_ADVANCE, pick_names
from simlab.games.capes_vs_cloaks.builds.tactics import AUTO, STYLES, NamedTactics
from simlab.games.contract import Column, Entry
from simlab.games.tables import columns_of

PICKS = tuple(f"power {k}" for k in range(1, 9))
OF_THE_NAMED = (*STATS, "powers", "level", "advances", "custom")
"""The keys that a henchman can't have."""


class Character(kit.Entry):
    kind: Annotated[str, one_of("named", "henchman")] = Field("named", description="A henchman has no stats or powers")
    combat: int | None = kit.number(None, "Combat", 0, MAX_STAT)
    brawn: int | None = kit.number(None, "Brawn", 1, MAX_STAT)
    reflex: int | None = kit.number(None, "Reflex", 0, MAX_STAT)
    will: int | None = kit.number(None, "Will", 0, MAX_STAT)
    powers: list[str] = Field([], max_length=32, description="Its picks of powers")
    level: int = kit.number(0, "Level", 0, MAX_LEVEL)
    advances: list[str] | None = Field(None, max_length=MAX_LEVEL, description="One for each Level; else strong ones")
    custom: bool = Field(False, description="Free of the point buy and the number of picks")
    never: list[str] = Field([], max_length=100, description="Actions and options that it is denied")
    tactics: NamedTactics = Field(AUTO, description="How it is played")


def columns(powers: Sequence[Power]) -> dict[str, Column]:
    def naming(*words: str) -> Column:
        known = set(map(folded, words))
        return Column(takes=lambda cell: set(map(folded, names_in(every_level(cell) or cell))) <= known)

    declared = columns_of(Character)
    return {
        **{name: declared[name] for name in ("name", *STATS)},
        **dict.fromkeys(PICKS, naming(*pick_names(powers))),
        "level": declared["level"],
        "advances": naming(STATS_ADVANCE, *(power.name for power in powers if power.is_upgradable)),
        **{name: declared[name] for name in ("kind", "custom", "never")},
        "tactics": naming(*STYLES),
    }


def key_of(column: str) -> str:
    return "powers" if re.fullmatch(r"power [1-9]\d?", column) else column


def names_in(cell: object) -> list[str]:
    return [name.strip() for name in re.split(r"[,;]", str(cell)) if name.strip()]


def every_level(cell: object) -> str | None:
    """The advance in "all Blast", or the like."""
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
        if key_of(key) != key:
            entry["powers"] = [str(row[k]) for k in sorted(row, key=lambda k: (len(k), k)) if key_of(k) != k]
        elif key in ("advances", "never"):
            entry[key] = names_in(cell)
        else:
            with at(key):
                entry[key] = from_inline(cell) if key == "tactics" else cell
    return entry


def describe(entry: Entry) -> str:
    """As in "60/50/40/40 Flight + Phantasm, Level 3 (Blast ×2, stats)"."""
    if entry.get("kind") == "henchman":
        return "henchman"
    taken: Counter[str] = Counter(entry.get("advances", []))
    words = f"{'/'.join(str(entry[stat]) for stat in STATS)} {' + '.join(entry.get('powers', []))}".strip()
    if entry.get("level"):
        words += f", Level {entry['level']}"
    if taken:
        words += f" ({', '.join(f'{name} ×{n}' if n > 1 else name for name, n in taken.items())})"
    return words


def changed(entry: Entry, key: str) -> Entry:
    """A swept stat or list of powers leaves the point buy. Listed advances repeat, or stop, to fit a swept Level."""
    if key in (*STATS, "powers"):
        return {**entry, "custom": True}
    advances, level = entry.get("advances"), entry.get("level")
    if key == "level" and isinstance(advances, list) and isinstance(level, int):
        rest = {other: entry[other] for other in entry if other != "advances"}
        return rest | ({"advances": (advances * 100)[:level]} if advances else {})
    return entry
