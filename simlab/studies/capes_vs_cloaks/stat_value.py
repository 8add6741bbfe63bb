"""What is a point worth, all along each stat?"""

import pandas as pd
from pydantic import Field

from simlab.games.capes_vs_cloaks.cells import named
from simlab.games.capes_vs_cloaks.kits import STATS
from simlab.games.cells import Cell, Measure
from simlab.studies.capes_vs_cloaks import CapesStudy, setting_of
from simlab.studies.lab import Lab

_MOST_STEPS = 200


class StatValue(CapesStudy):
    step: int = Field(default=1, ge=1, le=100)

    def measures(self, lab: Lab) -> list[Measure]:
        rules = setting_of(lab).rules
        step = max(self.step, (rules.stat_max - rules.stat_min) // _MOST_STEPS)
        if step > self.step:
            lab.notes.add(f"The stats' range is so wide that they are measured in steps of {step}.")

        def duel(stat: str, value: int) -> Cell:
            return Cell([named(custom=True, **{stat: value})], [named()])  # type: ignore[arg-type]

        return [
            Measure(
                {"stat": stat.title(), "from": value - step, "value": value},
                duel(stat, value),
                duel(stat, value - step),
            )
            for stat in STATS
            for value in range(rules.stat_min + step, rules.stat_max + 1, step)
        ]

    def run(self, lab: Lab) -> pd.DataFrame:
        """A duellist with that stat set, and the others as generated. `gain` is for each point of the last step."""
        table = super().run(lab)
        gains = ["gain", "gain_low", "gain_high"]
        table[gains] = table[gains].div(table["value"] - table["from"], axis=0)
        return table
