"""The constraints that generated builds take."""

from typing import Annotated

from pydantic import Field

from simlab.files import Model, one_of
from simlab.games.capes_vs_cloaks.book.house_rules import MAX_LEVEL, MAX_STAT

Span = Annotated[list[Annotated[int, Field(ge=0, le=MAX_STAT)]], Field(min_length=2, max_length=2)]


class Recipe(Model):
    kind: Annotated[str, one_of("quick-start", "uniform", "henchman")] = "quick-start"
    """Arrangements of the quick start's four numbers, or any point buy with equal chance."""
    combat: Span | None = None
    brawn: Span | None = None
    reflex: Span | None = None
    will: Span | None = None
    powers: list[str] = Field(default_factory=list)
    """Powers that every build has. The other picks are drawn from `pool`."""
    pool: list[str] | None = None
    level: int = Field(0, ge=0, le=MAX_LEVEL)
    advances: str | list[str] = "random"
    """Random, strong (left blank, to be chosen in play), or some to take in turn. One that it can't becomes stats."""
