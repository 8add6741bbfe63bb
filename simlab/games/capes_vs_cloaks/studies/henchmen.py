"""How many henchmen does a hero, or a team, handle, and at what cost in HP?"""

import itertools
from collections.abc import Iterator
from functools import partial
from typing import Annotated, ClassVar

import pandas as pd
from pydantic import Field
lazy from matplotlib.figure import Figure

from simlab.games.capes_vs_cloaks.balance.populations import henchmen_fight
from simlab.games.capes_vs_cloaks.studies.common import CapesStudy
from simlab.games.measures import Measure, Tally
from simlab.sections import Chart, Section, Table, plots, words
from simlab.sections.charts import RATES
from simlab.sections.words import counted, percent
from simlab.studies.about import tactics_in_words
from simlab.studies.lab import Lab
from simlab.studies.level_gap import Distinct, Teams, heroes_in_words

_COST = {"hp_lost": Tally("damage_taken"), "standing": Tally("survived")}


def _style(play: str) -> str:
    return words.play(play) + " play" * (play != "auto" and " " not in play)


def _section(table: pd.DataFrame) -> Section:
    table = table.assign(
        side=[
            f"{heroes_in_words(team)}, {_style(play)}" for team, play in zip(table["team"], table["play"], strict=True)
        ]
    )
    least, findings = words.band(table, "handles")[0], []
    for _, rows in table.groupby("side", sort=False):
        handled = rows[(rows["score"] >= least).cummin()]
        row = handled.iloc[-1] if len(handled) else rows.iloc[0]
        who = f"With {_style(row['play'])}, {'one hero' if row['team'] == 1 else f'a team of {row.team}'}"
        crowd = ("at least " if len(handled) == len(rows) else "") + counted(row["henchmen"], "henchman", "henchmen")
        verb = "handles" if len(handled) else "doesn't handle"
        findings.append(
            f"{who} {verb} {crowd}: the score is {percent(row['score'])}, and each hero loses about "
            f"{row['hp_lost']:.0f} HP."
        )

    def draw(figure: Figure) -> None:
        left, right = plots.grid(figure, 2, 2)
        plots.curves(left, table, "per_hero", "score", "side")
        plots.score_axis(left, words.band(table, "handles"))
        plots.mark_crossings(left)
        plots.curves(right, table, "per_hero", "hp_lost", "side", scale=1)
        left.set_xlabel("Henchmen for each hero")
        right.set(xlabel="Henchmen for each hero", ylabel="HP that each hero loses")
        plots.legend(figure)

    meaning = f"“Handles” is a score of {words.band_in_words(table, 'handles')}"
    shows = f"Level 0 heroes against henchmen, with 95% intervals. {meaning}, in grey. {plots.CROSSES}"
    columns = {
        "Heroes": "side",
        "Henchmen": "henchmen",
        **RATES,
        "HP lost a hero": partial(words.amount, column="hp_lost"),
    }
    chart = Chart("henchmen-curves", findings[0].split(":")[0], shows, table, draw)
    return Section(
        "Henchmen", [*findings, f"{meaning}."], [chart], [Table.of("Every fight", table, columns, folded=True)]
    )


class Henchmen(CapesStudy):
    """How many henchmen a hero or a team handles, and the HP that it costs."""

    kind = "henchmen"
    section = _section
    as_target: ClassVar = {"teams": [1], "per_hero": [3], "casual": False}
    teams: Teams = Field(default=[1, 2, 4])
    per_hero: Annotated[list[Annotated[int, Field(ge=1, le=100)]], Field(min_length=1), Distinct] = Field(
        default=list(range(1, 9))
    )
    casual: bool = True
    """Also show the smallest team in casual play."""

    def case_in_words(self, lab: Lab, measure: Measure) -> str:
        row = measure.labels
        crowd = counted(row["henchmen"], "henchman", "henchmen")
        return (
            f"{words.spelt(row['team'])} {'hero' if row['team'] == 1 else 'heroes'} against {crowd}, with "
            f"{_style(row['play'])}"
        )

    def measures(self, lab: Lab) -> list[Measure]:
        def rows(play: str, teams: list[int], **style: str) -> Iterator[Measure]:
            for team, each in itertools.product(teams, self.per_hero):
                labels = {"play": play, "team": team, "per_hero": each, "henchmen": team * each}
                yield Measure(labels, henchmen_fight(team, team * each, **style), tallies=_COST)

        play = tactics_in_words(lab)
        casual = self.teams[:1] if self.casual and play != "casual" else []
        return [*rows(play, self.teams), *rows("casual", casual, tactics="casual")]
