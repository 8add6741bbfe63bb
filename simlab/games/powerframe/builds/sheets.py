"""One fighter as the compiled rules take it, and what its designer should be told about it."""

from collections.abc import Iterator
from typing import Any

from simlab.errors import InputError, Key, Problem
from simlab.games.powerframe.book.house_rules import Conditions
from simlab.games.powerframe.builds.entries import FIXED, REROLLS, Entry, Script
from simlab.games.powerframe.rules.state import AIMS, DAMAGE_TYPES, HOLD_OFFS, PLAYERS, TARGETS

_UNSCRIPTED = Script(reroll=[])


def aims(entry: Entry, setting: Conditions) -> dict[str, str | None]:
    """For each aim, why this fighter can't take it, or None. The first that it can is its weapon's own."""
    stuns = entry.weapon.stuns
    return {
        "wound": 'a weapon that stuns can\'t wound; aim to "subdue"' if stuns else None,
        "subdue": None
        if stuns or setting.rules.subdue_penalty is not None
        else "no post says how well an ordinary weapon subdues; give subdue_penalty under [rules]",
        "grapple": None if setting.grapple else "no post gives numbers for grappling; add a [grapple] table",
        "push": None if setting.push else "no post gives numbers for pushing; add a [push] table",
    }


def _problems(entry: Entry, setting: Conditions) -> Iterator[Problem]:
    most = setting.rules.max_ability
    for name, rating in vars(entry.abilities).items():
        if rating > most:
            yield Problem(
                f"got {rating}", f"give at most {most}, or raise max_ability under [rules]", (Key("abilities"), name)
            )
    if entry.tactics and entry.tactics.aim and (refusal := aims(entry, setting)[entry.tactics.aim]):
        yield Problem(refusal, place=(Key("tactics"), "aim"))
    if setting.has_field and entry.speed is None:
        yield Problem(
            "with a distance or a [push] table, fighters move, and no post says how far",
            "give hexes a turn",
            ("speed",),
        )
    if entry.weapon.hold_off == "grapple" and not setting.grapple:
        yield Problem('"grapple" needs numbers for grappling', "add a [grapple] table", (Key("weapon"), "hold_off"))


def sheet_of(entry: Entry, setting: Conditions) -> dict[str, Any]:
    if problems := list(_problems(entry, setting)):
        raise InputError(*problems)
    rules, rulings, weapon, script = setting.rules, setting.rulings, entry.weapon, entry.tactics or _UNSCRIPTED
    ability = {**vars(entry.abilities), FIXED: 0}
    damage_type = weapon.type or getattr(rulings, f"{weapon.family}_type".replace("-", "_"))
    aim = script.aim or ("subdue" if weapon.stuns else "wound")
    values = {
        **ability,
        "health": entry.health or rules.health,
        "fortune": max(ability["fortune"], 0) * rulings.rerolls_per_fortune,
        "attack": ability[weapon.abilities.attacks_with],
        "damage": ability[weapon.abilities.damages_with] + weapon.damage + (rules.dual_damage if weapon.dual else 0),
        "damage_type": DAMAGE_TYPES.index(damage_type),
        "draws_blood": damage_type in rulings.bleeding_types,
        "wounds": not weapon.stuns,
        "subdues": weapon.stuns or rules.subdue_penalty is not None,
        "subdue_penalty": 0 if weapon.stuns else rules.subdue_penalty or 0,
        "hidden": entry.hidden,
        "stealth_is_rolled": entry.stealth_margin is None,
        "stealth_margin": entry.stealth_margin or 0,
        "speed": entry.speed or 0,
        "reach": weapon.reach,
        "hold_off": HOLD_OFFS.index(weapon.hold_off),
        "player": PLAYERS.index("script" if entry.tactics else "auto"),
        "aim": AIMS.index(aim),
        "target": TARGETS.index(script.target),
        **{f"rerolls_{when}": when in script.reroll for when in REROLLS},
    }
    for kind, armour in vars(entry.armour).items():
        rating = getattr(rules, f"{armour}_armour") if isinstance(armour, str) else armour
        values[f"against_{kind}"] = ability["toughness"] + rating
    for name, manoeuvre in ("grapple", setting.grapple), ("push", setting.push):
        used = vars(manoeuvre) if manoeuvre else {}
        for field, key in ("{}_attack", "attacks_with"), ("{}_force", "forces_with"), ("against_{}", "resisted_with"):
            values[field.format(name)] = ability[used.get(key, FIXED)]
    return values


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
