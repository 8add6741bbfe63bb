"""For each kind of study, its sentences, charts and tables, worked out from its DataFrame alone."""

import dataclasses
import pkgutil

import pandas as pd

from simlab.errors import InputError
from simlab.report.parts import Section

_WRITERS = {
    "claims": "claims:claims",
    "sweep": "sweeps:sweep",
    "worth": "sweeps:worth",
    "compare": "sweeps:compare",
    "tournament": "rankings:tournament",
    "best": "rankings:best",
    "metagame": "rankings:metagame",
    "even": "proposals:even",
    "tune": "proposals:tune",
    "tactics": "proposals:tactics",
    "level-gap": "encounters:level_gap",
    "henchmen": "encounters:henchmen",
    "sensitivity": "encounters:sensitivity",
    "power-value": "options:power_value",
    "power-pairs": "options:power_pairs",
    "upgrade-value": "options:upgrade_value",
    "stat-value": "options:stat_value",
}


def section_of(table: pd.DataFrame) -> Section:
    if getattr(table, "attrs", {}).get("kind") not in _WRITERS or table.empty:
        raise InputError("this is not a study's table; give what a study returned, or some of its rows")
    section: Section = pkgutil.resolve_name(f"{__name__}.{_WRITERS[table.attrs['kind']]}")(table)
    return dataclasses.replace(section, title=table.attrs["title"] or section.title)
