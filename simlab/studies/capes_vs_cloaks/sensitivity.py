"""Which rulings, and which style of play, move the headline answers?"""

from typing import Any

from simlab.files import to_inline
from simlab.games.capes_vs_cloaks.cells import henchmen_fight, villain_fight
from simlab.games.capes_vs_cloaks.rulings import Rulings
from simlab.games.cells import Cell, Measure
from simlab.studies.capes_vs_cloaks import CapesStudy, setting_of
from simlab.studies.capes_vs_cloaks.contexts import TEAM
from simlab.studies.lab import Lab

_OTHER_VALUES: dict[str, tuple[Any, ...]] = {
    "knockout_damage": ("hit", "total"),
    "henchman_will": (0, 30, 60),
    "reach": (5, 15),
    "hurl_distance": (10, 30),
    "creature_reflex": (30, 60),
    "creatures_at_hand": (None, 1),
}
_STYLES = {
    "all play casually": ("casual", "casual"),
    "only the heroes play casually": ("casual", "auto"),
    "only the foes play casually": ("auto", "casual"),
    "all just Blast and Push": ("blaster", "blaster"),
}


def _styled(cell: Cell, styles: tuple[str, str]) -> Cell:
    heroes, villains = (
        [g.edited({"set": {"tactics": style}}) for g in side] for side, style in zip(cell[:2], styles, strict=True)
    )
    return cell._replace(heroes=heroes, villains=villains)


class Sensitivity(CapesStudy):
    rulings: bool = True
    """False tries only the styles of play."""

    def _questions(self, lab: Lab) -> dict[str, Cell]:
        """The rules' claims, and the even fights, where a change shows most."""
        gap = max(lab.even_rungs([villain_fight(TEAM, gap) for gap in range(31)]))[1]
        crowd = max(lab.even_rungs([henchmen_fight(1, count) for count in range(1, 41)]))[1] + 1
        villains = {f"{TEAM} heroes, gap {k}": villain_fight(TEAM, k) for k in sorted({3, 4, gap})}
        return villains | {f"1 hero, {k} henchmen": henchmen_fight(1, k) for k in sorted({3, 4, crowd})}

    def measures(self, lab: Lab) -> list[Measure]:
        now = setting_of(lab).rulings
        rulings = [
            (name, value)
            for name in (Rulings.model_fields if self.rulings else ())
            for value in _OTHER_VALUES.get(name, (True, False))
            if value != getattr(now, name)
        ]
        questions = self._questions(lab).items()
        return [
            Measure(
                {"change": f"{name} = {to_inline(value)}", "question": question},
                cell._replace(changes={"rulings": {name: value}}),
                cell,
            )
            for name, value in rulings
            for question, cell in questions
        ] + [
            Measure({"change": name, "question": question}, _styled(cell, styles), cell)
            for name, styles in _STYLES.items()
            for question, cell in questions
        ]
