"""What is each upgrade worth against a stats advance?"""

from typing import ClassVar

import pandas as pd
from pydantic import Field

from simlab.errors import listed
from simlab.games.capes_vs_cloaks.balance.populations import combat_picks, named, with_powers
from simlab.games.capes_vs_cloaks.studies.common import CapesStudy, setting_of
from simlab.games.capes_vs_cloaks.studies.contexts import CONTEXTS, DEFAULT_FIELD, DUEL, Context, FieldName, opposition
from simlab.games.capes_vs_cloaks.studies.gains import unplayed_in_words, with_unplayed
from simlab.games.measures import Group, Measure, Population
from simlab.sections import Section, Table, ranks, words
from simlab.sections.charts import gains_chart
from simlab.sections.words import points
from simlab.studies.lab import Lab, grid


def _section(table: pd.DataFrame) -> Section:
    played, findings = table[table["played"]], []
    for context, rows in played.groupby("context", sort=False):
        better = rows[rows["gain_low"] > 0].sort_values("gain", ascending=False)
        names = listed(f"{row['upgrade']} ({points(row['gain'])})" for row in better.to_dict("records"))
        findings.append(
            f"{words.sentence(str(context))}, a stats advance beats {(rows['gain_high'] < 0).sum()} "
            f"of the {len(rows)} upgrades; "
            + (f"it is clearly beaten only by {names}, in points of score." if names else "none clearly beats it.")
        )
    shows = "One upgrade in place of a stats advance, for a build with only that power. Right of 0, it is better."
    title, axis = findings[0].split(";")[0], "Gain over a stats advance (points)"
    chart = gains_chart("upgrades-against-stats", title, shows, table, "upgrade", "context", axis=axis)
    columns = {"Upgrade": "upgrade", "Fight": "context", "Opposition": "opposition", "Points of score": words.gain}
    first = played[played["context"] == played["context"].iloc[0]]
    brief = {"Upgrade": "upgrade", "Points over a stats advance": words.gain}
    order = ranks.ranked_table(f"The upgrades {first['context'].iloc[0]}, ranked", first, brief)
    every = Table.of("Every upgrade", played, columns, folded=True)
    return Section("Upgrades", findings + unplayed_in_words(table, "upgrade"), [chart], [order, every])


class UpgradeValue(CapesStudy):
    """What each upgrade gains over a stats advance."""

    kind = "upgrade-value"
    section = _section
    as_target: ClassVar = {"contexts": [DUEL]}
    contexts: list[Context] = Field(default=list(CONTEXTS[:2]), min_length=1)
    field: FieldName = DEFAULT_FIELD

    def case_in_words(self, lab: Lab, measure: Measure) -> str:
        return "upgrading {upgrade} over a stats advance, {context}".format_map(measure.labels)

    def measures(self, lab: Lab) -> list[Measure]:
        upgrades = {"Blast": "Blast", **combat_picks(setting_of(lab))}

        def measure(labels: dict[str, str]) -> Measure:
            pick = labels["upgrade"]

            def subject(count: int, level: int) -> Group:
                return with_powers(named(count, level + 1, "stats"), *([pick] if pick != "Blast" else []))

            base, foes = opposition(lab, labels["context"], self.field, subject)
            upgraded: list[tuple[float, Population]] = []
            for weight, population in base:
                advances = [upgrades[pick], *["stats"] * (population.heroes[0].set["level"] - 1)]
                upgraded.append((weight, population.edited({"set": {"advances": ", ".join(advances)}})))
            return Measure({**labels, "opposition": foes}, upgraded, base)

        return lab.runner.each(measure, grid(context=list(dict.fromkeys(self.contexts)), upgrade=list(upgrades)))

    def run(self, lab: Lab) -> pd.DataFrame:
        """One upgrade in place of one stats advance, for a build that has only that power."""
        return with_unplayed(super().run(lab), [{"upgrade": pick} for pick in lab.setting.unplayed()])
