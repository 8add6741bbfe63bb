"""Builds in order: a tournament, the strongest builds and the metagame."""

import pandas as pd
from matplotlib.figure import Figure

from simlab import stats
from simlab.errors import listed
from simlab.games.contract import numbered
from simlab.report import plots, words
from simlab.report.parts import Chart, Section, Table, table_of
from simlab.report.sections.sweeps import RATES
from simlab.report.words import counted, percent
from simlab.studies.tournament import ranking

_MOST_NAMED = 40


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
    return Chart(name, title, shows, table, draw, min(5.6, 1.9 + 0.3 * len(order)))


def _roster(table: pd.DataFrame) -> pd.DataFrame:
    """The builds' own columns, which come first."""
    return table.iloc[:, : list(table.columns).index("build")]


def tournament(table: pd.DataFrame) -> Section:
    ranks = ranking(table)
    first, last = ranks.iloc[0], ranks.iloc[-1]
    title = f"{first['name']} leads with a score of {percent(first['score'])}"
    title += f"; {last['name']} is last with {percent(last['score'])}"
    findings = [f"Of {counted(len(ranks), 'character')}, {title}."]
    if len(close := ranks["name"][1:][ranks["score_high"][1:] >= first["score_low"]]):
        findings.append(f"The leader's interval overlaps that of {words.some(close)}.")
    # Each fight has two rows, so each row counts half.
    halved = ranks.assign(fights=ranks["fights"] / 2)

    def draw(figure: Figure) -> None:
        plots.curves(ax := figure.subplots(), ranks.assign(rank=range(1, len(ranks) + 1)), "rank", "score")
        plots.score_axis(ax, words.band(table), "Score (%)")
        ax.set_xlabel("Rank")

    shows = "Each character's score against all the others; grey is even."
    chart = scores_chart("ranking", title, shows, halved, "name", words.band(table))
    chart = (
        chart
        if len(ranks) <= _MOST_NAMED
        else Chart("ranking", title, f"{shows} The band is the 95% interval.", halved, draw)
    )
    pairs = table.assign(fights=table[["wins", "losses", "draws"]].sum(axis=1) / 2)
    even = percent(pairs["score"].between(*words.band(table)).mean())
    matrix = _matrix("matrix", f"{words.sentence(even)} of the pairings are even", pairs, list(ranks["name"]))
    findings.append(f"{matrix.title} ({words.band_in_words(table)}).")
    columns = {"Rank": "rank", "Name": "name", **RATES}
    return Section(
        "A tournament",
        findings,
        [chart, matrix],
        [Table("The ranking", table_of(ranks, columns), "Intervals are 95%.")],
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
    settled = "It has settled" if first["reply_gain"] <= about["tolerance"] else "The budget ran out before it settled"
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
