"""What a study puts in a report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

import pandas as pd
lazy from matplotlib.figure import Figure

from simlab.files import Model, one_of
from simlab.sections import words


class Wording(Model):
    """A user's own words for one chart. What is left out stays as it is."""

    title: words.Line | None = None
    x_label: words.Line | None = None
    y_label: words.Line | None = None


class Look(Model):
    theme: Annotated[str, one_of("light", "dark")] = "light"
    size: Annotated[str, one_of("page", "blog", "phone")] = "page"


@dataclass(frozen=True)
class Chart:
    name: str
    """For its files."""
    title: str
    """Its finding."""
    shows: str
    """What is drawn, for the caption and the alt text."""
    data: pd.DataFrame
    draw: Callable[[Figure], object]
    height: float = 3.4
    """In inches, without the title and the caption."""
    fights: int | None = None
    """Where rows share fights, so that their `fights` column doesn't add up to the number played."""
    x_label: str | None = None
    y_label: str | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    """These three are the user's, and replace what `draw` writes."""

    def worded(self, wording: Wording) -> Chart:
        return replace(self, **wording.model_dump(include=set(Wording.model_fields), exclude_none=True))


@dataclass(frozen=True)
class Table:
    title: str
    cells: pd.DataFrame
    note: str = ""
    folded: bool = False
    """Long tables open on request."""

    @classmethod
    def of(
        cls, title: str, table: pd.DataFrame, columns: Mapping[str, Any], note: str = "", folded: bool = False
    ) -> Table:
        """`columns` has each heading with a column's name, or a function of the row."""
        rows = table.to_dict("records")
        cells = {
            name: [str(row[of] if isinstance(of, str) else of(row)) for row in rows] for name, of in columns.items()
        }
        return cls(title, pd.DataFrame(cells, dtype=object), note, folded)


@dataclass(frozen=True)
class Section:
    title: str
    findings: Sequence[str]
    """The first is the answer, which also leads the report."""
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    files: Mapping[str, str | pd.DataFrame] = field(default_factory=dict)
    """Further files to save, such as scenarios and rosters."""
    code: Mapping[str, str] = field(default_factory=dict)
    """TOML to paste, by its heading."""


def caption(chart: Chart, about: Mapping[Any, Any]) -> str:
    count = len(about["assumed"])
    assumed = f" It rests on {words.counted(count, 'assumption')} about rules that are unclear." if count else ""
    return (
        f"{chart.shows} {about['game']}. Characters: {about['builds']}. Tactics: {words.play(about['tactics'])}. "
        f"{about['rules']}.{assumed} From {chart.fights or int(chart.data['fights'].sum()):,} fights, "
        f"seed {about['seed']}."
    )
