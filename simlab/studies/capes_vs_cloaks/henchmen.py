"""How many henchmen does a hero, or a team, handle, and at what cost in HP?"""

from typing import Annotated, Any, ClassVar

from pydantic import Field

from simlab.games.capes_vs_cloaks.cells import henchmen_fight
from simlab.games.cells import Measure, Tally
from simlab.studies.about import tactics_in_words
from simlab.studies.capes_vs_cloaks import CapesStudy, Distinct, Teams
from simlab.studies.lab import Lab, grid

_COST = {"hp_lost": Tally("damage_taken"), "standing": Tally("survived")}


class Henchmen(CapesStudy):
    as_target: ClassVar[dict[str, Any]] = {"teams": [1], "per_hero": [3], "casual": False}
    teams: Teams = Field(default=[1, 2, 4])
    per_hero: Annotated[list[Annotated[int, Field(ge=1, le=100)]], Field(min_length=1), Distinct] = Field(
        default=list(range(1, 9))
    )
    casual: bool = True
    """Also show the smallest team in casual play."""

    def measures(self, lab: Lab) -> list[Measure]:
        cases = grid(play=[tactics_in_words(lab)], team=self.teams, per_hero=self.per_hero)
        extra = grid(
            play=["casual"] * (self.casual and cases[0]["play"] != "casual"),
            team=self.teams[:1],
            per_hero=self.per_hero,
        )
        return [
            Measure(
                {**labels, "henchmen": labels["team"] * labels["per_hero"]},
                henchmen_fight(labels["team"], labels["team"] * labels["per_hero"], **style),
                tallies=_COST,
            )
            for group, style in ((cases, {}), (extra, {"tactics": "casual"}))
            for labels in group
        ]
