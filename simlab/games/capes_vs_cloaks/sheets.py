"""From legal builds to the numbers that the rules play with."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlab.engine.lanes import LARGEST
from simlab.engine.records import SERIES_LENGTH, pack
from simlab.games.capes_vs_cloaks.house_rules import MAX_DICE, MAX_POOL, HouseRules
from simlab.games.capes_vs_cloaks.play.state import NOTHING, UPGRADES_SHIFT, Effect, Sheet
from simlab.games.capes_vs_cloaks.powers import Power
from simlab.games.capes_vs_cloaks.roster import Kit, Roster, check_legal
from simlab.games.capes_vs_cloaks.rulings import Rulings


def allowed_actions(kit: Kit, powers: Sequence[Power]) -> dict[str, int]:
    return {powers[k].name: k for k in kit.owned if powers[k].is_action and powers[k].name not in kit.never}


def _listed(kit: Kit, powers: Sequence[Power]) -> list[int]:
    allowed = allowed_actions(kit, powers)
    listed = [allowed[name] for name in dict.fromkeys(kit.tactics.actions or []) if name in allowed]
    return listed + [NOTHING] * (SERIES_LENGTH - len(listed))


def _amounts(roster: Roster, effect: Effect) -> dict[int, NDArray[np.int64]]:
    """For each power with that effect, what it gives each build."""
    return {
        k: roster.by_kit(lambda kit, k=k: k in kit.owned) * (power.amount + power.upgrade.amount * roster.advances[:, k])  # type: ignore[misc]
        for k, power in enumerate(roster.powers)
        if power.effect == effect
    }


def _character(roster: Roster, rules: HouseRules, rulings: Rulings, heroes_faced: NDArray[np.int64]) -> dict[str, Any]:
    henchman, level = roster.by_kit(lambda kit: kit.henchman) == 1, roster.level
    henchman_stats = rules.henchman_combat, rules.henchman_hp, rules.henchman_reflex, rulings.henchman_will
    stats = np.where(henchman[:, None], henchman_stats, roster.stats + rules.stats_per_advance * roster.advances[:, :1])
    _, natural_brawn, _, natural_will = (stats.copy() if rulings.levels_are_natural else roster.stats).T
    for number, bonus in _amounts(roster, Effect.STAT).items():
        stats[np.arange(len(stats)), roster.by_kit(lambda kit, k=number: kit.raised_stat.get(k, 0))] += bonus  # type: ignore[misc]
    combat, brawn, reflex, will = stats.T
    heroes_counted = np.maximum(heroes_faced - rules.villain_bonus_from_hero + 1, 0) * ~henchman
    full_hp = brawn + rules.hp_per_level * level + rules.villain_hp_per_hero * heroes_counted
    full_energy = np.where(henchman, rules.henchman_energy, will + rules.energy_per_level * level)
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
        "armour": sum(_amounts(roster, Effect.ARMOUR).values()),
        "free_actions": 1 + rules.villain_actions_per_hero * heroes_counted,
        "immovable": ~henchman & (natural_brawn >= rules.immovable_brawn),
    }


def _tactics(roster: Roster) -> dict[str, Any]:
    powers, by_kit = roster.powers, roster.by_kit

    def with_upgrades(actions: NDArray[np.int64]) -> NDArray[np.int64]:
        upgrades = np.take_along_axis(roster.advances, actions.reshape(len(actions), -1), axis=1).reshape(actions.shape)
        return np.where(actions == NOTHING, NOTHING, actions | upgrades << UPGRADES_SHIFT)

    def may_roll(kit: Kit) -> bool:
        return "Roll With the Punch" not in kit.never and all(powers[k].effect != Effect.ARMOUR for k in kit.owned)

    return {
        "actions": with_upgrades(by_kit(lambda kit: _listed(kit, powers))),
        "punch": by_kit(lambda kit: allowed_actions(kit, powers).get("Punch", NOTHING)),
        "blast": with_upgrades(by_kit(lambda kit: allowed_actions(kit, powers).get("Blast", NOTHING))),
        "cheapest": by_kit(lambda kit: min(powers[k].cost if k else LARGEST for k in _listed(kit, powers))),
        "pushes": by_kit(lambda kit: kit.tactics.push and "Push" not in kit.never),
        "rolls_with_punch": by_kit(lambda kit: kit.tactics.roll_with_punch and may_roll(kit)),
        "targets_weakest": by_kit(lambda kit: kit.tactics.target == "weakest"),
        "targets_at_random": by_kit(lambda kit: kit.tactics.target == "random"),
        "second_wind_below": by_kit(lambda kit: kit.tactics.second_wind_below),
    }


def _check_limits(roster: Roster, columns: dict[str, Any]) -> None:
    names = {"combat": "Combat", "reflex": "Reflex", "brawn": "Brawn", "will": "Will", "full_hp": "HP",
             "full_energy": "Energy", "armour": "Invulnerability"}  # fmt: skip
    sizes = [(name, columns[key], MAX_POOL) for key, name in names.items()]
    for number, power in enumerate(roster.powers):
        if power.is_action and power.held_by != "nobody":
            upgrades = roster.advances[:, number]
            dice = power.dice + power.upgrade.dice * upgrades
            most = dice * power.sides + power.amount + power.upgrade.amount * upgrades
            sizes += [(f"number of {power.name} dice", dice, MAX_DICE), (f"highest result of {power.name}", most, MAX_POOL)]
    roster.refuse(
        *(
            (size > most, lambda k, name=name, size=size, most=most: f"its {name} comes to {size[k]:,}; the limit is {most:,}")  # type: ignore[misc]
            for name, size, most in sizes
        )
    )


def pack_sheets(roster: Roster, rules: HouseRules, rulings: Rulings, heroes_faced: NDArray[np.int64]) -> NDArray[np.int16]:
    """`heroes_faced` is 0 for a hero."""
    check_legal(roster, rules)
    columns = _character(roster, rules, rulings, heroes_faced)
    _check_limits(roster, columns)
    return pack(Sheet, len(roster.level), columns | _tactics(roster))
