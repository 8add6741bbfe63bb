"""A build apart from its stats: its powers, tactics and advances, read from their names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlab.errors import InputError, at, choose, folded
from simlab.games.capes_vs_cloaks.book.powers import Power
from simlab.games.capes_vs_cloaks.builds.tactics import BEST_ATTACK, Tactics
from simlab.games.capes_vs_cloaks.rules.actions import Effect

STATS = ("combat", "brawn", "reflex", "will")
STATS_ADVANCE = "stats"
OPTIONS = ("Push", "Roll With the Punch", "Second Wind")
"""What `never` may deny besides actions."""


def pick_names(powers: Sequence[Power]) -> dict[str, tuple[int, int]]:
    """Each way to spend a pick, with its power's number and the stat that it raises."""
    picks: dict[str, tuple[int, int]] = {}
    for number, power in enumerate(powers):
        if power.effect == Effect.STAT:
            picks |= {f"{power.name} ({stat.title()})": (number, k) for k, stat in enumerate(STATS)}
        elif power.held_by == "pick":
            picks[power.name] = number, 0
    return picks


def read_pick(name: str, powers: Sequence[Power]) -> str:
    for power in powers:
        if folded(power.name) == folded(name) and power.effect == Effect.STAT:
            raise InputError(f'{power.name} needs its stat, as in "{power.name} (Combat)"')
        if folded(power.name) == folded(name) and power.held_by != "pick":
            raise InputError(f"every character has {power.name} already", fix="pick another power")
    return choose(name, pick_names(powers), "a power")


@dataclass(frozen=True, eq=False)
class PowerSet:
    """A build apart from its numbers."""

    powers: Sequence[Power]
    henchman: bool
    picks: tuple[str, ...]
    owned: tuple[int, ...]
    """The numbers of its powers and basic actions."""
    raised_stats: tuple[int, ...]
    """One for each pick of Super-Stat. Upgrades that name no stat go to the first."""
    never: frozenset[str]
    tactics: Tactics
    later_upgrades: tuple[int, ...] = (0,) * len(STATS)
    """For each stat, the upgrades that name it, where its Super-Stat is not the first."""

    @cached_property
    def owns(self) -> NDArray[np.bool_]:
        """For each power."""
        return np.array([k in self.owned for k in range(len(self.powers))])

    @cached_property
    def may_use(self) -> NDArray[np.bool_]:
        return np.array([k in self.owned and power.name not in self.never for k, power in enumerate(self.powers)])

    @cached_property
    def actions(self) -> dict[str, int]:
        """The numbers of those that it may take."""
        return {self.powers[k].name: k for k in self.owned if self.powers[k].is_action and self.may_use[k]}

    @cached_property
    def listed(self) -> list[int]:
        """A script's list; or for `auto`, all its actions, with attacks first and alike in the same places."""
        powers, allowed = self.powers, self.actions
        if self.tactics.auto is not None:
            return sorted(allowed.values(), key=lambda k: (powers[k].effect != Effect.DAMAGE, k))
        attacks = [name for name, k in allowed.items() if powers[k].effect == Effect.DAMAGE and name != "Punch"]
        entries = self.tactics.actions or []
        names = [name for entry in entries for name in (attacks if entry == BEST_ATTACK else [entry])]
        return [allowed[name] for name in dict.fromkeys(names) if name in allowed]


def action_names(powers: Sequence[Power]) -> list[str]:
    return [power.name for power in powers if power.is_action and power.held_by != "nobody"]


def deniable(powers: Sequence[Power]) -> list[str]:
    return [*action_names(powers), *OPTIONS, *(power.name for power in powers if power.effect == Effect.FLIGHT)]


def read_power_set(
    powers: Sequence[Power], henchman: bool, picks: Sequence[str], never: Sequence[str], tactics: Tactics
) -> PowerSet:
    def read(field: str, names: Sequence[str], reader: Callable[[str], str]) -> list[str]:
        with at(field):
            return [reader(name) for name in names]

    picks, by_name = read("powers", picks, lambda name: read_pick(name, powers)), pick_names(powers)
    picked = list(dict.fromkeys(by_name[name][0] for name in picks))
    raised = tuple(stat for number, stat in map(by_name.__getitem__, picks) if powers[number].effect == Effect.STAT)
    if len(set(picks)) < len(picks):
        raise InputError(f"{', '.join(picks)} repeats a power", fix="pick different ones", place="powers")
    basic = ("everyone", "henchman" if henchman else "named")
    owned = (*(number for number, power in enumerate(powers) if power.held_by in basic), *picked)

    actions = action_names(powers)
    never = read("never", never, lambda name: choose(name, deniable(powers), "an action"))
    usual = [] if henchman or tactics.auto is not None else ["Blast"]
    listed = usual if tactics.actions is None else tactics.actions
    listed = read("tactics, actions", listed, lambda name: choose(name, [*actions, BEST_ATTACK], "an action"))
    tactics = tactics.model_copy(update={"actions": listed})
    return PowerSet(powers, henchman, tuple(picks), owned, raised, frozenset(never), tactics)


def advances_by_name(powers: Sequence[Power]) -> dict[str, tuple[int, int | None]]:
    """Each one's power's number, or 0, which is no power's, for stats. Then the stat, if a Super-Stat names one."""
    advances: dict[str, tuple[int, int | None]] = {STATS_ADVANCE: (0, None)}
    advances |= {power.name: (k, None) for k, power in enumerate(powers) if power.is_upgradable}
    return advances | {pick: its for pick, its in pick_names(powers).items() if pick not in advances}


def read_advance(powers: Sequence[Power], name: str) -> tuple[int, int | None]:
    advances = advances_by_name(powers)
    with at("advances"):
        return advances[choose(name, advances, "an advance")]


def with_stats_upgraded(power_set: PowerSet, stats: Sequence[int], at_every_level: bool) -> PowerSet:
    """Each upgrade of Super-Stat raises one stat: the one that it names."""
    raised = power_set.raised_stats
    if not raised or set(stats) <= {raised[0]}:
        return power_set
    if lacking := set(stats) - set(raised):
        cause = f"it has no Super-Stat for {STATS[min(lacking)].title()}"
        raise InputError(cause, fix="name the stat that it picked", place="advances")
    if at_every_level:
        return replace(power_set, raised_stats=tuple(dict.fromkeys((stats[0], *raised))))
    return replace(power_set, later_upgrades=tuple(stats.count(k) * (k != raised[0]) for k in range(len(STATS))))


@dataclass(frozen=True)
class Loadouts:
    """Power sets, each with some advances, in columns."""

    powers: Sequence[Power]
    power_sets: Sequence[PowerSet]
    advances: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.power_sets)

    def __getitem__(self, places: NDArray[np.intp]) -> Loadouts:
        return Loadouts(self.powers, [self.power_sets[k] for k in places.tolist()], self.advances[places])

    def each(self, value: Callable[[PowerSet], object]) -> NDArray[np.int64]:
        return np.array([value(power_set) for power_set in self.power_sets], np.int64)

    @cached_property
    def henchman(self) -> NDArray[np.bool_]:
        return np.array([power_set.henchman for power_set in self.power_sets])

    @cached_property
    def owns(self) -> NDArray[np.int64]:
        """By loadout and power."""
        return self.each(lambda its: its.owns)

    @cached_property
    def may_use(self) -> NDArray[np.int64]:
        return self.each(lambda its: its.may_use)

    def raises(self) -> NDArray[np.int64]:
        """By stat and loadout, 1 for the stat of its first Super-Stat."""
        raised = self.each(lambda its: (*its.raised_stats, -1)[0])
        return np.array([raised == stat for stat in range(len(STATS))], np.int64)

    def stat_bonuses(self, power: int) -> NDArray[np.int64]:
        """By stat and loadout, what Super-Stat adds. `power` is its number."""
        picked = self.each(lambda its: [stat in its.raised_stats for stat in range(len(STATS))]).T
        later, record = self.each(lambda its: its.later_upgrades).T, self.powers[power]
        upgrades = later + self.raises() * (self.advances[:, power] - later.sum(axis=0))
        bonuses: NDArray[np.int64] = record.amount * picked + record.upgrade.amount * upgrades
        return bonuses

    def amount(self, power: int) -> NDArray[np.int64]:
        """With its upgrades, or 0 where it isn't owned."""
        record = self.powers[power]
        amounts: NDArray[np.int64] = record.amount + record.upgrade.amount * self.advances[:, power]
        return amounts * self.owns[:, power]


class Characters(NamedTuple):
    """Builds share few different loadouts, so all that follows from one is worked out once."""

    loadouts: Loadouts
    loadout: NDArray[np.intp]
    """For each build, its place in `loadouts`."""
    stats: NDArray[np.int64]
    level: NDArray[np.int64]
