"""What the book says of how a team wears down, as things to measure."""

from typing import Any

from simlab.files import to_inline
from simlab.games.cape_and_bureau.book.house_rules import WORKED_EXAMPLES
from simlab.games.cape_and_bureau.setting import Setting
from simlab.games.measures import Bands, Case, Claim, Measure, Population, Tally, fixed, within

_TEAM = 3


def _adventure(team: int, rolls: int | list[int]) -> Population:
    return Population([fixed({"dice": to_inline(WORKED_EXAMPLES)}, team)], changes={"acts": 3, "rolls_per_act": rolls})


def _at_each_pace(tally: Tally, least: float, most: float, **labels: Any) -> list[Case]:
    how: dict[str, Any] = {"tallies": {"value": tally}, "of": "value", "headline": True}
    return [
        Case(
            Measure(
                labels | {"rolls per act": rolls},
                _adventure(_TEAM, rolls),
                name=", ".join([*labels.values(), f"{rolls} rolls an act"]),
                **how,
            ),
            least,
            most,
        )
        for rolls in (3, 4)
    ]


def claims(setting: Setting, bands: Bands) -> list[Claim]:
    seldom = (100 - bands.handles[1]) / 100, (100 - bands.handles[0]) / 100
    heroes = "heroes who earn dice as the book's examples do"
    teams = (
        Measure({"heroes": team}, _adventure(team, [3, 4]), headline=True, name=f"{team} heroes") for team in (2, 3, 4)
    )
    return [
        Claim(
            "Heroes are nearly unstoppable in the first act",
            f"How many of {_TEAM} {heroes} are out of action by its end, and how many of their rolls go badly",
            _at_each_pace(Tally("act 1 out"), *seldom, setback="out of action")
            + _at_each_pace(Tally("act 1 bad", "act 1 rolls"), *seldom, setback="a bad outcome"),
        ),
        Claim(
            "Heroes are still able in the second act",
            f"How many of {_TEAM} {heroes} are out of action by its end",
            _at_each_pace(Tally("act 2 out"), *seldom),
        ),
        Claim(
            "Heroes end much weaker, and thinking of a rest",
            f"The Drive left to {_TEAM} {heroes} after the third act, which should be half or less",
            _at_each_pace(Tally("act 3 drive"), 0, setting.rules.full_drive / 2),
            percent=False,
        ),
        Claim(
            "The game suits 2 to 4 players",
            f"The share of teams that last three acts of 3 or 4 rolls, for {heroes}",
            [within(measure, bands.handles) for measure in teams],
        ),
    ]
