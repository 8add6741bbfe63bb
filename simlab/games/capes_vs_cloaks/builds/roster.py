"""Many builds in columns, whether they came from a scenario or a table, and the check that each is legal."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from simlab.errors import InputError, Problem
from simlab.games.capes_vs_cloaks.book.house_rules import HouseRules
from simlab.games.capes_vs_cloaks.builds.loadouts import STATS, Loadouts
from simlab.games.contract import MOST_PROBLEMS

Check = tuple[NDArray[np.bool_], Callable[[int], Problem]]
"""Those that fail it, and the problem of one of them."""


@dataclass(frozen=True)
class Roster:
    """Builds share few different loadouts, so all that follows from one is worked out once."""

    loadouts: Loadouts
    loadout: NDArray[np.intp]
    """For each build, its place in `loadouts`."""
    stats: NDArray[np.int64]
    level: NDArray[np.int64]
    custom: NDArray[np.bool_]
    place: Callable[[int], object]
    """Where the user will find a build."""

    def of_builds(self, check: Check) -> Check:
        """A check of the loadouts, as one of the builds."""
        wrong, words = check
        return wrong[self.loadout] if wrong.any() else wrong[:0], lambda row: words(self.loadout[row])

    def refuse(self, *checks: Check) -> None:
        failed = [(row, words) for wrong, words in checks for row in wrong.nonzero()[0][:MOST_PROBLEMS].tolist()]
        if failed:
            raise InputError(*(words(row).at(self.place(row)) for row, words in sorted(failed, key=lambda f: f[0])))


def _advance_checks(loadouts: Loadouts, cap: int | None) -> list[Check]:
    upgrades, names = loadouts.advances[:, 1:], [power.name for power in loadouts.powers[1:]]
    if not upgrades.any():
        return []
    unowned, too_many = (upgrades > 0) & (loadouts.owns[:, 1:] == 0), upgrades > (np.inf if cap is None else cap)

    def not_its_own(k: int) -> Problem:
        fix = "name stats, Blast or a power of its own"
        return Problem(f"it doesn't have {names[unowned[k].argmax()]}", fix, ("advances",))

    def past_the_cap(k: int) -> Problem:
        power, fix = too_many[k].argmax(), f"max_upgrades_per_power allows {cap}"
        return Problem(f"{names[power]} has {upgrades[k, power]} upgrades", fix, ("advances",))

    return [(np.asarray(unowned.any(axis=1)), not_its_own), (np.asarray(too_many.any(axis=1)), past_the_cap)]


def check_legal(roster: Roster, rules: HouseRules, super_stat_twice: bool) -> None:
    stats, level, loadouts = roster.stats.T, roster.level, roster.loadouts
    bought = ~roster.custom & ~loadouts.henchman[roster.loadout]
    total, picks = stats.sum(axis=0), loadouts.by_kit(lambda kit: len(kit.picks))[roster.loadout]
    outside = (stats < rules.stat_min) | (stats > rules.stat_max)
    advances, or_custom = loadouts.advances.sum(axis=1)[roster.loadout], "or add custom = true"
    roster.refuse(
        (
            bought & (total != rules.point_buy),
            lambda k: Problem(f"the stats add up to {total[k]}, not {rules.point_buy}", f"change them, {or_custom}"),
        ),
        (
            bought & outside.any(axis=0),
            lambda k: Problem(
                f"{STATS[outside[:, k].argmax()]} is {stats[outside[:, k].argmax(), k]}",
                f"keep it from {rules.stat_min} to {rules.stat_max}, {or_custom}",
            ),
        ),
        (
            bought & (picks != rules.powers_per_hero),
            lambda k: Problem(
                f"there are {picks[k]}", f"pick exactly {rules.powers_per_hero}, {or_custom}", ("powers",)
            ),
        ),
        (
            bought & (loadouts.by_kit(lambda kit: len(kit.raised_stats))[roster.loadout] > 1 + super_stat_twice),
            lambda _: Problem(
                "Super-Stat is picked too often",
                f"pick another power, set super_stat_twice = true under [rulings] for two, {or_custom}",
                ("powers",),
            ),
        ),
        (
            advances != level,
            lambda k: Problem(f"there are {advances[k]} at level {level[k]}", "give one for each Level", ("advances",)),
        ),
        *map(roster.of_builds, _advance_checks(loadouts, rules.max_upgrades_per_power)),
    )
