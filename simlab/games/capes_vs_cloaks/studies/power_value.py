"""What is each power worth against an empty pick?"""

from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field
lazy from matplotlib.figure import Figure

from simlab.errors import listed
from simlab.games.capes_vs_cloaks.balance.populations import NO_POWER, combat_picks
from simlab.games.capes_vs_cloaks.builds.loadouts import STATS
from simlab.games.capes_vs_cloaks.studies import contexts
from simlab.games.capes_vs_cloaks.studies.common import CapesStudy, setting_of
from simlab.games.capes_vs_cloaks.studies.contexts import (
    CONTEXTS,
    DEFAULT_FIELD,
    DUEL,
    FIELD_IN_WORDS,
    FIELDS,
    Context,
    FieldName,
)
from simlab.games.capes_vs_cloaks.studies.gains import gain_map, unplayed_in_words, usual_worth, with_unplayed
from simlab.games.measures import Measure, Mix, fixed
from simlab.sections import Chart, Section, Table, ranks, words
from simlab.sections.charts import gains_chart
from simlab.sections.words import Row
from simlab.studies.lab import Lab, grid
from simlab.studies.worth import with_edit

BEST_BUILD = "in the best build for it"
_SLIGHT = 0.03
_POINTS_A_STAT = (-8, -3, 0, 1, 2, 4, 8, 14, 24, 40)


def _in_stat_points(lab: Lab, base: Mix, gains: pd.DataFrame) -> pd.DataFrame:
    """The points, spread evenly over the four stats, that would gain as much."""
    curve = lab.measure([Measure({}, with_edit(base, {"add": dict.fromkeys(STATS, k)}), base) for k in _POINTS_A_STAT])
    rising, points = np.maximum.accumulate(curve["gain"].to_numpy()), 4 * np.array(_POINTS_A_STAT)
    margin = np.hypot(
        gains["gain_high"] - gains["gain"], np.interp(gains["gain"], rising, curve["gain_high"] - curve["gain"])
    )
    ends = {"stat_points": 0, "stat_points_low": -margin, "stat_points_high": margin}
    return gains.assign(
        **{name: np.interp(gains["gain"] + by, rising, points, -np.inf, np.inf) for name, by in ends.items()}
    )


def _stat_points(row: Row) -> str:
    value, low, high = (row.get(f"stat_points{end}", np.nan) for end in ("", "_low", "_high"))
    if not np.isfinite([value, low, high]).all():
        return "" if np.isnan(value) else "off the scale"
    return f"{words.signed(value, 0)} ({words.signed(low, 0)} to {words.signed(high, 0)})"


def _fields_map(played: pd.DataFrame) -> Chart:
    reach = played.groupby(["power", "context"], sort=False)["gain"].agg(np.ptp)
    power, context = reach.index[int(reach.argmax())]
    of_power = (
        played[(played["power"] == power) & (played["context"] == context)].sort_values("gain").to_dict("records")
    )
    least, most = (f"{words.points(row['gain'])} {FIELD_IN_WORDS[row['field']]}" for row in (of_power[0], of_power[-1]))
    order = played.groupby("power")["gain"].transform("mean").sort_values(ascending=False, kind="stable").index
    rows, limit = played.loc[order].assign(where=played["context"] + ", " + played["field"]), played["gain"].abs().max()
    rows["where"] = pd.Categorical(rows["where"], rows.sort_index()["where"].unique())

    def draw(figure: Figure) -> None:
        gain_map(figure, rows, "where", "gain", limit + 1e-9, "Points of score gained")

    shows = f"What each power adds to the score by itself, over an empty pick. {words.cell_margin(rows, 'gain')}"
    title = f"The field can change a power's worth: {context}, {power} gains {least} and {most}"
    if of_power[0]["gain_high"] >= of_power[-1]["gain_low"]:
        title = "The field makes no clear difference to a power taken by itself"
    return Chart("power-value-by-field", title, shows, rows, draw, 2.4 + 0.23 * rows["power"].nunique())


def _stat_points_chart(rows: pd.DataFrame) -> Chart:
    worth = ranks.lead(
        rows, "power", "the most stat points", "stat_points", written="{:.0f}".format, verb=("is worth", "are worth")
    )
    shows = (
        "The stat points, spread evenly over the four stats, that gain as much as each power. Any off "
        "the scale are left out."
    )
    how: dict[str, Any] = {"value": "stat_points", "axis": "Stat points", "scale": 1}
    return gains_chart(
        "power-value-in-stat-points", words.sentence(f"{rows['context'].iloc[0]}, {worth}"), shows, rows, "power", **how
    )


def _section(table: pd.DataFrame) -> Section:
    played, idle = table[table["played"]], table[~table["played"]]
    generated = played[played["context"] != BEST_BUILD]
    main = played[played["field"] == played["field"].iloc[0]]
    ordinary, field = main[main["context"] != BEST_BUILD], FIELD_IN_WORDS[main["field"].iloc[0]]
    usual, kinds = usual_worth(ordinary), ordinary["context"].unique()
    over = f"averaged over {words.spelt(len(kinds))} kinds of fight" if len(kinds) > 1 else f"{kinds[0]} {field}"
    title = words.sentence(f"{over}, {ranks.lead(usual, 'power', 'the most points of score')}")
    findings = [f"{title}."]
    by_kind = [
        words.sentence(f"{context}, {ranks.lead(rows, 'power')}")
        for context, rows in main.groupby("context", sort=False)
    ]
    findings += [f"{text}." for text in by_kind[len(kinds) == 1 :]]
    if len(slight := usual["power"][usual["gain_high"] < _SLIGHT]):
        findings.append(
            f"Taken alone in these fights, {listed(slight)} add{'s' * (len(slight) == 1)} under "
            f"{100 * _SLIGHT:g} points. "
            "That is no verdict: a partner, a field or another foe may change it, which is what the study of "
            "best cases looks for."
        )
    shows = (
        f"What each power adds to the score over an empty pick, {field}, against an opposition that is even without it."
    )
    charts = [gains_chart("power-value-ranked", title, shows, pd.concat([usual.assign(played=True), idle]), "power")]
    if len(kinds) > 1:
        reach = ordinary.groupby("power", sort=False)["gain"].agg(["min", "max"])
        power = (reach["max"] - reach["min"]).idxmax()
        of_power = ordinary[ordinary["power"] == power].sort_values("gain").to_dict("records")
        ends = (f"{words.points(row['gain'])} {row['context']}" for row in (of_power[0], of_power[-1]))
        varies = f"A power's worth depends on the fight: {power} gains {listed(ends)}"
        charts.append(gains_chart("power-value-by-fight", varies, shows, ordinary, "power", "context"))
    else:
        charts[0] = replace(charts[0], name="power-value-by-fight")
    if "stat_points" in main:
        first = ordinary[ordinary["context"] == kinds[0]]
        if len(scaled := first[np.isfinite(first[["stat_points_low", "stat_points_high"]]).all(axis=1)]):
            charts.append(_stat_points_chart(scaled))
            findings.append(f"{charts[-1].title}, spread evenly over the four stats.")
    charts += [_fields_map(generated)] if generated["field"].nunique() > 1 else []
    fights = played.drop_duplicates(["context", "field"])
    fight = {"Fight": "context", "Field": "field"}
    opposition = fight | {"Opposition": "opposition", "Empty pick's score": lambda row: words.percent(row["baseline"])}
    values = {"Power": "power", **fight, "Points of score": words.gain, "Stat points": _stat_points}
    note = words.sentence(f"{over}.")
    tables = [
        ranks.ranked_table(
            "The powers, ranked", usual, {"Power": "power", "Points gained": words.gain}, note=note, most=len(usual)
        ),
        Table.of("The oppositions", fights, opposition, folded=True),
        Table.of("Every value", played, values, "Intervals are 95%.", True),
    ]
    return Section("What each power is worth", [*findings, *unplayed_in_words(table, "power")], charts, tables)


class PowerValue(CapesStudy):
    """What each power gains over an empty pick."""

    kind = "power-value"
    section = _section
    as_target: ClassVar = {"contexts": [DUEL], "fields": [DEFAULT_FIELD]}
    contexts: list[Context] = Field(default=list(CONTEXTS), min_length=1)
    fields: list[FieldName] = Field(default=list(FIELDS), min_length=1)
    stat_points: bool = True

    def case_in_words(self, lab: Lab, measure: Measure) -> str:
        row = measure.labels
        return f"the worth of {row['power']} {row['context']} {FIELD_IN_WORDS[row['field']]}"

    def _groups(self, lab: Lab) -> list[tuple[Mix, list[Measure]]]:
        def group(labels: dict[str, str]) -> tuple[Mix, list[Measure]]:
            base, foes = contexts.opposition(lab, labels["context"], labels["field"], contexts.powerless)
            picks = combat_picks(setting_of(lab))
            return base, [
                Measure({**labels, "opposition": foes, "power": p}, with_edit(base, contexts.picking(p)), base)
                for p in picks
            ]

        return lab.runner.each(
            group, grid(context=list(dict.fromkeys(self.contexts)), field=list(dict.fromkeys(self.fields)))
        )

    def measures(self, lab: Lab) -> list[Measure]:
        return [measure for _, measures in self._groups(lab) for measure in measures]

    def _best_builds(self, lab: Lab) -> list[Measure]:
        """The best stats for each power alone, against the best stats for no power."""
        if NO_POWER not in lab.found:
            lab.notes.add(
                "Value in the best build is left out: it isn't known for these rules. --deep searches for it."
            )
            return []
        base, foes = contexts.opposition(lab, DUEL, DEFAULT_FIELD, lambda count, level: fixed(lab.found[NO_POWER][0]))
        return [
            Measure(
                {"context": BEST_BUILD, "field": DEFAULT_FIELD, "opposition": foes, "power": pick},
                [(weight, population._replace(heroes=[fixed(lab.found[pick][0])])) for weight, population in base],
                base,
            )
            for pick in combat_picks(setting_of(lab))
        ]

    def run(self, lab: Lab) -> pd.DataFrame:
        tables = []
        for base, measures in self._groups(lab):
            tables.append(
                _in_stat_points(lab, base, lab.measure(measures)) if self.stat_points else lab.measure(measures)
            )
        if DUEL in self.contexts and DEFAULT_FIELD in self.fields and (best := self._best_builds(lab)):
            tables.append(lab.measure(best))
        return with_unplayed(pd.concat(tables), [{"power": pick} for pick in lab.setting.unplayed()])
