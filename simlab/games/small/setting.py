"""A small game's files and generated builds, all worked out from its declarations."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import BeforeValidator, Field, create_model, model_validator

from simlab.engine.book import constants
from simlab.engine.formulas import read_dice
from simlab.engine.records import SERIES_LENGTH, layout
from simlab.engine.rules import LEAST, within
from simlab.errors import InputError, listed
from simlab.files import Model, lower_keys, one_of, to_inline
from simlab.games import kit
from simlab.games.contract import Column, Entry
from simlab.games.measures import Group
from simlab.games.small.sheets import Declared, Fighter, Rules, Stat
from simlab.games.small.tactics import AUTO, RANDOM, Choice
from simlab.games.small.turns import Book

_MOST_SCRIPTS, _MOST_VILLAINS = 200, 30


def growing(fighter: type[Fighter]) -> dict[str, Stat]:
    """Its stats but `level`. If none says how it grows, each number gains a tenth of its default a Level."""
    stats = {name: stat for name, stat in fighter.stats.items() if name != "level"}
    stated = any(stat.per_level is not None for stat in stats.values())
    return {
        name: stat._replace(
            per_level=stat.per_level or (0 if stated or type(stat.default) is bool else abs(stat.default) / 10),
            spread=max(1, abs(stat.default) // 10) if stat.spread is None else stat.spread,
        )
        for name, stat in stats.items()
    }


def _grown(stat: Stat, value: int, levels: int, had: int = 0) -> int:
    """To that many Levels above the usual one, from `had`."""
    gain, included = (int(round((stat.per_level or 0) * each, 6)) for each in (levels, had))
    return type(stat.default)(within(value + gain - included, stat.least, stat.most))


def fields_of(stats: Mapping[str, Stat]) -> dict[str, Any]:
    return {
        name: (bool, Field(stat.default, title=stat.label, description=stat.meaning))
        if type(stat.default) is bool
        else (int, kit.number(stat.default, stat.meaning, stat.least, stat.most, label=stat.label))
        for name, stat in stats.items()
    }


def _checked_roll(roll: Any) -> Any:
    if type(roll) not in (int, str):
        raise InputError(f"got {to_inline(roll)}", fix='give a roll in quotes, as in "2d6+3", or a whole number')
    read_dice(str(roll))
    return str(roll)


def rolls_of(declared: type[Declared]) -> dict[str, Any]:
    roll = Annotated[str, BeforeValidator(_checked_roll)]
    return {
        name: (roll, Field(each.default, title=each.label, description=each.meaning))
        for name, each in declared.rolls.items()
    }


def _read_rolls(declared: type[Declared], stated: Any) -> dict[str, Any]:
    return {name: read_dice(getattr(stated, name)) for name in declared.rolls}


def entry_model(fighter: type[Fighter], choices: Sequence[Choice]) -> type[kit.Entry]:
    level, stats = fighter.stats["level"], growing(fighter)
    ways: dict[str, Any] = {each.name: (Annotated[Any, BeforeValidator(each.checked)], None) for each in choices}

    def for_all(tactics: Any) -> Any:
        if isinstance(tactics, str) and tactics.lower() not in ("auto", "random"):
            example = to_inline({choices[-1].name: next(iter(choices[-1].words()))})
            raise InputError(f"got {to_inline(tactics)}", fix=f'give "auto", "random" or a table such as {example}')
        return dict.fromkeys(ways, tactics) if isinstance(tactics, str) else tactics

    class AtItsLevel(kit.Entry):
        @model_validator(mode="before")
        @classmethod
        def _unstated(cls, table: Any) -> Any:
            if not isinstance(table, Mapping):
                return table
            table = lower_keys(table)
            at = table.get("built_at") or table.get("level")
            if type(at) is not int or not level.least <= at <= level.most:
                return table
            return {name: _grown(stat, stat.default, at - level.default) for name, stat in stats.items()} | table

    tactics: Any = create_model("Tactics", __base__=Model, **ways)
    return create_model(
        "Entry",
        __base__=AtItsLevel,
        **fields_of(fighter.stats),
        **rolls_of(fighter),
        built_at=(int | None, kit.number(None, "The Level that its stated stats are for", level.least, level.most)),
        tactics=(Annotated[tactics, BeforeValidator(for_all)], Field(default_factory=tactics)),
    )


def recipe_model(fighter: type[Fighter], custom_builds: bool) -> type[Model]:
    """Its `kind` is what captions say of the builds."""
    gains = [
        f"{stat.per_level:g} {name.replace('_', ' ')}" for name, stat in growing(fighter).items() if stat.per_level
    ]
    kind = f"generated (each Level adds {listed(gains)})" if gains and not custom_builds else "generated"
    level = fields_of({"level": fighter.stats["level"]})
    return create_model("Recipe", __base__=Model, kind=(Annotated[str, one_of(kind)], kind), **level)


class Setting(kit.Setting):
    fighter: ClassVar[type[Fighter]]
    house_rules: ClassVar[type[Rules]]
    choices: ClassVar[Sequence[Choice]]
    hit_points: ClassVar[str]
    custom_build: ClassVar[Callable[[np.random.Generator, int], Mapping[str, Any]] | None]
    rules: Any

    def sheet(self, entry: Any) -> Mapping[str, Any]:
        built_at = entry.level if entry.built_at is None else entry.built_at
        levels = [each - self.fighter.stats["level"].default for each in (entry.level, built_at)]
        stats = {name: _grown(stat, getattr(entry, name), *levels) for name, stat in growing(self.fighter).items()}
        if stats[self.hit_points] < 1:
            raise InputError("it would start the fight down", fix="give at least 1", place=self.hit_points)
        tactics = [choice.way_and_wish(getattr(entry.tactics, choice.name)) for choice in self.choices]
        ways, wishes = zip(*tactics, *[(AUTO, 0)] * (SERIES_LENGTH - len(tactics)), strict=True)
        starts = {name: field.start for name, field in layout(self.fighter).fields.items()}
        derived = {"level": entry.level, "hp": stats[self.hit_points], "tactic_ways": ways, "tactic_wishes": wishes}
        return starts | stats | _read_rolls(self.fighter, entry) | derived

    def book(self, sheets: Any) -> Book:
        starts = {name: field.start for name, field in layout(self.house_rules).fields.items()}
        stated = dict(self.rules) | _read_rolls(self.house_rules, self.rules)
        return Book(constants(self.house_rules, starts | stated))

    def is_new(self) -> bool:
        return True

    def longest(self) -> int:
        return int(self.rules.round_limit)

    def notes(self, entries: Sequence[Any]) -> list[str]:
        def at_random(choice: Choice, entry: Any) -> bool:
            way = choice.way_and_wish(getattr(entry.tactics, choice.name))[0]
            return way == RANDOM or (way == AUTO and choice.habit is None)

        names = [each.name.replace("_", " ") for each in self.choices if any(at_random(each, e) for e in entries)]
        return (
            [f"Chosen at random unless auto learns better, so good play may change the odds: {listed(names)}."]
            if names
            else []
        )

    def columns(self) -> Mapping[str, Column]:
        """A roster needn't have a Level, or what most fighters lack, so only a heading like its name suggests one."""
        return {
            name: Column("number", meaning=column.meaning)
            if column.kind == "number" and (name == "level" or not column.default)
            else column
            for name, column in super().columns().items()
        }

    def abilities(self) -> Mapping[str, Mapping[str, Any]]:
        options: dict[str, Any] = {}
        for name, stat in growing(self.fighter).items():
            label = name.replace("_", " ").capitalize()
            if type(stat.default) is bool:
                options[f"{label} lost" if stat.default else label] = {"set": {name: not stat.default}}
            else:
                options[f"{label} +1"] = {"add": {name: 1}}
        return options

    def words_for(self, key: str) -> Sequence[str]:
        words = {f"tactics.{each.name}": each.words() for each in self.choices if each.kind is not int}
        offered = [str(word).lower() for word in words.get(key, ())]
        return ["auto", "random", *offered] if offered or key == "tactics" else ()

    def describe(self, entry: Entry) -> str:
        return super().describe({key: value for key, value in entry.items() if key != "built_at"})

    def build(self, rng: np.random.Generator, recipe: Any) -> Entry:
        """For each stat that is its spread above the usual, another is its spread below."""
        level = {"level": recipe.level, "built_at": recipe.level}
        if custom_build := type(self).custom_build:
            return level | dict(custom_build(rng, recipe.level))
        stats, gained = growing(self.fighter), recipe.level - self.fighter.stats["level"].default
        usual = {name: _grown(stat, stat.default, gained) for name, stat in stats.items()}
        spreads, built = {name: stat.spread for name, stat in stats.items() if stat.spread}, dict(usual)
        names = list(spreads)
        for pair in rng.integers(len(names), size=(2 * len(names), 2)) if names[1:] else ():
            traded = {
                names[k]: built[names[k]] + sign * spreads[names[k]] for k, sign in zip(pair, (1, -1), strict=True)
            }
            if len(traded) == 2 and all(
                abs(value - usual[name]) <= spreads[name]
                and max(stats[name].least, 1 if name == self.hit_points else LEAST) <= value <= stats[name].most
                for name, value in traded.items()
            ):
                built |= traded
        return level | built

    def creation_rules(self) -> Any:
        return None


def scripts(entry: Entry, setting: Setting) -> list[dict[str, Any]]:
    ways = {choice.name: ["auto", *choice.words()] for choice in setting.choices}
    every = itertools.product(*ways.values())
    if np.prod([len(words) for words in ways.values()], dtype=float) > _MOST_SCRIPTS:
        return [{name: word} for name, words in ways.items() for word in words[1:]]
    return [{name: word for name, word in zip(ways, each, strict=True) if word != "auto"} for each in every][1:]


def ladders(setting: Setting) -> dict[str, list[list[Group]]]:
    level = setting.fighter.stats["level"]
    levels, hp = range(level.least, level.most + 1), setting.fighter.stats[setting.hit_points]
    amounts = np.unique(np.geomspace(max(hp.least, 1), hp.most, 200).round().astype(int)).tolist()
    return {
        "one villain": [[Group(builds={"level": each})] for each in levels],
        "two villains": [[Group(count=2, builds={"level": each})] for each in levels],
        "one villain who lasts": [[Group(builds={}, set={setting.hit_points: each})] for each in amounts],
        f"Level {level.default} villains": [[Group(count=n, builds={})] for n in range(1, _MOST_VILLAINS + 1)],
    }


def starter(system: str, fighter: type[Fighter], choices: Sequence[Choice], hit_points: str, symmetric: bool) -> str:
    """A mirror would be even under any house rule. Two against one with three times the HP is close in most games."""
    hp = fighter.stats[hit_points]
    heroes, lasting = (2, min(3 * hp.default, hp.most)) if symmetric else (1, hp.default)
    lines = [f"system = {to_inline(system)}", "", "[[heroes]]", f"count = {heroes}"]
    for name, stat in fighter.stats.items():
        limits = "" if type(stat.default) is bool else f" ({stat.least:,} to {stat.most:,})"
        stated = f"{name} = {to_inline(stat.default)}  # {' '.join(stat.meaning.split())}{limits}"
        lines.append(stated if name == "level" else f"# {stated}")
    for name, roll in fighter.rolls.items():
        lines.append(f"# {name} = {to_inline(roll.default)}  # {' '.join(roll.meaning.split())}")
    for choice in choices:
        words = [*map(to_inline, (*choice.words(), "random")), *["a number"] * (choice.kind is int)]
        lines.append(f'# tactics.{choice.name} = "auto"  # or {listed(words, "or")}')
    return "\n".join([*lines, "", "[[villains]]  # the same keys", f"{hit_points} = {lasting}", ""])
