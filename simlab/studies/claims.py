"""Does the game do what its rules say?"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from simlab import stats
from simlab.errors import InputError, at, choose, listed
from simlab.files import merged, to_inline
from simlab.games.cells import Case, Claim, Measure
from simlab.studies.lab import Lab, case_in_words
from simlab.studies.study import Study


def _depends_on(cases: Sequence[Case], met: Sequence[bool]) -> list[str]:
    """The labels that, changed alone, change whether the claim is met."""
    keys = []
    for key in dict.fromkeys(key for case in cases for key in case.measure.labels):
        others = defaultdict(set)
        for case, is_met in zip(cases, met, strict=True):
            others[repr([item for item in case.measure.labels.items() if item[0] != key])].add(is_met)
        keys += [key] * any(len(seen) > 1 for seen in others.values())
    return keys or ["the case"]


def _measured(lab: Lab, cases: Sequence[Case]) -> list[dict[str, Any]]:
    rows = []
    for case, row in zip(cases, lab.measure([case.measure for case in cases]).to_dict("records"), strict=True):
        value = stats.Estimate(*(row[case.measure.result + end] for end in ("", "_low", "_high")))
        stalls = row["draw"] > stats.STALLS_ABOVE
        rows.append(
            {
                "case": case_in_words(case.measure),
                "of": case.measure.result,
                **value.named("value"),
                "least": case.least,
                "most": case.most,
                "met": case.least <= value.value <= case.most and not (stalls and case.decisive),
                "borderline": any(value.low < edge < value.high for edge in (case.least, case.most)),
                "stalls": stalls,
                **{key: row[key] for key in ("draw", "draw_low", "draw_high", "matchups", "fights")},
            }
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
    return table.assign(verdict=verdict, on=listed(_depends_on(cases, list(table["met"]))) * (verdict == "depends"))


class Claims(Study):
    assumptions: list[str] | None = None
    """The assumed rulings to try other values of. Without this, all."""

    def _claims(self, lab: Lab) -> Sequence[Claim]:
        if lab.game.claims is None:
            raise InputError(f"{lab.game.system} states no claims; use another kind of study")
        return lab.game.claims(lab.setting, lab.terms.bands)

    def measures(self, lab: Lab) -> list[Measure]:
        return [
            replace(case.measure, labels={"claim": number, **case.measure.labels})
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
                        flips[k].append(f"{ruling} = {to_inline(value)}")
        for k, (claim, table) in enumerate(zip(claims, tables, strict=True)):
            labels = {"claim": k + 1, "text": claim.text, "test": claim.test, "percent": claim.percent}
            table = table.assign(verdict="cannot tell", on=listed(flips[k], "or")) if flips[k] else table
            tables[k] = pd.concat([pd.DataFrame(labels, table.index), table], axis=1)
        return pd.concat(tables, ignore_index=True)
