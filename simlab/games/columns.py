"""Checked builds in columns, on which a game does its arithmetic. A scenario's entries and a table both come to this.

A column holds each different value once, so whatever plain Python works out from a value is worked out once.
"""

import functools
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from string.templatelib import Template
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simlab.errors import InputError, Key, Problem
from simlab.files import Model
from simlab.games.contract import MOST_PROBLEMS
from simlab.games.distinct import distinct

Numbers = NDArray[np.int64]
Truths = NDArray[np.bool_]
Fields = dict[str, Any]
"""Fields of a sheet, each with a value for every build, or one for all."""


class Coded(NamedTuple):
    """A column, as its different values and each row's place among them."""

    values: Sequence[Any]
    codes: NDArray[np.intp]

    def array(self, read: Callable[[Any], Any]) -> NDArray[Any]:
        values = np.array([read(value) for value in self.values])
        return values.repeat(len(self.codes), axis=0) if len(values) == 1 else values.take(self.codes, axis=0)


type Source = str | Coded | Numbers | Truths
"""A key, or a column that has been worked out."""


def _words(text: Template | str, row: int) -> str:
    def filled(value: Any) -> Any:
        return value[row] if isinstance(value, np.ndarray) else value

    parts = [text] if isinstance(text, str) else text
    return "".join(each if isinstance(each, str) else format(filled(each.value), each.format_spec) for each in parts)


@dataclass
class Builds:
    """Keys are named as in a table: `level`, or `weapon.damage`. A key that a build leaves out has its default."""

    villain: Truths
    foes: Numbers
    """How many each one faces."""
    place: Callable[[int], object]
    """Where the user will find a build."""
    cells: Mapping[str, Coded] = field(default_factory=dict)
    """A table's columns as they were written, with None or "" for a blank."""
    columns: dict[str, Coded] = field(default_factory=dict)
    """Those that have been read. Under "" are the whole entries."""
    holders: dict[str, Coded] = field(default_factory=dict)
    """For a key that was checked apart from the rest of its entry, a model that holds it."""
    split: Mapping[str, type[Model]] = field(default_factory=dict)
    """The tables whose keys were so checked."""
    notes: list[str] = field(default_factory=list)
    _problems: list[tuple[int, Problem]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.villain)

    @property
    def refused(self) -> Truths:
        """So far."""
        refused = np.zeros(len(self), bool)
        refused[[row for row, _ in self._problems]] = True
        return refused

    def _holder(self, key: str) -> tuple[Coded, str]:
        table, _, name = key.rpartition(".")
        return self.holders.get(key) or self.column(table), name

    def _within(self, key: str) -> dict[str, str]:
        return {name: f"{key}.{name}".removeprefix(".") for name in self.split[key].model_fields}

    def column(self, key: str) -> Coded:
        if key not in self.columns and key in self.split:
            keys, model = self._within(key), self.split[key]
            self.columns[key] = self.each(
                lambda *values: model.model_construct(**dict(zip(keys, values, strict=True))), *keys.values()
            )
        elif key not in self.columns:
            (tables, codes), name = self._holder(key)
            self.columns[key] = Coded([None if each is None else getattr(each, name) for each in tables], codes)
        return self.columns[key]

    def __getitem__(self, key: str) -> NDArray[Any]:
        """A key's numbers or truths, with 0 for None."""
        return self.column(key).array(lambda value: 0 if value is None else value)

    def get(self, key: str, otherwise: ArrayLike) -> NDArray[Any]:
        """A key's numbers, with `otherwise` for None."""
        return np.where(self.has(key), self[key], otherwise)

    def has(self, key: str) -> Truths:
        """Whether it is anything but None."""
        return self.column(key).array(lambda value: value is not None)

    def given(self, key: str) -> Truths:
        """Whether the user wrote it, or a key within it."""
        if key in self.split:
            return functools.reduce(operator.or_, map(self.given, self._within(key).values()))
        tables, name = self._holder(key)
        return tables.array(lambda table: table is not None and name in table.model_fields_set)

    def _coded(self, source: Source) -> Coded:
        if isinstance(source, np.ndarray):
            firsts, codes = distinct(source.astype(np.int64))
            return Coded(source[firsts].tolist(), codes)
        return self.column(source) if isinstance(source, str) else source

    def each(self, read: Callable[..., Any], *keys: Source, where: Truths | None = None) -> Coded:
        """Call `read` once for each different set of those keys' values, in the rows `where` that holds.

        If it raises `InputError`, the rows that have those values are refused. They, and rows left out, get None.
        """
        columns = list(map(self._coded, keys))
        rows = slice(None) if where is None or where.all() else where
        if isinstance(rows, slice) and len(columns) == 1:
            arguments, codes = [columns[0].values], columns[0].codes
        else:
            varied = [each.codes[rows] for each in columns if len(each.values) > 1]
            firsts, kinds = distinct(*varied or [np.zeros(len(self), np.intp)[rows]])
            arguments = [[values[k] for k in codes[rows][firsts].tolist()] for values, codes in columns]
            codes = np.full(len(self), len(firsts))
            codes[rows] = kinds
        results: list[Any] = []
        refused: dict[int, Sequence[Problem]] = {}
        for values in zip(*arguments, strict=True) if columns else [()]:
            try:
                results.append(read(*values) if len(refused) < MOST_PROBLEMS else None)
            except InputError as error:
                refused[len(results)] = error.problems
                results.append(None)
        for row in np.flatnonzero(np.isin(codes, list(refused)))[:MOST_PROBLEMS].tolist() if refused else ():
            self._problems += [(row, problem) for problem in refused[codes[row]]]
        return Coded(results if isinstance(rows, slice) else [*results, None], codes)

    def map(self, read: Callable[..., Any], *keys: Source) -> NDArray[Any]:
        """As `each`, for a number or a truth."""
        return self.each(read, *keys).array(lambda value: 0 if value is None else value)

    def fields(self, read: Callable[..., Mapping[str, Any]], *keys: Source, where: Truths | None = None) -> Fields:
        """As `each`, for several fields of a sheet at once. They are 0 where it gives nothing."""
        found, codes = self.each(read, *keys, where=where)
        if not (usual := next(filter(None, found), None)):
            self.check()
            return {}
        zeros = {name: np.zeros_like(value) for name, value in usual.items()}
        return {name: np.array([(each or zeros)[name] for each in found])[codes] for name in usual}

    def refuse(self, wrong: Truths, cause: Template | str, fix: Template | str = "", key: str = "") -> None:
        """Refuse the builds that are `wrong`. A column in a template, as in t"got {level}", shows the build's own."""
        *tables, name = key.split(".")
        place = (*map(Key, tables), name) if key else ()
        for row in wrong.nonzero()[0][:MOST_PROBLEMS].tolist():
            self._problems.append((row, Problem(_words(cause, row), _words(fix, row), place)))

    def require(self, keys: Sequence[str], where: Truths) -> None:
        """Refuse those of the builds that leave out any of these keys."""
        if self.cells and where.any() and (absent := [key for key in keys if key not in self.cells]):
            raise InputError(*(f"there is no column {key}" for key in absent), fix="add it")
        for key in keys:
            if key in self.cells:
                self.refuse(
                    where & self.cells[key].array(lambda cell: cell in (None, "")), "it is empty", "fill it in", key
                )
            else:
                self.refuse(where & ~self.has(key), f"{key} is missing", "add it")

    def check(self) -> None:
        """Raise all the problems found so far. Call it before arithmetic that needs the earlier checks to hold."""
        if self._problems:
            found = sorted(self._problems, key=lambda each: each[0])[:MOST_PROBLEMS]
            raise InputError(*(problem.at(self.place(row)) for row, problem in found))
