"""What is each power worth against an empty pick?"""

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
from simlab.games.capes_vs_cloaks.studies.contexts import CONTEXTS, DEFAULT_FIELD, DUEL, FIELDS, Context, FieldName
from simlab.games.capes_vs_cloaks.studies.gains import gain_map, unplayed_in_words, with_unplayed
from simlab.games.measures import Measure, Mix, fixed
from simlab.sections import Chart, Section, Table, words
from simlab.sections.charts import extremes, gains_chart
from simlab.sections.words import Row
from simlab.studies.lab import Lab, grid
from simlab.studies.worth import with_edit

BEST_BUILD = "in the best build for it"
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
    most, least = extremes(played[(played["power"] == power) & (played["context"] == context)], "field")
    order = played.groupby("power")["gain"].transform("mean").sort_values(ascending=False, kind="stable").index
    rows, limit = played.loc[order].assign(where=played["context"] + ", " + played["field"]), played["gain"].abs().max()
    rows["where"] = pd.Categorical(rows["where"], rows.sort_index()["where"].unique())

    def draw(figure: Figure) -> None:
        gain_map(figure, rows, "where", "gain", limit, "Gain in score (points)")

    shows = f"Each power's gain over an empty pick. {words.cell_margin(rows, 'gain')}"
    title = f"The field matters most to {power} {context}: from {least} to {most}"
    return Chart("power-value-by-field", title, shows, rows, draw, 2.4 + 0.23 * rows["power"].nunique())


def _section(table: pd.DataFrame) -> Section:
    played, idle = table[table["played"]], table[~table["played"]]
    main = played[played["field"] == played["field"].iloc[0]]
    findings = []
    for context, rows in main.groupby("context", sort=False):
        most, least = extremes(rows, "power")
        findings.append(
            f"{words.sentence(str(context))}, the power worth most is {most} and least {least}, "
            "in points of score over an empty pick."
        )
    generated = played[played["context"] != BEST_BUILD]
    ceiling = generated.groupby("power", sort=False)["gain"].max()
    if len(weak := ceiling.index[ceiling < 0.03]):
        findings.append(f"{listed(weak)} gain{'s' if len(weak) == 1 else ''} under 3 points in every fight tried.")
    shows = (
        f"Each power's gain over an empty pick ({main['field'].iloc[0]}), on the same builds and dice, "
        "against an opposition chosen to be even without it."
    )

    def chart(name: str, title: str, rows: pd.DataFrame, **axis: Any) -> Chart:
        return gains_chart(f"power-value-{name}", title, shows, pd.concat([rows, idle]), "power", "context", **axis)

    charts = [chart("by-fight", findings[0].split(", in points")[0], main)]
    if "stat_points" in main and len(
        scaled := main[np.isfinite(main[["stat_points_low", "stat_points_high"]]).all(axis=1)]
    ):
        top = scaled.iloc[int(scaled["stat_points"].argmax())]
        title = f"{top['power']} {top['context']} is worth as much as {top['stat_points']:.0f} stat points"
        findings.append(f"{title}, spread evenly over the four stats.")
        shows = "The stat points, spread evenly, that gain as much as each power. Any off the scale are left out."
        charts.append(chart("in-stat-points", title, scaled, value="stat_points", axis="Stat points", scale=1))
    charts += [_fields_map(generated)] if generated["field"].nunique() > 1 else []
    fights = played.drop_duplicates(["context", "field"])
    fight = {"Fight": "context", "Field": "field"}
    opposition = fight | {"Opposition": "opposition", "Empty pick's score": lambda row: words.percent(row["baseline"])}
    values = {"Power": "power", **fight, "Points of score": words.gain, "Stat points": _stat_points}
    tables = [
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
