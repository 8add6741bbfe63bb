"""The strong builds that studies compare with: shipped for the printed rules, or searched for anew."""

from typing import Any

import pandas as pd

from simlab.games.tables import records
from simlab.search.best import BuildSearch
from simlab.search.metagame import settle
from simlab.studies.lab import METAGAME, Lab
from simlab.studies.sampler import Rows

FILE_NAME = "strong-builds.csv"
_SPECIALITY_FIGHTS = 1_500_000


def shipped(lab: Lab) -> dict[str, Rows]:
    """Nothing, unless the lab plays just what they were found under."""
    printed = lab.game.setting(system=lab.game.system).model_dump() == lab.setting.model_dump()
    if lab.game.strong_builds is None or not printed or lab.terms.tactics not in (None, "auto"):
        return {}
    found: dict[str, list[dict[str, Any]]] = {}
    for row in records(pd.read_csv(lab.game.strong_builds)):
        found.setdefault(row.pop("for"), []).append(row)
    return dict(found)


def searched(lab: Lab) -> dict[str, Rows]:
    found: dict[str, Rows] = {METAGAME: settle(lab, {}).mix}
    build_search = BuildSearch(lab, {})
    for name, population in (lab.game.specialities(lab.setting) if lab.game.specialities else {}).items():
        found[name] = build_search.search(population, _SPECIALITY_FIGHTS, 1)
    return found


def as_table(found: dict[str, Rows]) -> pd.DataFrame:
    return pd.DataFrame([{"for": name, **row} for name, rows in found.items() for row in rows])
