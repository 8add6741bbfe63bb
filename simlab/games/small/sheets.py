"""What a small game declares: its fighter's stats and its house rules, each once."""

import inspect
from typing import Any, ClassVar, NamedTuple

from simlab.engine.formulas import read_dice
from simlab.engine.records import Record, Series, layout
from simlab.engine.rules import LARGEST, LEAST, mistake, rule
from simlab.engine.turns import Combatant
from simlab.games.kit import MAX_ROUNDS

_KEPT = ("count", "tactics", "built_at")
"""Keys of every entry."""


class Stat(NamedTuple):
    default: int
    meaning: str
    least: int = 0
    most: int = 1
    per_level: float | None = None
    spread: int | None = None
    label: str | None = None


def number(
    default: int,
    meaning: str,
    least: int = 0,
    most: int = 1_000,
    *,
    per_level: float | None = None,
    spread: int | None = None,
    label: str | None = None,
) -> Any:
    """A stat or a house rule. A stat gains `per_level` a Level, and generated builds trade `spread` of it."""
    if any(type(each) is not int for each in (default, least, most, spread or 0)) or not isinstance(meaning, str):
        fix = 'write it as in number(4, "Armour", 0, 20); count a fraction in percent, and use flag for yes or no'
        raise mistake("number takes a whole number, its meaning, and whole limits", fix)
    if not LEAST <= least <= default <= most <= LARGEST:
        fix = f"give the least and the most after the meaning, within ±{LARGEST:,}"
        raise mistake(f"{default:,} can't be given a range of {least:,} to {most:,}", fix)
    return Stat(default, meaning, least, most, per_level, spread, label)


def flag(default: bool, meaning: str, *, label: str | None = None) -> Any:
    """A stat or a house rule that is true or false."""
    return Stat(bool(default), meaning, spread=0, label=label)


class Dice(NamedTuple):
    default: str
    meaning: str
    label: str | None


def dice(default: str, meaning: str, *, label: str | None = None) -> Any:
    """A stat or a house rule that is a roll, as in "2d6+3". A rule rolls it with `throw`."""
    read_dice(str(default))
    return Dice(str(default), meaning, label)


class Declared(Record):
    """Each `number`, `flag` or `dice` in it is a key of a file. Any other number or truth is a field that starts so."""

    stats: ClassVar[dict[str, Stat]]
    rolls: ClassVar[dict[str, Dice]]
    may_restate: ClassVar[tuple[str, ...]]

    def __init_subclass__(cls) -> None:
        if "__init__" in vars(cls):
            raise mistake(f"{cls.__name__} can't have an __init__", "list each field in the class, as in rage = 0")
        members = {name: value for name, value in vars(cls).items() if not name.startswith("__")}
        super().__init_subclass__()
        stats = {name: value for name, value in members.items() if isinstance(value, Stat)}
        starts = {name: stats[name].default if name in stats else value for name, value in members.items()}
        rolls = {name: value for name, value in members.items() if isinstance(value, Dice)}
        starts |= {name: read_dice(each.default) for name, each in rolls.items()}
        kinds = inspect.get_annotations(cls, eval_str=True)
        for name, start in starts.items():
            if name in stats | rolls and (name in _KEPT or name != name.lower() or name.startswith(("_", "model_"))):
                raise mistake(f"a stat can't be called {name}", "give it another name, in lower case")
            if inspect.isfunction(method := getattr(start, "fget", start)):
                rule(method)
            elif not callable(start):
                kinds.setdefault(name, type(start))
                setattr(cls, name, start)
        for name, kind in kinds.items():
            if kind is float or isinstance(starts.get(name), (float, list, str)):
                fix = "use whole numbers or truths, a field for each; count a fraction in percent"
                raise mistake(f"{cls.__name__}.{name} can't be a field", fix)
        restated = stats.keys() & {*cls.may_restate, *cls.stats} | rolls.keys() & cls.rolls.keys()
        cls.__annotations__ = {name: kind for name, kind in kinds.items() if name not in restated}
        cls.stats, cls.rolls = cls.stats | stats, cls.rolls | rolls
        layout(cls)


Declared.__annotations__, Declared.stats, Declared.rolls, Declared.may_restate = {}, {}, {}, ()


class Fighter(Declared, Combatant):
    """Subclass this. It is standing while its `hp` is above 0."""

    level = number(1, "Stats that aren't stated grow with it", 1, 20, spread=0, label="Level")
    is_hero: bool
    hp_tallied: int
    tactic_ways: Series
    tactic_wishes: Series
    """For each decision: how it is made, and which option was named."""


Fighter.may_restate = "hp", "initiative"


class Rules(Declared):
    """Subclass this for the house rules."""

    round_limit = number(50, "A fight still going after this round is a draw", 1, MAX_ROUNDS, label="Round limit")
