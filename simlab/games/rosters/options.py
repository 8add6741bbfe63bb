"""The keys that may stand beside `roster`, to read a spreadsheet as it is."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from simlab.errors import InputError, Way, quoted
from simlab.files import Model, to_inline

OTHERS = "others"
"""Under `unplayed`: every column that isn't played."""


def _texts(given: Any) -> list[str]:
    items = list(given) if isinstance(given, (list, tuple)) else [given]
    if wrong := [item for item in items if type(item) not in (str, int)]:
        raise InputError(f"got {quoted(wrong[0])}", fix='give a list, as in ["Goblin", 7]')
    return list(map(str, items))


def _cell(given: Any) -> str:
    if not isinstance(given, (str, int)):
        raise InputError(f"got {quoted(given)}", fix='give a whole number or text; "" is an empty cell')
    return str(given)


Texts = Annotated[list[str], BeforeValidator(_texts), Field(max_length=1_000)]


class RosterOptions(Model):
    sheet: str | None = None
    columns: dict[str, str] = Field(default_factory=dict, max_length=1_000)
    """The game's column for each of those headings."""
    unplayed: Texts = Field(default_factory=list)
    rows: Annotated[Texts, Field(min_length=1)] | None = None
    skip: Texts = Field(default_factory=list)
    cells: dict[str, Annotated[str, BeforeValidator(_cell)]] = Field(default_factory=dict)
    """What to read for a played cell that holds just that."""

    def way(self, purpose: str, key: str, more: Any) -> Way:
        """Advice to give that key, with all that it holds already."""
        now = getattr(self, key)
        keys = {key: now | more if isinstance(more, dict) else [*now, *more] if isinstance(more, list) else more}
        return Way(purpose, keys, beside_roster(keys))


def _assignments(keys: Mapping[str, Any]) -> str:
    return ", ".join(f"{key} = {to_inline(value)}" for key, value in keys.items())


def beside_roster(keys: Mapping[str, Any]) -> str:
    return f"put {_assignments(keys)} beside roster"


def in_place_of_path(key: str, path: object, keys: Mapping[str, Any]) -> str:
    """For a file that says just `heroes = "party.csv"`."""
    return f"write {key} = {{ {_assignments({'roster': str(path), **keys})} }}"


def as_keywords(keys: Mapping[str, Any]) -> str:
    return "pass " + ", ".join(f"{key}={value!r}" for key, value in keys.items())
