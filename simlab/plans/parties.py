"""Fighters that a study lists as a scenario does, or names a roster of: they become groups that never change."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simlab.errors import InputError, folded
from simlab.files import lower_keys, validate
from simlab.games.contract import Game, Setting
from simlab.games.layers import SIDES
from simlab.games.loading import read
from simlab.games.measures import Group, fixed
from simlab.plans.kinds import kinds_of

_OF_GROUPS = Group.model_fields.keys() - {"count"}
_AT_RANDOM = (
    "A roster under builds is drawn from at random, for each fighter anew. "
    'To play those very characters as one party, write heroes = "FILE".'
)


def is_drawn(entry: Any) -> bool:
    """Whether it says how to generate its fighters."""
    return isinstance(entry, Mapping) and bool(lower_keys(entry).keys() & _OF_GROUPS)


class Parties(NamedTuple):
    game: Game
    table: Mapping[str, Any]
    """The setting, as the file gives it."""
    setting: Setting
    folder: Path
    notes: list[str]

    def read_into(self, table: Mapping[str, Any]) -> dict[str, Any]:
        """A study file, with heroes at its top handed to each study, and each study's sides as groups."""
        table, studies = dict(table), table.get("studies")
        if not isinstance(studies, list) or not all(isinstance(study, Mapping) for study in studies):
            return table  # its check says what is wrong
        shared = {"heroes": table.pop("heroes")} if "heroes" in table else {}
        return table | {"studies": [self._study(shared, lower_keys(study)) for study in studies]}

    def _study(self, shared: Mapping[str, Any], study: dict[str, Any]) -> dict[str, Any]:
        kinds = {folded(kind): model for kind, model in kinds_of(self.game).items()}
        if (model := kinds.get(folded(str(study.get("kind"))))) is None:
            return study
        if shared and ("heroes" not in model.model_fields or "scenario" in study):
            raise InputError(f"{model.kind} can't play them", fix="give them to each study that can", place="heroes")
        study = {**shared, **study}
        return study | {side: self._groups(side, study[side]) for side in study.keys() & model.model_fields & {*SIDES}}

    def _groups(self, side: str, given: Any) -> Any:
        if isinstance(given, (str, os.PathLike)):
            return self._listed(side, given)
        if hasattr(given, "to_dict"):
            given = {"roster": given}
        if not isinstance(given := [given] if isinstance(given, Mapping) else given, (list, tuple)):
            return given
        groups: list[Any] = []
        for entry in given:
            keys = lower_keys(entry) if isinstance(entry, Mapping) else {}
            if side == "heroes" and _names_a_file(keys.get("builds")):
                self.notes.append(_AT_RANDOM)
            if is_drawn(keys) or not keys.keys() - {"count"}:
                groups.append(entry)
            elif keys.keys() <= {"count", "level"} and self._needs_stats(side):
                groups.append({"count": keys.get("count", 1), "set": {"level": keys["level"]}})
            else:
                groups += self._listed(side, [keys])
        return groups

    def _needs_stats(self, side: str) -> bool:
        """Whether a Level alone makes no fighter, so that it can only mean generated ones."""
        try:
            self.setting.sheets(pd.DataFrame({"level": [1]}), villains=side == "villains", foes=np.ones(1, np.int64))
        except InputError:
            return True
        return False

    def _listed(self, side: str, given: Any) -> list[dict[str, Any]]:
        entries = read({**self.table, side: given}, self.folder, self.notes)[side]
        checked = getattr(validate(self.game.scenario, {**self.table, side: entries}), side)
        rows = [self.setting.to_row(lower_keys(entry)) for entry in entries]
        return [fixed(row, each.count).model_dump(exclude_unset=True) for row, each in zip(rows, checked, strict=True)]


def _names_a_file(builds: Any) -> bool:
    return isinstance(lower_keys(builds).get("roster") if isinstance(builds, Mapping) else builds, (str, os.PathLike))
