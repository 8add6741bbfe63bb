"""From legal builds to the numbers that the rules play with."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simlab.engine.records import pack
from simlab.games.capes_vs_cloaks.house_rules import MAX_DICE, MAX_POOL, HouseRules
from simlab.games.capes_vs_cloaks.play.state import NOTHING, Effect, Sheet
from simlab.games.capes_vs_cloaks.repertoire import repertoire
from simlab.games.capes_vs_cloaks.roster import STATS, Roster, check_legal
from simlab.games.capes_vs_cloaks.rulings import Rulings


def _amounts(roster: Roster, effect: Effect) -> dict[int, NDArray[np.int64]]:
    """For each power with that effect, what it gives each build."""
    return {
        k: roster.owns[:, k] * (power.amount + power.upgrade.amount * roster.advances[:, k])
        for k, power in enumerate(roster.powers)
        if power.effect == effect
    }


def _bonus(roster: Roster, name: str) -> NDArray[np.int64]:
    """What passive bonuses add to one number of each build."""
    total = np.zeros(len(roster.kit), np.int64)
    for k, power in enumerate(roster.powers):
        size, per_upgrade = getattr(power.passive, name), getattr(power.upgrade.passive, name)
        if size or per_upgrade:
            total += roster.owns[:, k] * (size + per_upgrade * roster.advances[:, k])
    return total


def _character(roster: Roster, rules: HouseRules, rulings: Rulings, heroes_faced: NDArray[np.int64]) -> dict[str, Any]:
    henchman, level = roster.by_kit(lambda kit: kit.henchman) == 1, roster.level
    henchman_stats = rules.henchman_combat, rules.henchman_hp, rules.henchman_reflex, rulings.henchman_will
    stats = np.where(henchman[:, None], henchman_stats, roster.stats + rules.stats_per_advance * roster.advances[:, :1])
    _, natural_brawn, _, natural_will = (stats.copy() if rulings.levels_are_natural else roster.stats).T
    for number, bonus in _amounts(roster, Effect.STAT).items():
        stats[np.arange(len(stats)), roster.raised_stat[:, number]] += bonus
    combat, brawn, reflex, will = stats.T + [_bonus(roster, stat) for stat in STATS]
    heroes_counted = np.maximum(heroes_faced - rules.villain_bonus_from_hero + 1, 0) * ~henchman
    full_hp = brawn + rules.hp_per_level * level + rules.villain_hp_per_hero * heroes_counted + _bonus(roster, "hp")
    full_energy = np.where(henchman, rules.henchman_energy, will + rules.energy_per_level * level)
    full_energy += _bonus(roster, "energy")
    return {
        "level": level,
        "combat": combat,
        "brawn": brawn,
        "reflex": reflex,
        "will": will,
        "full_hp": full_hp,
        "full_energy": full_energy,
        "knockout_hp": full_hp * rules.knockout_percent // 100,
        "wind_energy": np.where(natural_will >= rules.bottomless_will, full_energy, rules.second_wind_energy),
        "winds": rules.second_winds * roster.by_kit(lambda kit: not kit.henchman and "Second Wind" not in kit.never),
        "free_actions": 1 + rules.villain_actions_per_hero * heroes_counted,
        "immovable": ~henchman & (natural_brawn >= rules.immovable_brawn),
    }


def _passives(roster: Roster, rules: HouseRules) -> dict[str, Any]:
    flight = np.zeros(len(roster.kit), np.int64)
    for k, power in enumerate(roster.powers):
        if power.effect == Effect.FLIGHT:
            speed = np.minimum(power.amount * float(rules.flight_factor_per_upgrade) ** roster.advances[:, k], MAX_POOL)
            flight = np.maximum(flight, speed.astype(np.int64) * roster.may_use[:, k])
    invulnerability = sum(_amounts(roster, Effect.ARMOUR).values())
    return {
        "flight": flight,
        "prone_flight": flight * (100 - rules.stand_up_percent) // 100,
        "armour": invulnerability + _bonus(roster, "armour"),
        "invulnerable": invulnerability > 0,
        "uses": sum(_amounts(roster, Effect.SMOKE).values()),
        "disguised": sum(roster.owns[:, k] for k, power in enumerate(roster.powers) if power.effect == Effect.SURPRISE),
    }


def _limit(name: str, size: NDArray[np.int64], most: int) -> tuple[NDArray[np.bool_], Callable[[int], str]]:
    return size > most, lambda row: f"its {name} comes to {size[row]:,}; the limit is {most:,}"


def _check_limits(roster: Roster, columns: dict[str, Any]) -> None:
    names = {"combat": "Combat", "reflex": "Reflex", "brawn": "Brawn", "will": "Will", "full_hp": "HP",
             "full_energy": "Energy", "armour": "armour"}  # fmt: skip
    sizes = [(name, columns[key], MAX_POOL) for key, name in names.items()]
    for number, power in enumerate(roster.powers):
        if power.is_action and power.held_by != "nobody":
            upgrades = roster.advances[:, number]
            dice = power.dice + power.upgrade.dice * upgrades
            most = dice * power.sides + power.amount + power.upgrade.amount * upgrades
            sizes += [
                (f"number of {power.name} dice", dice, MAX_DICE),
                (f"highest result of {power.name}", most, MAX_POOL),
            ]
            sizes += [(f"range of {power.name}", power.range + power.upgrade.range * upgrades, MAX_POOL)]
    roster.refuse(*(_limit(*size) for size in sizes))


def pack_sheets(
    roster: Roster, rules: HouseRules, rulings: Rulings, heroes_faced: NDArray[np.int64], encounter: ArrayLike = 0
) -> NDArray[np.int16]:
    """`heroes_faced` is 0 for a hero."""
    check_legal(roster, rules)
    columns = _character(roster, rules, rulings, heroes_faced) | _passives(roster, rules)
    columns.update(encounter=encounter, bane=NOTHING, boon=NOTHING)
    _check_limits(roster, columns)
    return pack(Sheet, len(roster.level), columns | repertoire(roster, columns["combat"], rules, rulings.reach))
