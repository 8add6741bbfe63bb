"""What is a point worth, all along each stat?"""

import pandas as pd
from pydantic import Field
lazy from matplotlib.figure import Figure

from simlab.errors import listed
from simlab.games.capes_vs_cloaks.balance.populations import named
from simlab.games.capes_vs_cloaks.builds.loadouts import STATS
from simlab.games.capes_vs_cloaks.studies.common import CapesStudy, setting_of
from simlab.games.measures import Measure, Population
from simlab.sections import Chart, Section, plots, ranks, words
from simlab.studies.lab import Lab

_MOST_STEPS = 200


def _section(table: pd.DataFrame) -> Section:
    def step(row: words.Row) -> str:
        return f"{row['stat']} from {row['from']} to {row['value']}"

    steps = ranks.ranked(table.assign(step=[step(row) for row in table.to_dict("records")]))
    medians = table.groupby("stat", sort=False)["gain"].median()
    usual = listed(f"{words.points(gain)} in {stat}" for stat, gain in medians.items())
    title = f"Point for point, raising {ranks.lead(steps, 'step', 'the most score')}"

    def draw(figure: Figure) -> None:
        above, below = figure.subplots(2, sharex=True)
        plots.curves(above, table, "value", "score", "stat")
        plots.score_axis(above, words.band(table), "Score (%)")
        plots.mark_crossings(above)
        plots.curves(below, table, "value", "gain", "stat")
        below.set(xlabel="The stat's value", ylabel="Score gained for each stat point")
        plots.legend(figure)

    shows = "A duellist with one stat set and all else at random, against random foes. Bands are 95% intervals."
    findings = [f"{title}.", f"A typical stat point changes the score by {usual}, in points."]
    columns = {"Step": "step", "Points of score for each stat point": words.gain}
    best = ranks.ranked_table("The steps that gain most", steps, columns, most=8)
    chart = Chart("stat-value-curves", title, f"{shows} {plots.CROSSES}", table, draw, 5.2)
    return Section("What a stat point is worth", findings, [chart], [best])


class StatValue(CapesStudy):
    """The worth of a point, all along each stat."""

    kind = "stat-value"
    section = _section
    step: int = Field(default=1, ge=1, le=100)

    def case_in_words(self, lab: Lab, measure: Measure) -> str:
        return "the worth of raising {stat} from {from} to {value}".format_map(measure.labels)

    def measures(self, lab: Lab) -> list[Measure]:
        rules = setting_of(lab).rules
        step = max(self.step, (rules.stat_max - rules.stat_min) // _MOST_STEPS)
        if step > self.step:
            lab.notes.add(f"The stats' range is so wide that they are measured in steps of {step}.")

        def duel(stat: str, value: int) -> Population:
            return Population([named(custom=True, **{stat: value})], [named()])  # type: ignore[arg-type]

        return [
            Measure({"stat": stat.title(), "from": to - step, "value": to}, duel(stat, to), duel(stat, to - step))
            for stat in STATS
            for to in range(rules.stat_min + step, rules.stat_max + 1, step)
        ]

    def run(self, lab: Lab) -> pd.DataFrame:
        """A duellist with that stat set, and the others as generated. `gain` is for each point of the last step."""
        table = super().run(lab)
        gains = ["gain", "gain_low", "gain_high"]
        table[gains] = table[gains].div(table["value"] - table["from"], axis=0)
        return table
