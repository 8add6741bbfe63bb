"""What the book says of how a team wears down, as things to measure."""

import itertools
from collections.abc import Sequence
from typing import Any

from simlab.files import to_inline
from simlab.games.cape_and_bureau.house_rules import WORKED_EXAMPLES
from simlab.games.cape_and_bureau.setting import Setting
from simlab.games.cells import Bands, Case, Cell, Claim, Measure, Tally, fixed

_EARNED = {"3": 3, "as in the examples": to_inline(WORKED_EXAMPLES), "4": 4}
_TEAM = 3


def _adventure(team: int, dice: Any, rolls: int | list[int]) -> Cell:
    return Cell([fixed({"dice": dice}, team)], changes={"acts": 3, "rolls_per_act": rolls})


def _at_each_pace(tally: Tally, least: float, most: float) -> list[Case]:
    measures = (
        Measure(
            {"dice earned": label, "rolls per act": rolls},
            _adventure(_TEAM, dice, rolls),
            tallies={"value": tally},
            of="value",
            headline=True,
        )
        for (label, dice), rolls in itertools.product(_EARNED.items(), (3, 4))
    )
    return [Case(measure, least, most) for measure in measures]


def _for_each_team(least: float, most: float) -> list[Case]:
    return [
        Case(
            Measure({"heroes": team, "dice earned": label}, _adventure(team, dice, [3, 4]), headline=True), least, most
        )
        for team, (label, dice) in itertools.product((2, 3, 4), _EARNED.items())
    ]


def claims(setting: Setting, bands: Bands) -> Sequence[Claim]:
    least, most = (percent / 100 for percent in bands.handles)
    setbacks, team = ((100 - bands.handles[1]) / 100, (100 - bands.handles[0]) / 100), f"in a team of {_TEAM}"
    return [
        Claim(
            "Heroes are nearly unstoppable in the first act",
            f"The share of its rolls that have a bad outcome, {team}",
            _at_each_pace(Tally("act 1 bad", "act 1 rolls"), *setbacks),
        ),
        Claim(
            "Heroes are still able in the second act",
            f"The share of heroes who are out of action by its end, {team}",
            _at_each_pace(Tally("act 2 out"), *setbacks),
        ),
        Claim(
            "Heroes end much weaker, and thinking of a rest",
            f"A hero's mean Drive after the third act, against half of full Drive, {team}",
            _at_each_pace(Tally("act 3 drive"), 0, setting.rules.full_drive / 2),
            percent=False,
        ),
        Claim(
            "The game suits 2 to 4 players",
            "The share of teams that last three acts of 3 or 4 rolls",
            _for_each_team(least, most),
        ),
    ]
