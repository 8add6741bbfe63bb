"""Each study and search as a function. Its keyword arguments are the keys of its study file: see docs/studies.md.

Each returns a tidy DataFrame, whose `_low` and `_high` columns bound 95% intervals. `simlab.chart` draws it.
"""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, cast

import pandas as pd

from simlab.errors import InputError, advising
from simlab.games import DEFAULT_GAME, find_game
from simlab.games.layers import over
from simlab.games.loading import Source, game_of, load, load_setting, naming, read, setting_keys
from simlab.games.rosters.options import as_keywords
from simlab.plans.kinds import kinds_of
from simlab.plans.reading import Plan, Recorded, read_plan
from simlab.plans.running import only_table, run
from simlab.studies.runner import Where

Question = Callable[..., pd.DataFrame]


def _where(keys: dict[str, Any]) -> Where:
    return cast(Where, {key: keys.pop(key) for key in Where.__annotations__ if key in keys})


def plan_of(kind: str, file: Source | None = None, /, **keys: Any) -> Plan:
    quick = keys.pop("quick", False)
    plan = read_plan(file or {}, quick, kind, **keys)
    return replace(plan, source=file or keys.get("scenario") or {})  # what its errors name


def study(kind: str, file: Source | None = None, /, **keys: Any) -> pd.DataFrame:
    """One study of that kind. `file` may give its setting, or any other keys; `keys` replace those."""
    where = _where(keys)
    with advising(as_keywords) if "roster" in keys else nullcontext():
        plan = plan_of(kind, file, **keys)
    return only_table(run(plan, **where))


@functools.cache
def question(name: str) -> Question:
    """The function for a kind of study, or a search, of the default game."""
    model = kinds_of(find_game(DEFAULT_GAME))[name.replace("_", "-")]
    first = model.first_argument

    def ask(given: Any = None, /, **keys: Any) -> pd.DataFrame:
        return study(model.kind, **{first: given, **keys}) if first else study(model.kind, given, **keys)

    ask.__name__ = ask.__qualname__ = name
    ask.__doc__ = (
        f"{model.__doc__}\n\nThe first argument is {f'its {first}' if first else 'a study file or a setting'}."
    )
    return ask


def comparison(a: Source, b: Source, study: Source | None = None, **keys: Any) -> Plan:
    notes: list[str] = []
    tables = [read(each, notes=notes) for each in (a, b)]
    scenarios = ["heroes" in table for table in tables]
    if all(scenarios) and study is None:
        tables = [{"system": DEFAULT_GAME, **table} for table in tables]
        for source, table in zip((a, b), tables, strict=True):
            with naming(source):
                load(table)
        return plan_of("compare", scenario=tables[0], other=tables[1], notes=list(dict.fromkeys(notes)) or None, **keys)
    if any(scenarios):
        raise InputError("give two scenarios, or two files of house rules with no fighters in them")
    with_studies = [
        source for source, table in zip((a, b), tables, strict=True) if study is None and "studies" in table
    ]
    system = next((table["system"] for table in tables if "system" in table), DEFAULT_GAME)
    quick = keys.pop("quick", False)
    bases = [read_plan(each, quick, **keys).inputs for each in with_studies or [study or {"system": system}]]
    if with_studies:  # their settings are what is compared, and so are no part of the study
        bases = [{k: v for k, v in base.items() if k == "system" or k not in setting_keys(base)} for base in bases]
    if differing := [k for k in bases[0] | bases[-1] if k != "title" and bases[0].get(k) != bases[-1].get(k)]:
        raise InputError(f"the two files differ in {differing[0]}", fix="make it the same, as only rules are compared")
    base, settings = bases[0], []
    for source, table in zip((a, b), tables, strict=True):
        with naming(source):
            table = {"system": base["system"], **table}
            if game_of(table) is not game_of(base):
                raise InputError(f"it is for {table['system']}, not {base['system']}", fix="compare within a game")
            stated = setting_keys(table) if source in with_studies else table
            settings.append(over(over(setting_keys(base), stated), setting_keys({"system": base["system"], **keys})))
            load_setting(settings[-1])
    return read_plan(Recorded(base | settings[1] | {"before": settings[0], "title": "What the change of rules does"}))


def compare(a: Source, b: Source, study: Source | None = None, **keys: Any) -> pd.DataFrame:
    """B less A, on the same builds and dice: two scenarios, or two settings over a study, or the game's own."""
    where = _where(keys)
    return only_table(run(comparison(a, b, study, **keys), **where))
