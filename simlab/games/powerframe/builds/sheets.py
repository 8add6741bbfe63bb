"""Fighters as the rules take them, and what their designer should be told about them."""

import numpy as np

from simlab.errors import InputError, Key, Problem
from simlab.games.columns import Builds, Fields
from simlab.games.powerframe.book.house_rules import Conditions
from simlab.games.powerframe.builds.entries import FIXED, REROLLS, Abilities, ArmourTable, Entry, Script, Weapon
from simlab.games.powerframe.rules.state import AIMS, DAMAGE_TYPES, HOLD_OFFS, PLAYERS, TARGETS

_ABILITIES = (*Abilities.model_fields, FIXED)
_UNSCRIPTED = Script(reroll=[])


def aims(stuns: bool, setting: Conditions) -> dict[str, str | None]:
    """For each aim, why a fighter can't take it, or None. The first that it can is its weapon's own."""
    return {
        "wound": 'a weapon that stuns can\'t wound; aim to "subdue"' if stuns else None,
        "subdue": None
        if stuns or setting.rules.subdue_penalty is not None
        else "no post says how well an ordinary weapon subdues; give subdue_penalty under [rules]",
        "grapple": None if setting.grapple else "no post gives numbers for grappling; add a [grapple] table",
        "push": None if setting.push else "no post gives numbers for pushing; add a [push] table",
    }


def _weapon(weapon: Weapon, setting: Conditions) -> Fields:
    rules, rulings = setting.rules, setting.rulings
    if weapon.hold_off == "grapple" and not setting.grapple:
        raise InputError(
            Problem('"grapple" needs numbers for grappling', "add a [grapple] table", (Key("weapon"), "hold_off"))
        )
    damage_type = weapon.type or getattr(rulings, f"{weapon.family}_type".replace("-", "_"))
    return {
        "attacks_with": _ABILITIES.index(weapon.abilities.attacks_with),
        "damages_with": _ABILITIES.index(weapon.abilities.damages_with),
        "damage": weapon.damage + (rules.dual_damage if weapon.dual else 0),
        "damage_type": DAMAGE_TYPES.index(damage_type),
        "draws_blood": damage_type in rulings.bleeding_types,
        "wounds": not weapon.stuns,
        "subdues": weapon.stuns or rules.subdue_penalty is not None,
        "subdue_penalty": 0 if weapon.stuns else rules.subdue_penalty or 0,
        "reach": weapon.reach,
        "hold_off": HOLD_OFFS.index(weapon.hold_off),
    }


def _tactics(tactics: Script | None, stuns: bool, setting: Conditions) -> Fields:
    script = tactics or _UNSCRIPTED
    aim = script.aim or ("subdue" if stuns else "wound")
    if refusal := aims(stuns, setting)[aim]:
        raise InputError(Problem(refusal, place=(Key("tactics"), "aim")))
    return {
        "player": PLAYERS.index("script" if tactics else "auto"),
        "aim": AIMS.index(aim),
        "target": TARGETS.index(script.target),
        **{f"rerolls_{when}": when in script.reroll for when in REROLLS},
    }


def _armour(armour: ArmourTable, setting: Conditions) -> Fields:
    return {kind: getattr(setting.rules, f"{its}_armour") if isinstance(its, str) else its for kind, its in armour}


def sheet_columns(builds: Builds, setting: Conditions) -> Fields:
    rules, ability = setting.rules, {name: builds[f"abilities.{name}"] for name in Abilities.model_fields}
    for name, rating in ability.items():
        fix = f"give at most {rules.max_ability}, or raise max_ability under [rules]"
        builds.refuse(rating > rules.max_ability, t"got {rating}", fix, f"abilities.{name}")
    tactics = builds.fields(lambda script, stuns: _tactics(script, stuns, setting), "tactics", "weapon.stuns")
    cause = "with a distance or a [push] table, fighters move, and no post says how far"
    builds.refuse(setting.has_field & ~builds.has("speed"), cause, "give hexes a turn", "speed")
    cause = "stealth_margin does nothing unless hidden = true"
    builds.refuse(builds.has("stealth_margin") & ~builds["hidden"], cause, "add that")
    weapon = builds.fields(lambda weapon: _weapon(weapon, setting), "weapon")
    armour = builds.fields(lambda armour: _armour(armour, setting), "armour")
    ability[FIXED] = np.zeros(len(builds), np.int64)
    ratings, rows = np.array(list(ability.values())), np.arange(len(builds))
    fields = {
        **ability,
        **weapon,
        **tactics,
        **{key: builds[key] for key in ("hidden", "stealth_margin", "speed")},
        **{f"against_{kind}": ability["toughness"] + rating for kind, rating in armour.items()},
        "health": builds.get("health", rules.health),
        "fortune": np.maximum(ability["fortune"], 0) * setting.rulings.rerolls_per_fortune,
        "attack": ratings[weapon["attacks_with"], rows],
        "damage": ratings[weapon["damages_with"], rows] + weapon["damage"],
        "stealth_is_rolled": ~builds.has("stealth_margin"),
    }
    for name, manoeuvre in ("grapple", setting.grapple), ("push", setting.push):
        for field, key in ("{}_attack", "attacks_with"), ("{}_force", "forces_with"), ("against_{}", "resisted_with"):
            fields[field.format(name)] = ability[getattr(manoeuvre, key, FIXED)]
    return fields


def idle_keys(entry: Entry, setting: Conditions) -> list[str]:
    """Those that are given, and can do nothing in this setting."""
    weapon, used = entry.weapon, {"avoid", "toughness", "wits", *entry.weapon.abilities}
    for manoeuvre in filter(None, (setting.grapple, setting.push)):
        used |= set(vars(manoeuvre).values())
    used |= {"stealth"} if entry.hidden and entry.stealth_margin is None else set()
    used |= {"fortune"} if entry.abilities.fortune > 0 and (not entry.tactics or entry.tactics.reroll) else set()
    if setting.has_field:
        used |= {"move", "melee"} if weapon.hold_off == "contest" else {"move"}
    idle = {name: rating and name not in used for name, rating in entry.abilities}
    on_field = {"speed": entry.speed is not None, "reach": weapon.reach > 1, "hold_off": weapon.hold_off != "none"}
    script = entry.tactics
    idle["reroll"] = script and "reroll" in script.model_fields_set and script.reroll and entry.abilities.fortune <= 0
    return [key for key, does_nothing in (idle | ({} if setting.has_field else on_field)).items() if does_nothing]
