"""From legal builds to the numbers that the rules play with."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlab.engine.records import unpack, write_fields
from simlab.games.capes_vs_cloaks.book.house_rules import HouseRules
from simlab.games.capes_vs_cloaks.book.rulings import Rulings
from simlab.games.capes_vs_cloaks.builds.loadouts import STATS, Characters
from simlab.games.capes_vs_cloaks.builds.passives import limit, loadout_sheets
from simlab.games.capes_vs_cloaks.builds.repertoire import with_best_attack_first
from simlab.games.capes_vs_cloaks.builds.tactics import BEST_ATTACK
from simlab.games.capes_vs_cloaks.players.sheet import Sheet
from simlab.games.columns import Builds, Numbers

_LIMITED = {"combat": "Combat", "reflex": "Reflex", "brawn": "Brawn", "will": "Will", "full_hp": "HP",
            "full_energy": "Energy", "armour": "armour"}  # fmt: skip


def _character(
    characters: Characters, bonuses: dict[str, Numbers], rules: HouseRules, rulings: Rulings, heroes_faced: Numbers
) -> dict[str, Any]:
    loadouts, level = characters.loadouts, characters.level
    henchman = loadouts.henchman[characters.loadout]
    bonus = {name: each[characters.loadout] for name, each in bonuses.items()}
    stats = characters.stats.T + rules.stats_per_advance * loadouts.advances[:, 0][characters.loadout]
    stats[:, henchman] = [
        [rules.henchman_combat],
        [rules.henchman_hp],
        [rules.henchman_reflex],
        [rulings.henchman_will],
    ]
    _, natural_brawn, _, natural_will = stats if rulings.levels_are_natural else characters.stats.T
    combat, brawn, reflex, will = (stat + bonus[name] for stat, name in zip(stats, STATS, strict=True))
    heroes_counted = np.maximum(heroes_faced - rules.villain_bonus_from_hero + 1, 0) * ~henchman
    full_hp = brawn + rules.hp_per_level * level + rules.villain_hp_per_hero * heroes_counted + bonus["hp"]
    full_energy = np.where(henchman, rules.henchman_energy, will + rules.energy_per_level * level) + bonus["energy"]
    takes_wind = loadouts.each(lambda its: not its.henchman and "Second Wind" not in its.never)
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
        "winds": rules.second_winds * takes_wind[characters.loadout],
        "free_actions": 1 + rules.villain_actions_per_hero * heroes_counted,
        "immovable": ~henchman & (natural_brawn >= rules.immovable_brawn),
    }


def pack_sheets(builds: Builds, characters: Characters, rules: HouseRules, rulings: Rulings) -> NDArray[np.int16]:
    sheets, bonuses = loadout_sheets(builds, characters, rules, rulings.reach)
    columns = _character(characters, bonuses, rules, rulings, builds.foes * builds.villain)
    for key, name in _LIMITED.items():
        limit(builds, name, columns[key])
    builds.check()
    sheets = sheets.take(characters.loadout, axis=0)
    write_fields(Sheet, sheets, columns)
    ranks = characters.loadouts.each(lambda its: BEST_ATTACK in (its.tactics.actions or []))
    if ranks.any():
        rows, lists = np.flatnonzero(ranks[characters.loadout]), unpack(Sheet, sheets, "powers")
        lists[rows] = with_best_attack_first(lists[rows], characters.loadouts.powers, columns["combat"][rows], rules)
    return sheets
