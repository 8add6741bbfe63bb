"""The part of a sheet that follows from a loadout, before a build's stats and Level are filled in."""

import functools
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlab.engine.records import SERIES_LENGTH, layout, write_fields
from simlab.games.capes_vs_cloaks.book.house_rules import MAX_DICE, MAX_POOL, HouseRules
from simlab.games.capes_vs_cloaks.book.powers import Bonus
from simlab.games.capes_vs_cloaks.builds.loadouts import STATS, Characters, Loadouts, PowerSet
from simlab.games.capes_vs_cloaks.builds.repertoire import repertoire
from simlab.games.capes_vs_cloaks.players.sheet import Sheet
from simlab.games.capes_vs_cloaks.rules.actions import Effect
from simlab.games.columns import Builds, Numbers

_MOST_KEPT = 10_000


def limit(builds: Builds, name: str, size: Numbers, most: int = MAX_POOL) -> None:
    builds.refuse(size > most, t"its {name} comes to {size:,}", f"the limit is {most:,}")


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


def _check_limits(builds: Builds, characters: Characters) -> None:
    loadouts, loadout = characters.loadouts, characters.loadout
    for power, upgrades in zip(loadouts.powers, loadouts.advances.T, strict=True):
        if power.is_action and power.held_by != "nobody":
            dice = power.dice + power.upgrade.dice * upgrades
            most = dice * power.sides + power.amount + power.upgrade.amount * upgrades
            limit(builds, f"number of {power.name} dice", dice[loadout], MAX_DICE)
            limit(builds, f"highest result of {power.name}", most[loadout])
            limit(builds, f"range of {power.name}", (power.range + power.upgrade.range * upgrades)[loadout])
    actions = loadouts.each(lambda its: len(its.actions))[loadout]
    fix = f"at most {SERIES_LENGTH} fit, so drop a power or deny an action with never"
    builds.refuse(actions > SERIES_LENGTH, t"it has {actions} actions to choose from", fix)
    builds.check()


def _made(loadouts: Loadouts, reach: int, flight_factor: int, stand_up_percent: int) -> Numbers:
    """For each loadout, its sheet and then its bonuses."""
    sheets = np.zeros((len(loadouts), layout(Sheet).words), np.int16)
    write_fields(Sheet, sheets, _passives(loadouts, flight_factor, stand_up_percent) | repertoire(loadouts, reach))
    return np.column_stack([sheets, *_bonuses(loadouts).values()])


@functools.lru_cache(16)
def _kept(*made_from: object) -> dict[tuple[PowerSet, bytes], Numbers]:
    """Studies pack thousands of tables that repeat the same loadouts, under house rules that seldom touch them."""
    return {}


def loadout_sheets(
    builds: Builds, characters: Characters, rules: HouseRules, reach: int
) -> tuple[NDArray[np.int16], dict[str, Numbers]]:
    """For each loadout, its part of a sheet, and what it adds to each number of a `Bonus`."""
    loadouts, numbers = characters.loadouts, (reach, rules.flight_factor_per_upgrade, rules.stand_up_percent)
    kept = _kept(tuple(loadouts.powers), *numbers)
    keys = list(zip(loadouts.power_sets, map(np.ndarray.tobytes, loadouts.advances), strict=True))
    rows = [kept.get(key) for key in keys]
    if any(row is None for row in rows):
        _check_limits(builds, characters)
        table = _made(loadouts, *numbers)
        if len(kept) > _MOST_KEPT:
            kept.clear()
        kept.update(zip(keys[:_MOST_KEPT], map(np.copy, table), strict=False))
    else:
        table = np.array(rows)
    words, names = layout(Sheet).words, (field.name for field in fields(Bonus))
    return table[:, :words].astype(np.int16), dict(zip(names, table[:, words:].T, strict=True))
