"""Questions as data: which fights to play, what to measure in them, and what the rules claim the answer is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, Field

from simlab.engine.matchups import Matchups
from simlab.errors import InputError
from simlab.files import Model

MAX_FIGHTERS = 120
Additions = dict[str, Annotated[int, Field(ge=-30_000, le=30_000)]]


class Group(Model):
    """Some fighters of one side, drawn anew for each matchup."""

    count: int = Field(default=1, ge=0, le=MAX_FIGHTERS)
    builds: dict[str, Any] | None = None
    """A recipe, or `{roster = rows}` to draw from, by their `weight` if they have one. None: the study's own."""
    set: dict[str, Any] = Field(default_factory=dict)
    """Columns of the builds to overwrite. Empty text blanks one."""
    add: Additions = Field(default_factory=dict)

    @property
    def row(self) -> dict[str, Any] | None:
        """Its one build, if it is `fixed`."""
        rows = (self.builds or {}).get("roster")
        return dict(rows[0]) if isinstance(rows, list) and len(rows) == 1 and isinstance(rows[0], Mapping) else None

    def edited(self, edit: Mapping[str, Mapping[str, Any]]) -> Group:
        """With more under `set` and `add`."""
        added = {key: self.add.get(key, 0) + more for key, more in edit.get("add", {}).items()}
        return self.model_copy(update={"set": self.set | dict(edit.get("set", {})), "add": self.add | added})


def fixed(row: Mapping[str, Any], count: int = 1) -> Group:
    """The same build in every matchup."""
    return Group(count=count, builds={"roster": [dict(row)]})


class Population(NamedTuple):
    """Matchups to draw. Groups in the same place in any two populations start from the same builds and dice."""

    heroes: Sequence[Group] = ()
    villains: Sequence[Group] = ()
    changes: Mapping[str, Any] = {}
    """To the study's setting. Without groups, they hold a whole scenario: see `layers`."""

    def edited(self, edit: Mapping[str, Mapping[str, Any]]) -> Population:
        """With the first group of heroes changed."""
        return self._replace(heroes=[self.heroes[0].edited(edit), *self.heroes[1:]])


Mix = Sequence[tuple[float, Population]]
"""Populations with weights that add up to 1."""


def mix_of(given: Population | Mix | None) -> Mix:
    return [] if given is None else [(1.0, given)] if isinstance(given, Population) else given


class Attack(NamedTuple):
    """One attack on one foe, as a fight of its own: the heroes win if it lands, and its length is the damage."""

    name: str
    harms: bool
    duel: Matchups


class Tally(NamedTuple):
    """One of the game's tallies: the mean for each fighter of a side in a fight, or else for each of `per`."""

    column: str
    per: str | None = None
    villains: bool = False


@dataclass(frozen=True)
class Measure:
    """One row of a study's table."""

    labels: Mapping[str, Any]
    populations: Population | Mix
    baseline: Population | Mix | None = None
    """With this, the row also has `gain`: the paired difference from it."""
    tallies: Mapping[str, Tally] = field(default_factory=dict)
    """Further columns."""
    of: str = "score"
    """The column that precision, and any gain, are about."""
    headline: bool = False
    """Measure it to the finer precision."""
    spread: bool = False
    """Also measure how far single matchups lie apart."""
    name: str = ""
    """The row in words, where its labels don't say enough."""

    @property
    def result(self) -> str:
        return self.of if self.baseline is None else "gain"

    @property
    def played(self) -> list[Population]:
        """Its baseline's populations too."""
        return [population for _, population in (*mix_of(self.populations), *mix_of(self.baseline))]


def _in_order(band: list[float]) -> list[float]:
    if band[0] > band[1]:
        raise InputError(f"give the lower number first, as in [{band[1]:g}, {band[0]:g}]")
    return band


Band = Annotated[
    list[Annotated[float, Field(ge=-100, le=100)]], Field(min_length=2, max_length=2), AfterValidator(_in_order)
]


class Bands(Model):
    """The heroes' scores, in percent, that the rules' words are taken to mean."""

    even: Band = Field(default=[45, 55])
    should_lose: Band = Field(default=[0, 30])
    handles: Band = Field(default=[80, 100])
    trouble: Band = Field(default=[0, 70])


class Case(NamedTuple):
    """A claim is true in this case if the measure's result lies from `least` to `most`."""

    measure: Measure
    least: float
    most: float
    decisive: bool = False
    """Whether it also needs fights that end: one that stalls is not even."""


def within(measure: Measure, band: Sequence[float], decisive: bool = False) -> Case:
    return Case(measure, band[0] / 100, band[1] / 100, decisive)


class Claim(NamedTuple):
    text: str
    test: str
    """What is measured, and what would bear the claim out, in words."""
    cases: Sequence[Case]
    percent: bool = True
    """Whether its results are shares."""
    universal: bool = False
    """Whether it is about all its cases at once, so that one exception fails it."""
