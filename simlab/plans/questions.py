"""Each study and search as a function. Its keyword arguments are the keys of its study file: see docs/studies.md.

Each returns a tidy DataFrame, whose `_low` and `_high` columns bound 95% intervals. `simlab.chart` draws it.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

import pandas as pd

from simlab.errors import InputError
from simlab.files import merged
from simlab.games import DEFAULT_GAME
from simlab.games.loading import Source, load, load_setting, naming, read, setting_keys
from simlab.plans.reading import Plan, read_plan
from simlab.plans.running import only_table, run
from simlab.studies.runner import Where

Question = Callable[..., pd.DataFrame]


def _where(keys: dict[str, Any]) -> Where:
    return cast(Where, {key: keys.pop(key) for key in Where.__annotations__ if key in keys})


def plan_of(kind: str, file: Source | None = None, /, **keys: Any) -> Plan:
    quick = keys.pop("quick", False)
    plan = read_plan(file or {}, quick, {"kind": kind}, **keys)
    return replace(plan, source=file or keys.get("scenario") or {})  # what its errors name


def study(kind: str, file: Source | None = None, /, **keys: Any) -> pd.DataFrame:
    """One study of that kind. `file` may give its setting, or any other keys; `keys` replace those."""
    where = _where(keys)
    return only_table(run(plan_of(kind, file, **keys), **where))


def _question(kind: str, doc: str, first: str | None = None) -> Question:
    def ask(given: Any = None, /, **keys: Any) -> pd.DataFrame:
        return study(kind, **{first: given, **keys}) if first else study(kind, given, **keys)

    ask.__name__ = ask.__qualname__ = kind.replace("-", "_")
    ask.__doc__ = f"{doc}\n\nThe first argument is {f'its {first}' if first else 'a study file or a setting'}."
    return ask


claims = _question("claims", "A verdict on each claim that the game's rules make.")
level_gap = _question("level-gap", "The heroes' score by team size, Level gap and their own Level.")
henchmen = _question("henchmen", "How many henchmen a hero or a team handles, and the HP that it costs.")
power_value = _question("power-value", "What each power gains over an empty pick.")
power_pairs = _question("power-pairs", "What each pair of powers gains, and its synergy.")
upgrade_value = _question("upgrade-value", "What each upgrade gains over a stats advance.")
stat_value = _question("stat-value", "The worth of a point, all along each stat.")
sensitivity = _question("sensitivity", "How far each ruling and style of play moves the headline answers.")
worth = _question("worth", "What each of some options gains, over generated builds.")
metagame = _question("metagame", "The mix of duellists that no reply gains on, and its matchups.")
tune = _question("tune", "The smallest house rules that meet some targets.")
sweep = _question("sweep", "The score as up to three things change: `vary={path: values}`.", "scenario")
best = _question("best", "The strongest builds, against a scenario's villains or the field.", "scenario")
even = _question("even", "Villains that give a party the wanted `score`, in percent.", "scenario")
tactics = _question("tactics", "A better way to play one `side`, and what it gains.", "scenario")
tournament = _question("tournament", "Every character against every other. `simlab.ranking` sums it up.", "roster")


def comparison(a: Source, b: Source, study: Source | None = None, **keys: Any) -> Plan:
    tables = [{"system": DEFAULT_GAME, **read(each)} for each in (a, b)]
    scenarios = ["heroes" in table for table in tables]
    if all(scenarios) and study is None:
        for source, table in zip((a, b), tables, strict=True):
            with naming(source):
                load(table)
        return plan_of("compare", scenario=tables[0], other=tables[1], **keys)
    if any(scenarios):
        raise InputError("give two scenarios, or two files of house rules with no fighters in them")
    settings = []
    for source, table in zip((a, b), tables, strict=True):
        with naming(source):
            settings.append(setting_keys(table))
            load_setting(settings[-1] if study is None and "studies" in table else table)
    quick = keys.pop("quick", False)
    base = read_plan(study or (a if "studies" in tables[0] else {"system": tables[0]["system"]}), quick, **keys).inputs
    shared = base if study else {key: value for key, value in base.items() if key not in setting_keys(base)}
    before = merged(setting_keys({"system": base["system"], **shared}), settings[0])
    return read_plan(merged(shared, settings[1]) | {"before": before, "title": "What the change of rules does"})


def compare(a: Source, b: Source, study: Source | None = None, **keys: Any) -> pd.DataFrame:
    """B less A, on the same builds and dice: two scenarios, or two settings over a study, or the game's own."""
    where = _where(keys)
    return only_table(run(comparison(a, b, study, **keys), **where))
