"""What is each pair of powers worth, and do they help each other?"""

import itertools
from typing import Any

import pandas as pd
lazy from matplotlib.figure import Figure

from simlab.games.capes_vs_cloaks.balance.populations import combat_picks
from simlab.games.capes_vs_cloaks.studies import contexts
from simlab.games.capes_vs_cloaks.studies.common import CapesStudy, setting_of
from simlab.games.capes_vs_cloaks.studies.contexts import DEFAULT_FIELD, DUEL, FIELD_IN_WORDS, Context, FieldName
from simlab.games.capes_vs_cloaks.studies.gains import gain_map, with_unplayed
from simlab.games.measures import Measure
from simlab.sections import Chart, Section, Table, ranks, words
from simlab.studies.lab import Lab
from simlab.studies.worth import with_edit


def _pairs_map(title: str, shows: str, played: pd.DataFrame, value: str, label: str) -> Chart:
    both = pd.concat([played, played.rename(columns={"power": "with", "with": "power"})], ignore_index=True)
    order = both.groupby("power")["gain"].mean().sort_values(ascending=False).index
    both = both.astype(dict.fromkeys(("power", "with"), pd.CategoricalDtype(order)))
    limit = both[value].abs().max() + 1e-9

    def draw(figure: Figure) -> None:
        gain_map(figure, both, "with", value, limit, label)

    name = f"power-pairs-{value}"
    return Chart(name, title, f"{shows} {words.cell_margin(played, value)}", played, draw, 1.9 + 0.26 * len(order))


def _section(table: pd.DataFrame) -> Section:
    table = table.assign(pair=table["power"] + " + " + table["with"])
    played = table[table["played"]]
    context, field = played["context"].iloc[0], table.attrs["field"]
    where, basis = f"{context} {FIELD_IN_WORDS[field]}", f"The opposition is {played['opposition'].iloc[0]}."
    titles = [
        words.sentence(f"{where}, {ranks.lead(played, 'pair', 'the most points of score')}"),
        ranks.lead(played, "pair", "most from being together", "synergy"),
    ]
    gain = f"What each pair adds to the score, over two empty picks. {basis}"
    synergy = f"Synergy: what each pair gains beyond the sum of its two powers. {basis}"
    charts = [
        _pairs_map(titles[0], gain, played, "gain", "Points of score gained"),
        _pairs_map(titles[1], synergy, played, "synergy", "Synergy (points)"),
    ]
    idle = [
        f"{len(table) - len(played)} of the {len(table)} pairs have a power with no combat rules, and are not ranked."
    ]
    columns = {
        "Pair": "pair",
        "Points of score": lambda row: words.gain(row) if row["played"] else "has a power with no combat rules",
        "Synergy": lambda row: words.gain(row, "synergy") if row["played"] else "",
    }
    findings = [
        f"{titles[0]}.",
        f"{ranks.lead(played, 'pair', 'least', lowest=True)}. That is for this kind of fight alone: a "
        "pair may do far better on another field, or against other foes.",
        f"{titles[1]}. A score can't pass 100%, so two strong powers add up to less than their sum.",
        f"{basis} The rules' claim about pairs is tested against foes with random powers, so its figures differ.",
    ]
    tables = [
        ranks.ranked_table("The strongest pairs", played, columns, most=10),
        Table.of("Every pair", table.sort_values("gain", ascending=False), columns, "Intervals are 95%.", True),
    ]
    return Section("Pairs of powers", findings + (idle if len(played) < len(table) else []), charts, tables)


class PowerPairs(CapesStudy):
    """What each pair of powers gains, and its synergy."""

    kind = "power-pairs"
    section = _section
    context: Context = DUEL
    field: FieldName = DEFAULT_FIELD

    def about(self, lab: Lab) -> dict[str, Any]:
        return super().about(lab) | {"field": self.field}

    def case_in_words(self, lab: Lab, measure: Measure) -> str:
        return "the worth of {power} with {with} {context}".format_map(measure.labels)

    def _picks(self, lab: Lab) -> list[str]:
        """One for each power: Super-Stat is taken for Combat."""
        return sorted({power: pick for pick, power in reversed(combat_picks(setting_of(lab)).items())}.values())

    def _measures(self, lab: Lab, synergy: bool) -> list[Measure]:
        base, foes = contexts.opposition(lab, self.context, self.field, contexts.powerless)
        measures = []
        for a, b in itertools.combinations(self._picks(lab), 2):
            apart = [
                *with_edit(base, contexts.picking(a)),
                *with_edit(base, contexts.picking(b)),
                *((-w, each) for w, each in base),
            ]
            labels = {"context": self.context, "opposition": foes, "power": a, "with": b}
            measures.append(Measure(labels, with_edit(base, contexts.picking(a, b)), apart if synergy else base))
        return measures

    def measures(self, lab: Lab) -> list[Measure]:
        return self._measures(lab, False)

    def run(self, lab: Lab) -> pd.DataFrame:
        """`synergy` is what the pair gains beyond the sum of its two powers."""
        table, beyond = lab.measure(self.measures(lab)), lab.measure(self._measures(lab, True))
        table = table.assign(**{f"synergy{end}": beyond[f"gain{end}"] for end in ("", "_low", "_high")})
        pairs = itertools.combinations([*self._picks(lab), *lab.setting.unplayed()], 2)
        return with_unplayed(table, [{"power": a, "with": b} for a, b in pairs if b in lab.setting.unplayed()])
