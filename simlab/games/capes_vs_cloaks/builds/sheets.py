"""From legal builds to the numbers that the rules play with."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simlab.engine.records import unpack, write_fields
from simlab.games.capes_vs_cloaks.book.house_rules import HouseRules
from simlab.games.capes_vs_cloaks.book.rulings import Rulings
from simlab.games.capes_vs_cloaks.builds.loadouts import STATS
from simlab.games.capes_vs_cloaks.builds.passives import Numbers, blanks, limit
from simlab.games.capes_vs_cloaks.builds.repertoire import with_best_attack_first
from simlab.games.capes_vs_cloaks.builds.roster import Roster, check_legal
from simlab.games.capes_vs_cloaks.builds.tactics import BEST_ATTACK
from simlab.games.capes_vs_cloaks.players.sheet import Sheet

_LIMITED = {"combat": "Combat", "reflex": "Reflex", "brawn": "Brawn", "will": "Will", "full_hp": "HP",
            "full_energy": "Energy", "armour": "armour"}  # fmt: skip


def _character(
    roster: Roster, bonuses: dict[str, Numbers], rules: HouseRules, rulings: Rulings, heroes_faced: Numbers
) -> dict[str, Any]:
    loadouts, level = roster.loadouts, roster.level
    henchman, bonus = loadouts.henchman[roster.loadout], {name: each[roster.loadout] for name, each in bonuses.items()}
    stats = roster.stats.T + rules.stats_per_advance * loadouts.advances[:, 0][roster.loadout]
    stats[:, henchman] = [
        [rules.henchman_combat],
        [rules.henchman_hp],
        [rules.henchman_reflex],
        [rulings.henchman_will],
    ]
    _, natural_brawn, _, natural_will = stats if rulings.levels_are_natural else roster.stats.T
    combat, brawn, reflex, will = (stat + bonus[name] for stat, name in zip(stats, STATS, strict=True))
    heroes_counted = np.maximum(heroes_faced - rules.villain_bonus_from_hero + 1, 0) * ~henchman
    full_hp = brawn + rules.hp_per_level * level + rules.villain_hp_per_hero * heroes_counted + bonus["hp"]
    full_energy = np.where(henchman, rules.henchman_energy, will + rules.energy_per_level * level) + bonus["energy"]
    takes_wind = loadouts.by_kit(lambda kit: not kit.henchman and "Second Wind" not in kit.never)
    return {
        "level": level,
        "combat": combat,
        "brawn": brawn,
        "reflex": reflex,
        "will": will,
        "full_hp": full_hp,
        "full_energy": full_energy,
        "armour": bonus["armour"],
        "knockout_hp": full_hp * rules.knockout_percent // 100,
        "wind_energy": np.where(natural_will >= rules.bottomless_will, full_energy, rules.second_wind_energy),
        "winds": rules.second_winds * takes_wind[roster.loadout],
        "free_actions": 1 + rules.villain_actions_per_hero * heroes_counted,
        "immovable": ~henchman & (natural_brawn >= rules.immovable_brawn),
    }


def pack_sheets(
    roster: Roster, rules: HouseRules, rulings: Rulings, heroes_faced: Numbers, encounter: ArrayLike = 0
) -> NDArray[np.int16]:
    """`heroes_faced` is 0 for a hero."""
    check_legal(roster, rules, rulings.super_stat_twice)
    sheets, bonuses = blanks(roster, rules, rulings.reach)
    sheets, columns = sheets.take(roster.loadout, axis=0), _character(roster, bonuses, rules, rulings, heroes_faced)
    roster.refuse(*(limit(name, columns[key]) for key, name in _LIMITED.items()))
    write_fields(Sheet, sheets, columns | {"encounter": encounter})
    ranks = roster.loadouts.by_kit(lambda kit: BEST_ATTACK in (kit.tactics.actions or []))
    if ranks.any():
        rows, lists = np.flatnonzero(ranks[roster.loadout]), unpack(Sheet, sheets, "powers")
        lists[rows] = with_best_attack_first(lists[rows], roster.loadouts.powers, columns["combat"][rows], rules)
    return sheets
