"""Advances for a build that doesn't list its own: all of one kind, or strong ones under the rules in force.

Strength is the damage that it deals over a fight's length against quick-start foes a few Levels below it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlab.games.capes_vs_cloaks.book.house_rules import HouseRules
from simlab.games.capes_vs_cloaks.book.powers import Power
from simlab.games.capes_vs_cloaks.builds.loadouts import STATS, Characters, Loadouts
from simlab.games.capes_vs_cloaks.builds.repertoire import typical_damage
from simlab.games.capes_vs_cloaks.rules.actions import Effect
from simlab.games.columns import Numbers
from simlab.games.distinct import distinct

STRONG = -1
_BUILDS_AT_ONCE = 1_024


class _Builds(NamedTuple):
    """All that strength depends on. Each array's last axis goes by build."""

    stats: Numbers
    level: Numbers
    has: Numbers
    """For each power that bears on strength, whether it may use it."""
    open_: Numbers
    """Likewise, whether it may upgrade it."""
    raises: Numbers
    """Likewise, 1 for the stat that it raises."""


def _strength(builds: _Builds, powers: list[Power], rules: HouseRules, upgrades: Numbers) -> NDArray[np.float64]:
    """`upgrades` goes by power, plan and build. The rest of a build's Levels go to stats."""
    level, damaging = builds.level, []
    natural = builds.stats[:, None] + rules.stats_per_advance * (level - upgrades.sum(axis=0))
    stats, armour = natural, np.zeros_like(natural[0])
    for power, has, raises, taken in zip(powers, builds.has, builds.raises, upgrades, strict=True):
        if power.effect == Effect.DAMAGE:
            damaging += [(power, has, taken)] if has.any() else []
        elif power.effect == Effect.STAT:
            stats = stats + raises[:, None] * (has * (power.amount + power.upgrade.amount * taken))
        else:
            armour += has * (power.amount + power.upgrade.amount * taken)
    combat, brawn, reflex, will = stats
    foes = [getattr(rules, f"quick_start_{stat}") for stat in STATS]
    chance = np.minimum(combat / rules.roll_sides, 1)
    aim = np.mean([np.where(foe > combat, chance * chance, chance) for foe in foes], axis=0)
    energy = (will + rules.energy_per_level * level) * (1.0 + (natural[3] >= rules.bottomless_will)) + 1
    energy += rules.second_wind_energy * (natural[3] < rules.bottomless_will)
    offence = np.full(aim.shape, 0.01)
    for power, has, taken in damaging:
        damage = typical_damage(power, taken, aim * rules.roll_sides, rules)
        offence = np.maximum(offence, has * damage * np.minimum(energy / (60 * power.cost + 1), 1) ** 0.3)
    hits = [(foe, min(foe / rules.roll_sides, 1)) for foe in foes]
    hit = np.mean([np.where(reflex > foe, plain * plain, plain) for foe, plain in hits], axis=0)
    hit = np.where(reflex <= rules.auto_hit_reflex, 1, hit)
    blow = rules.blast_dice * (rules.blast_sides + 1) / 2 - rules.toughness_per_level * np.minimum(level, 3) - armour
    blow = np.logaddexp(blow / 2, rules.min_damage / 2) * 2 * np.where(natural[1] >= rules.immovable_brawn, 1, 1.2)
    strength: NDArray[np.float64] = offence * (brawn + rules.hp_per_level * level) / (hit * blow + 0.01)
    return strength


def _strongest(builds: _Builds, powers: list[Power], rules: HouseRules, cap: int) -> Numbers:
    """The best of all plans that give a power some Levels, and stats the rest; and past the cap, the same again."""
    each, best = np.arange(len(builds.level)), np.zeros_like(builds.open_)
    options = (-builds.open_).argsort(axis=0, kind="stable")[: builds.open_.sum(axis=0).max()]
    for open_ in builds.open_, builds.open_ * (builds.level > cap):
        if not open_.any():
            break
        plans = [best]
        for option in options:
            room = np.minimum(builds.level - best.sum(axis=0), cap - best[option, each]) * open_[option, each]
            for kept in range(min(3, int(room.max()))):  # a stats advance or two can cross a cliff
                plans.append(best.copy())
                plans[-1][option, each] += np.maximum(room - kept, 0)
        tried = np.stack(plans, axis=1)
        best = tried[:, _strength(builds, powers, rules, tried).argmax(axis=0), each]
    return best


def _strong(
    characters: Characters, rules: HouseRules, rows: NDArray[np.intp], open_: Numbers, cap: int
) -> tuple[Numbers, NDArray[np.intp]]:
    """The upgrades of each different kind of build among those rows, by power, and each row's kind."""
    loadouts = characters.loadouts
    growing = [k for k, p in enumerate(loadouts.powers) if p.effect in (Effect.DAMAGE, Effect.STAT, Effect.ARMOUR)]
    powers, has, open_ = [loadouts.powers[k] for k in growing], loadouts.may_use.T[growing], open_.T[growing]
    none = np.zeros((len(STATS), len(loadouts)), np.int64)
    raises = np.array([loadouts.raises() if loadouts.powers[k].effect == Effect.STAT else none for k in growing])
    likeness = distinct(*has, *open_, *raises.reshape(-1, len(loadouts)))[1]
    firsts, kind = distinct(likeness[characters.loadout[rows]], characters.level[rows], *characters.stats[rows].T)
    upgrades = np.zeros((len(firsts), len(loadouts.powers)), np.int64)
    for start in range(0, len(firsts), _BUILDS_AT_ONCE):
        some = rows[firsts[start : start + _BUILDS_AT_ONCE]]
        places = characters.loadout[some]
        builds = _Builds(
            characters.stats[some].T, characters.level[some], *(c[..., places] for c in (has, open_, raises))
        )
        upgrades[start : start + len(some), growing] = _strongest(builds, powers, rules, cap).T
    return upgrades, kind


def with_chosen_advances(
    characters: Characters, rules: HouseRules, unlisted: NDArray[np.bool_], wanted: Numbers
) -> Characters:
    """For the builds that list none. `wanted` has each loadout's advance to take whenever it can, or `STRONG`."""
    rows, loadouts = np.flatnonzero(unlisted & (characters.level > 0)), characters.loadouts
    if not len(rows):
        return characters
    open_ = loadouts.owns * np.array([power.is_upgradable for power in loadouts.powers])
    cap = int(characters.level.max()) if rules.max_upgrades_per_power is None else rules.max_upgrades_per_power
    plans, plan = np.zeros((1, len(loadouts.powers)), np.int64), np.zeros(len(rows), np.intp)
    if (strong := wanted[characters.loadout[rows]] == STRONG).any():
        upgrades, kind = _strong(characters, rules, rows[strong], open_, cap)
        different, place = distinct(*upgrades.T)
        plans, plan[strong] = np.vstack([plans, upgrades[different]]), 1 + place[kind]
    firsts, kind = distinct(characters.loadout[rows], characters.level[rows], plan)
    places, level = characters.loadout[rows[firsts]], characters.level[rows[firsts]]
    named = open_[places] * (np.arange(len(loadouts.powers)) == wanted[places, None])
    chosen = plans[plan[firsts]] + named * np.minimum(level, cap)[:, None]
    chosen[:, 0] = level - chosen.sum(axis=1)
    loadout = characters.loadout.copy()
    loadout[rows] = len(loadouts) + kind
    power_sets = [*loadouts.power_sets, *loadouts[places].power_sets]
    used, loadout_now = distinct(loadout)
    both = Loadouts(loadouts.powers, power_sets, np.vstack([loadouts.advances, chosen]))
    return characters._replace(loadouts=both[loadout[used]], loadout=loadout_now)
