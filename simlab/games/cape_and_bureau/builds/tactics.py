"""When a hero teams up and rests, as a file says it: a script, or a style's name."""

import itertools
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from simlab.errors import choose
from simlab.files import Model
from simlab.games.cape_and_bureau.book.house_rules import MAX_DRIVE
from simlab.games.cape_and_bureau.rules.state import MAX_ACTS


class Tactics(Model):
    team_up_percent: int = Field(default=0, ge=0, le=100)
    rest_at: int | None = Field(default=None, ge=0, le=MAX_DRIVE)
    """Call for a rest at this Drive or less."""
    rest_before_act: int | None = Field(default=None, ge=2, le=MAX_ACTS)
    rest_to_last: bool = False
    """Call for a rest just when the team could otherwise fail."""

    @property
    def rests(self) -> bool:
        return self.rest_to_last or self.rest_at is not None or self.rest_before_act is not None


DEFAULT_STYLE = "press on alone"
STYLES: dict[str, Mapping[str, Any]] = {"auto": {"team_up_percent": 100, "rest_to_last": True}, DEFAULT_STYLE: {}}


def _by_name(tactics: Any) -> Any:
    return STYLES[choose(tactics, STYLES, "a style of play")] if isinstance(tactics, str) else tactics


NamedTactics = Annotated[Tactics, BeforeValidator(_by_name)]


def scripts(hero: Mapping[str, Any], scenario: Any) -> list[dict[str, int]]:
    rests = [
        {},
        *({"rest_at": drive} for drive in range(scenario.rules.full_drive)),
        *({"rest_before_act": act} for act in range(2, scenario.acts + 1)),
    ]
    return [team_up | rest for team_up, rest in itertools.product(({}, {"team_up_percent": 100}), rests)]
