"""How does a team wear down, act by act?"""

from dataclasses import replace
from typing import Any, ClassVar

import pandas as pd
from pydantic import Field

from simlab.errors import InputError
from simlab.games.cape_and_bureau import GAME
from simlab.games.cape_and_bureau.setting import Setting
from simlab.games.cells import Cell, Measure, Tally
from simlab.studies.lab import Lab
from simlab.studies.sweep import Fights, Sweep

_OUTCOMES = ("bad", "cost", "clean", "extra")
_COLUMNS = ("drive", "out", "failed", *_OUTCOMES, "intel", "rests")
_ENDS = ("", "_low", "_high")


def _acts(lab: Lab, cell: object) -> range:
    assert isinstance(cell, Cell)
    setting = lab.casting.setting(cell.changes)
    assert isinstance(setting, Setting)
    return range(1, setting.acts + 1)


def _tallies(acts: range) -> dict[str, Tally]:
    return {"final drive": Tally("drive")} | {
        f"act {act} {name}": Tally(f"act {act} {name}", f"act {act} rolls" if name in _OUTCOMES else None)
        for act in acts
        for name in _COLUMNS
    }


class Acts(Fights):
    only_for: ClassVar[str | None] = GAME.system
    vary: dict[str, Any] = Field(default_factory=dict)
    """As in a sweep, with one key at most."""

    def about(self, lab: Lab) -> dict[str, Any]:
        return Sweep(**dict(self)).about(lab)

    def measures(self, lab: Lab) -> list[Measure]:
        if self.villains:
            raise InputError(f"{GAME.system} has none", fix="leave them out", place="villains")
        cases = Sweep(**dict(self)).measures(lab)
        if len(cases[0].labels) > 1:
            raise InputError(
                "give one key", fix='for more, use a sweep with a measure such as "act 3 drive"', place="vary"
            )
        return [replace(case, tallies=_tallies(_acts(lab, case.cells)), of="final drive") for case in cases]

    def run(self, lab: Lab) -> pd.DataFrame:
        """A row for each case and act. The four outcomes are shares of the act's rolls; all else is per hero."""
        cases = self.measures(lab)
        measured = lab.measure([replace(case, labels={}) for case in cases]).to_dict("records")
        return pd.DataFrame(
            {"case": next(iter(case.labels.values()), "as given"), "act": act}
            | {name + end: row[f"act {act} {name}{end}"] for name in _COLUMNS for end in _ENDS}
            | {name: row[name] for name in ("score", "score_low", "score_high", "fights")}
            for case, row in zip(cases, measured, strict=True)
            for act in _acts(lab, case.cells)
        )
