"""A table of builds, one a row, read by the same model that declares the keys of a scenario's entries.

A nested key is a column such as `weapon.weight`, and a list is TOML text. Each different cell is checked once.
"""

import functools
import re
import typing
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter, create_model
from pydantic.fields import FieldInfo
lazy import pandas as pd

from simlab.errors import InputError, Key, Problem, Row, at, quoted, suggestion
from simlab.files import Model, from_inline, models_in, to_inline, validate
from simlab.games.columns import Builds, Coded, Numbers
from simlab.games.contract import Column, Entry
from simlab.games.distinct import distinct

_TRUTHS = {0: False, 1: True, "False": False, "True": True}


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, Mapping) and value and key != "tactics":
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, to_inline(value) if isinstance(value, (Mapping, list)) else value


def to_row(entry: Entry) -> dict[str, Any]:
    return {key.lower(): value for key, value in _flat(entry) if key.lower() != "count"}


def to_entry(row: Mapping[str, Any]) -> Entry:
    entry: Entry = {}
    for column in sorted(row, key=lambda column: column.count(".")):
        table, (*parents, key) = entry, column.split(".")
        with at(column):
            for parent in parents:
                table = table.setdefault(parent, {})
                if not isinstance(table, dict):
                    raise InputError(f"{parent} is given too", fix="keep one of them")
            table[key] = row[column] if key == "name" else from_inline(row[column])
    return entry


def inline_column(numbers: Numbers, value_of: Callable[[list[int]], Any]) -> NDArray[np.object_]:
    """For a generator: a column of lists or tables as text, with each different row of `numbers` written once."""
    firsts, kinds = distinct(np.zeros(len(numbers), np.int64), *numbers.T)
    return np.array([to_inline(value_of(row)) for row in numbers[firsts].tolist()], object)[kinds]


def plain(cell: Any) -> Any:
    cell = cell.item() if isinstance(cell, np.generic) else cell
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def records(builds: pd.DataFrame) -> list[dict[str, Any]]:
    """Each row in plain values, without its blank cells."""
    names, blank = [str(name) for name in builds.columns], builds.isna().to_numpy().tolist()
    return [
        {name: plain(cell) for name, cell, empty in zip(names, row, empties, strict=True) if not empty and cell != ""}
        for row, empties in zip(builds.to_numpy(object).tolist(), blank, strict=True)
    ]


def _types(annotation: Any) -> set[Any]:
    if (origin := typing.get_origin(annotation)) is Annotated:
        return _types(annotation.__origin__)
    if origin is typing.Union:
        return {each for part in typing.get_args(annotation) for each in _types(part)} - {type(None)}
    return {origin or annotation}


def _column(name: str, field: FieldInfo) -> Column:
    adapter = functools.cache(lambda: TypeAdapter(field.rebuild_annotation()))

    def valid(value: Any) -> bool:
        try:
            adapter().validate_python(value, strict=True)
        except ValueError:
            return False
        return True

    types, meaning = _types(field.annotation), field.description or ""
    if name == "name" or types == {bool}:
        return Column("name" if name == "name" else "flag")
    if types == {int}:
        return Column("number", valid, field.default, meaning, bool(re.search(r"(?<![a-z])(die|sides)\b", name)))
    return Column("other", lambda value: valid(value) and not valid("any text at all"), None, meaning)


@functools.cache
def columns_of(model: type[Model], prefix: str = "") -> dict[str, Column]:
    columns = {}
    for name, field in model.model_fields.items():
        columns[prefix + name] = _column(prefix + name, field)
        for inner in models_in(field.annotation) if list not in _types(field.annotation) else ():
            columns |= columns_of(inner, f"{prefix}{name}.")
    return columns


def _has_validators(model: type[Model]) -> bool:
    """If so, its keys can't be checked apart."""
    found, usual = model.__pydantic_decorators__, Model.__pydantic_decorators__
    return bool(found.field_validators or found.model_validators.keys() - usual.model_validators.keys())


@functools.cache
def _model_of_key(model: type[Model], name: str) -> type[Model]:
    declared: dict[str, Any] = {name: (model.model_fields[name].annotation, model.model_fields[name])}
    return create_model(model.__name__, __base__=Model, **declared)


def _coded(column: pd.Series[Any]) -> Coded:
    """With None for a blank."""
    cells: Any = column.values
    values: Sequence[Any]
    if cells.dtype == np.int64 and (most := int(cells.max())) - (least := int(cells.min())) < 10_000:
        values, codes = range(least, most + 1), cells - least
    elif cells.dtype != object:
        codes, different = (cells.codes, cells.categories) if isinstance(cells, pd.Categorical) else pd.factorize(cells)
        values, codes = [None, *different.tolist()], codes.astype(np.intp) + 1
    else:  # here `factorize` would take true for 1
        seen: dict[tuple[type, Any], int] = {}
        try:
            codes = np.array([seen.setdefault((type(c), c), len(seen)) for c in np.where(column.isna(), None, cells)])
        except TypeError:
            raise InputError("give a number or text in each cell, not a list", place=column.name) from None
        values = [cell for _, cell in seen]
    used = np.bincount(codes) > 0
    return Coded([plain(values[k]) for k in used.nonzero()[0].tolist()], (used.cumsum() - 1).take(codes))


def _typed(cell: Any, column: Column) -> Any:
    """One bad cell makes pandas keep its whole column as text."""
    if column.kind != "name" and isinstance(cell, str) and re.fullmatch(r"-?\d{1,18}(\.0)?", cell):
        return int(cell.removesuffix(".0"))
    return _TRUTHS.get(cell, cell) if column.kind == "flag" else cell


@functools.lru_cache(256)
def _reader(form: TableForm, key: str, model: type[Model], columns: tuple[str, ...]) -> Callable[..., Model]:
    """Studies pack thousands of tables that repeat the same cells."""
    kinds, tables = [columns_of(form.entry).get(column, Column()) for column in columns], key.split(".")[:-1]

    @functools.lru_cache(16_384, typed=True)
    def read(*cells: Any) -> Model:
        filled = (each for each in zip(columns, cells, kinds, strict=True) if each[1] not in (None, ""))
        table = form.to_entry({column: _typed(cell, kind) for column, cell, kind in filled})
        try:
            return validate(model, functools.reduce(lambda outer, name: outer.get(name, {}), tables, table))
        except InputError as error:
            raise InputError(*(problem.at(*map(Key, tables)) for problem in error.problems)) from None

    return read


class TableForm(NamedTuple):
    """How a game's entries are written as rows."""

    entry: type[Model]
    to_entry: Callable[[Mapping[str, Any]], Entry]
    key_of: Callable[[str], str]
    """The key that a column holds, or holds a part of."""
    whole: bool
    """Whether the game wants whole entries, and not only columns."""


class _Plan:
    """How to read tables that have these columns. An entry is split into its keys, as far as they stand alone."""

    def __init__(self, form: TableForm, columns: tuple[str, ...]) -> None:
        self.form = form
        self.split: dict[str, type[Model]] = {}
        self.readers: list[tuple[str, Callable[..., Model], Sequence[str]]] = []
        """For each key that has columns."""
        self.defaults: dict[str, Model] = {}
        """For each of the others, a model that holds its default."""
        if form.whole or _has_validators(form.entry):
            self.readers.append(("", _reader(form, "", form.entry, columns), columns))
        else:  # names all differ, and no sheet has one
            self._split("", form.entry, {column: form.key_of(column) for column in columns if column != "name"})

    def _split(self, table: str, model: type[Model], keys: Mapping[str, str]) -> None:
        self.split[table], defaults = model, model.model_construct()
        for name, field in model.model_fields.items():
            key, inner = f"{table}.{name}".removeprefix("."), field.default
            columns = tuple(column for column, its_key in keys.items() if f"{its_key}.".startswith(f"{key}."))
            is_table = type(inner) is field.annotation and isinstance(inner, Model) and not inner.model_fields_set
            if (
                is_table
                and not (field.metadata or _has_validators(type(inner)))
                and all(keys[column].removeprefix(f"{key}.") in type(inner).model_fields for column in columns)
            ):
                self._split(key, type(inner), keys)
            elif columns or field.is_required():
                self.readers.append((key, _reader(self.form, key, _model_of_key(model, name), columns), columns))
            else:
                self.defaults[key] = defaults


_plan = functools.lru_cache(256)(_Plan)


def _place(table: pd.DataFrame, row: int) -> Row:
    """An index named "row" holds a spreadsheet's row numbers."""
    name = table["name"].iloc[row] if "name" in table else None
    number = table.index[row] if table.index.name == "row" else row + 1
    return Row(int(number), name if isinstance(name, str) else None)


def read_table(
    table: pd.DataFrame, form: TableForm, villains: bool, foes: Numbers, known: Callable[[], Iterable[str]]
) -> Builds:
    """Bad cells are refused, for `Builds.check` to raise. `known` gives the columns to suggest for a misspelt one."""
    cells: dict[str, Coded] = {}
    unknown = []
    for title, column in table.items():
        if (name := str(title).lower()) in cells:
            raise InputError(f"two columns are called {title}", fix="keep one")
        cells[name] = _coded(column)
        if form.key_of(name).partition(".")[0] not in form.entry.model_fields:
            unknown += [name] if set(cells.pop(name).values) - {None, ""} else []
    if "count" in cells:
        raise InputError("a table of builds has no column count", fix="give a row for each, or a group's count")
    if unknown:
        raise InputError(*(Problem(f"unknown column {quoted(name)}", suggestion(name, known())) for name in unknown))
    plan, alike = _plan(form, tuple(cells)), np.zeros(len(table), np.intp)
    holders = {key: Coded([model], alike) for key, model in plan.defaults.items()}
    builds = Builds(
        np.full(len(table), villains), foes, functools.partial(_place, table), cells, {}, holders, plan.split
    )
    for key, read, names in plan.readers:
        (holders if key else builds.columns)[key] = builds.each(read, *(cells[name] for name in names))
    return builds
