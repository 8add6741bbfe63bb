"""What an adventure keeps track of, and the numbers that it is played by."""

from typing import Annotated, NamedTuple

from simlab.engine.arena import Arena, Fight
from simlab.engine.book import Catalog
from simlab.engine.records import Gauge, Record, Series

# The beats of a moment, and the purposes of a hero's dice. Action dice take the purposes from theirs up.
HERO_BEAT, TEAM_UP_BEAT, ACT_BEAT, LOT_BEAT = range(4)
EARNED_DIE, INTEL_DIE, ACTION_DIE = 0, 1, 4
MAX_ACTS = 50
ALONE = 0
"""In place of a group."""


class Sheet(Record):
    habits: int
    """How many values its `dice` lists."""
    habits_up_to: Series
    """How many of those are at most 0, 1, 2 and so on."""
    team_up_percent: int
    rest_below: int
    """0 for never."""
    rest_before_act: int
    """0 for none."""
    rest_to_last: bool


class Hero(Sheet):
    drive: Annotated[int, Gauge("Drive")]
    tie_break: int
    """Its lot, by which groups form."""
    group: int
    """The one that it works in this round, from 1."""
    successes: int
    """Of its latest roll."""


class Adventure(Fight):
    act: int
    rolls_left: int
    """For each hero, in this act."""
    between_acts: bool
    """Whether this round is the first of its act."""


class Numbers(Record):
    full_drive: int
    drive_lost: int
    action_die: int
    success_from: int
    intel_die: int
    cost_from: int
    clean_from: int
    extra_from: int
    most_together: int
    paces: int
    """How many values `rolls_per_act` lists."""
    rolls_between_rests: int
    """The most that a hero makes from one chance to rest until the next."""
    whole_team_rests: bool
    rests_within_acts: bool


class Pace(Record):
    rolls: int


class Book(NamedTuple):
    numbers: Numbers
    paces: Catalog[Pace]
    acts: int
    most_dice: int
    anyone_teams_up: bool
    anyone_rests: bool
    """These two only spare the script work: false if no sheet has such tactics."""


type Story = Arena[Hero, Adventure, Book]
