"""The part of a sheet that says what a fighter can do and how it is played."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlab.engine.lanes import LARGEST
from simlab.engine.records import SERIES_LENGTH
from simlab.games.capes_vs_cloaks.house_rules import MAX_POOL, HouseRules
from simlab.games.capes_vs_cloaks.play.state import EIGHTHS, NOTHING, UNAFFORDABLE, UPGRADES_SHIFT, Effect
from simlab.games.capes_vs_cloaks.powers import Power
from simlab.games.capes_vs_cloaks.roster import Roster
from simlab.games.capes_vs_cloaks.tactics import BEST_ATTACK

Column = NDArray[np.int64]
_TYPICAL_WILL = 45


def mean_damage(power: Power, upgrades: Column) -> NDArray[np.float64]:
    return (
        (power.dice + power.upgrade.dice * upgrades) * (power.sides + 1) / 2
        + power.amount
        + power.upgrade.amount * upgrades
    )


def typical_damage(power: Power, upgrades: Column, combat: Column, rules: HouseRules) -> NDArray[np.float64]:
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


def _with_upgrades(roster: Roster, actions: Column) -> Column:
    upgrades = np.take_along_axis(roster.advances, actions.reshape(len(actions), -1), axis=1).reshape(actions.shape)
    return np.where(actions == NOTHING, NOTHING, actions | upgrades << UPGRADES_SHIFT)


def _action_lists(roster: Roster, combat: Column, rules: HouseRules) -> NDArray[np.int16]:
    powers = roster.powers
    lengths = roster.by_kit(lambda kit: len(kit.listed))
    fix = f"at most {SERIES_LENGTH} fit, so drop a power or deny an action with never"
    roster.refuse((lengths > SERIES_LENGTH, lambda row: f"it has {lengths[row]} actions to choose from; {fix}"))
    longest = int(lengths.max(initial=1))
    lists = roster.by_kit(lambda kit: (kit.listed + [NOTHING] * longest)[:longest])
    ranks = np.flatnonzero(roster.by_kit(lambda kit: BEST_ATTACK in (kit.tactics.actions or [])))
    if len(ranks):
        damage = np.stack(
            [typical_damage(p, roster.advances[ranks, k], combat[ranks], rules) for k, p in enumerate(powers)], 1
        )
        attack = np.array([power.effect == Effect.DAMAGE and power.name != "Punch" for power in powers])[lists[ranks]]
        best_first = np.where(attack, -np.take_along_axis(damage, lists[ranks], 1), np.inf).argsort(
            axis=1, kind="stable"
        )
        places = (~attack).argsort(axis=1, kind="stable")
        lists[ranks[:, None], places] = np.take_along_axis(lists[ranks], best_first, 1)
    padded = np.zeros((len(lists), SERIES_LENGTH), np.int16)
    padded[:, :longest] = _with_upgrades(roster, lists)
    return padded


def _profile(roster: Roster, reach: int) -> dict[str, Any]:
    """What `auto` knows of a fighter from its powers' records."""
    count = len(roster.kit)
    profile = {
        name: np.zeros(count, np.int64) for name in ("punch_damage", "aimed_damage", "saved_damage", "control_range")
    }
    profile |= {name: np.full(count, UNAFFORDABLE) for name in ("aimed_cost", "saved_cost", "cheap_cost", "near_range")}
    profile |= {name: np.full(count, reach) for name in ("punch_range", "attack_range", "cheap_range")}
    has = roster.may_use
    for k, power in enumerate(roster.powers):
        if power.effect not in (Effect.DAMAGE, Effect.CONTROL):
            continue
        rows = np.flatnonzero(has[:, k])
        upgrades = roster.advances[rows, k]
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
    profile["shields"] = has @ np.array([power.effect == Effect.BUFFER for power in roster.powers])
    profile["aimed_damage"] = np.maximum(profile["aimed_damage"], profile["punch_damage"])
    return profile


def repertoire(roster: Roster, combat: Column, rules: HouseRules, reach: int) -> dict[str, Any]:
    powers, by_kit = roster.powers, roster.by_kit

    armoured = roster.owns @ np.array([power.effect == Effect.ARMOUR for power in powers]) > 0
    may_roll = by_kit(lambda kit: "Roll With the Punch" not in kit.never) & ~armoured
    auto = by_kit(lambda kit: kit.tactics.auto is not None)
    return _profile(roster, reach) | {
        "auto": auto,
        "style": by_kit(lambda kit: kit.style),
        "actions": _action_lists(roster, combat, rules),
        "punch": by_kit(lambda kit: kit.actions.get("Punch", NOTHING)),
        "blast": _with_upgrades(roster, by_kit(lambda kit: kit.actions.get("Blast", NOTHING))),
        "cheapest": by_kit(lambda kit: min((powers[k].cost for k in kit.listed), default=UNAFFORDABLE)),
        "pushes": (auto | by_kit(lambda kit: kit.tactics.push)) & by_kit(lambda kit: "Push" not in kit.never),
        "rolls_with_punch": (auto | by_kit(lambda kit: kit.tactics.roll_with_punch)) & may_roll,
        "targets_weakest": by_kit(lambda kit: kit.tactics.target == "weakest"),
        "targets_at_random": by_kit(lambda kit: kit.tactics.target == "random"),
        "push_chance": by_kit(lambda kit: kit.tactics.push_percent),
        "second_wind_below": by_kit(lambda kit: kit.tactics.second_wind_below),
        "keep_distance": by_kit(lambda kit: kit.tactics.keep_distance),
        "keep_height": by_kit(lambda kit: kit.tactics.keep_height),
    }
