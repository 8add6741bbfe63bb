"""What a search proposes: villains, house rules, or a better way to play."""

import tomllib

import pandas as pd
from matplotlib.figure import Figure

from simlab.errors import listed
from simlab.files import to_inline
from simlab.report import plots, words
from simlab.report.parts import Chart, Section, Table, table_of
from simlab.report.sections.rankings import scores_chart
from simlab.report.sections.sweeps import RATES
from simlab.report.words import Row, counted, percent

_TRUSTED_BELOW = 0.03


def even(table: pd.DataFrame) -> Section:
    wanted, within = table.attrs["wanted"], table.attrs["within"]
    aim, hits = f"a score of {100 * wanted:g}%, within {100 * within:g} points", table[table["hits"]]
    shown = hits if len(hits) else table[:1]
    shown = shown.assign(file=[f"{'even' if len(hits) else 'nearest'}-{k + 1}.toml" for k in range(len(shown))])
    title = f"{counted(len(hits), 'opposition gives', 'oppositions give')} this party {aim}"
    if hits.empty:
        title = f"Nothing found gives this party {aim}; the nearest gives {words.rate(table.iloc[0])}"
    findings = [
        f"{title}.",
        *(
            f"{row['file']} stalls: {percent(row['draw'])} of its fights are draws."
            for row in shown[shown["stalls"]].to_dict("records")
        ),
    ]
    shows = "The party's score against the nearest opposition of each kind, on fresh dice; grey is the aim."
    chart = scores_chart(
        "even-fights", title, shows, table.drop(columns="scenario"), "opposition", (wanted - within, wanted + within)
    )
    proposals = Table(
        "The proposals", table_of(shown, {"File": "file", "Villains": "villains", **RATES}), "Intervals are 95%."
    )
    return Section(
        "An even fight", findings, [chart], [proposals], dict(zip(shown["file"], shown["scenario"], strict=True))
    )


def _value(row: Row) -> str:
    return (
        words.amount(row, "value")
        if row["of"] == "value"
        else (words.gain if row["of"] == "gain" else words.rate)(row, "value")
    )


def _side_by_side(rows: pd.DataFrame, index: list[str]) -> pd.DataFrame:
    grid = rows.pivot_table("cell", index, "proposal", aggfunc="first", sort=False)
    grid = grid.rename(columns=lambda number: f"Proposal {number}" if number else "Before")
    return grid.reset_index().rename(columns={"what": "What", "case": "Case"}).fillna("").astype(str)


def tune(table: pd.DataFrame) -> Section:
    heads, targets = table.drop_duplicates("proposal"), table[table["part"] == "target"]
    proposals, worst = heads[1:], targets.groupby("proposal")["miss"].max()
    if heads["fixes"].iloc[0]:
        title = "The rules meet every target as they stand"
    elif proposals["fixes"].any():
        title = f"The smallest fix found is {proposals['change'].iloc[0]}"
    else:
        title = "No change found meets every target"
        title += "".join(
            f"; the nearest, {change}, misses by {100 * worst[1]:.1f} points" for change in proposals["change"]
        )
    findings = [f"{title}."]
    findings += [
        f"The search tried {counted(heads['tried'].iloc[0], 'set')} of numbers. "
        f"As they stand, the rules miss by {100 * worst[0]:.1f} points."
    ] * bool(worst[0])
    claims = table[table["part"] == "claim"]
    verdicts = claims.assign(verdict=claims["case"].str.split(":").str[0]).set_index(["proposal", "what"])["verdict"]
    for row in proposals.to_dict("records"):
        number, text = row["proposal"], f"Proposal {row['proposal']}: {row['change']}."
        if len(claims):
            moved = [
                f"“{what}” goes from {old} to {new}"
                for what, old in verdicts[0].items()
                if (new := verdicts[number][what]) != old
            ]
            text += f" {listed(moved)}." if moved else " No claim changes its verdict."
        findings.append(text)
    rules = [f"proposal {number}" if number else "before" for number in targets["proposal"]]
    shown = targets.assign(row=targets["case"].where(targets["case"] != "", targets["what"]), rules=rules)

    def draw(figure: Figure) -> None:
        for ax, rows in plots.panels(figure, shown, "what", share=False):
            first = rows.iloc[0]
            band = None if pd.isna(first["least"]) else (first["least"], first["most"])
            plots.dots(ax, rows, "row", "value", "rules", band, 1 if first["of"] == "value" else 100)
            ax.set_xlabel({"score": "Heroes' score (%)", "gain": "Gain (points)"}.get(first["of"], "Mean"))
        plots.legend(figure)

    height = shown["what"].nunique() * (
        0.3 + max(plots.dots_height(rows["row"], len(heads)) for _, rows in shown.groupby("what"))
    )
    shows = "Each target on fresh builds and dice, with tactics fitted again. Bars are 95% intervals; grey is the aim."
    cells = targets.assign(cell=[_value(row) + ", missed" * (row["miss"] > 0) for row in targets.to_dict("records")])
    tables = [Table("The targets", _side_by_side(cells, ["what", "case"]), "Intervals are 95%.")]
    if len(effects := table[table["part"] != "target"]):
        told = [
            row["case"] + (f" scores {words.rate(row, 'value')}" if row["part"] != "claim" else "")
            for row in effects.to_dict("records")
        ]
        tables.append(Table("Side effects", _side_by_side(effects.assign(cell=told), ["what"])))
    code = {f"Proposal {row['proposal']}": row["rules"] for row in proposals.to_dict("records")}
    return Section(
        "A house rule",
        findings,
        [Chart("tune-targets", title, shows, targets.drop(columns="rules"), draw, height)],
        tables,
        code=code,
    )


def _habits(table: pd.DataFrame) -> list[str]:
    """What the fighters do differently, the largest changes first."""
    old, new = (table.iloc[k, list(table.columns).index("scenario") + 1 :].astype(float) for k in (0, 1))
    change = ((new - old).abs() / (new + old + 1)).drop("survived").sort_values(ascending=False)
    return [
        (
            f"uses {name[5:]} {new[name]:.1f} times"
            if name.startswith("used ")
            else f"has {name.replace('_', ' ')} of {new[name]:.1f}"
        )
        + f" (was {old[name]:.1f})"
        for name in map(str, change.index[change > 0.04][:6])
    ]


def _way(tactics: object) -> str:
    if isinstance(tactics, dict):
        return "auto, with weights fitted to this fight" if "auto" in tactics else f"the script {to_inline(tactics)}"
    return str(tactics or "as before")


def tactics(table: pd.DataFrame) -> Section:
    (given, found), side = table.to_dict("records"), table.attrs["side"]
    title = f"Better play gains the {side} {words.points(found['gain'])} points"
    title += f": from {percent(given['score'], 1)} to {percent(found['score'], 1)}"
    files = {}
    if found["gain_low"] <= 0:
        title = f"The search found no clearly better way to play the {side}, who score {percent(given['score'], 1)}"
        findings = [f"{title}."]
    else:
        entries = tomllib.loads(found["scenario"])[side]
        ways = [
            f"{entry.get('name', f'entry {k + 1}')} plays {_way(entry.get('tactics'))}"
            for k, entry in enumerate(entries)
        ]
        findings, files = [f"{title}.", words.sentence(f"{listed(ways)}.")], {"better-play.toml": found["scenario"]}
        findings += [f"In the mean fight, each fighter now {listed(habits)}."] if (habits := _habits(table)) else []
    trust = (
        "The odds as given are sound, as far as this search can tell."
        if found["gain_high"] < _TRUSTED_BELOW
        else "Allow that much for players who know this fight well."
    )
    findings.append(f"On fresh dice the gain is {words.gain(found)} points (95%). {trust}")
    rows = table.drop(columns="scenario")
    chart = scores_chart(
        "tactics-gain", title, f"The {side}' score, on dice that the search never met.", rows, "play", None
    )
    return Section(
        "Better play", findings, [chart], [Table("The odds", table_of(rows, {"Play": "play", **RATES}))], files
    )
