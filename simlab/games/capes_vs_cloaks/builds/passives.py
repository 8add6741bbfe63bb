"""Blank sheets: all that follows from a loadout, before a build's stats and Level are filled in."""

import functools
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlab.engine.records import SERIES_LENGTH, layout, write_fields
from simlab.errors import Problem
from simlab.games.capes_vs_cloaks.book.house_rules import MAX_DICE, MAX_POOL, HouseRules
from simlab.games.capes_vs_cloaks.book.powers import Bonus
from simlab.games.capes_vs_cloaks.builds.loadouts import STATS, Kit, Loadouts
from simlab.games.capes_vs_cloaks.builds.repertoire import repertoire
from simlab.games.capes_vs_cloaks.builds.roster import Check, Roster
from simlab.games.capes_vs_cloaks.players.sheet import Sheet
from simlab.games.capes_vs_cloaks.rules.actions import Effect

Numbers = NDArray[np.int64]
_MOST_KEPT = 10_000


def limit(name: str, size: Numbers, most: int = MAX_POOL) -> Check:
    return size > most, lambda k: Problem(f"its {name} comes to {size[k]:,}", f"the limit is {most:,}")


def _total(loadouts: Loadouts, effect: Effect) -> Numbers:
    amounts = (loadouts.amount(k) for k, power in enumerate(loadouts.powers) if power.effect == effect)
    return sum(amounts, np.zeros(len(loadouts), np.int64))


def _bonuses(loadouts: Loadouts) -> dict[str, Numbers]:
    """What powers add to each number of a `Bonus`."""
    powers, upgrades, bonuses = loadouts.powers, loadouts.owns * loadouts.advances, {}
    for name in (field.name for field in fields(Bonus)):
        bonuses[name] = loadouts.owns @ np.array([getattr(power.passive, name) for power in powers])
        bonuses[name] += upgrades @ np.array([getattr(power.upgrade.passive, name) for power in powers])
    for k, power in enumerate(powers):
        if power.effect == Effect.STAT:
            for stat, bonus in zip(STATS, loadouts.stat_bonuses(k), strict=True):
                bonuses[stat] += bonus
    bonuses["armour"] += _total(loadouts, Effect.ARMOUR)
    return bonuses


def _passives(loadouts: Loadouts, flight_factor: int, stand_up_percent: int) -> dict[str, Any]:
    flight = np.zeros(len(loadouts), np.int64)
    for k, power in enumerate(loadouts.powers):
        if power.effect == Effect.FLIGHT:
            speed = np.minimum(power.amount * float(flight_factor) ** loadouts.advances[:, k], MAX_POOL)
            flight = np.maximum(flight, speed.astype(np.int64) * loadouts.may_use[:, k])
    return {
        "flight": flight,
        "prone_flight": flight * (100 - stand_up_percent) // 100,
        "invulnerable": _total(loadouts, Effect.ARMOUR) > 0,
        "uses": _total(loadouts, Effect.SMOKE),
        "disguised": loadouts.owns @ np.array([power.effect == Effect.SURPRISE for power in loadouts.powers]),
    }


def _limits(loadouts: Loadouts) -> list[Check]:
    lengths, checks = loadouts.by_kit(lambda kit: len(kit.actions)), []
    for power, upgrades in zip(loadouts.powers, loadouts.advances.T, strict=True):
        if power.is_action and power.held_by != "nobody":
            dice = power.dice + power.upgrade.dice * upgrades
            most = dice * power.sides + power.amount + power.upgrade.amount * upgrades
            checks += [
                limit(f"number of {power.name} dice", dice, MAX_DICE),
                limit(f"highest result of {power.name}", most),
                limit(f"range of {power.name}", power.range + power.upgrade.range * upgrades),
            ]
    fix = f"at most {SERIES_LENGTH} fit, so drop a power or deny an action with never"
    return [*checks, (lengths > SERIES_LENGTH, lambda k: Problem(f"it has {lengths[k]} actions to choose from", fix))]


def _made(loadouts: Loadouts, reach: int, flight_factor: int, stand_up_percent: int) -> Numbers:
    """For each loadout, its sheet and then its bonuses."""
    sheets = np.zeros((len(loadouts), layout(Sheet).words), np.int16)
    write_fields(Sheet, sheets, _passives(loadouts, flight_factor, stand_up_percent) | repertoire(loadouts, reach))
    return np.column_stack([sheets, *_bonuses(loadouts).values()])


@functools.lru_cache(16)
def _kept(*made_from: object) -> dict[tuple[Kit, bytes], Numbers]:
    """Studies pack thousands of tables that repeat the same loadouts, under house rules that seldom touch them."""
    return {}


def blanks(roster: Roster, rules: HouseRules, reach: int) -> tuple[NDArray[np.int16], dict[str, Numbers]]:
    """For each loadout, its blank sheet, and what it adds to each number of a `Bonus`."""
    loadouts, numbers = roster.loadouts, (reach, rules.flight_factor_per_upgrade, rules.stand_up_percent)
    kept = _kept(tuple(loadouts.powers), *numbers)
    keys = [(kit, advances.tobytes()) for kit, advances in zip(loadouts.kits, loadouts.advances, strict=True)]
    rows = [kept.get(key) for key in keys]
    if any(row is None for row in rows):
        roster.refuse(*map(roster.of_builds, _limits(loadouts)))
        table = _made(loadouts, *numbers)
        if len(kept) > _MOST_KEPT:
            kept.clear()
        kept.update(zip(keys[:_MOST_KEPT], map(np.copy, table), strict=False))
    else:
        table = np.array(rows)
    words, names = layout(Sheet).words, (field.name for field in fields(Bonus))
    return table[:, :words].astype(np.int16), dict(zip(names, table[:, words:].T, strict=True))
