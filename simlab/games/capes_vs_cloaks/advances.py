"""Advances for a build that doesn't list its own: all of one kind, or strong ones under the rules in force.

Strength is the damage that it deals over a fight's length against quick-start foes a few Levels below it.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simlab.games.capes_vs_cloaks.house_rules import HouseRules
from simlab.games.capes_vs_cloaks.play.state import Effect
from simlab.games.capes_vs_cloaks.repertoire import typical_damage
from simlab.games.capes_vs_cloaks.roster import STATS, Roster

Numbers = NDArray[np.int64]


def _strength(roster: Roster, rules: HouseRules, advances: Numbers) -> NDArray[np.float64]:
    has, raised = roster.may_use, roster.raised_stat
    natural, level = roster.stats + rules.stats_per_advance * advances[:, :1], roster.level
    stats, armour = natural.copy(), np.zeros(len(level))
    for k, power in enumerate(roster.powers):
        if power.effect == Effect.STAT:
            stats[np.arange(len(stats)), raised[:, k]] += has[:, k] * (
                power.amount + power.upgrade.amount * advances[:, k]
            )
        elif power.effect == Effect.ARMOUR:
            armour += has[:, k] * (power.amount + power.upgrade.amount * advances[:, k])
    combat, brawn, reflex, will = stats.T
    foes = np.array([getattr(rules, f"quick_start_{stat}") for stat in STATS])
    aim = np.minimum(combat / rules.roll_sides, 1)[:, None]
    aim = np.where(foes > combat[:, None], aim * aim, aim).mean(axis=1)
    energy = (will + rules.energy_per_level * level) * (1.0 + (natural[:, 3] >= rules.bottomless_will)) + 1
    energy += rules.second_wind_energy * (natural[:, 3] < rules.bottomless_will)
    offence = np.full(len(level), 0.01)
    for k, power in enumerate(roster.powers):
        if power.effect == Effect.DAMAGE and has[:, k].any():
            damage = typical_damage(power, advances[:, k], aim * rules.roll_sides, rules)
            offence = np.maximum(offence, has[:, k] * damage * np.minimum(energy / (60 * power.cost + 1), 1) ** 0.3)
    hit = np.minimum(foes / rules.roll_sides, 1)
    hit = np.where(reflex <= rules.auto_hit_reflex, 1, np.where(reflex[:, None] > foes, hit * hit, hit).mean(axis=1))
    blow = rules.blast_dice * (rules.blast_sides + 1) / 2 - rules.toughness_per_level * np.minimum(level, 3) - armour
    blow = np.logaddexp(blow / 2, rules.min_damage / 2) * 2 * np.where(natural[:, 1] >= rules.immovable_brawn, 1, 1.2)
    strength: NDArray[np.float64] = offence * (brawn + rules.hp_per_level * level) / (hit * blow + 0.01)
    return strength


def _strong(roster: Roster, rules: HouseRules, open_: NDArray[np.bool_], cap: int) -> Numbers:
    """The best of all plans that give a power some Levels, and stats the rest; then the same again, for those."""
    powers, rows = roster.powers, np.arange(len(roster.level))
    grows = [p.effect in (Effect.DAMAGE, Effect.STAT, Effect.ARMOUR) for p in powers]
    options = (~(open_ & grows)).argsort(axis=1, kind="stable")[:, : (open_ & grows).sum(axis=1).max()]
    best = np.zeros_like(roster.advances)
    best[:, 0] = roster.level
    merit = _strength(roster, rules, best)
    for _ in range(1 + (cap < roster.level.max())):
        start = best
        for option in options.T:
            room = np.minimum(start[:, 0], cap - start[rows, option]) * open_[rows, option]
            for kept in range(min(3, int(room.max()))):  # a stats advance or two can cross a cliff
                plan, moved = start.copy(), np.maximum(room - kept, 0)
                plan[:, 0] -= moved
                plan[rows, option] += moved
                tried = _strength(roster, rules, plan)
                best, merit = np.where((tried > merit)[:, None], plan, best), np.maximum(tried, merit)
    return best


def with_chosen_advances(
    roster: Roster, rules: HouseRules, unlisted: NDArray[np.bool_], wanted: ArrayLike = -1
) -> Roster:
    """`wanted` is the advance that a build takes whenever it can, with stats otherwise; or -1, for strong ones."""
    rows = np.flatnonzero(unlisted & (roster.level > 0))
    if not len(rows):
        return roster
    some = replace(roster, kit=roster.kit[rows], stats=roster.stats[rows], level=roster.level[rows])
    some, wanted = replace(some, advances=roster.advances[rows]), np.broadcast_to(wanted, unlisted.shape)[rows]
    upgradable = [power.held_by == "pick" or power.name == "Blast" for power in roster.powers]
    open_ = (some.owns == 1) & np.array(upgradable)
    cap = int(some.level.max()) if rules.max_upgrades_per_power is None else rules.max_upgrades_per_power
    chosen = (open_ & (np.arange(len(roster.powers)) == wanted[:, None])) * np.minimum(some.level, cap)[:, None]
    chosen[:, 0] = some.level - chosen.sum(axis=1)
    if (wanted < 0).any():
        chosen = np.where((wanted < 0)[:, None], _strong(some, rules, open_, cap), chosen)
    advances = roster.advances.copy()
    advances[rows] = chosen
    return replace(roster, advances=advances)
