"""What is each pair of powers worth, and do they help each other?"""

import itertools

import pandas as pd
lazy from matplotlib.figure import Figure

from simlab.games.capes_vs_cloaks.balance.populations import combat_picks
from simlab.games.capes_vs_cloaks.studies import contexts
from simlab.games.capes_vs_cloaks.studies.common import CapesStudy, setting_of
from simlab.games.capes_vs_cloaks.studies.contexts import DEFAULT_FIELD, DUEL, Context, FieldName
from simlab.games.capes_vs_cloaks.studies.gains import gain_map, with_unplayed
from simlab.games.measures import Measure
from simlab.sections import Chart, Section, Table, words
from simlab.sections.charts import extremes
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
    context, basis = played["context"].iloc[0], f"Opposition: {played['opposition'].iloc[0]}."
    titles = [
        "The strongest pair {} is {}, and the weakest {}".format(context, *extremes(played, "pair")),
        "The best synergy is {}, and the worst {}".format(*extremes(played, "pair", "synergy")),
    ]
    gain = f"Each pair's gain over two empty picks. {basis}"
    synergy = f"What each pair gains beyond the sum of its powers. {basis}"
    charts = [
        _pairs_map(titles[0], gain, played, "gain", "Gain in score (points)"),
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
        f"{titles[0]}, in points of score.",
        f"{titles[1]}. A score can't pass 100%, so two strong powers add up to less than their sum.",
    ]
    every = Table.of("Every pair", table.sort_values("gain", ascending=False), columns, "Intervals are 95%.", True)
    return Section("Pairs of powers", findings + (idle if len(played) < len(table) else []), charts, [every])


class PowerPairs(CapesStudy):
    """What each pair of powers gains, and its synergy."""

    kind = "power-pairs"
    section = _section
    context: Context = DUEL
    field: FieldName = DEFAULT_FIELD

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
