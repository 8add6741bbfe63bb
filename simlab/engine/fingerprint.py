"""A hash of all that some rules use, so that compiled code and stored counts are never reused for other rules."""

import functools
import hashlib
import inspect
import types
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from simlab.engine.records import Record, layout
from simlab.engine.rules import is_rule, is_simlabs

_ENGINE = hashlib.sha256(
    b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.rglob("*.py")))
).hexdigest()
_of_simlab: dict[Any, str] = {}
"""simlab's own rules stay as they were imported. A user's are looked at each time: a notebook may rebind a name."""


def resolved(value: Any) -> Any:
    return value.resolve() if isinstance(value, types.LazyImportType) else value


def _names(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            yield from _names(inner)


@functools.lru_cache(256)
def _of_text(*lines: str) -> str:
    return hashlib.sha256("".join(lines).encode()).hexdigest()


class _Walk:
    def __init__(self) -> None:
        self.seen: dict[Any, str] = {}

    def once(self, key: Any, parts: Callable[[], list[Any]], names: tuple[str, ...] = (), keep: bool = False) -> str:
        found = _of_simlab if keep else self.seen
        if key in found:
            return found[key]
        if key not in self.seen:
            self.seen[key] = "itself"
            found[key] = self.seen[key] = _of_text(*(self.of(part, names) + "\0" for part in parts()))
        return self.seen[key]

    def of_rule(self, function: Any) -> str:
        code, scope = function.__code__, function.__globals__
        names = tuple(dict.fromkeys(_names(code)))

        def parts() -> list[Any]:
            enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
            used = {name: resolved(scope[name]) for name in names if name in scope}
            text = _of_text(*function.source_lines)
            return [
                text,
                code.co_qualname,
                code.co_firstlineno,
                function.__defaults__,
                function.__kwdefaults__,
                enclosed,
                used,
            ]

        return self.once(function, parts, names, is_simlabs(function) and not function.__closure__)

    def of(self, value: Any, names: tuple[str, ...] = ()) -> str:
        """`names` are all that the rule which uses this value could look up in it."""
        match value:
            case None | int() | float() | str() | range():
                return repr(value)
            case np.ndarray() | np.generic():
                return repr(value.tolist())
            case tuple() | list():
                return repr([getattr(value, "_fields", ""), *(self.of(each, names) for each in value)])
            case set() | frozenset():
                return repr(sorted(self.of(each, names) for each in value))
            case Mapping():
                return self.of(list(value.items()), names)
            case inspect.Signature():
                return ""
            case functools.partial():
                return self.of([value.func, value.args, value.keywords])
            case types.FunctionType() if is_rule(value):
                return _of_simlab.get(value) or self.of_rule(value)
            case types.FunctionType() | types.BuiltinFunctionType():
                return value.__qualname__
            case type() if issubclass(value, Record):
                members = (getattr(m, "fget", m) for base in value.__mro__ for m in vars(base).values())
                fields = layout(value).fields.items()
                parts = ((name, field.kind.__name__, field) for name, field in fields)
                return self.once(value, lambda: [*parts, *filter(is_rule, members)])
            case type() | types.ModuleType():
                looked_up = [name for name in names if name in dir(value)]
                return self.once(
                    (value, names),
                    lambda: [
                        *(getattr(value, listing, "") for listing in ("_fields", "__members__")),
                        {n: getattr(value, n) for n in looked_up},
                    ],
                    names,
                )
        return self.once(
            (id(value), names),
            lambda: [
                type(value),
                {n: getattr(value, n, None) for n in getattr(type(value), "__slots__", ())},
                getattr(value, "__dict__", None),
            ],
            names,
        )


def fingerprint(*values: Any) -> str:
    """Of these rules, records and players, of every rule and value that they reach, and of the engine."""
    return _of_text(_ENGINE, _Walk().of(values))
