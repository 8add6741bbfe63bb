"""What is each power worth against an empty pick: alone, in pairs, and upgraded?"""

import itertools
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field

from simlab.games.capes_vs_cloaks.cells import NO_POWER, combat_picks, named, with_powers
from simlab.games.capes_vs_cloaks.kits import STATS
from simlab.games.cells import Cell, Group, Measure, Mix, fixed
from simlab.studies.capes_vs_cloaks import CapesStudy, setting_of
from simlab.studies.capes_vs_cloaks.contexts import (
    CONTEXTS,
    DEFAULT_FIELD,
    DUEL,
    FIELDS,
    Context,
    FieldName,
    opposition,
    picking,
    powerless,
)
from simlab.studies.lab import Lab, grid
from simlab.studies.worth import with_edit

BEST_BUILD = "in the best build for it"
_POINTS_A_STAT = (-8, -3, 0, 1, 2, 4, 8, 14, 24, 40)


def _with_unplayed(table: pd.DataFrame, rows: list[dict[str, Any]]) -> pd.DataFrame:
    """Powers without combat rules get a row with no numbers, so that they are never ranked as weak."""
    return pd.DataFrame(
        [row | {"played": True} for row in table.to_dict("records")] + [row | {"played": False} for row in rows]
    )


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


class PowerValue(CapesStudy):
    as_target: ClassVar[dict[str, Any]] = {"contexts": [DUEL], "fields": [DEFAULT_FIELD]}
    contexts: list[Context] = Field(default=list(CONTEXTS), min_length=1)
    fields: list[FieldName] = Field(default=list(FIELDS), min_length=1)
    stat_points: bool = True

    def _groups(self, lab: Lab) -> list[tuple[Mix, list[Measure]]]:
        def group(labels: dict[str, str]) -> tuple[Mix, list[Measure]]:
            base, foes = opposition(lab, labels["context"], labels["field"], powerless)
            picks = combat_picks(setting_of(lab))
            return base, [
                Measure({**labels, "opposition": foes, "power": p}, with_edit(base, picking(p)), base) for p in picks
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
        base, foes = opposition(lab, DUEL, DEFAULT_FIELD, lambda count, level: fixed(lab.found[NO_POWER][0]))
        return [
            Measure(
                {"context": BEST_BUILD, "field": DEFAULT_FIELD, "opposition": foes, "power": pick},
                [(weight, cell._replace(heroes=[fixed(lab.found[pick][0])])) for weight, cell in base],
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
        return _with_unplayed(pd.concat(tables), [{"power": pick} for pick in lab.setting.unplayed()])


class PowerPairs(CapesStudy):
    context: Context = DUEL
    field: FieldName = DEFAULT_FIELD

    def _picks(self, lab: Lab) -> list[str]:
        """One for each power: Super-Stat is taken for Combat."""
        return sorted({power: pick for pick, power in reversed(combat_picks(setting_of(lab)).items())}.values())

    def _measures(self, lab: Lab, synergy: bool) -> list[Measure]:
        base, foes = opposition(lab, self.context, self.field, powerless)
        measures = []
        for a, b in itertools.combinations(self._picks(lab), 2):
            apart = [
                *with_edit(base, picking(a)),
                *with_edit(base, picking(b)),
                *((-weight, cell) for weight, cell in base),
            ]
            labels = {"context": self.context, "opposition": foes, "power": a, "with": b}
            measures.append(Measure(labels, with_edit(base, picking(a, b)), apart if synergy else base))
        return measures

    def measures(self, lab: Lab) -> list[Measure]:
        return self._measures(lab, False)

    def run(self, lab: Lab) -> pd.DataFrame:
        """`synergy` is what the pair gains beyond the sum of its two powers."""
        table, beyond = lab.measure(self.measures(lab)), lab.measure(self._measures(lab, True))
        table = table.assign(**{f"synergy{end}": beyond[f"gain{end}"] for end in ("", "_low", "_high")})
        pairs = itertools.combinations([*self._picks(lab), *lab.setting.unplayed()], 2)
        return _with_unplayed(table, [{"power": a, "with": b} for a, b in pairs if b in lab.setting.unplayed()])


class UpgradeValue(CapesStudy):
    as_target: ClassVar[dict[str, Any]] = {"contexts": [DUEL]}
    contexts: list[Context] = Field(default=list(CONTEXTS[:2]), min_length=1)
    field: FieldName = DEFAULT_FIELD

    def measures(self, lab: Lab) -> list[Measure]:
        upgrades = {"Blast": "Blast", **combat_picks(setting_of(lab))}

        def measure(labels: dict[str, str]) -> Measure:
            pick = labels["upgrade"]

            def subject(count: int, level: int) -> Group:
                return with_powers(named(count, level + 1, "stats"), *[pick] * (pick != "Blast"))

            base, foes = opposition(lab, labels["context"], self.field, subject)
            upgraded: list[tuple[float, Cell]] = []
            for weight, cell in base:
                advances = [upgrades[pick], *["stats"] * (cell.heroes[0].set["level"] - 1)]
                upgraded += with_edit([(weight, cell)], {"set": {"advances": ", ".join(advances)}})
            return Measure({**labels, "opposition": foes}, upgraded, base)

        return lab.runner.each(measure, grid(context=list(dict.fromkeys(self.contexts)), upgrade=list(upgrades)))

    def run(self, lab: Lab) -> pd.DataFrame:
        """One upgrade in place of one stats advance, for a build that has only that power."""
        return _with_unplayed(super().run(lab), [{"upgrade": pick} for pick in lab.setting.unplayed()])
