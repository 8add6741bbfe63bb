"""Capes vs Cloaks encounters: the Level gap, henchmen, and what moves them."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from simlab import stats
from simlab.errors import listed
from simlab.report import plots, words
from simlab.report.parts import Chart, Section, Table, table_of
from simlab.report.sections.sweeps import RATES, gains_chart
from simlab.report.words import Row, counted, percent
from simlab.studies.capes_vs_cloaks.contexts import TEAM
from simlab.studies.capes_vs_cloaks.level_gap import BASE, CLAIMED_GAP, even_gaps

_GAP = "Villain's Levels above the heroes"
_BY_ADVANCES = ("villain takes Blast upgrades", "villain takes stats advances")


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
    title = f"{lead} is an even fight {'only ' * (len(even) < len(rows))}for a team of {listed(even, 'or')}"
    title = title if even else f"{lead} is not an even fight for a team of {teams}"
    scores = listed(percent(row["score"]) for row in rows)
    stalls = (
        f" With a team of {listed(stalled, 'or')}, over {stats.STALLS_ABOVE:.0%} of fights stall into a draw."
        * bool(stalled)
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
    stalls = f" *Over {stats.STALLS_ABOVE:.0%} of these fights are draws." * bool(
        (gaps["nearest_draw"] > stats.STALLS_ABOVE).any()
    )
    return Table("For the GM: an even villain", cells.astype(str), note + stalls)


def level_gap(table: pd.DataFrame) -> Section:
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


def henchmen(table: pd.DataFrame) -> Section:
    table = table.assign(
        side=[f"{_heroes(team)}, {play}" for team, play in zip(table["team"], table["play"], strict=True)]
    )
    least, findings = words.band(table, "handles")[0], []
    for _, rows in table.groupby("side", sort=False):
        handled = rows[(rows["score"] >= least).cummin()]
        row = handled.iloc[-1] if len(handled) else rows.iloc[0]
        who = f"In {row['play']} play, {'one hero' if row['team'] == 1 else f'a team of {row.team}'}"
        crowd = "at least " * (len(handled) == len(rows)) + counted(row["henchmen"], "henchman", "henchmen")
        verb = "handles" if len(handled) else "doesn't handle"
        findings.append(
            f"{who} {verb} {crowd}: a score of {percent(row['score'])}, for {row['hp_lost']:.0f} HP a hero."
        )

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        plots.curves(left, table, "per_hero", "score", "side")
        plots.score_axis(left, words.band(table, "handles"))
        plots.curves(right, table, "per_hero", "hp_lost", "side", scale=1)
        left.set_xlabel("Henchmen for each hero")
        right.set(xlabel="Henchmen for each hero", ylabel="HP that each hero loses")
        plots.legend(figure)

    meaning = f"“Handles” is a score of {words.band_in_words(table, 'handles')}"
    shows = f"Level 0 heroes against henchmen, with 95% intervals. {meaning}, in grey."
    columns = {
        "Heroes": "side",
        "Henchmen": "henchmen",
        **RATES,
        "HP lost a hero": lambda row: words.amount(row, "hp_lost"),
    }
    chart = Chart("henchmen-curves", findings[0].split(":")[0], shows, table, draw)
    return Section(
        "Henchmen", [*findings, f"{meaning}."], [chart], [Table("Every fight", table_of(table, columns), folded=True)]
    )


def sensitivity(table: pd.DataFrame) -> Section:
    findings, charts, is_ruling = [], [], table["change"].str.contains(" = ")
    for name, noun, rows in ("rulings", "ruling", table[is_ruling]), ("styles", "change of play", table[~is_ruling]):
        if len(rows):
            top = rows.iloc[int(rows["gain"].abs().argmax())]
            title = f"The {noun} that matters most is “{top['change']}”"
            title += f": {words.points(top['gain'])} points for {top['question']}"
            small = (rows.assign(size=rows["gain"].abs()).groupby("change")["size"].max() < 0.02).sum()
            findings.append(
                f"{title}."
                + f" {small} of the {rows['change'].nunique()} tried move no answer by 2 points." * bool(small)
            )
            shows = "The change in the heroes' score from the study's own setting, on the same builds and dice."
            charts.append(
                gains_chart(
                    f"sensitivity-{name}",
                    title,
                    shows,
                    rows,
                    "change",
                    "question",
                    axis="Change in the heroes' score (points)",
                )
            )
    columns = {
        "Change": "change",
        "Fight": "question",
        "Before": lambda row: percent(row["baseline"], 1),
        "Change in points": words.gain,
    }
    return Section(
        "What the answers rest on", findings, charts, [Table("Every change", table_of(table, columns), folded=True)]
    )
