"""Users' TOML files: reading them, and checking them against strict models with errors in plain words."""

import functools
import json
import tomllib
import typing
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails
lazy import tomlkit

from simlab.errors import InputError, Key, Problem, choose, printable, quoted, suggestion

MAX_FILE_BYTES = 1_000_000
_to_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise InputError(f"it is over {MAX_FILE_BYTES:,} bytes", fix="use count = N for repeated fighters")
        return tomllib.loads(content.decode("utf-8-sig"))
    except InputError as error:
        raise error.at(path) from None
    except OSError as error:
        raise InputError(f"can't read it ({error.strerror})", fix="check the path", place=path) from None
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8 text", fix="save it again with the encoding UTF-8", place=path) from None
    except (ValueError, RecursionError) as error:
        hint = 'text goes in straight quotes, as in name = "Nova", and true and false are lower case'
        raise InputError(f"it is not valid TOML: {error}. Mind that {hint}", place=path) from None


def _inline_item(value: Any) -> Any:
    """TOML has no None, so a key that holds it is left out."""
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: _inline_item(each) for key, each in value.items() if each is not None})
        return table
    if isinstance(value, (list, tuple)):
        array = tomlkit.array()
        array.extend(map(_inline_item, value))
        return array
    return "null" if value is None else value


@functools.lru_cache(16_384)
def _json_to_inline(text: str) -> str:
    return str(tomlkit.item(_inline_item(json.loads(text))).as_string())


def to_inline(value: Any) -> str:
    """A value as TOML writes it on one line. Tables of builds repeat a few values very often, so those are kept."""
    if isinstance(value, (list, tuple)):  # its items repeat far more often than the whole
        return f"[{', '.join(map(to_inline, value))}]"
    return _json_to_inline(_to_json(value)) if isinstance(value, dict) else _to_json(value)


def to_toml(table: Mapping[str, Any]) -> str:
    """A file as people write one: a heading for each table at the top level, and all below that inline."""

    def headed(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: _inline_item(each) for key, each in value.items() if each is not None}
        is_tables = isinstance(value, list) and all(isinstance(each, Mapping) for each in value)
        return [headed(each) for each in value] if is_tables else _inline_item(value)

    return tomlkit.dumps({key: headed(value) for key, value in table.items() if value not in (None, {})})


def from_inline(cell: Any) -> Any:
    """A table's cell. Text in brackets or braces is read as TOML."""
    if not isinstance(cell, str) or not cell.startswith(("[", "{")):
        return cell
    try:
        return tomllib.loads(f"cell = {cell}")["cell"]
    except ValueError, RecursionError:
        raise InputError(
            f"{quoted(cell)} is not valid TOML", fix='write it as { key = "value" } or ["a", "b"]'
        ) from None


def merged(table: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`table` with `changes` laid over it, at every depth."""
    result = lower_keys(table)
    for key, value in lower_keys(changes).items():
        both_tables = isinstance(value, Mapping) and isinstance(result.get(key), Mapping)
        result[key] = merged(result[key], value) if both_tables else value
    return result


class Model(BaseModel):
    """A table in a user's file. Keys may be in any letter case; unknown keys and loose types are refused."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _fold_keys(cls, table: Any) -> Any:
        return lower_keys(table) if isinstance(table, Mapping) else table


def lower_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    lowered: dict[str, Any] = {}
    for key, value in table.items():
        if str(key).lower() in lowered:
            raise InputError(f"{key} is given twice, in different letter case", fix="keep one")
        lowered[str(key).lower()] = value
    return lowered


@dataclass(frozen=True)
class OneOf:
    """A check that a form can read its choices from."""

    choices: tuple[str, ...]

    def __call__(self, word: str) -> str:
        return word if word in self.choices else choose(word, self.choices, "allowed here")


def one_of(*choices: str) -> BeforeValidator:
    return BeforeValidator(OneOf(choices))


def _plain_name(name: str) -> str:
    if printable(name) != name or not name.strip() or len(name) > 100:
        raise InputError("a name is one line of 1 to 100 characters, with no control characters")
    return name


Name = Annotated[str, AfterValidator(_plain_name)]


def validate[M: Model](model: type[M], table: Any) -> M:
    try:
        return model.model_validate(table)
    except ValidationError as invalid:
        raise InputError(*(p for error in invalid.errors() for p in _explain(model, table, error))) from None


_EXPECTED = {
    "int_type": "a whole number, without quotes or a decimal point",
    "float_type": "a number, without quotes",
    "bool_type": "true or false, without quotes",
    "string_type": "text in quotes",
    "list_type": "a list in square brackets (or [[double brackets]] round a heading)",
    "model_type": "a table: a [heading], or {{ key = value }}",
    "dict_type": "a table: a [heading], or {{ key = value }}",
    "finite_number": "an ordinary number",
    "greater_than": "more than {gt}",
    "greater_than_equal": "at least {ge:,}",
    "less_than_equal": "at most {le:,}",
}


def _explain(model: type[Model], table: Any, error: ErrorDetails) -> list[Problem]:
    path, kind, context = error["loc"], error["type"], error.get("ctx", {})
    if kind == "extra_forbidden":
        problems, path = [Problem(f"unknown key {quoted(path[-1])}", _key_hint(model, path))], path[:-1]
    elif kind == "missing":
        problems, path = [Problem(f"{path[-1]} is missing", "add it")], path[:-1]
    elif kind == "too_long":
        problems = [
            Problem(f"there are {context['actual_length']:,} entries", f"give at most {context['max_length']:,}")
        ]
    elif kind == "too_short":
        problems = [Problem(f"there are {context['actual_length']} entries", f"give at least {context['min_length']}")]
    elif kind in _EXPECTED:
        problems = [Problem(f"got {quoted(error['input'])}", f"give {_EXPECTED[kind].format(**context)}")]
    else:
        cause = context.get("error", error["msg"])
        problems = list(cause.problems) if isinstance(cause, InputError) else [Problem(str(cause))]
    place = _place(table, path)
    return [problem.at(*map(Key, place[:-1]), *place[-1:]) for problem in problems]


def entry_label(key: str, index: int, name: object = None) -> str:
    return f"{key} #{index + 1}" + (f" ({name[:100]})" if isinstance(name, str) else "")


def _place(table: Any, path: tuple[int | str, ...]) -> list[str]:
    parts: list[str] = []
    for step in path:
        if isinstance(step, int) and parts:
            table = table[step] if isinstance(table, list) and step < len(table) else None
            parts[-1] = entry_label(parts[-1], step, table.get("name") if isinstance(table, Mapping) else None)
        else:
            table = table.get(step) if isinstance(table, Mapping) else None
            parts.append(str(step))
    return parts


def models_in(annotation: Any) -> Iterator[type[Model]]:
    if isinstance(annotation, type) and issubclass(annotation, Model):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from models_in(argument)


def _key_hint(root: type[Model], path: tuple[int | str, ...]) -> str:
    model, key = root, str(path[-1])
    for step in path[:-1]:
        if isinstance(step, str) and step in model.model_fields:
            model = next(models_in(model.model_fields[step].annotation), model)
    if key in root.model_fields:
        return "it belongs at the top of the file, above every [heading]"
    for owner in model, root:
        for name, field in owner.model_fields.items():
            if any(key in inner.model_fields for inner in models_in(field.annotation)):
                return f"it belongs under {name}"
    return suggestion(key, model.model_fields)
