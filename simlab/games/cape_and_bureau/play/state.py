"""What an adventure keeps track of, and the numbers that it is played by."""

from typing import NamedTuple

from simlab.engine.arena import Arena, Fight
from simlab.engine.lanes import Ints, Mask
from simlab.engine.records import Catalog, Record, Series

# The beats of a moment, and the purposes of a hero's dice. Action dice take the purposes from theirs up.
HERO_BEAT, TEAM_UP_BEAT, ACT_BEAT = range(3)
EARNED_DIE, INTEL_DIE, ACTION_DIE = 0, 1, 4


class Sheet(Record):
    habits: Ints
    """How many values its `dice` lists."""
    habits_up_to: Series
    """How many of those are at most 0, 1, 2 and so on."""
    team_up_percent: Ints
    rest_below: Ints
    """0 for never."""
    rest_before_act: Ints
    """0 for none."""
    rest_to_last: Mask


class Hero(Sheet):
    """All but `drive` are about the round just played."""

    drive: Ints
    successes: Ints
    """Its own, or those of all who worked with it."""
    rested: Mask
    rolled: Mask
    intel: Mask
    together: Mask
    waits: Mask
    """Someone who works with it rolls after it."""


class Adventure(Fight):
    act: Ints
    rolls_left: Ints
    """For each hero, in this act."""


class Numbers(Record):
    full_drive: Ints
    drive_lost: Ints
    action_die: Ints
    success_from: Ints
    intel_die: Ints
    cost_from: Ints
    clean_from: Ints
    extra_from: Ints
    most_together: Ints
    paces: Ints
    """How many values `rolls_per_act` lists."""
    rolls_between_rests: Ints
    """The most that a hero makes from one chance to rest until the next."""
    whole_team_rests: Mask
    rests_within_acts: Mask


class Pace(Record):
    rolls: Ints


class Book(NamedTuple):
    numbers: Numbers
    paces: Catalog[Pace]
    acts: int
    most_dice: int
    anyone_teams_up: int
    anyone_rests: int
    """These two only spare work: 0 if no sheet has such tactics."""


Story = Arena[Hero, Adventure, Book]
