"""Does the game do what its rules say?"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
lazy from matplotlib.figure import Figure

from simlab import stats
from simlab.errors import InputError, at, choose, listed
from simlab.files import merged
from simlab.games.labels import statement
from simlab.games.measures import Case, Claim, Measure
from simlab.sections import Chart, Section, Table, plots, words
from simlab.sections.words import Row, counted
from simlab.studies.about import plain_case
from simlab.studies.lab import Lab, case_in_words
from simlab.studies.study import Study

_VERBS = {
    "holds": ("holds", "hold"),
    "fails": ("fails", "fail"),
    "depends": ("depends on the case", "depend on the case"),
    "cannot tell": ("turns on an assumption", "turn on assumptions"),
}


def _depends_on(cases: Sequence[Case], met: Sequence[bool]) -> list[str]:
    """The labels that, changed alone, change whether the claim is met."""
    keys = []
    for key in dict.fromkeys(key for case in cases for key in case.measure.labels):
        others = defaultdict(set)
        for case, is_met in zip(cases, met, strict=True):
            others[repr([item for item in case.measure.labels.items() if item[0] != key])].add(is_met)
        if any(len(seen) > 1 for seen in others.values()):
            keys.append(key)
    return keys or ["the case"]


def _measured(lab: Lab, cases: Sequence[Case]) -> list[dict[str, Any]]:
    rows = []
    for case, row in zip(cases, lab.measure([case.measure for case in cases]).to_dict("records"), strict=True):
        value = stats.Estimate.of(row, case.measure.result)
        stalls = row["draw"] > stats.STALLS_ABOVE
        met = case.least <= value.value <= case.most and not (stalls and case.decisive)
        borderline = any(value.low < edge < value.high for edge in (case.least, case.most))
        labels = {
            "case": case_in_words(case.measure),
            "description": plain_case(case.measure),
            "of": case.measure.result,
            **value.named("value"),
        }
        judged = {"least": case.least, "most": case.most, "met": met, "borderline": borderline, "stalls": stalls}
        rows.append(
            labels | judged | {key: row[key] for key in ("draw", "draw_low", "draw_high", "matchups", "fights")}
        )
    return rows


def _finer_where_close(lab: Lab, cases: Sequence[Case]) -> list[Case]:
    """A case near its band's edge is measured as finely as a headline.

    A short trial on other builds and dice picks them, so what is reported never decides how much of it is played.
    """
    if lab.terms.headline_precision == lab.terms.precision:
        return list(cases)

    def is_close(trial: dict[str, Any]) -> bool:
        gap = min(abs(trial["value"] - trial[edge]) for edge in ("least", "most"))
        return bool(trial["borderline"] and gap < lab.terms.precision / 100 * max(abs(trial["value"]), 1))

    return [
        case._replace(measure=replace(case.measure, headline=True)) if is_close(trial) else case
        for case, trial in zip(cases, _measured(lab.for_searching().within(0), cases), strict=True)
    ]


def judge(lab: Lab, claim: Claim) -> pd.DataFrame:
    cases = _finer_where_close(lab, [case for case in claim.cases if lab.can_measure(case.measure)])
    table = pd.DataFrame(_measured(lab, cases))
    verdict = "holds" if table["met"].all() else "depends" if table["met"].any() and not claim.universal else "fails"
    return table.assign(
        verdict=verdict, on=listed(_depends_on(cases, list(table["met"]))) if verdict == "depends" else ""
    )


def _number(row: Row, value: float) -> str:
    if not row["percent"]:
        return words.number(value).replace("-", "−")
    text = f"{round(100 * value, 1):g} points" if row["of"] == "gain" else words.percent(value, 1).replace(".0%", "%")
    return text.replace("-", "−")


def _verdict(row: Row) -> str:
    return {
        "depends": f"depends on the {row['on'].removeprefix('the ')}",
        "cannot tell": f"cannot tell, as the verdict changes with the ruling {row['on']}",
    }.get(row["verdict"], str(row["verdict"]))


def _finding(cases: pd.DataFrame) -> str:
    first, met, missed = cases.iloc[0], cases[cases["met"]], cases[~cases["met"]]

    def named(rows: pd.DataFrame) -> str:
        return words.cases(f"{row['description']} ({_number(row, row['value'])})" for row in rows.to_dict("records"))

    text = f"“{first['text']}”: {_verdict(first)}. The test is {first['test'][:1].lower()}{first['test'][1:]}."
    if len(cases) == 1:
        text += f" It is {_number(first, first['value'])}."
    elif met.empty or missed.empty:
        span = " to ".join(
            dict.fromkeys(_number(first, value) for value in (cases["value"].min(), cases["value"].max()))
        )
        text += f" The claim is met in {'none' if met.empty else 'each'} of the {len(cases)} cases tried, at {span}."
    elif len(met) <= len(missed):
        text += f" The claim is met in only {len(met)} of {len(cases)} cases: {named(met)}."
    else:
        text += f" The claim is met in {len(met)} of {len(cases)} cases. It is missed in: {named(missed)}."
    if close := cases["borderline"].sum():
        text += f" {counted(close, 'case is', 'cases are')} too close to call for sure."
    return text


def _result(row: Row) -> str:
    return f"{_number(row, row['value'])} ({_number(row, row['value_low'])} to {_number(row, row['value_high'])})"


def _section(table: pd.DataFrame) -> Section:
    by_claim = [cases for _, cases in table.groupby("claim")]
    firsts = table.drop_duplicates("claim")
    tally = listed(
        counted(n, *verbs) for verdict, verbs in _VERBS.items() if (n := (firsts["verdict"] == verdict).sum())
    )
    title = f"Of {counted(len(firsts), 'claim')} in {table.attrs['game']}, {tally}"
    failed = [f"“{text}”" for text in firsts["text"][firsts["verdict"] == "fails"]]
    answer = f"{title}." + (f" What fails is {listed(failed)}." if failed else "")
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
        rows = shares.assign(text=shares["claim"].astype(str) + ". " + shares["text"])
        plots.dots(ax, rows, "text", "share", "verdict", mark=None)
        ax.set(xlim=(-3, 103), xlabel="Cases in which the claim is met (%)")
        plots.legend(figure)

    shows = "How often each claim is met, of the cases tried. Bars span the cases that are too close to call."
    summary = {
        "Claim": "text",
        "Verdict": "verdict",
        "Met in": lambda row: f"{shares['met'][row['place']]} of {counted(shares['cases'][row['place']], 'case')}",
        "What is measured": "test",
    }
    details = {
        "Claim": "text",
        "Case": "description",
        "Result (95% interval)": _result,
        "To be met": lambda row: f"{_number(row, row['least'])} to {_number(row, row['most'])}",
        "Draws": lambda row: words.percent(row["draw"]) + (", stalls" if row["stalls"] else ""),
        "Met": lambda row: ("yes" if row["met"] else "no") + (", narrowly" if row["borderline"] else ""),
    }
    note = f"A fight with over {stats.STALLS_ABOVE:.0%} draws stalls, and is never even."
    chart = Chart("claims-met", title, shows, shares, draw, 1.1 + 0.36 * len(shares))
    tables = [
        Table.of("Verdicts", firsts.assign(place=range(len(firsts))), summary),
        Table.of("Every case", table, details, note, True),
    ]
    return Section("The rules' claims", [answer, *map(_finding, by_claim)], [chart], tables)


class Claims(Study):
    """A verdict on each claim that the game's rules make."""

    kind = "claims"
    section = _section
    heeds = ("builds", "precision", "headline_precision")
    assumptions: list[str] | None = None
    """The assumed rulings to try other values of. Without this, all."""

    def _claims(self, lab: Lab) -> Sequence[Claim]:
        if lab.game.claims is None:
            raise InputError(f"{lab.game.system} states no claims; use another kind of study")
        return lab.game.claims(lab.setting, lab.terms.bands)

    def measures(self, lab: Lab) -> list[Measure]:
        return [
            replace(
                case.measure,
                labels={"claim": number, **case.measure.labels},
                name=f"“{claim.text}”: {plain_case(case.measure)}",
            )
            for number, claim in enumerate(self._claims(lab), 1)
            for case in claim.cases
        ]

    def _doubted(self, lab: Lab) -> list[str]:
        known = list(lab.game.assumptions)
        with at("assumptions"):
            return (
                known if self.assumptions is None else [choose(k, known, "an assumed ruling") for k in self.assumptions]
            )

    def run(self, lab: Lab) -> pd.DataFrame:
        claims = self._claims(lab)
        tables = [judge(lab, claim) for claim in claims]
        flips: dict[int, list[str]] = defaultdict(list)
        for ruling in self._doubted(lab):
            # A ruling that the study states is no longer an assumption.
            for value in (
                () if ruling in merged({"rulings": {}}, lab.table)["rulings"] else lab.game.assumptions[ruling]
            ):
                other = lab.under(
                    merged(lab.table, {"rulings": {ruling: value}}), headline_precision=lab.terms.precision
                )
                for k, claim in enumerate(self._claims(other)):
                    if judge(other, claim)["verdict"][0] != tables[k]["verdict"][0]:
                        flips[k].append(f"“{statement(lab.game, f'rulings.{ruling}', value)}”")
        for k, (claim, table) in enumerate(zip(claims, tables, strict=True)):
            labels = {"claim": k + 1, "text": claim.text, "test": claim.test, "percent": claim.percent}
            table = table.assign(verdict="cannot tell", on=listed(flips[k], "or")) if flips[k] else table
            tables[k] = pd.concat([pd.DataFrame(labels, table.index), table], axis=1)
        return pd.concat(tables, ignore_index=True)
