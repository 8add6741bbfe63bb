"""The verdicts on a game's claims."""

import pandas as pd
from matplotlib.figure import Figure

from simlab import stats
from simlab.errors import listed
from simlab.report import plots, words
from simlab.report.parts import Chart, Section, Table, table_of
from simlab.report.words import Row, counted

_VERBS = {
    "holds": ("holds", "hold"),
    "fails": ("fails", "fail"),
    "depends": ("depends on the case", "depend on the case"),
    "cannot tell": ("turns on an assumption", "turn on assumptions"),
}


def _number(row: Row, value: float) -> str:
    if not row["percent"]:
        return words.number(value).replace("-", "−")
    text = f"{round(100 * value, 1):g} points" if row["of"] == "gain" else words.percent(value, 1).replace(".0%", "%")
    return text.replace("-", "−")


def _verdict(row: Row) -> str:
    return {"depends": f"depends on {row['on']}", "cannot tell": f"cannot tell; it flips with {row['on']}"}.get(
        row["verdict"], str(row["verdict"])
    )


def _finding(cases: pd.DataFrame) -> str:
    first, met = cases.iloc[0], cases[cases["met"]]
    low, high = (_number(first, value) for value in (cases["value"].min(), cases["value"].max()))
    text = f"“{first['text']}”: {_verdict(first)}. "
    if len(cases) == 1:
        text += f"The result is {low}."
    else:
        text += f"It is met in {len(met)} of {len(cases)} cases, whose results run from {low} to {high}."
    if 0 < len(met) < len(cases):
        fewer, label = (met, "Met") if 2 * len(met) <= len(cases) else (cases[~cases["met"]], "Not met")
        text += f" {label}: {words.some((f'[{case}]' for case in fewer['case']), 3)}."
    if close := cases["borderline"].sum():
        text += f" In {counted(close, 'case')} the interval reaches across the band's edge."
    return text


def _result(row: Row) -> str:
    return f"{_number(row, row['value'])} ({_number(row, row['value_low'])} to {_number(row, row['value_high'])})"


def claims(table: pd.DataFrame) -> Section:
    by_claim = [cases for _, cases in table.groupby("claim")]
    firsts = table.drop_duplicates("claim")
    tally = listed(
        counted(n, *verbs) for verdict, verbs in _VERBS.items() if (n := (firsts["verdict"] == verdict).sum())
    )
    answer = f"Of the rules' {counted(len(firsts), 'claim')}, {tally}."
    shares = table.groupby("claim").agg(
        text=("text", "first"), verdict=("verdict", "first"), met=("met", "sum"), cases=("met", "size")
    )
    sure = table.assign(met=table["met"] & ~table["borderline"]).groupby("claim")["met"].sum()
    shares = shares.assign(
        share=shares["met"] / shares["cases"],
        share_low=sure / shares["cases"],
        share_high=(sure + table.groupby("claim")["borderline"].sum()) / shares["cases"],
        fights=table.groupby("claim")["fights"].sum(),
    ).reset_index()

    def draw(figure: Figure) -> None:
        ax = figure.subplots()
        plots.dots(
            ax,
            shares.assign(text=shares["claim"].astype(str) + ". " + shares["text"]),
            "text",
            "share",
            "verdict",
            mark=None,
        )
        ax.set(xlim=(-3, 103), xlabel="Cases in which the claim is met (%)")
        plots.legend(figure)

    shows = "The share of each claim's cases that lie in its band. Bars span those whose 95% interval crosses an edge."
    summary = {"Claim": "text", "Verdict": _verdict, "What is measured": "test"}
    details = {
        "Claim": "claim",
        "Case": "case",
        "Result (95% interval)": _result,
        "Band": lambda row: f"{_number(row, row['least'])} to {_number(row, row['most'])}",
        "Draws": lambda row: words.percent(row["draw"]) + ", stalls" * row["stalls"],
        "Met": lambda row: ("yes" if row["met"] else "no") + ", narrowly" * row["borderline"],
    }
    note = f"A fight with over {stats.STALLS_ABOVE:.0%} draws stalls, and is never even. [bands] sets the bands."
    return Section(
        "The rules' claims",
        [answer, *map(_finding, by_claim)],
        [Chart("claims-met", answer.rstrip("."), shows, shares, draw, 1.1 + 0.36 * len(shares))],
        [
            Table("Verdicts", table_of(firsts, summary)),
            Table("Every case", table_of(table, details), note, folded=True),
        ],
    )
