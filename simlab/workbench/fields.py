"""What a game's model says about each of its keys, as far as a form needs it."""

import functools
import tomllib
import typing
from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator
from pydantic.fields import FieldInfo

from simlab.files import Model, OneOf, to_inline
from simlab.games.labels import label_of


class Field(NamedTuple):
    key: str
    label: str
    meaning: str
    kind: Literal["number", "flag", "text", "words", "table", "list", "other"]
    default: Any = None
    least: int | None = None
    most: int | None = None
    choices: tuple[str, ...] = ()
    model: type[Model] | None = None
    """Of a table."""
    has_shorthand: bool = False
    """Whether a word may stand for the whole table."""
    item: Field | None = None
    """Of a list."""
    short: str = ""
    """Its label where there is little room, since the other may be its whole meaning."""


def _parts(annotation: Any) -> Iterator[Any]:
    """Its types and its constraints, however they are wrapped."""
    origin = typing.get_origin(annotation)
    if origin in (Annotated, typing.Union):
        for part in typing.get_args(annotation):
            yield from _parts(part)
    elif isinstance(annotation, FieldInfo):
        yield from annotation.metadata
    elif annotation is not type(None):
        yield annotation


def _described(field: Field, annotation: Any) -> Field:
    parts = list(_parts(annotation))
    types = [part for part in parts if isinstance(part, type) or typing.get_origin(part)]
    least, most = (next((getattr(part, end) for part in parts if hasattr(part, end)), None) for end in ("ge", "le"))
    checks = [part.func for part in parts if isinstance(part, BeforeValidator)]
    only = types[0] if len(types) == 1 else None
    choices = next((check.choices for check in checks if isinstance(check, OneOf)), ())
    if typing.get_origin(only) is Literal and all(isinstance(word, str) for word in typing.get_args(only)):
        only, choices = str, typing.get_args(only)
    field = field._replace(least=least, most=most, choices=choices)
    if isinstance(only, type) and issubclass(only, Model):
        return field._replace(kind="table", model=only, has_shorthand=bool(checks))
    if typing.get_origin(only) is list:
        item = _described(field._replace(default=None, meaning=""), typing.get_args(only)[0])
        if item.kind == "text":
            return field._replace(kind="words", choices=item.choices)
        return field._replace(kind="list", item=item) if item.kind in ("table", "words") else field
    if only is bool:
        return field._replace(kind="flag")
    return field._replace(kind="text" if only is str else "number" if only in (int, float) else "other")


def _field(key: str, info: FieldInfo) -> Field:
    default = None if info.is_required() or info.default_factory else info.default
    field = Field(key, label_of(key, info), info.description or "", "other", default)
    return _described(field._replace(short=info.title or label_of(key)), info.rebuild_annotation())


@functools.cache
def fields_of(model: type[Model]) -> dict[str, Field]:
    return {key: _field(key, info) for key, info in model.model_fields.items() if key != "system"}


def value_of(field: Field, text: str) -> Any:
    """What was typed, as a file would hold it. What can't be read stays text, for the model to refuse."""
    if not text.strip():
        return None
    if field.kind == "text":
        return text
    if field.kind == "words":
        return [word.strip() for word in text.split(",") if word.strip()]
    text = text.strip().replace("−", "-")
    if text.isascii() and text.isdigit() and len(text) < 100:
        return int(text)
    for written in (text,) if field.kind == "number" else (text, f"[{text}]"):
        try:
            value = tomllib.loads(f"value = {written}")["value"]
            return tomllib.loads(f"value = {to_inline(value)}")["value"]  # so that a date stays text
        except ValueError, RecursionError:
            continue
    return text


def text_of(value: Any) -> str:
    if isinstance(value, (list, tuple)):
        return ", ".join(map(text_of, value))
    return "" if value is None or isinstance(value, Model) else value if isinstance(value, str) else to_inline(value)
