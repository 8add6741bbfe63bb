"""Options that several commands share."""

from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import Parameter

import simlab

Flag = Annotated[bool, Parameter(negative="", show_default=False)]
Several = Annotated[tuple[str, ...], Parameter(negative="", show_default=False, allow_leading_hyphen=True)]
Modules = Annotated[
    tuple[str, ...],
    Parameter(
        name="--module", negative="", show_default=False, help="A .py file or module that adds a game. It is run."
    ),
]


def recipe_of(power: tuple[str, ...], **others: Any) -> dict[str, Any]:
    """The constraints on builds that options give."""
    return {key: value for key, value in {"powers": power or None, **others}.items() if value is not None}


def register(modules: tuple[str, ...]) -> list[str]:
    return [simlab.register(module) for module in modules]


@Parameter(name="*")
@dataclass(frozen=True)
class Running:
    """How to play the fights.

    Args:
        threads: Without this, one for each core.
        scheduler: The address of a Dask scheduler to play on.
        practice: Millions of turns for auto to practise first; 0 for none. Without this, only on new material.
    """

    threads: int | None = None
    scheduler: str | None = None
    practice: int | None = None
    module: Modules = ()

    def __post_init__(self) -> None:
        register(self.module)

    @property
    def where(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "module"} | {"progress": True}


HERE = Running()
