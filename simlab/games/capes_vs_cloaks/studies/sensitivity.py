"""Which rulings, and which style of play, move the headline answers?"""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from simlab.files import to_inline
from simlab.games.capes_vs_cloaks.balance.populations import henchmen_fight, villain_fight
from simlab.games.capes_vs_cloaks.book.rulings import Rulings
from simlab.games.capes_vs_cloaks.studies.common import CapesStudy, setting_of
from simlab.games.measures import Measure, Population
from simlab.sections import Section, Table, words
from simlab.sections.charts import gains_chart
from simlab.sections.words import percent
from simlab.studies.lab import Lab
from simlab.studies.level_gap import TEAM

_OTHER_VALUES: dict[str, tuple[Any, ...]] = {
    "knockout_damage": ("hit", "total"),
    "henchman_will": (0, 30, 60),
    "reach": (5, 15),
    "hurl_distance": (10, 30),
    "creature_reflex": (30, 60),
    "creatures_at_hand": (1,),
}
_STYLES = {
    "all play casually": ("casual", "casual"),
    "only the heroes play casually": ("casual", "auto"),
    "only the foes play casually": ("auto", "casual"),
    "all just Blast and Push": ("blaster", "blaster"),
}


def _styled(population: Population, styles: tuple[str, str]) -> Population:
    heroes, villains = (
        [g.edited({"set": {"tactics": style}}) for g in side]
        for side, style in zip(population[:2], styles, strict=True)
    )
    return population._replace(heroes=heroes, villains=villains)


def _section(table: pd.DataFrame) -> Section:
    findings, charts, is_ruling = [], [], table["change"].str.contains(" = ")
    for name, noun, rows in ("rulings", "ruling", table[is_ruling]), ("styles", "change of play", table[~is_ruling]):
        if len(rows):
            top = rows.iloc[int(rows["gain"].abs().argmax())]
            title = f"The {noun} that matters most is “{top['change']}”"
            title += f": {words.points(top['gain'])} points for {top['question']}"
            small = (rows.assign(size=rows["gain"].abs()).groupby("change")["size"].max() < 0.02).sum()
            findings.append(
                f"{title}."
                + (f" {small} of the {rows['change'].nunique()} tried move no answer by 2 points." if small else "")
            )
            shows = "The change in the heroes' score from the study's own setting, on the same builds and dice."
            axis = "Change in the heroes' score (points)"
            charts.append(gains_chart(f"sensitivity-{name}", title, shows, rows, "change", "question", axis=axis))
    columns = {
        "Change": "change",
        "Fight": "question",
        "Before": lambda row: percent(row["baseline"], 1),
        "Change in points": words.gain,
    }
    return Section(
        "What the answers rest on", findings, charts, [Table.of("Every change", table, columns, folded=True)]
    )


class Sensitivity(CapesStudy):
    """How far each ruling and style of play moves the headline answers."""

    kind = "sensitivity"
    section = _section
    rulings: bool = True
    """False tries only the styles of play."""

    def _questions(self, lab: Lab) -> dict[str, Population]:
        """The rules' claims, and the even fights, where a change shows most."""
        gap = max(lab.even_rungs([villain_fight(TEAM, gap) for gap in range(31)]))[1]
        crowd = max(lab.even_rungs([henchmen_fight(1, count) for count in range(1, 41)]))[1] + 1
        villains = {f"{TEAM} heroes, gap {k}": villain_fight(TEAM, k) for k in sorted({3, 4, gap})}
        return villains | {f"1 hero, {k} henchmen": henchmen_fight(1, k) for k in sorted({3, 4, crowd})}

    def measures(self, lab: Lab) -> list[Measure]:
        now = setting_of(lab).rulings
        changes: dict[str, Callable[..., Population]] = {
            f"{name} = {to_inline(value)}": partial(Population._replace, changes={"rulings": {name: value}})
            for name in (Rulings.model_fields if self.rulings else ())
            for value in _OTHER_VALUES.get(name, (True, False))
            if value != getattr(now, name)
        }
        changes |= {name: partial(_styled, styles=styles) for name, styles in _STYLES.items()}
        questions = self._questions(lab).items()
        return [
            Measure({"change": name, "question": question}, change(fight), fight)
            for name, change in changes.items()
            for question, fight in questions
        ]
