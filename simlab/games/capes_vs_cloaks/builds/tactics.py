"""How a fighter is played, as a file says it: "auto", "casual", a script, or `auto` with other weights."""

import functools
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from simlab.errors import InputError, choose
from simlab.files import Model, one_of
from simlab.games.capes_vs_cloaks.book.house_rules import MAX_POOL

MAX_WEIGHT = 100


@functools.cache
def fitted_weights() -> dict[str, float]:
    return tomllib.loads((Path(__file__).parents[1] / "auto.toml").read_text("utf-8"))


def _known_weights(weights: dict[str, float]) -> dict[str, float]:
    return {choose(name, fitted_weights(), "a weight of auto"): value for name, value in weights.items()}


Weights = Annotated[dict[str, Annotated[float, Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]], AfterValidator(_known_weights)]


class Tactics(Model):
    auto: Weights | None = None
    """With this, `auto` plays, with these weights changed. Without it, the other keys are a script."""
    actions: Annotated[list[str], Field(max_length=100)] | None = None
    target: Annotated[str, one_of("weakest", "first", "random")] = "weakest"
    push: bool = False
    push_percent: int = Field(100, ge=0, le=100)
    roll_with_punch: bool = False
    second_wind_below: int = Field(8, ge=0, le=MAX_POOL)
    keep_distance: int = Field(0, ge=0, le=MAX_POOL)
    keep_height: int = Field(0, ge=0, le=MAX_POOL)

    def __hash__(self) -> int:
        return hash((self.target, self.push, *(self.actions or ())))

    @model_validator(mode="after")
    def _auto_or_script(self) -> Self:
        if self.auto is not None and (scripted := sorted(self.model_fields_set - {"auto"})):
            raise InputError(f"{scripted[0]} is a script's key, and auto decides for itself", fix="remove one of them")
        if "push_percent" in self.model_fields_set and not self.push:
            raise InputError("push_percent does nothing unless push = true", fix="add that")
        return self


BEST_ATTACK = "best attack"
"""In a script's actions: the fighter's damaging powers, from the one that does most on average."""
STYLES: dict[str, Mapping[str, Any]] = {
    "auto": {"auto": {}},
    "casual": {"actions": [BEST_ATTACK], "target": "random", "push": True, "push_percent": 15, "second_wind_below": 3},
    "blaster": {"actions": ["Blast"], "push": True, "roll_with_punch": True},
}


def _by_name(tactics: Any) -> Any:
    return STYLES[choose(tactics, STYLES, "a style of play")] if isinstance(tactics, str) else tactics


NamedTactics = Annotated[Tactics, BeforeValidator(_by_name)]
AUTO = Tactics.model_construct(auto={})
