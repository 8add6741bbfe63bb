"""How many Levels above a team is an even fight? For any game whose builds have a `level`."""

from collections.abc import Collection
from functools import partial
from typing import Annotated, Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import AfterValidator, Field
lazy from matplotlib.figure import Figure

from simlab import stats
from simlab.errors import InputError, listed
from simlab.games.measures import Group, Measure, Population
from simlab.sections import Chart, Section, Table, plots, words
from simlab.sections.charts import RATES
from simlab.sections.words import Row, counted, percent
from simlab.studies.lab import Lab, grid
from simlab.studies.party import OfAParty, party_level
from simlab.studies.sampler import Sampler, is_strong

Distinct = AfterValidator(lambda numbers: sorted(set(numbers)))
Teams = Annotated[list[Annotated[int, Field(ge=1, le=20)]], Field(min_length=1), Distinct]
Levels = Annotated[list[Annotated[int, Field(ge=0, le=50)]], Field(min_length=1), Distinct]
TEAM = 4
"""The size of the team that sentences are about."""
_USUAL_GAPS = range(9)
_GAP = "Villain's Levels above the heroes"


def _at_level(sampler: Sampler, count: int, level: int) -> Group:
    """Where the game generates builds of a Level, their other numbers follow it. Otherwise it alone is set."""
    builds = sampler.default_builds
    if "level" in sampler.game.recipe.model_fields and "roster" not in builds and not is_strong(builds):
        return Group(count=count, builds={**builds, "level": level})
    return Group(count=count, set={"level": level})


def _villain_fight(sampler: Sampler, team: int, gap: int, hero_level: int) -> Population:
    return Population([_at_level(sampler, team, hero_level)], [_at_level(sampler, 1, hero_level + gap)])


def starting_level(sampler: Sampler) -> int | None:
    """The Level that the game starts at, or None if the builds of both sides can't be given one."""
    stated = sampler.game.recipe.model_fields.get("level"), sampler.setting({}).columns().get("level")
    defaults = [each.default for each in stated if each and isinstance(each.default, int)]
    tried = [*defaults, 0, 1] if any(stated) else []
    return next((level for level in tried if not sampler.refusal(_villain_fight(sampler, 1, 0, level))), None)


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
        labels = {"variant": variant, "hero_level": level, "team": team}
        rows.append(labels | found | at_nearest | {"fights": curve["fights"].sum()})
    return pd.DataFrame(rows)


def heroes_in_words(team: int) -> str:
    return counted(team, "hero", "heroes")


def nearest(values: pd.Series, wanted: int) -> int:
    return int(values.iloc[int((values - wanted).abs().argmin())])


def gap_in_words(gap: float, table: pd.DataFrame) -> str:
    return {np.inf: f"over {table['gap'].max()}", -np.inf: f"under {table['gap'].min()}"}.get(gap, f"{gap:.1f}")


def fight_in_words(team: int, level: int, hero_level: int = 0) -> str:
    heroes = f"{words.spelt(team)} {f'Level {hero_level} ' * bool(hero_level)}{'hero' if team == 1 else 'heroes'}"
    return f"{heroes} against a Level {level} villain"


def _answer(shown: pd.DataFrame) -> tuple[str, str]:
    """Whether that gap is even, as a title and as a sentence."""
    gap, level = shown["gap"].iloc[0], shown["hero_level"].iloc[0]
    lead = f"A villain {words.spelt(gap)} {'Level' if gap == 1 else 'Levels'} up"
    verdicts = np.array([stats.verdict(a, b, words.band(shown)) for a, b in shown[["score", "draw"]].to_numpy()])
    title = f"{lead} is not an even fight for a team of {listed(shown['team'], 'or')}"
    if len(even := shown["team"][verdicts == "even"]):
        title = f"{lead} is an even fight {'only ' if len(even) < len(shown) else ''}for a team of {listed(even, 'or')}"
    first, *rest = zip(shown["team"], map(percent, shown["score"]), strict=True)
    scores = [
        f"{heroes_in_words(first[0])} score{'s' if first[0] == 1 else ''} {first[1]}",
        *(f"{n} score {s}" for n, s in rest),
    ]
    text = f"{title}. At Level {level}, {listed(scores)}."
    if len(stalled := shown["team"][verdicts == "stalls"]):
        text += f" With a team of {listed(stalled, 'or')}, over {stats.STALLS_ABOVE:.0%} of fights stall into a draw."
    return title, text


def curves_chart(name: str, title: str, table: pd.DataFrame, panel: str | None = None) -> Chart:
    def draw(figure: Figure) -> None:
        for ax, rows in plots.panels(figure, table, panel, 2):
            plots.curves(ax, rows, "gap", "score", "team")
            plots.score_axis(ax, words.band(table))
            plots.mark_crossings(ax)
            ax.set_xlabel(_GAP)
            ax.label_outer()
        plots.legend(figure, "Heroes in the team")

    level, variant = table["hero_level"].iloc[0], "" if panel else f", with {table['variant'].iloc[0]}"
    shows = f"The score of Level {level} heroes against one villain{variant}. Bands are 95% intervals; grey is even."
    return Chart(name, title, f"{shows} {plots.CROSSES}", table, draw, 3.2 if panel else 3.6)


def _levels_map(base: pd.DataFrame, gaps: pd.DataFrame, team: int) -> Chart:
    ends = [gaps[gaps["team"] == team].iloc[k] for k in sorted({0, gaps["hero_level"].nunique() - 1})]
    title = f"For {heroes_in_words(team)}, an even villain is " + listed(
        f"{gap_in_words(r['even_gap'], base)} Levels up when they are Level {r['hero_level']}" for r in ends
    )

    def draw(figure: Figure) -> None:
        for ax, rows in plots.panels(
            figure, base.assign(level="Level " + base["hero_level"].astype(str) + " heroes"), "level"
        ):
            plots.heat_map(ax, rows, "team", "gap", "score", label="Score (%)")
            ax.set_ylabel("Heroes")
        ax.set_xlabel(_GAP)

    shows = f"The heroes' score against one villain; pale is even. {words.cell_margin(base, 'score')}"
    height = 0.3 + base["hero_level"].nunique() * (0.6 + 0.22 * base["team"].nunique())
    return Chart("level-gap-by-level", title, shows, base, draw, height)


def _gm_table(base: pd.DataFrame, gaps: pd.DataFrame) -> Table:
    least, most = words.band(base)

    def advice(row: Row) -> str:
        if not np.isfinite(row["even_gap"]) and not least <= row["nearest_score"] <= most:
            return gap_in_words(row["even_gap"], base).replace(" ", " +")
        star = "*" if row["nearest_draw"] > stats.STALLS_ABOVE else ""
        return f"+{row['nearest_gap']} ({percent(row['nearest_score'])}){star}"

    cells = gaps.assign(advice=[advice(row) for row in gaps.to_dict("records")]).pivot(
        index="team", columns="hero_level", values="advice"
    )
    cells = cells.rename(columns="Level {} heroes".format).rename_axis(index="Team", columns=None).reset_index()
    note = "The Levels to put one villain above the team for the most even fight, and the heroes' score there."
    if (gaps["nearest_draw"] > stats.STALLS_ABOVE).any():
        note += f" *Over {stats.STALLS_ABOVE:.0%} of these fights are draws."
    return Table("For the GM: an even villain", cells.astype(str), note)


def _section(table: pd.DataFrame) -> Section:
    base = table[table["variant"] == table["variant"].iloc[0]]
    main = base[base["hero_level"] == base["hero_level"].min()]
    base_gaps, gaps, claimed = even_gaps(base), even_gaps(main), table.attrs["claimed_gap"]
    met = gaps[np.isfinite(gaps["even_gap"])]
    team = nearest((met if claimed is None and len(met) else gaps)["team"], TEAM)
    of_team = gaps[gaps["team"] == team].iloc[0]
    shown = main[main["gap"] == (of_team["nearest_gap"] if claimed is None else nearest(main["gap"], claimed))]
    evens = listed(f"{gap_in_words(row['even_gap'], main)} for {row['team']}" for row in gaps.to_dict("records"))
    title, answer = _answer(shown)
    findings = [answer, f"By the size of the team, the villain's lead in Levels that makes an even fight is {evens}."]
    if claimed is None:
        title = f"For {heroes_in_words(team)}, an even villain is {gap_in_words(of_team['even_gap'], main)} Levels up"
        findings.insert(0, f"{title}.")
    charts, columns = [curves_chart("level-gap-curves", title, main)], {"Team": "team", **RATES}
    if "p10" in shown and shown["p10"].notna().all():
        row = shown[shown["team"] == team].iloc[0]
        findings.append(
            ("The average hides lopsided fights. " if row["share_even_high"] < 0.5 else "")
            + f"For {heroes_in_words(team)} against a villain {counted(row['gap'], 'Level')} up, "
            f"one matchup in ten scores under "
            f"{percent(row['p10'])} and one in ten over {percent(row['p90'])}; about "
            f"{words.rate(row, 'share_even', 0)} are even."
        )
        columns |= {"Middle 80% of matchups": lambda row: f"{percent(row['p10'])} to {percent(row['p90'])}"}
        columns |= {"Even matchups": lambda row: words.rate(row, "share_even", 0)}
    if base["hero_level"].nunique() > 1:
        charts.append(_levels_map(base, base_gaps, team))
        findings.append(f"{charts[-1].title}.")
    note = "Intervals are 95%, over matchups. The score is wins plus half the draws."
    headline = Table.of(f"A villain {counted(shown['gap'].iloc[0], 'Level')} up", shown, columns, note)
    return Section("The Level gap", findings, charts, [headline, _gm_table(base, base_gaps)])


class LevelGap(OfAParty):
    """The heroes' score by team size, Level gap and their own Level."""

    kind = "level-gap"
    section = _section
    as_target: ClassVar = {"teams": [TEAM], "gaps": [3]}
    claimed_gap: ClassVar[int | None] = None
    """The gap that the game's rules call even."""
    usual_variant: ClassVar[str] = "generated builds"
    teams: Teams = Field(default=[1, 2, 3, 4, 5, 6])
    gaps: Levels | None = None
    """Without these, 0 to 8, as far as the game's Levels go."""
    hero_levels: Levels | None = None
    """Without these, the Level that the game starts at."""

    def unused(self, builds: Collection[str]) -> set[str]:
        return {"level"}.intersection(builds)

    def about(self, lab: Lab) -> dict[str, Any]:
        return super().about(lab) | {"claimed_gap": self.claimed_gap}

    def case_in_words(self, lab: Lab, measure: Measure) -> str:
        labels = measure.labels
        fight = fight_in_words(labels["team"], labels["hero_level"] + labels["gap"], labels["hero_level"])
        return fight + ("" if labels["variant"] == self.usual_variant else f" ({labels['variant']})")

    def sizes(self, lab: Lab, start: int) -> tuple[list[int], list[int]]:
        """The teams' sizes and the heroes' Levels: a party's own, if there is one."""
        if self.heroes is None:
            return self.teams, self.hero_levels or [start]
        party = self.party("teams", "hero_levels")
        return [sum(group.count for group in party)], [party_level(lab, party, start)]

    def with_party(self, population: Population, **edits: Any) -> Population:
        if self.heroes is None:
            return population
        return population._replace(heroes=[group.edited({"set": edits}) for group in self.party()])

    def measures(self, lab: Lab) -> list[Measure]:
        if (start := starting_level(lab.sampler)) is None:
            refusal = lab.sampler.refusal(Population([Group()], [Group()]))
            raise refusal or InputError(f"these builds of {lab.game.system} can't be given a level", fix="use a sweep")
        fight, (teams, levels) = partial(_villain_fight, lab.sampler), self.sizes(lab, start)
        gaps = self.gaps or [g for g in _USUAL_GAPS if not g or not lab.sampler.refusal(fight(1, g, levels[-1]))]
        return [
            Measure({"variant": self.usual_variant, **labels}, self.with_party(fight(**labels)))
            for labels in grid(hero_level=levels, team=teams, gap=gaps)
        ]
