"""All that a study file may ask of a game: its studies, and the searches."""

import dataclasses

import pandas as pd

from simlab.errors import InputError
from simlab.games import find_game
from simlab.games.contract import Game
from simlab.search.best import Best
from simlab.search.even import Even
from simlab.search.metagame import Metagame
from simlab.search.tactics import Tactics
from simlab.search.tune import Tune
from simlab.sections.parts import Section
from simlab.studies.kinds import studies_of
from simlab.studies.study import Study


def kinds_of(game: Game) -> dict[str, type[Study]]:
    return studies_of(game, Best, Metagame, Even, Tune, Tactics)


def section_of(table: pd.DataFrame) -> Section:
    if not {"kind", "system"} <= getattr(table, "attrs", {}).keys() or table.empty:
        raise InputError("this is not a study's table; give what a study returned, or some of its rows")
    section = kinds_of(find_game(table.attrs["system"]))[table.attrs["kind"]].section(table)
    return dataclasses.replace(section, title=table.attrs["title"] or section.title)
