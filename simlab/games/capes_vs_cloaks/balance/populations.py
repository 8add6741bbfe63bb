"""The matchups that the game's claims and studies are about."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from simlab.games.capes_vs_cloaks.book.house_rules import MAX_LEVEL
from simlab.games.capes_vs_cloaks.builds.entries import PICKS
from simlab.games.capes_vs_cloaks.builds.loadouts import pick_names
from simlab.games.capes_vs_cloaks.builds.recipe import Recipe
from simlab.games.capes_vs_cloaks.rules.actions import Effect
from simlab.games.capes_vs_cloaks.setting import Setting
from simlab.games.measures import Group, Population
from simlab.games.tables import records

STRONG = "strong"
NO_POWER = "no power"
Builds = dict[str, Any] | None


def named(count: int = 1, level: int = 0, advances: str = STRONG, builds: Builds = None, **more: Any) -> Group:
    """`advances` is "strong", or the one that it takes at every Level."""
    taken = "" if advances == STRONG else f"all {advances}"
    return Group(count=count, builds=builds, set={"level": level, "advances": taken, **more})


def henchmen(count: int, **more: Any) -> Group:
    return Group(count=count, builds={"kind": "henchman"}, set=more)


def with_powers(group: Group, *picks: str) -> Group:
    """With just these powers, and its other picks empty."""
    blank = dict.fromkeys(PICKS, "")
    return group.edited({"set": blank | dict(zip(PICKS, picks, strict=False)) | {"custom": True}})


def villain_fight(team: int, gap: int, hero_level: int = 0, advances: str = STRONG, **more: Any) -> Population:
    return Population([named(team, hero_level, **more)], [named(1, hero_level + gap, advances, **more)])


def henchmen_fight(team: int, count: int, **more: Any) -> Population:
    return Population([named(team, **more)], [henchmen(count, **more)])


def combat_picks(setting: Setting) -> dict[str, str]:
    """Each pick that has combat rules, with its power's name."""
    powers = {pick: setting.catalog[number] for pick, (number, _) in pick_names(setting.catalog).items()}
    return {pick: power.name for pick, power in powers.items() if power.effect != Effect.NO_COMBAT_RULES}


def specialities(setting: Setting) -> dict[str, Population]:
    """Against foes of Levels 0 and 1, who are about even with the best build that has no power."""
    foes = (setting.generate(300, np.random.SeedSequence(k), Recipe(level=k, advances=STRONG)) for k in (0, 1))
    field = [Group(builds={"roster": [row for table in foes for row in records(table)]})]
    picks = {NO_POWER: (), **{pick: (pick,) for pick in combat_picks(setting)}}
    return {name: Population([with_powers(named(), *powers)], field) for name, powers in picks.items()}


def ladders(setting: Setting) -> Mapping[str, Iterator[Sequence[Group]]]:
    def villains(count: int, helpers: int) -> Iterator[Sequence[Group]]:
        return ([named(count, level, builds={}), henchmen(helpers)] for level in range(MAX_LEVEL + 1))

    return {
        "a villain alone": villains(1, 0),
        "a villain with two henchmen": villains(1, 2),
        "a villain with four henchmen": villains(1, 4),
        "two villains": villains(2, 0),
        "henchmen alone": ([henchmen(count)] for count in range(1, 61)),
    }
