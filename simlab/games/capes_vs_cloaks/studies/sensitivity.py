"""Which rulings, and which style of play, move the headline answers?"""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from simlab.files import from_inline, to_inline
from simlab.games import DEFAULT_GAME, find_game
from simlab.games.capes_vs_cloaks.balance.populations import henchmen_fight, villain_fight
from simlab.games.capes_vs_cloaks.book.rulings import Rulings
from simlab.games.capes_vs_cloaks.studies.common import CapesStudy, setting_of
from simlab.games.labels import statement
from simlab.games.measures import Measure, Population
from simlab.sections import Section, Table, words
from simlab.sections.charts import gains_chart
from simlab.sections.words import percent
from simlab.studies.lab import Lab
from simlab.studies.level_gap import TEAM, fight_in_words

_NOTICED, _MOST_DRAWN = 0.02, 8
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


def _change_in_words(change: str) -> str:
    name, is_ruling, value = change.partition(" = ")
    return (
        statement(find_game(DEFAULT_GAME), f"rulings.{name}", from_inline(f"[{value}]")[0])
        if is_ruling
        else words.sentence(change)
    )


def _fight_in_words(question: str) -> str:
    team, foes = map(int, re.findall(r"\d+", question))
    return (
        fight_in_words(team, foes)
        if "gap" in question
        else f"one hero against {words.counted(foes, 'henchman', 'henchmen')}"
    )


def _section(table: pd.DataFrame) -> Section:
    findings, charts, is_ruling = [], [], table["change"].str.contains(" = ")
    table = table.assign(said=table["change"].map(_change_in_words), fight=table["question"].map(_fight_in_words))
    for name, noun, rows in ("rulings", "ruling", table[is_ruling]), ("styles", "style of play", table[~is_ruling]):
        if len(rows):
            by_size = rows.sort_values("gain", key=abs, ascending=False, kind="stable").drop_duplicates("change")
            top, large = by_size.iloc[0], by_size[by_size["gain"].abs() >= _NOTICED]
            ends = by_size[["gain_low", "gain_high"]].abs()
            is_tied = (ends.max(axis=1)[1:] >= ends.iloc[0].min()).any()
            title = (
                f"{f'No {noun} clearly matters more than' if is_tied else f'The {noun} that matters most is'} "
                f"“{top['said']}”"
            )
            moves = (
                f"{'adds' if top['gain'] > 0 else 'takes'} {100 * abs(top['gain']):.1f} points "
                f"{'to' if top['gain'] > 0 else 'off'}"
            )
            text = f"{title}: with {top['fight']}, it {moves} the heroes' score of {percent(top['before'])}."
            if small := len(by_size) - len(large):
                text += f" Of the {len(by_size)} tried, {small} move no score by as much as {100 * _NOTICED:g} points."
            findings.append(text)
            drawn = rows[rows["change"].isin(by_size["change"][: int(np.clip(len(large), 1, _MOST_DRAWN))])]
            shows = "How far each moves the heroes' score from the study's own setting, on the same builds and dice."
            shows += " Only those that matter most are drawn." if len(drawn) < len(rows) else ""
            axis = "Change in the heroes' score (points)"
            charts.append(gains_chart(f"sensitivity-{name}", title, shows, drawn, "said", "fight", axis=axis))
    columns = {
        "Change": "said",
        "Fight": "fight",
        "Before": lambda row: percent(row["before"], 1),
        "Change in points": words.gain,
    }
    return Section(
        "What the answers rest on", findings, charts, [Table.of("Every change", table, columns, folded=True)]
    )


class Sensitivity(CapesStudy):
    """How far each ruling and style of play moves the headline answers."""

    kind = "sensitivity"
    section = _section
    heeds = ("builds", "precision", "headline_precision")
    rulings: bool = True
    """False tries only the styles of play."""

    def _questions(self, lab: Lab) -> dict[str, Population]:
        """The rules' claims, and the even fights, where a change shows most."""
        gap = max(lab.even_rungs([villain_fight(TEAM, gap) for gap in range(31)]))[1]
        crowd = max(lab.even_rungs([henchmen_fight(1, count) for count in range(1, 41)]))[1] + 1
        villains = {f"{TEAM} heroes, gap {k}": villain_fight(TEAM, k) for k in sorted({3, 4, gap})}
        return villains | {f"1 hero, {k} henchmen": henchmen_fight(1, k) for k in sorted({3, 4, crowd})}

    def case_in_words(self, lab: Lab, measure: Measure) -> str:
        change, fight = _change_in_words(measure.labels["change"]), _fight_in_words(measure.labels["question"])
        return f"the effect of “{change}” on {fight}"

    def run(self, lab: Lab) -> pd.DataFrame:
        """`before` is the unchanged fight's score, played as long as the Level gap and the claims play it."""
        table = super().run(lab)
        fights = [Measure({"question": name}, fight, headline=True) for name, fight in self._questions(lab).items()]
        return table.assign(before=table["question"].map(lab.measure(fights).set_index("question")["score"]))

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
