"""What the study of a new power found, in words and charts."""

import pandas as pd

from simlab.errors import listed
from simlab.games.capes_vs_cloaks.studies.contexts import FIELD_IN_WORDS
from simlab.games.capes_vs_cloaks.studies.plays import UNUSED
from simlab.sections import Section, Table, ranks, words
from simlab.sections.charts import dots_chart, gains_chart
from simlab.sections.words import Row

AVERAGE, ONE_FIGHT, MATCH = "average", "one fight", "match"
AS_WRITTEN = "nothing"


def _place(name: str, averages: pd.DataFrame) -> str:
    new, others = averages[averages["power"] == name].iloc[0], averages[averages["power"] != name]
    others = others.sort_values("gain", ascending=False)
    above, below = others[others["gain_low"] > new["gain_high"]], others[others["gain_high"] < new["gain_low"]]
    level = others.drop(index=[*above.index, *below.index])["power"]
    text = f"{name} is worth {words.points(new['gain'])} points of score"
    if len(level):
        nearest = (others.loc[level.index, "gain"] - new["gain"]).abs().sort_values().index[:2]
        return f"{text}, about as much as {listed(level[nearest], 'or')}"
    neighbours = [f"less than {each}" for each in above["power"][-1:]] + [f"more than {p}" for p in below["power"][:1]]
    return f"{text}: {listed(neighbours)}" + (", the best of the rest" if above.empty else "")


def _where(row: Row) -> str:
    return f"{row['context']} {FIELD_IN_WORDS[row['field']]}"


def _with_its_ties(rows: pd.DataFrame) -> str:
    ties = f" and in {words.counted(len(rows) - 1, 'other fight')}" * (len(rows) > 1)
    return f"{_where(rows.iloc[0])} ({words.points(rows['gain'].iloc[0])}){ties}"


def _version(row: Row) -> str:
    if row["changed"] == AS_WRITTEN:
        return "no change"
    return f"a cost of {row['value']} Energy" if row["changed"] == "cost" else f"a roll of {row['value']}"


def _match(name: str, like: str, rows: pd.DataFrame) -> str:
    row = rows.iloc[int(rows["lead"].abs().argmin())]
    lead, what = words.gain(row, "lead"), "cost" if row["changed"] == "cost" else "number of dice"
    if row["changed"] == AS_WRITTEN and not row["lead_low"] <= 0 <= row["lead_high"]:
        return f"As written, it is {'stronger' if row['lead'] > 0 else 'weaker'} than {like}, by {lead} points."
    if row["lead_low"] <= 0 <= row["lead_high"]:
        return f"With {_version(row)}, {name} matches {like}: the difference is {lead} points."
    if isinstance(row["limit"], str) and (row["limit"] == "weakest") == (row["lead"] > 0):
        return f"No {what} that was tried matches {like}: even with {_version(row)}, the difference is {lead} points."
    return f"With {_version(row)}, {name} comes nearest to {like}: the difference is {lead} points."


def section(table: pd.DataFrame) -> Section:
    name, like = table.attrs["power"], table.attrs["like"]
    averages, fights, matches = (table[table["part"] == part] for part in (AVERAGE, ONE_FIGHT, MATCH))
    findings, charts, tables = [], [], []
    if (averages["power"] == name).any() and len(averages) > 1:
        title, field = _place(name, averages), FIELD_IN_WORDS[averages["field"].iloc[0]]
        over = f"over an empty pick, averaged over the kinds of fight {field}"
        findings += [f"{title}.", f"That is what it adds {over}. Each fight is about even without it."]
        shown = averages.assign(kind=["The new power" if each == name else "The others" for each in averages["power"]])
        shows = f"What each power adds to the score {over}."
        charts.append(gains_chart("new-power-ranked", title, shows, shown, "power", "kind"))
        columns = {"Power": "power", "Points gained": words.gain}
        tables.append(ranks.ranked_table("The powers, ranked", averages, columns, most=len(averages)))
    if len(fights):
        fights = fights.assign(where=[words.sentence(_where(row)) for row in fights.to_dict("records")])
        fights = fights.sort_values("gain", ascending=False, kind="stable")
        best, worst = fights.iloc[0], fights.iloc[-1]
        ends = [_with_its_ties(ranks.leaders(fights, lowest=lowest)) for lowest in (False, True)]
        title = f"{name} does best {ends[0]}; and worst {ends[1]}"
        if best["gain_low"] <= worst["gain_high"]:
            title = f"{name} is worth about the same in every fight that was tried"
        findings += [f"{title}.", f"The best way found to play it {_where(best)} is {best['play']}."]
        if unused := [_where(row) for row in fights.to_dict("records") if row["play"] == UNUSED]:
            findings.append(f"No way of using it that was tried beats leaving it unused: {words.cases(unused)}.")
        shows = f"What {name} adds to the score in each fight, by the best way that was found to play it."
        charts.append(dots_chart("new-power-by-fight", title, shows, fights, "where", "gain", "Points of score gained"))
        columns = {"Fight": "where", "Opposition": "opposition", "Points gained": words.gain, "Best play": "play"}
        tables.append(Table.of(f"{name} in each fight", fights, columns, "Intervals are 95%."))
    if len(matches):
        findings[2:2] = [_match(name, like, rows) for _, rows in matches.groupby("changed", sort=False)]
        lead = {f"Points above {like}": lambda row: words.gain(row, "lead")}
        columns = {"With": _version, "Points gained": words.gain, **lead}
        tables.append(Table.of(f"Matching {like}", matches, columns, "Each row changes one thing."))
    return Section(f"What {name} is worth", findings, charts, tables)
