"""Builds with the names of their powers and advances looked up, and the check that each is legal."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from simlab.errors import at, folded
from simlab.games.capes_vs_cloaks.book.house_rules import HouseRules
from simlab.games.capes_vs_cloaks.book.powers import Power, outlines
from simlab.games.capes_vs_cloaks.builds.advances import STRONG, with_chosen_advances
from simlab.games.capes_vs_cloaks.builds.entries import OF_THE_NAMED, every_level, key_of
from simlab.games.capes_vs_cloaks.builds.loadouts import (
    STATS,
    Characters,
    Loadouts,
    PowerSet,
    read_advance,
    read_pick,
    read_power_set,
    with_stats_upgraded,
)
from simlab.games.capes_vs_cloaks.builds.tactics import AUTO, Tactics
from simlab.games.columns import Builds, Numbers

_OR_CUSTOM = "or add custom = true"


class _Names:
    """Studies pack thousands of tables that repeat the same few powers and advances, so each is looked up once."""

    def __init__(self, outlined: Sequence[tuple[Any, ...]]) -> None:
        self.powers = [Power(*outline) for outline in outlined]
        self.power_set = functools.lru_cache(8_192)(functools.partial(read_power_set, self.powers))
        self.pick = functools.lru_cache(1_024)(self._pick)
        self.advances = functools.lru_cache(8_192)(self._advances)

    def _pick(self, column: str, name: object) -> None:
        if name not in (None, ""):
            with at(column):
                read_pick(str(name), self.powers)

    def _advances(self, names: tuple[str, ...]) -> tuple[Numbers, list[int]]:
        """The count of each, and last the one that it takes at every Level, or `STRONG`. Then the stats they name."""
        always = every_level(names[0]) if len(set(names)) == 1 else None
        if always and all(folded(power.name) != folded(names[0]) for power in self.powers):
            number, stat = read_advance(self.powers, always)
            return np.append(np.zeros(len(self.powers), np.int64), number), [] if stat is None else [stat]
        advances = [read_advance(self.powers, name) for name in names]
        counts = np.bincount(np.array([number for number, _ in advances], np.int64), minlength=len(self.powers))
        return np.append(counts, STRONG), [stat for _, stat in advances if stat is not None]

    def loadout(
        self, kind: str, picks: list[str], never: list[str], tactics: Tactics, advances: list[str] | None
    ) -> tuple[PowerSet, Numbers]:
        power_set = self.power_set(kind == "henchman", tuple(picks), tuple(never), tactics)
        counts, stats = self.advances(tuple(advances or ()))
        return with_stats_upgraded(power_set, stats, counts[-1] != STRONG) if stats else power_set, counts

    def refuse_misspelt(self, builds: Builds) -> None:
        """`loadout` stops at a build's first bad name, so this looks at each cell alone."""
        for column in filter(lambda column: key_of(column) != column, builds.cells):
            builds.each(functools.partial(self.pick, column), builds.cells[column])
        builds.each(lambda never: self.power_set(False, (), tuple(never or ()), AUTO), "never")
        builds.each(lambda tactics: self.power_set(False, (), (), tactics or AUTO), "tactics")
        builds.each(lambda advances: self.advances(tuple(advances or ())), "advances")


_names = functools.lru_cache(16)(_Names)


def _refuse_misfits(builds: Builds) -> None:
    builds.require(STATS, builds.map(lambda kind: kind == "named", "kind"))
    henchman = builds.map(lambda kind: kind == "henchman", "kind")
    for key in OF_THE_NAMED if henchman.any() else ():
        stated = henchman & builds.map(bool, key)
        builds.refuse(stated, f"a henchman has no {key} of its own", "remove it, or change henchmen under [rules]")
        henchman = henchman & ~stated


def _refuse_illegal(builds: Builds, characters: Characters, rules: HouseRules, super_stat_twice: bool) -> None:
    loadouts, loadout, level = characters.loadouts, characters.loadout, characters.level
    bought, total = ~builds["custom"] & ~loadouts.henchman[loadout], characters.stats.T.sum(axis=0)
    cause = t"the stats add up to {total}, not {rules.point_buy}"
    builds.refuse(bought & (total != rules.point_buy), cause, f"change them, {_OR_CUSTOM}")
    for stat, value in zip(STATS, characters.stats.T, strict=True):
        fix = f"keep it from {rules.stat_min} to {rules.stat_max}, {_OR_CUSTOM}"
        builds.refuse(bought & ((value < rules.stat_min) | (value > rules.stat_max)), t"{stat} is {value}", fix)
    picks = loadouts.each(lambda its: len(its.picks))[loadout]
    fix = f"pick exactly {rules.powers_per_hero}, {_OR_CUSTOM}"
    builds.refuse(bought & (picks != rules.powers_per_hero), t"there are {picks}", fix, "powers")
    too_often = loadouts.each(lambda its: len(its.raised_stats))[loadout] > 1 + super_stat_twice
    fix = f"pick another power, set super_stat_twice = true under [rulings] for two, {_OR_CUSTOM}"
    builds.refuse(bought & too_often, "Super-Stat is picked too often", fix, "powers")
    taken = loadouts.advances.sum(axis=1)[loadout]
    builds.refuse(taken != level, t"there are {taken} at level {level}", "give one for each Level", "advances")
    for k in (np.flatnonzero(loadouts.advances[:, 1:].any(axis=0)) + 1).tolist():
        name, upgrades, cap = loadouts.powers[k].name, loadouts.advances[:, k], rules.max_upgrades_per_power
        fix = "name stats, Blast or a power of its own"
        builds.refuse((upgrades * (1 - loadouts.owns[:, k]) > 0)[loadout], f"it doesn't have {name}", fix, "advances")
        if cap is not None:
            cause = t"{name} has {upgrades[loadout]} upgrades"
            builds.refuse(upgrades[loadout] > cap, cause, f"max_upgrades_per_power allows {cap}", "advances")


def read_characters(builds: Builds, powers: Sequence[Power], rules: HouseRules, super_stat_twice: bool) -> Characters:
    names = _names(outlines(powers))
    names.refuse_misspelt(builds)
    found, loadout = builds.each(names.loadout, "kind", "powers", "never", "tactics", "advances", where=~builds.refused)
    _refuse_misfits(builds)
    builds.check()
    listed = np.array([advances for _, advances in found])
    loadouts = Loadouts(powers, [power_set for power_set, _ in found], listed[:, :-1])
    characters = Characters(loadouts, loadout, np.array([builds[stat] for stat in STATS]).T, builds["level"])
    unlisted = ~builds.has("advances") | (listed[loadout, -1] != STRONG)
    characters = with_chosen_advances(characters, rules, unlisted, listed[:, -1])
    _refuse_illegal(builds, characters, rules, super_stat_twice)
    builds.check()
    return characters
