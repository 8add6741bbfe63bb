"""How many Levels above a team is an even fight?"""

from collections.abc import Callable
from functools import partial
from typing import Annotated, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field
lazy from matplotlib.figure import Figure

from simlab import stats
from simlab.errors import listed
from simlab.files import one_of
from simlab.games.capes_vs_cloaks.populations import henchmen, named, villain_fight
from simlab.games.capes_vs_cloaks.studies.common import CapesStudy, Levels, Teams
from simlab.games.capes_vs_cloaks.studies.contexts import TEAM
from simlab.games.measures import Measure, Population
from simlab.sections import plots, words
from simlab.sections.charts import RATES
from simlab.sections.parts import Chart, Section, Table, table_of
from simlab.sections.words import Row, counted, percent
from simlab.studies.lab import Lab, grid

_GAP = "Villain's Levels above the heroes"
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


def _heroes(team: int) -> str:
    return counted(team, "hero", "heroes")


def _nearest(values: pd.Series, wanted: int) -> int:
    return int(values.iloc[int((values - wanted).abs().argmin())])


def _gap_in_words(gap: float, table: pd.DataFrame) -> str:
    return (
        f"over {table['gap'].max()}"
        if gap == np.inf
        else f"under {table['gap'].min()}"
        if gap == -np.inf
        else f"{gap:.1f}"
    )


def _answer(claimed: pd.DataFrame) -> tuple[str, str]:
    """Whether that gap is even, as a title and as a sentence."""
    gap, rows = claimed["gap"].iloc[0], claimed.to_dict("records")
    lead = "Three Levels up" if gap == CLAIMED_GAP else f"{counted(gap, 'Level')} up"
    verdicts = [stats.verdict(row["score"], row["draw"], words.band(claimed)) for row in rows]
    even, stalled = (
        [row["team"] for row, v in zip(rows, verdicts, strict=True) if v == kind] for kind in ("even", "stalls")
    )
    teams = listed(claimed["team"], "or")
    title = f"{lead} is an even fight {'only ' if len(even) < len(rows) else ''}for a team of {listed(even, 'or')}"
    title = title if even else f"{lead} is not an even fight for a team of {teams}"
    scores = listed(percent(row["score"]) for row in rows)
    stalls = (
        f" With a team of {listed(stalled, 'or')}, over {stats.STALLS_ABOVE:.0%} of fights stall into a draw."
        if stalled
        else ""
    )
    return (
        title,
        f"{title}. In teams of {listed(claimed['team'])}, Level {rows[0]['hero_level']} heroes score {scores}.{stalls}",
    )


def _curves(name: str, title: str, table: pd.DataFrame, panel: str | None = None) -> Chart:
    def draw(figure: Figure) -> None:
        for ax, rows in plots.panels(figure, table, panel, 2):
            plots.curves(ax, rows, "gap", "score", "team")
            plots.score_axis(ax, words.band(table))
            ax.set_xlabel(_GAP)
            ax.label_outer()
        plots.legend(figure, "Heroes in the team")

    level, variant = table["hero_level"].iloc[0], "" if panel else f", with {table['variant'].iloc[0]}"
    shows = f"The score of Level {level} heroes against one villain{variant}. Bands are 95% intervals; grey is even."
    return Chart(name, title, shows, table, draw, 3.2 if panel else 3.6)


def _levels_map(base: pd.DataFrame, gaps: pd.DataFrame, team: int) -> Chart:
    ends = [gaps[gaps["team"] == team].iloc[k] for k in sorted({0, gaps["hero_level"].nunique() - 1})]
    title = f"For {_heroes(team)}, the even gap is " + listed(
        f"{_gap_in_words(r['even_gap'], base)} at Level {r['hero_level']}" for r in ends
    )

    def draw(figure: Figure) -> None:
        for ax, rows in plots.panels(
            figure, base.assign(level="Level " + base["hero_level"].astype(str) + " heroes"), "level"
        ):
            plots.heat_map(ax, rows, "team", "gap", "score", label="Score (%)")
            ax.set_ylabel("Heroes")
        ax.set_xlabel(_GAP)

    shows = f"The heroes' score against one villain; pale is even. {words.cell_margin(base, 'score')}"
    return Chart(
        "level-gap-by-level",
        title,
        shows,
        base,
        draw,
        0.3 + base["hero_level"].nunique() * (0.6 + 0.22 * base["team"].nunique()),
    )


def _variants_chart(table: pd.DataFrame, gaps: pd.DataFrame, team: int) -> Chart:
    gaps = gaps[(gaps["variant"] != BASE) | (gaps["hero_level"] == table["hero_level"].min())]
    later = gaps["hero_level"] != table["hero_level"].min()
    gaps = gaps.assign(
        case=gaps["variant"].where(~later, gaps["variant"] + " (Level " + gaps["hero_level"].astype(str) + ")")
    )
    own = gaps[gaps["team"] == team].sort_values("even_gap")
    ends = (f"{_gap_in_words(own['even_gap'].iloc[k], table)} ({own['case'].iloc[k]})" for k in (0, -1))
    title = "For {}, the even gap runs from {} to {}".format(_heroes(team), *ends)

    def draw(figure: Figure) -> None:
        reach = max(CLAIMED_GAP, table["gap"].max() - CLAIMED_GAP)
        limits = CLAIMED_GAP - reach, CLAIMED_GAP + reach
        plots.heat_map(
            ax := figure.subplots(), gaps, "case", "team", "even_gap", limits, lambda gap: _gap_in_words(gap, table)
        )
        ax.set_xlabel("Heroes in the team")

    known = gaps[np.isfinite(gaps[["even_gap_low", "even_gap_high"]]).all(axis=1)]
    margin = f" Each is within ±{words.widest(known, 'even_gap'):.1f} Level (95%)." if len(known) else ""
    shows = f"The Level gap at which the heroes score 50%; each row changes one thing. White is {CLAIMED_GAP}.{margin}"
    return Chart("level-gap-variants", title, shows, gaps, draw, 0.7 + 0.36 * gaps["case"].nunique())


def _gm_table(base: pd.DataFrame, gaps: pd.DataFrame) -> Table:
    least, most = words.band(base)

    def advice(row: Row) -> str:
        if not np.isfinite(row["even_gap"]) and not least <= row["nearest_score"] <= most:
            return _gap_in_words(row["even_gap"], base).replace(" ", " +")
        star = "*" if row["nearest_draw"] > stats.STALLS_ABOVE else ""
        return f"+{row['nearest_gap']} ({percent(row['nearest_score'])}){star}"

    cells = gaps.assign(advice=[advice(row) for row in gaps.to_dict("records")]).pivot(
        index="team", columns="hero_level", values="advice"
    )
    cells = cells.rename(columns="Level {} heroes".format).rename_axis(index="Team", columns=None).reset_index()
    note = "The Levels to put one villain above the team for the most even fight, and the heroes' score there."
    stalls = (
        f" *Over {stats.STALLS_ABOVE:.0%} of these fights are draws."
        if (gaps["nearest_draw"] > stats.STALLS_ABOVE).any()
        else ""
    )
    return Table("For the GM: an even villain", cells.astype(str), note + stalls)


def _section(table: pd.DataFrame) -> Section:
    base = table[table["variant"] == table["variant"].iloc[0]]
    main = base[base["hero_level"] == base["hero_level"].min()]
    claimed, team = main[main["gap"] == _nearest(main["gap"], CLAIMED_GAP)], _nearest(main["team"], TEAM)
    (title, answer), gaps, base_gaps = _answer(claimed), even_gaps(table), even_gaps(base)
    evens = listed(_gap_in_words(gap, main) for gap in even_gaps(main)["even_gap"])
    findings = [answer, f"For those teams, the gap at which they score 50% is {evens} Levels."]
    charts = [_curves("level-gap-curves", title, main)]
    columns = {"Team": "team", **RATES}
    if "p10" in claimed and claimed["p10"].notna().all():
        row = claimed[claimed["team"] == team].iloc[0]
        findings.append(
            ("The average hides lopsided fights. " if row["share_even_high"] < 0.5 else "")
            + f"For {_heroes(team)} at that gap, the middle 80% of matchups score from {percent(row['p10'])} to "
            f"{percent(row['p90'])}, and about {words.rate(row, 'share_even', 0)} of them are even."
        )
        columns |= {"10th to 90th percentile": lambda row: f"{percent(row['p10'])} to {percent(row['p90'])}"}
        columns |= {"Even matchups": lambda row: words.rate(row, "share_even", 0)}
    apart = table[table["variant"].isin(_BY_ADVANCES)]
    if apart["variant"].nunique() == len(_BY_ADVANCES):
        blast, raised = apart[(apart["team"] == team) & (apart["gap"] == claimed["gap"].iloc[0])].sort_values(
            "variant"
        )["score"]
        text = (f"At a gap of {claimed['gap'].iloc[0]}, a team of {team} scores {percent(blast)} "
                f"against Blast upgrades and {percent(raised)} against stats advances")  # fmt: skip
        findings.append(f"{text}.")
        charts.append(_curves("level-gap-advances", text, apart, "variant"))
    charts += [_levels_map(base, base_gaps, team)] if base["hero_level"].nunique() > 1 else []
    charts += [_variants_chart(table, gaps, team)] if table["variant"].nunique() > 1 else []
    findings += [f"{chart.title}." for chart in charts if chart.name in ("level-gap-by-level", "level-gap-variants")]
    note = "Intervals are 95%, over matchups. The score is wins plus half the draws."
    headline = Table(f"A villain {counted(claimed['gap'].iloc[0], 'Level')} up", table_of(claimed, columns), note)
    return Section("The Level gap", findings, charts, [headline, _gm_table(base, base_gaps)])


class LevelGap(CapesStudy):
    """The heroes' score by team size, Level gap and their own Level."""

    kind = "level-gap"
    section = _section
    heeds = ("builds", "precision", "headline_precision")
    as_target: ClassVar = {"teams": [4], "gaps": [CLAIMED_GAP], "hero_levels": [0], "variants": []}
    teams: Teams = Field(default=[1, 2, 3, 4, 5, 6])
    gaps: Levels = Field(default=list(range(9)))
    hero_levels: Levels = Field(default=[0, 2, 5])
    variants: list[Annotated[str, one_of(*VARIANTS)]] = Field(default=list(VARIANTS))
    """Each changes one thing, at the lowest hero Level at which it means something."""

    def measures(self, lab: Lab) -> list[Measure]:
        measures = []
        for variant in dict.fromkeys([BASE, *self.variants]):
            levels = [level for level in self.hero_levels if level or variant not in _HEROES_ADVANCES]
            if not levels:
                lab.notes.add(f'"{variant.capitalize()}" is left out: heroes of Level 0 have no advances.')
            for labels in grid(hero_level=levels if variant == BASE else levels[:1], team=self.teams, gap=self.gaps):
                main = variant == BASE and labels["hero_level"] == self.hero_levels[0]
                population = VARIANTS[variant](labels["team"], labels["gap"], labels["hero_level"])
                headline = main and labels["gap"] in (CLAIMED_GAP, CLAIMED_GAP + 1)
                measures.append(Measure({"variant": variant, **labels}, population, headline=headline, spread=headline))
        return measures


def crossing(x: pd.Series, y: pd.Series, level: float) -> float:
    """Where a falling curve first passes `level`, between its points: -inf if it starts below, inf if it never does."""
    xs, ys = x.to_numpy(float), y.to_numpy(float)
    below = np.flatnonzero(ys <= level)
    if not len(below) or below[0] == 0:
        return -np.inf if len(below) else np.inf
    return float(np.interp(level, ys[[below[0], below[0] - 1]], xs[[below[0], below[0] - 1]]))


def even_gaps(level_gap: pd.DataFrame) -> pd.DataFrame:
    """For each curve, the gap at which the heroes score 50%, and the whole gap nearest to that."""
    rows = []
    for (variant, level, team), curve in level_gap.groupby(["variant", "hero_level", "team"], sort=False):
        ends = {"even_gap": "score", "even_gap_low": "score_low", "even_gap_high": "score_high"}
        found = {name: crossing(curve["gap"], curve[column], 0.5) for name, column in ends.items()}
        if found["even_gap_low"] == -np.inf and curve["score_high"].iloc[0] >= 0.5:  # even at its first point
            found = {name: max(gap, curve["gap"].iloc[0]) for name, gap in found.items()}
        nearest = curve.iloc[int((curve["score"] - 0.5).abs().argmin())]
        at_nearest = {"nearest_gap": nearest["gap"], "nearest_score": nearest["score"], "nearest_draw": nearest["draw"]}
        rows.append(
            {
                "variant": variant,
                "hero_level": level,
                "team": team,
                **found,
                **at_nearest,
                "fights": curve["fights"].sum(),
            }
        )
    return pd.DataFrame(rows)
