"""Reads a DataFrame of builds, one a row, as `generate` writes it or a designer edits it."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlab.errors import InputError, choose, quoted, suggestion
from simlab.games.capes_vs_cloaks.advances import with_strong_advances
from simlab.games.capes_vs_cloaks.house_rules import MAX_LEVEL, MAX_STAT, HouseRules
from simlab.games.capes_vs_cloaks.powers import Power
from simlab.games.capes_vs_cloaks.roster import STATS, Kit, Roster, read_advances, read_kit
from simlab.games.capes_vs_cloaks.tactics import read_tactics

_COLUMNS = ("name", "kind", *STATS, "level", "advances", "custom", "never", "tactics")
T = TypeVar("T")


def _names(cell: object) -> list[str]:
    return [name.strip() for name in str(cell).split(",") if name.strip()]


def _place(builds: pd.DataFrame, row: int) -> str:
    return f"row {row + 1}" + (f" ({builds['name'].iloc[row]})" if "name" in builds else "")


def _read_distinct(
    builds: pd.DataFrame, columns: list[str], read: Callable[..., T]
) -> tuple[list[T], NDArray[np.int64]]:
    """Read each different combination of these cells once. Returns the results, and each row's place in them."""
    group, cells = np.zeros(len(builds), np.int64), []
    for column in columns:
        try:
            codes, values = pd.factorize(builds[column]) if column in builds else (np.full(len(builds), -1), [])
        except TypeError:
            raise InputError(f'{column}: give text in each cell, as in "Blast, stats", not a list') from None
        group = pd.factorize(group * (len(values) + 1) + codes)[0]
        cells.append((codes, [*values, ""]))
    results = []
    for row in pd.Series(group).drop_duplicates().index:
        try:
            results.append(read(*(values[codes[row]] for codes, values in cells)))
        except InputError as error:
            raise error.at(_place(builds, row)) from None
    return results, group


def _numbers(builds: pd.DataFrame, column: str, least: int, most: int, blank_is_0: Any) -> NDArray[np.int64]:
    cells = builds[column] if column in builds else pd.Series(np.nan, builds.index)
    numbers = pd.to_numeric(cells, errors="coerce").to_numpy(float, na_value=np.nan)
    fine = (numbers >= least) & (numbers <= most) & (numbers == np.floor(numbers))
    wrong = np.flatnonzero(~fine & ~(cells.isna().to_numpy() & blank_is_0))[:1_000]
    if len(wrong):
        fix = f"give a whole number from {least} to {most:,}"
        raise InputError(*(f"{_place(builds, k)}, {column}: got {quoted(cells.iloc[k])}; {fix}" for k in wrong))
    return np.where(fine, numbers, 0).astype(np.int64)


def read_table(builds: pd.DataFrame, powers: Sequence[Power], rules: HouseRules) -> Roster:
    picks = [str(column) for column in builds if re.fullmatch(r"power \d+", str(column))]
    for column in map(str, builds):
        if column not in (*_COLUMNS, *picks):
            raise InputError(
                f"unknown column {quoted(column)}; {suggestion(column, (*_COLUMNS, 'power 1', 'power 2'))}"
            )

    def kit(kind: str, never: str, tactics: str, *names: str) -> Kit:
        henchman = choose(kind or "named", ("named", "henchman"), "a kind") == "henchman"
        return read_kit(powers, henchman, [str(name) for name in names if name], _names(never), read_tactics(tactics))

    kits, kit_of = _read_distinct(builds, ["kind", "never", "tactics", *picks], kit)
    advances, advances_of = _read_distinct(builds, ["advances"], lambda text: read_advances(powers, _names(text)))
    henchman = np.array([kit.henchman for kit in kits])[kit_of]
    roster = Roster(
        powers,
        kits,
        kit_of,
        np.stack([_numbers(builds, stat, int(stat == "brawn"), MAX_STAT, henchman) for stat in STATS], axis=1),
        _numbers(builds, "level", 0, MAX_LEVEL, True),
        np.array(advances)[advances_of],
        _numbers(builds, "custom", 0, 1, True) == 1,
        lambda row: _place(builds, row),
    )
    built = roster.stats.any(axis=1) | (roster.level > 0) | (roster.by_kit(lambda kit: len(kit.picks)) > 0)
    roster.refuse((henchman & built, lambda row: "a henchman has no stats, powers or Levels; leave those cells empty"))
    return with_strong_advances(roster, rules, roster.advances.sum(axis=1) == 0)
