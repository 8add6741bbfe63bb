"""How a fighter is played, as a file says it."""

from typing import Annotated

from pydantic import Field

from simlab.files import Model, one_of
from simlab.games.capes_vs_cloaks.house_rules import MAX_POOL


class Script(Model):
    actions: Annotated[list[str], Field(max_length=100)] | None = None
    target: Annotated[str, one_of("weakest", "first", "random")] = "weakest"
    push: bool = False
    roll_with_punch: bool = False
    second_wind_below: int = Field(8, ge=0, le=MAX_POOL)


BLASTER = Script(push=True, roll_with_punch=True)
"""Blast, Push and Roll With the Punch."""
