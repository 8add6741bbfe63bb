"""How many Levels above a team is an even fight, and what changes that?"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field
lazy from matplotlib.figure import Figure

from simlab.files import one_of
from simlab.games.capes_vs_cloaks.balance.populations import henchmen, named, villain_fight
from simlab.games.capes_vs_cloaks.studies.common import CapesStudy
from simlab.games.measures import Measure, Population
from simlab.sections import Chart, Section, plots, words
from simlab.sections.words import percent
from simlab.studies import level_gap
from simlab.studies.lab import Lab, grid
from simlab.studies.level_gap import TEAM, LevelGap, Levels, even_gaps, gap_in_words, heroes_in_words, nearest

_BY_ADVANCES = ("villain takes Blast upgrades", "villain takes stats advances")
BASE = "strong advances"
CLAIMED_GAP = 3
_HEROES_ADVANCES = {"heroes take Blast upgrades": "Blast", "heroes take stats advances": "stats"}


def _heroes_take(advance: str, team: int, gap: int, level: int) -> Population:
    return Population([named(team, level, advance)], [named(1, level + gap)])


VARIANTS: dict[str, Callable[[int, int, int], Population]] = {
    BASE: villain_fight,
    "villain takes Blast upgrades": partial(villain_fight, advances="Blast"),
    "villain takes stats advances": partial(villain_fight, advances="stats"),
    "uniform builds": partial(villain_fight, builds={"kind": "uniform"}),
    "strong builds": partial(villain_fight, builds={"kind": "strong"}),
    "casual play": partial(villain_fight, tactics="casual"),
    "two villains": lambda team, gap, level: Population([named(team, level)], [named(2, level + gap)]),
    "a henchman for each hero": lambda team, gap, level: Population(
        [named(team, level)], [named(1, level + gap), henchmen(team)]
    ),
    **{name: partial(_heroes_take, advance) for name, advance in _HEROES_ADVANCES.items()},
}


def _variants_chart(table: pd.DataFrame, gaps: pd.DataFrame, team: int) -> Chart:
    gaps = gaps[(gaps["variant"] != BASE) | (gaps["hero_level"] == table["hero_level"].min())]
    later = gaps["hero_level"] != table["hero_level"].min()
    gaps = gaps.assign(
        case=gaps["variant"].where(~later, gaps["variant"] + ", at Level\u00a0" + gaps["hero_level"].astype(str))
    )
    of_team = gaps[gaps["team"] == team].sort_values("even_gap")
    ends = (f"{gap_in_words(of_team['even_gap'].iloc[k], table)} ({of_team['case'].iloc[k]})" for k in (0, -1))
    title = "For {}, an even villain may be as few Levels up as {}, or as many as {}".format(
        heroes_in_words(team), *ends
    )

    def draw(figure: Figure) -> None:
        reach = max(CLAIMED_GAP, table["gap"].max() - CLAIMED_GAP)
        limits = CLAIMED_GAP - reach, CLAIMED_GAP + reach
        plots.heat_map(
            ax := figure.subplots(),
            gaps,
            "case",
            "team",
            "even_gap",
            limits,
            lambda gap: gap_in_words(gap, table).replace("over ", ">").replace("under ", "<"),
        )
        ax.set_xlabel("Heroes in the team")

    known = gaps[np.isfinite(gaps[["even_gap_low", "even_gap_high"]]).all(axis=1)]
    margin = f" Each is within ±{words.widest(known, 'even_gap'):.1f} Level (95%)." if len(known) else ""
    shows = f"The Level gap at which the heroes score 50%; each row changes one thing. White is {CLAIMED_GAP}.{margin}"
    return Chart("level-gap-variants", title, shows, gaps, draw, 0.7 + 0.36 * gaps["case"].nunique())


def _section(table: pd.DataFrame) -> Section:
    general, charts = LevelGap.section(table), []
    team, gap = nearest(table["team"], TEAM), nearest(table["gap"], CLAIMED_GAP)
    apart = table[table["variant"].isin(_BY_ADVANCES)]
    if apart["variant"].nunique() == len(_BY_ADVANCES):
        blast, raised = apart[(apart["team"] == team) & (apart["gap"] == gap)].sort_values("variant")["score"]
        text = (
            f"A team of {team} scores {percent(blast)} against a villain whose "
            f"{words.counted(gap, 'extra Level')} went to Blast"
        )
        text += f", and {percent(raised)} against one who raised stats"
        charts.append(level_gap.curves_chart("level-gap-advances", text, apart, "variant"))
    if table["variant"].nunique() > 1:
        charts.append(_variants_chart(table, even_gaps(table), team))
    findings = [*general.findings, *(f"{chart.title}." for chart in charts)]
    return replace(general, findings=findings, charts=[*general.charts, *charts])


class CapesLevelGap(CapesStudy, LevelGap):
    """The heroes' score by team size, Level gap and their own Level."""

    claimed_gap = CLAIMED_GAP
    usual_variant = BASE
    section = _section
    heeds = ("builds", "precision", "headline_precision")
    as_target: ClassVar = {"teams": [4], "gaps": [CLAIMED_GAP], "hero_levels": [0], "variants": []}
    gaps: Levels = Field(default=list(range(9)))
    hero_levels: Levels = Field(default=[0, 2, 5])
    variants: list[Annotated[str, one_of(*VARIANTS)]] = Field(default=list(VARIANTS))
    """Each changes one thing, at the lowest hero Level at which it means something."""

    def measures(self, lab: Lab) -> list[Measure]:
        measures, (teams, hero_levels) = [], self.sizes(lab, 0)
        for variant in dict.fromkeys([BASE, *self.variants]):
            if self.heroes and variant in _HEROES_ADVANCES:
                if "variants" in self.model_fields_set:
                    lab.notes.add(f'"{variant.capitalize()}" is left out: the party keeps its own advances.')
                continue
            levels = [level for level in hero_levels if level or variant not in _HEROES_ADVANCES]
            if not levels:
                lab.notes.add(f'"{variant.capitalize()}" is left out: heroes of Level 0 have no advances.')
            for labels in grid(hero_level=levels if variant == BASE else levels[:1], team=teams, gap=self.gaps):
                main = variant == BASE and labels["hero_level"] == hero_levels[0]
                population = VARIANTS[variant](labels["team"], labels["gap"], labels["hero_level"])
                play = {key: value for key, value in population.heroes[0].set.items() if key == "tactics"}
                population = self.with_party(population, **play)
                headline = main and labels["gap"] in (CLAIMED_GAP, CLAIMED_GAP + 1)
                measures.append(Measure({"variant": variant, **labels}, population, headline=headline, spread=headline))
        return measures
