"""Many builds in columns, whether they came from a scenario or a table, and the check that each is legal.

Builds share few different kits and lists of advances, so names are read once for each of those.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from simlab.errors import InputError, choose, folded
from simlab.games.capes_vs_cloaks.house_rules import HouseRules
from simlab.games.capes_vs_cloaks.play.state import Effect
from simlab.games.capes_vs_cloaks.powers import Power
from simlab.games.capes_vs_cloaks.tactics import BEST_ATTACK, Tactics

STATS = ("combat", "brawn", "reflex", "will")
STATS_ADVANCE = "stats"
OPTIONS = ("Push", "Roll With the Punch", "Second Wind")
"""What `never` may deny besides actions."""
_MOST_PROBLEMS = 1_000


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
            raise InputError(f"every character has {power.name} already; pick another power")
    return choose(name, pick_names(powers), "a power")


@dataclass(frozen=True)
class Kit:
    """A build apart from its numbers."""

    powers: Sequence[Power]
    henchman: bool
    picks: tuple[str, ...]
    owned: tuple[int, ...]
    """The numbers of its powers and basic actions."""
    raised_stat: dict[int, int]
    never: frozenset[str]
    tactics: Tactics
    style: int
    """Its row among the weights that `auto` plays by."""

    @cached_property
    def owns(self) -> NDArray[np.bool_]:
        """For each power."""
        return np.isin(np.arange(len(self.powers)), self.owned)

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


def read_kit(
    powers: Sequence[Power],
    henchman: bool,
    picks: Sequence[str],
    never: Sequence[str],
    tactics: Tactics,
    style: int = 0,
) -> Kit:
    def read(field: str, names: Sequence[str], reader: Callable[[str], str]) -> list[str]:
        try:
            return [reader(name) for name in names]
        except InputError as error:
            raise error.at(field) from None

    picks, by_name = read("powers", picks, lambda name: read_pick(name, powers)), pick_names(powers)
    picked = dict(by_name[name] for name in picks)
    if len(picked) < len(picks):
        raise InputError(f"powers: {', '.join(picks)} repeats a power; pick different ones")
    basic = ("everyone", "henchman" if henchman else "named")
    owned = (*(number for number, power in enumerate(powers) if power.held_by in basic), *picked)

    actions = [power.name for power in powers if power.is_action and power.held_by != "nobody"]
    deniable = [*actions, *OPTIONS, *(power.name for power in powers if power.effect == Effect.FLIGHT)]
    never = read("never", never, lambda name: choose(name, deniable, "an action"))
    listed = ["Blast"] * (not henchman and tactics.auto is None) if tactics.actions is None else tactics.actions
    listed = read("tactics, actions", listed, lambda name: choose(name, [*actions, BEST_ATTACK], "an action"))
    tactics = tactics.model_copy(update={"actions": listed})
    return Kit(powers, henchman, tuple(picks), owned, picked, frozenset(never), tactics, style)


def read_advances(powers: Sequence[Power], advances: Sequence[str]) -> NDArray[np.int64]:
    """How many upgrades each power has. Place 0, which is no power's, counts the stats advances."""
    numbers = {STATS_ADVANCE: 0} | {p.name: k for k, p in enumerate(powers) if p.held_by == "pick" or p.name == "Blast"}
    numbers |= {name: number for name, (number, _) in pick_names(powers).items()}
    try:
        chosen = [numbers[choose(name, numbers, "an advance")] for name in advances]
    except InputError as error:
        raise error.at("advances") from None
    return np.bincount(np.array(chosen, np.int64), minlength=len(powers))


def advance_names(powers: Sequence[Power], advances: NDArray[np.int64]) -> list[str]:
    """The reverse of `read_advances`."""
    return sorted(
        name
        for name, count in zip([STATS_ADVANCE, *(p.name for p in powers[1:])], advances, strict=True)
        for _ in range(count)
    )


@dataclass(frozen=True)
class Roster:
    powers: Sequence[Power]
    kits: Sequence[Kit]
    kit: NDArray[np.int64]
    """For each build, its place in `kits`."""
    stats: NDArray[np.int64]
    level: NDArray[np.int64]
    advances: NDArray[np.int64]
    custom: NDArray[np.bool_]
    place: Callable[[int], str]
    """Where the user will find a build."""

    def by_kit(self, value: Callable[[Kit], object]) -> NDArray[np.int64]:
        """Something that depends only on the kit, for each build."""
        return np.array([value(kit) for kit in self.kits], np.int64)[self.kit]

    @cached_property
    def owns(self) -> NDArray[np.int64]:
        """By build and power."""
        return self.by_kit(lambda kit: kit.owns)

    @cached_property
    def may_use(self) -> NDArray[np.int64]:
        return self.by_kit(lambda kit: kit.may_use)

    @cached_property
    def raised_stat(self) -> NDArray[np.int64]:
        """By build and power, the stat that it raises, if it is such a power."""
        table = np.zeros((len(self.kits), len(self.powers)), np.int64)
        for row, kit in zip(table, self.kits, strict=True):
            for power, stat in kit.raised_stat.items():
                row[power] = stat
        return table[self.kit]

    def refuse(self, *checks: tuple[NDArray[np.bool_], Callable[[int], str]]) -> None:
        """Each check gives the builds that fail it, and the words for one of them."""
        failed = [(row, words) for wrong, words in checks for row in np.flatnonzero(wrong)[:_MOST_PROBLEMS].tolist()]
        if failed:
            raise InputError(*(f"{self.place(row)}: {words(row)}" for row, words in sorted(failed, key=lambda f: f[0])))


def check_legal(roster: Roster, rules: HouseRules) -> None:
    stats, level, advances, powers = roster.stats, roster.level, roster.advances, roster.powers
    bought = ~roster.custom & (roster.by_kit(lambda kit: kit.henchman) == 0)
    total, picks = stats.sum(axis=1), roster.by_kit(lambda kit: len(kit.picks))
    outside = (stats < rules.stat_min) | (stats > rules.stat_max)
    unowned = (advances > 0) & (roster.owns == 0) & (np.arange(len(powers)) > 0)
    cap = rules.max_upgrades_per_power
    too_many = (advances > (np.inf if cap is None else cap)) & (np.arange(len(powers)) > 0)
    or_custom = "or add custom = true"
    roster.refuse(
        (
            bought & (total != rules.point_buy),
            lambda k: f"the stats add up to {total[k]}, not {rules.point_buy}; change them, {or_custom}",
        ),
        (
            bought & outside.any(axis=1),
            lambda k: (
                f"{STATS[outside[k].argmax()]} is {stats[k, outside[k].argmax()]}; "
                f"keep it from {rules.stat_min} to {rules.stat_max}, {or_custom}"
            ),
        ),
        (
            bought & (picks != rules.powers_per_hero),
            lambda k: f"powers: there are {picks[k]}; pick exactly {rules.powers_per_hero}, {or_custom}",
        ),
        (
            advances.sum(axis=1) != level,
            lambda k: f"advances: there are {advances[k].sum()} at level {level[k]}; give one for each Level",
        ),
        (
            unowned.any(axis=1),
            lambda k: (
                f"advances: it doesn't have {powers[unowned[k].argmax()].name}; name stats, Blast or a power of its own"
            ),
        ),
        (
            np.asarray(too_many.any(axis=1)),
            lambda k: (
                f"advances: {powers[too_many[k].argmax()].name} has {advances[k, too_many[k].argmax()]} upgrades; "
                f"max_upgrades_per_power allows {cap}"
            ),
        ),
    )
