"""Builds in order: a tournament, the strongest builds and the metagame."""

from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import special

from simlab import stats
from simlab.errors import listed
from simlab.games.contract import numbered
from simlab.report import plots, words
from simlab.report.parts import Chart, Section, Table, table_of
from simlab.report.sections.sweeps import RATES
from simlab.report.words import counted, percent
from simlab.studies.spread import share_even
from simlab.studies.tournament import ranking

_MOST_NAMED, _ENOUGH_PAIRS = 40, 40
_BY_LUCK = 0.005
"""How seldom luck alone must give a tournament's results, for them to tell its characters apart."""
_RESULTS = ["wins", "losses", "draws"]


def scores_chart(name: str, title: str, shows: str, table: pd.DataFrame, label: str, band: plots.Band | None) -> Chart:
    def draw(figure: Figure) -> None:
        plots.dots(ax := figure.subplots(), table, label, "score", mark=band)
        ax.set_xlabel("Score (%)")

    return Chart(name, title, f"{shows} Bars are 95% intervals.", table, draw, plots.dots_height(table[label]))


def _matrix(name: str, title: str, table: pd.DataFrame, order: list[str], labels: list[str] | None = None) -> Chart:
    """`labels` replace the rows' names."""
    rows = table.astype(dict.fromkeys(("name", "foe"), pd.CategoricalDtype(order, ordered=True)))
    rows["name"] = rows["name"].cat.rename_categories(dict(zip(order, labels or order, strict=True)))

    def draw(figure: Figure) -> None:
        plots.heat_map(ax := figure.subplots(), rows, "name", "foe", "score", label="Score (%)")
        ax.set_xlabel("Foe")

    shows = f"Each row's score against each column. {words.cell_margin(table, 'score')}"
    return Chart(name, title, shows, table, draw, min(5.6, 1.9 + 0.3 * len(order)), int(_once(table)["fights"].sum()))


def _once(table: pd.DataFrame) -> pd.DataFrame:
    """One row for each pair, which may have a row from either side."""
    names = np.sort(pd.factorize(table[["name", "foe"]].to_numpy().ravel())[0].reshape(-1, 2), axis=1)
    return table[~pd.DataFrame(names).duplicated().to_numpy()]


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


def _roster(table: pd.DataFrame) -> pd.DataFrame:
    """The builds' own columns, which come first."""
    return table.iloc[:, : list(table.columns).index("build")]


def tournament(table: pd.DataFrame) -> Section:
    ranks, pairs = ranking(table), _once(table)
    first, last, told_apart = ranks.iloc[0], ranks.iloc[-1], _told_apart(table, pairs)
    if told_apart:
        title = f"{first['name']} leads with a score of {percent(first['score'])}"
        title += f"; {last['name']} is last with {percent(last['score'])}"
        findings = [f"Of {counted(len(ranks), 'character')}, {title}."]
        if len(close := ranks["name"][1:][ranks["score_high"][1:] >= first["score_low"]]):
            findings.append(f"The leader's interval overlaps that of {words.some(close)}.")
        pairings, in_full = _even_pairings(pairs, words.band(table))
        findings.append(f"{in_full} Even is a score of {words.band_in_words(table)}.")
    else:
        title = pairings = f"Nothing tells these {counted(len(ranks), 'character')} apart"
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
    matrix = _matrix("matrix", pairings, table, list(ranks["name"]))
    columns = {"Rank": "rank", "Name": "name", **RATES}
    return Section(
        "A tournament",
        findings,
        [replace(chart, fights=matrix.fights), matrix],
        [
            Table(
                "The ranking", table_of(ranks, columns), "Intervals are 95%." + " The order is luck." * (not told_apart)
            )
        ],
    )


def best(table: pd.DataFrame) -> Section:
    first = table.iloc[0]
    title = f"The strongest build found, {first['build']}, scores {percent(first['score'])}"
    findings = [f"{title}: {words.rate(first)} on dice that the search never met."]
    if idle := [name for name in table.attrs["unplayed"] if table["build"].str.contains(name, regex=False).any()]:
        findings.append(f"No combat rules, so as good as an empty pick: {listed(idle)}.")
    shown = table.assign(build=numbered(list(table["build"])))
    chart = scores_chart(
        "best-builds", title, "The best build of each kind, scored again on fresh dice.", shown, "build", None
    )
    builds = Table("The builds", table_of(table, {"Build": "build", **RATES}), "Intervals are 95%.")
    return Section("The strongest builds", findings, [chart], [builds], {"best-roster.csv": _roster(table)})


def metagame(table: pd.DataFrame) -> Section:
    mix = table.drop_duplicates("name")
    first, about = mix.iloc[0], table.attrs
    title = (
        f"The metagame is a mix of {counted(len(mix), 'build')}, led by {first['build']} at {percent(first['weight'])}"
    )
    settled = "It has settled" if first["settled"] else "The budget ran out before it settled"
    findings = [
        f"{title}.",
        f"{settled}: of a pool of {first['pool']}, "
        f"the last best reply gains {words.gain(first, 'reply_gain')} points on the mix.",
    ]
    draws = (table["draw"] * table["weight"] * table["foe"].map(mix.set_index("name")["weight"])).sum()
    stalls = ", so it stalls" if draws > stats.STALLS_ABOVE else ""
    findings.append(f"{words.sentence(percent(draws))} of the fights within the mix are draws{stalls}.")
    taken = {
        option for cell in _roster(mix).drop(columns="name").to_numpy().ravel() for option in str(cell).split(", ")
    }
    if unused := [option for option in about["options"] if option not in taken]:
        findings.append(f"No build in the mix takes {listed(unused, 'or')}.")
    findings += [f"No combat rules, so not judged: {listed(about['unplayed'])}."] * bool(about["unplayed"])

    def countered_by(row: words.Row) -> str:
        foes = table[(table["name"] == row["name"]) & (table["score_high"] < words.band(table)[0])].sort_values("score")
        return listed(f"{foe['foe']} ({percent(1 - foe['score'])})" for foe in foes[:3].to_dict("records")) or "none"

    columns = {
        "Name": "name",
        "Build": "build",
        "Share": lambda row: percent(row["weight"], 1),
        "Countered by": countered_by,
    }
    note = "A counter is a build of the mix that clearly beats it, with that build's score."
    labels = [f"{k}. {build}" for k, build in enumerate(mix["build"], 1)]
    files = {"metagame-roster.csv": _roster(mix)}
    return Section(
        "The metagame",
        findings,
        [_matrix("metagame-matrix", title, table, list(mix["name"]), labels)],
        [Table("The mix", table_of(mix, columns), note)],
        files,
    )
