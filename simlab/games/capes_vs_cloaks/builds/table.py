"""Reads a DataFrame of builds, one a row, as `generate` writes it or a designer edits it."""

import functools
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlab.errors import InputError, Problem, at, choose, quoted, suggestion
from simlab.games.capes_vs_cloaks.book.house_rules import MAX_LEVEL, MAX_STAT, HouseRules
from simlab.games.capes_vs_cloaks.book.powers import Power, outlines
from simlab.games.capes_vs_cloaks.builds.advances import STRONG, with_chosen_advances
from simlab.games.capes_vs_cloaks.builds.loadouts import (
    STATS,
    Kit,
    Loadouts,
    read_advances,
    read_kit,
    read_pick,
    with_stats_upgraded,
)
from simlab.games.capes_vs_cloaks.builds.roster import Roster
from simlab.games.capes_vs_cloaks.builds.rows import COLUMNS, every_level, names_in
from simlab.games.capes_vs_cloaks.builds.tactics import read_tactics
from simlab.games.contract import MOST_PROBLEMS, place_of
from simlab.games.distinct import distinct


def _all_at_once(*checks: Callable[[], object]) -> None:
    problems: list[Problem] = []
    for check in checks:
        try:
            check()
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(*problems)


class _Readers:
    """Studies pack thousands of tables that repeat the same few kits and advances, so each is read once."""

    def __init__(self, outlined: Sequence[tuple[Any, ...]]) -> None:
        self.powers = [Power(*outline) for outline in outlined]
        self.kit = functools.lru_cache(8_192)(self._kit)
        self.advances = functools.lru_cache(8_192)(self._advances)

    def _kit(self, kind: Any, never: Any, tactics: Any, *picks: Any) -> Kit:
        def is_henchman() -> bool:
            with at("kind"):
                return choose("named" if kind == "" else kind, ("named", "henchman"), "a kind") == "henchman"

        def check_pick(place: int) -> None:
            with at(f"power {place + 1}"):
                read_pick(str(picks[place]), self.powers)

        filled = [place for place, name in enumerate(picks) if name != ""]
        try:
            named = [str(picks[place]) for place in filled]
            return read_kit(self.powers, is_henchman(), named, names_in(never), read_tactics(tactics))
        except InputError:  # it stops at the first bad cell, so look at each alone
            _all_at_once(
                *(functools.partial(check_pick, place) for place in filled),
                is_henchman,
                lambda: read_kit(self.powers, False, [], names_in(never), read_tactics("auto")),
                lambda: read_kit(self.powers, False, [], [], read_tactics(tactics)),
            )
            raise

    def _advances(self, cell: Any) -> NDArray[np.int64]:
        """The count of each advance, and last, the one that it takes at every Level, or `STRONG`."""
        if name := every_level(cell):
            return np.append(read_advances(self.powers, []), read_advances(self.powers, [name]).argmax())
        return np.append(read_advances(self.powers, names_in(cell)), STRONG)


_readers = functools.lru_cache(16)(_Readers)


def _coded(builds: pd.DataFrame, column: str) -> tuple[NDArray[np.integer], list[Any]]:
    """Each cell as a place in a list of values, whose last is the blank."""
    if column not in builds:
        return np.full(len(builds), -1), [""]
    cells = builds[column].array
    try:
        codes, values = (cells.codes, cells.categories) if isinstance(cells, pd.Categorical) else cells.factorize()
    except TypeError:
        raise InputError('give text in each cell, as in "Blast, stats", not a list', place=column) from None
    return codes.astype(np.int64), [*values.tolist(), ""]


def _read_distinct[T](
    builds: pd.DataFrame, columns: list[str], read: Callable[..., T], problems: list[Problem]
) -> tuple[list[T], NDArray[np.intp]]:
    """Read each different combination of these cells once. Returns the results, and each row's place in them."""
    coded, results = [_coded(builds, column) for column in columns], []
    firsts, group = distinct(*(codes for codes, _ in coded))
    for k, cells in enumerate(
        zip(*([values[c] for c in codes[firsts].tolist()] for codes, values in coded), strict=True)
    ):
        try:
            results.append(read(*cells))
        except InputError as error:
            rows = np.flatnonzero(group == k)[:MOST_PROBLEMS].tolist()
            problems += [problem.at(place_of(builds, each)) for each in rows for problem in error.problems]
            if len(problems) >= MOST_PROBLEMS:
                break
    return results, group


def _numbers(
    builds: pd.DataFrame, column: str, least: int, most: int, may_be_blank: Any, problems: list[Problem]
) -> NDArray[np.int64]:
    if column not in builds:
        return np.zeros(len(builds), np.int64)
    cells = builds[column]
    values = cells.to_numpy()
    if values.dtype.kind in ("ib" if most == 1 else "i") and least <= values.min() and values.max() <= most:
        return values.astype(np.int64)
    numbers, blank = pd.to_numeric(cells, errors="coerce").to_numpy(float, na_value=np.nan), cells.isna().to_numpy()
    fine = (numbers >= least) & (numbers <= most) & (numbers == np.floor(numbers))
    if not pd.api.types.is_any_real_numeric_dtype(cells):  # neither "1e2" nor true is a stat
        wanted = r"\d+(\.0)?" + "|True|False" * (most == 1)
        fine &= cells.astype(str).str.fullmatch(wanted, na=False).to_numpy(bool)
    fix = "give true or false" if most == 1 else f"give a whole number from {least} to {most:,}"
    for k in np.flatnonzero(~fine & ~(blank & may_be_blank))[:MOST_PROBLEMS].tolist():
        found = "it is empty" if blank[k] else f"got {quoted(cells.iloc[k])}"
        problems.append(Problem(found, fix, (place_of(builds, k), column)))
    return np.where(fine, numbers, 0).astype(np.int64)


def _picks(builds: pd.DataFrame) -> list[str]:
    """Checks the columns' names, and gives those that hold powers."""
    names = builds.columns.tolist()
    places = [int(found[1]) for name in names if (found := re.fullmatch(r"power (\d\d?)", str(name)))]
    picks = [f"power {place + 1}" for place in range(max(places, default=0))]
    if builds.columns.has_duplicates:
        raise InputError(f"two columns are called {builds.columns[builds.columns.duplicated()][0]}", fix="keep one")
    if unknown := [str(name) for name in names if name not in (*COLUMNS, *picks)]:
        raise InputError(*(Problem(f"unknown column {quoted(name)}", suggestion(name, COLUMNS)) for name in unknown))
    return picks


def _upgraded(builds: pd.DataFrame, kits: list[Kit], rows: NDArray[np.intp]) -> list[Kit]:
    """The kit of each of those rows, knowing which stats its advances name."""
    codes, cells = _coded(builds, "advances")
    for k in np.flatnonzero(np.array(["(" in str(cell) for cell in cells])[codes[rows]]).tolist():
        cell = cells[codes[rows[k]]]
        with at(place_of(builds, rows[k])):
            kits[k] = with_stats_upgraded(kits[k], names_in(every_level(cell) or cell), bool(every_level(cell)))
    return kits


def read_table(builds: pd.DataFrame, powers: Sequence[Power], rules: HouseRules) -> Roster:
    picks, (codes, kinds) = _picks(builds), _coded(builds, "kind")
    henchman = np.array([str(kind).strip().lower() == "henchman" for kind in kinds])[codes]
    if (absent := [stat for stat in STATS if stat not in builds]) and not henchman.all():
        raise InputError(*(f"there is no column {stat}" for stat in absent), fix="add it")

    problems: list[Problem] = []
    readers = _readers(outlines(powers))
    stats = np.array([_numbers(builds, stat, int(stat == "brawn"), MAX_STAT, henchman, problems) for stat in STATS])
    kits, kit_of = _read_distinct(builds, ["kind", "never", "tactics", *picks], readers.kit, problems)
    level = _numbers(builds, "level", 0, MAX_LEVEL, True, problems)
    read, read_of = _read_distinct(builds, ["advances"], readers.advances, problems)
    custom = _numbers(builds, "custom", 0, 1, True, problems) == 1
    if problems:
        raise InputError(*problems)
    firsts, loadout = distinct(kit_of, read_of)
    listed = np.array(read)[read_of[firsts]]
    loadouts = Loadouts(powers, _upgraded(builds, [kits[k] for k in kit_of[firsts].tolist()], firsts), listed[:, :-1])
    roster = Roster(loadouts, loadout, stats.T, level, custom, lambda row: place_of(builds, row))
    if henchman.any():
        built = stats.any(axis=0) | (level > 0) | (loadouts.by_kit(lambda kit: len(kit.picks)) > 0)[loadout]
        roster.refuse(
            (
                henchman & built,
                lambda _: Problem("a henchman has no stats, powers or Levels", "leave those cells empty"),
            )
        )
    return with_chosen_advances(roster, rules, loadouts.advances.sum(axis=1) == 0, listed[:, -1])
