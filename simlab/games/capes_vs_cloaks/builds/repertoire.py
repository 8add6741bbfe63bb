"""The part of a sheet that says what a fighter can do and how it is played."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlab.engine.records import SERIES_LENGTH
from simlab.engine.rules import LARGEST
from simlab.games.capes_vs_cloaks.book.house_rules import MAX_POOL, HouseRules
from simlab.games.capes_vs_cloaks.book.powers import Power
from simlab.games.capes_vs_cloaks.builds.loadouts import Loadouts, PowerSet
from simlab.games.capes_vs_cloaks.players.sheet import AUTO, EIGHTHS, SCRIPT
from simlab.games.capes_vs_cloaks.rules.actions import NOTHING, UNAFFORDABLE, UPGRADES_SHIFT, Effect
from simlab.games.columns import Numbers

_TYPICAL_WILL = 45


def mean_damage(power: Power, upgrades: Numbers) -> NDArray[np.float64]:
    return (
        (power.dice + power.upgrade.dice * upgrades) * (power.sides + 1) / 2
        + power.amount
        + power.upgrade.amount * upgrades
    )


def typical_damage(power: Power, upgrades: Numbers, combat: Numbers, rules: HouseRules) -> NDArray[np.float64]:
    """What one use does to an ordinary foe, counting misses and Fly Back."""
    mean = mean_damage(power, upgrades)
    if "fly_back" not in power.ignores:
        thresholds = [rules.fly_back_threshold - 4, max(rules.crash_threshold, rules.fly_back_threshold) + 4]
        mean = mean + np.interp(mean, thresholds, [0, rules.crash_damage])
    faces = {"aimed": combat, "save": rules.roll_sides - _TYPICAL_WILL, "none": rules.roll_sides}[power.roll]
    lands = np.asarray(faces) / rules.roll_sides
    if power.lasting and power.effect != Effect.BOON:
        mean = mean + power.lasting.damage  # used every turn, it hurts once more for each use
    typical: NDArray[np.float64] = mean * np.clip(lands, 0.01, 1)
    return typical


def _with_upgrades(loadouts: Loadouts, actions: Numbers) -> Numbers:
    upgrades = np.take_along_axis(loadouts.advances, actions.reshape(len(actions), -1), axis=1).reshape(actions.shape)
    return np.where(actions == NOTHING, NOTHING, actions | upgrades << UPGRADES_SHIFT)


def with_best_attack_first(
    lists: NDArray[np.int16], powers: Sequence[Power], combat: Numbers, rules: HouseRules
) -> NDArray[np.int16]:
    """Those lists of actions, with their attacks sorted among the same places by what they do with that Combat."""
    numbers, upgrades = lists % (1 << UPGRADES_SHIFT), (lists >> UPGRADES_SHIFT).astype(np.int64)
    rank = np.full(lists.shape, np.inf)
    for k, power in enumerate(powers):
        if power.effect == Effect.DAMAGE and power.name != "Punch":
            rows, places = (numbers == k).nonzero()
            rank[rows, places] = -typical_damage(power, upgrades[rows, places], combat[rows], rules)
    best_first = np.take_along_axis(lists, rank.argsort(axis=1, kind="stable"), 1)
    ordered = np.empty_like(lists)
    np.put_along_axis(ordered, np.isinf(rank).argsort(axis=1, kind="stable"), best_first, 1)
    return ordered


def _profile(loadouts: Loadouts, reach: int) -> dict[str, Any]:
    """What `auto` knows of a fighter from its powers' records."""
    count = len(loadouts)
    profile = {
        name: np.zeros(count, np.int64) for name in ("punch_damage", "aimed_damage", "saved_damage", "control_range")
    }
    profile |= {name: np.full(count, UNAFFORDABLE) for name in ("aimed_cost", "saved_cost", "cheap_cost", "near_range")}
    profile |= {name: np.full(count, reach) for name in ("punch_range", "attack_range", "cheap_range")}
    has = loadouts.may_use
    for k, power in enumerate(loadouts.powers):
        if power.effect not in (Effect.DAMAGE, Effect.CONTROL):
            continue
        rows = np.flatnonzero(has[:, k])
        upgrades = loadouts.advances[rows, k]
        span = np.clip(power.range + power.upgrade.range * upgrades, reach, MAX_POOL)
        # An attack with no roll goes among those that allow a save, as a stronger one.
        sureness = 100 / (100 - _TYPICAL_WILL) if power.roll == "none" else 1
        damage = np.clip(mean_damage(power, upgrades) * sureness * EIGHTHS, 1, LARGEST).astype(np.int64)
        if power.name == "Punch":
            profile["punch_damage"][rows] = damage
            profile["punch_range"][rows] = profile["attack_range"][rows] = span
            continue
        profile["near_range"][rows] = np.minimum(profile["near_range"][rows], span)
        if power.effect == Effect.CONTROL:
            profile["control_range"][rows] = np.maximum(profile["control_range"][rows], span)
            continue
        cheapest = profile["cheap_cost"][rows]
        cheaper = (power.cost < cheapest) | ((power.cost == cheapest) & (span > profile["cheap_range"][rows]))
        profile["cheap_cost"][rows[cheaper]], profile["cheap_range"][rows[cheaper]] = power.cost, span[cheaper]
        kind = "aimed" if power.roll == "aimed" else "saved"
        stronger = damage > np.maximum(
            profile[f"{kind}_damage"][rows], profile["punch_damage"][rows] * (kind == "aimed")
        )
        profile[f"{kind}_damage"][rows[stronger]] = damage[stronger]
        profile[f"{kind}_cost"][rows[stronger]] = power.cost
        profile["attack_range"][rows] = np.maximum(profile["attack_range"][rows], span)
    profile["shields"] = has @ np.array([power.effect == Effect.BUFFER for power in loadouts.powers])
    profile["aimed_damage"] = np.maximum(profile["aimed_damage"], profile["punch_damage"])
    return profile


def _in_order(its: PowerSet) -> list[int]:
    actions = dict.fromkeys([*its.listed, *its.actions.values()])
    return [*actions, *[NOTHING] * (SERIES_LENGTH - len(actions))]


def repertoire(loadouts: Loadouts, reach: int) -> dict[str, Any]:
    powers, each = loadouts.powers, loadouts.each

    armoured = loadouts.owns @ np.array([power.effect == Effect.ARMOUR for power in powers]) > 0
    may_roll = each(lambda its: "Roll With the Punch" not in its.never) & ~armoured
    may_push = each(lambda its: "Push" not in its.never)
    auto = each(lambda its: its.tactics.auto is not None)
    return _profile(loadouts, reach) | {
        "player": np.where(auto, AUTO, SCRIPT),
        "listed": each(lambda its: len(its.listed)),
        "may_push": may_push,
        "may_roll_with_punch": may_roll,
        "powers": _with_upgrades(loadouts, each(_in_order)),
        "punch": each(lambda its: its.actions.get("Punch", NOTHING)),
        "blast": _with_upgrades(loadouts, each(lambda its: its.actions.get("Blast", NOTHING))),
        "cheapest": each(lambda its: min((powers[k].cost for k in its.listed), default=UNAFFORDABLE)),
        "pushes": (auto | each(lambda its: its.tactics.push)) & may_push,
        "rolls_with_punch": (auto | each(lambda its: its.tactics.roll_with_punch)) & may_roll,
        "targets_weakest": each(lambda its: its.tactics.target == "weakest"),
        "targets_at_random": each(lambda its: its.tactics.target == "random"),
        "push_chance": each(lambda its: its.tactics.push_percent),
        "second_wind_below": each(lambda its: its.tactics.second_wind_below),
        "keep_distance": each(lambda its: its.tactics.keep_distance),
        "keep_height": each(lambda its: its.tactics.keep_height),
    }
