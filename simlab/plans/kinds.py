"""All that a study file may ask of a game: its studies, and the searches."""

import dataclasses
import logging

import pandas as pd

from simlab.errors import InputError, listed, printable
from simlab.games import find_game
from simlab.games.contract import Game
from simlab.search.best import Best
from simlab.search.even import Even
from simlab.search.metagame import Metagame
from simlab.search.tactics import Tactics
from simlab.search.tune import Tune
from simlab.sections.parts import Section, Wording
from simlab.studies.kinds import studies_of
from simlab.studies.study import Study


def kinds_of(game: Game) -> dict[str, type[Study]]:
    return studies_of(game, Best, Metagame, Even, Tune, Tactics)


def section_of(table: pd.DataFrame) -> Section:
    if not {"kind", "system"} <= getattr(table, "attrs", {}).keys() or table.empty:
        raise InputError("this is not a study's table; give what a study returned, or some of its rows")
    about = table.attrs
    section = kinds_of(find_game(about["system"]))[about["kind"]].section(table)
    charts = {each.name: dataclasses.replace(each, labels=about.get("labels", {})) for each in section.charts}
    for name, wording in about.get("charts", {}).items():
        if (name := name or next(iter(charts), "")) in charts:
            charts[name] = charts[name].worded(Wording(**wording))
        else:  # which charts there are depends on the results, so this can't be refused beforehand
            known = listed(charts) or "none"
            logging.getLogger("simlab").warning(
                printable(f"There is no chart {name} to reword; this study has {known}.")
            )
    return dataclasses.replace(section, title=about["title"] or section.title, charts=list(charts.values()))
