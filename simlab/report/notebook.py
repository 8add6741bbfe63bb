"""A study's table as charts and sentences, for notebooks and scripts."""

import pandas as pd

from simlab.errors import InputError, choose
from simlab.plans.kinds import section_of
from simlab.report.drawing import Picture, draw
from simlab.sections.parts import caption


def charts(table: pd.DataFrame) -> dict[str, Picture]:
    """Every chart of a study's table, as Matplotlib figures by name."""
    return {each.name: draw(each, caption(each, table.attrs)) for each in section_of(table).charts}


def chart(table: pd.DataFrame, name: str | None = None) -> Picture:
    """Its first chart, or the one of that name. Jupyter shows it, and `.savefig` saves it."""
    if not (named := {each.name: each for each in section_of(table).charts}):
        raise InputError("this table has nothing to chart; see simlab.findings")
    chosen = named[next(iter(named)) if name is None else choose(name, named, "a chart of this study")]
    return draw(chosen, caption(chosen, table.attrs))


def findings(table: pd.DataFrame) -> list[str]:
    """What it shows, in sentences."""
    return list(section_of(table).findings)
