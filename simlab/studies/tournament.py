"""Who beats whom in a roster? Every pair fights a duel."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field
lazy from matplotlib.figure import Figure
lazy from scipy import special

from simlab import stats
from simlab.errors import InputError
from simlab.games.contract import numbered
from simlab.games.measures import Group
from simlab.sections import Chart, Section, Table, plots, words
from simlab.sections.charts import RATES, each_pair_once, matrix_chart, scores_chart
from simlab.sections.ranks import leaders, ranked_table
from simlab.sections.words import counted, percent
from simlab.studies.about import about
from simlab.studies.duels import duels, each_way
from simlab.studies.lab import Lab
from simlab.studies.spread import share_even
from simlab.studies.study import Study

_MOST_NAMED, _ENOUGH_PAIRS = 40, 40
_BY_LUCK = 0.005
"""How seldom luck alone must give a tournament's results, for them to tell its characters apart."""
_RESULTS = ["wins", "losses", "draws"]
MAX_CHARACTERS = 1_000


def names_of(rows: list[dict[str, Any]]) -> list[str]:
    return numbered([str(row.get("name", f"Character {k + 1}")) for k, row in enumerate(rows)])


def _told_apart(table: pd.DataFrame, pairs: pd.DataFrame) -> bool:
    """Whether the pairings as a whole, or any one character, stray further from level than luck takes them."""

    def strays(results: pd.DataFrame) -> pd.Series:
        return ((results["wins"] - results["losses"]) ** 2 / (results["wins"] + results["losses"])).dropna()

    by_pair, by_name = strays(pairs), strays(table.groupby("name", observed=True)[_RESULTS].sum())
    if by_pair.empty:
        return False
    chances = special.chdtrc(len(by_pair), by_pair.sum()), len(by_name) * special.chdtrc(1, by_name.max())
    return bool(min(chances) < _BY_LUCK)


def _even_pairings(pairs: pd.DataFrame, band: plots.Band) -> tuple[str, str]:
    """As a title, and in full."""
    even = int(((pairs["score_low"] >= band[0]) & (pairs["score_high"] <= band[1])).sum())
    uneven = int(((pairs["score_high"] < band[0]) | (pairs["score_low"] > band[1])).sum())
    unsure, count = len(pairs) - even - uneven, counted(len(pairs), "pairing")
    title = f"Of {count}, {even:,} {'is' if even == 1 else 'are'} clearly even and {uneven:,} clearly not"
    text = f"{title}{f'; {unsure:,} would need more fights to tell' if unsure else ''}."
    if unsure and len(pairs) >= _ENOUGH_PAIRS:
        share = np.clip(share_even(pairs[_RESULTS].to_numpy(), band), even / len(pairs), 1 - uneven / len(pairs))
        text += f" Allowing for luck, about {percent(share)} are even."
    return title, text


def _section(table: pd.DataFrame) -> Section:
    ranks, pairs = ranking(table), each_pair_once(table)
    first, last, told_apart = ranks.iloc[0], ranks.iloc[-1], _told_apart(table, pairs)
    if told_apart:
        best, worst = (list(leaders(ranks, "score", lowest)["name"]) for lowest in (False, True))
        title = f"{best[0]} leads with a score of {percent(first['score'])}"
        if best[1:]:
            title = f"{words.some(best, 3)} tie for the lead, with scores of up to {percent(first['score'])}"
        if not set(best) & set(worst):
            title += (
                f"; {words.some(worst, 3)} {'tie for last, down to' if worst[1:] else 'is last with'} "
                f"{percent(last['score'])}"
            )
        findings = [f"Of {counted(len(ranks), 'character')}, {title}."]
        pairings, in_full = _even_pairings(pairs, words.band(table))
        findings.append(f"{in_full} Even is a score of {words.band_in_words(table)}.")
    else:
        title, pairings = (
            f"Nothing tells these {counted(len(ranks), 'character')} apart",
            "No pairing clearly favours either side",
        )
        scores = f"{percent(last['score'], 1)} to {percent(first['score'], 1)}"
        findings = [f"{title}: their scores, from {scores}, differ no more than luck makes them."]

    def draw(figure: Figure) -> None:
        plots.curves(ax := figure.subplots(), ranks.assign(rank=range(1, len(ranks) + 1)), "rank", "score")
        plots.score_axis(ax, words.band(table), "Score (%)")
        ax.set_xlabel("Rank")

    shows = "Each character's score against all the others; grey is even."
    if len(ranks) <= _MOST_NAMED:
        chart = scores_chart("ranking", title, shows, ranks, "name", words.band(table))
    else:
        chart = Chart("ranking", title, f"{shows} The band is the 95% interval.", ranks, draw)
    matrix = matrix_chart("matrix", pairings, table, list(ranks["name"]))
    order = ranked_table("The ranking", ranks, {"Name": "name", **RATES}, "score", most=len(ranks))
    if not told_apart:
        order = Table.of("The ranking", ranks, {"Name": "name", **RATES}, "Intervals are 95%. The order is luck.")
    return Section("A tournament", findings, [replace(chart, fights=matrix.fights), matrix], [order])


class Tournament(Study):
    """Every character against every other. `simlab.ranking` sums it up."""

    kind = "tournament"
    section = _section
    first_argument = "roster"
    heeds = ()
    roster: list[dict[str, Any]] = Field(min_length=2, max_length=MAX_CHARACTERS)
    fights: int = Field(default=200, ge=1, le=10**9)
    """For each pair, half of them each way round."""

    def about(self, lab: Lab) -> dict[str, Any]:
        has_tactics = any("tactics" in row for row in self.roster) and lab.terms.tactics is None
        tactics = {"tactics": "as the roster lists them"} if has_tactics else {}
        return about(lab) | {"builds": f"a roster of {len(self.roster)}"} | tactics

    def run(self, lab: Lab) -> pd.DataFrame:
        """A row for each character against each other one."""
        if not lab.game.symmetric:
            raise InputError(f"in {lab.game.system} the two sides play by different rules, so characters can't duel")
        lab.sampler.note_own_tactics(self.roster)
        builds, count = lab.sampler.as_played(pd.DataFrame(self.roster), Group()), len(self.roster)
        sheets = lab.setting.sheets(builds, villains=False, foes=np.ones(count, np.int64))
        pairs = np.stack(np.triu_indices(count, 1), axis=1).astype(np.int32)
        fights = 2 * each_way(self.fights)
        lab.runner.announce("Playing", lab.runner.fights + len(pairs) * fights)
        outcomes = duels(lab, sheets, pairs, pairs @ np.array([MAX_CHARACTERS, 1]), fights)
        lab.count(self.roster, len(pairs) * fights)
        pairs, outcomes = np.vstack([pairs, pairs[:, ::-1]]), np.vstack([outcomes, stats.for_the_other_side(outcomes)])
        order, names = np.lexsort(pairs.T[::-1]), pd.Index(names_of(self.roster))
        pairs, outcomes = pairs[order], outcomes[order]
        table = {side: pd.Categorical.from_codes(pairs[:, k], names) for k, side in enumerate(("name", "foe"))}
        counts = dict(zip(_RESULTS, outcomes.T, strict=True))
        return pd.DataFrame({**table, **stats.results(outcomes, "win"), **counts, "fights": fights})


def ranking(tournament: pd.DataFrame) -> pd.DataFrame:
    """Each character's results against all the others, best first. The intervals are for this roster alone."""
    totals = tournament.groupby("name", observed=True)[["wins", "losses", "draws"]].sum()
    outcomes, fights = totals.to_numpy(), totals.sum(axis=1).to_numpy()
    table = pd.DataFrame({"name": totals.index.astype(str), **stats.results(outcomes, "win", "draw"), "fights": fights})
    table = table.sort_values("score", ascending=False, kind="stable", ignore_index=True)
    table.insert(0, "rank", table["score"].rank(method="min", ascending=False).astype(int))
    return table
