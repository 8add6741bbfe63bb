"""From an entry to the numbers that the rules read."""

from collections.abc import Sequence
from typing import Any

from simlab.engine.records import SERIES_LENGTH, layout
from simlab.errors import InputError, Problem, at
from simlab.files import entry_label
from simlab.games.carpg.book.house_rules import HouseRules
from simlab.games.carpg.book.rulings import Rulings
from simlab.games.carpg.builds.advances import Career
from simlab.games.carpg.builds.entries import MAX_DISTANCE, Hero, Power
from simlab.games.carpg.players.tactics import ALWAYS, AUTO, HABITS, NEVER, TARGETS, WEAKEST
from simlab.games.carpg.rules import state

Values = dict[str, Any]
_BLANK = dict.fromkeys(layout(state.Sheet).fields, 0)
_UNPRINTED = {"cleave": "cleave_percent", "trick": "trick_actions"}


def _given(value: int | None, otherwise: int) -> int:
    return otherwise if value is None else value


def _armour(weight: str, rating: int, rules: HouseRules) -> Values:
    against_heavy = {"light": 0, "medium": rating * rules.medium_armour_percent // 100, "heavy": rating}[weight]
    return {"armour_light": rating, "armour_medium": rating * (weight != "light"), "armour_heavy": against_heavy}


def _from_table(entry: Hero, column: str, rules: HouseRules) -> int:
    grade = "average" if entry.grade == "minion" and column != "health" else entry.grade
    by_level = rules.success_value if column == "success_value" else rules.named(grade, column)
    return _given(getattr(entry, column), by_level[(entry.level or 0) - 1])


def _npc(entry: Hero, rules: HouseRules, rulings: Rulings) -> Values:
    return {
        **{key: _from_table(entry, key, rules) for key in ("health", "defense", "attack_value", "success_value")},
        **_armour(rulings.enemy_armor_weight, _from_table(entry, "armor", rules), rules),
        "harm": _from_table(entry, "attack_harm", rules),
    }


def _pool(entry: Hero, roll: str, dice: int, focus: int, rules: HouseRules, rulings: Rulings) -> Values:
    merits = sorted((merit.rating for merit in entry.merits if merit.use == roll), reverse=True)
    merits = merits if rulings.merits_stack else merits[:1]
    rerolls = rules.focus_rerolls * (focus > 0) + rules.trait_rerolls * getattr(entry.traits, roll)
    return {
        f"{roll}_dice": dice + (rules.named("focus", focus, "dice") if focus else 0),
        f"{roll}_rerolls": rerolls + sum(rules.named("merit", rating, "rerolls") for rating in merits),
        f"{roll}_automatic": sum(rules.named("merit", rating, "successes") for rating in merits),
    }


def _attack(entry: Hero, career: Career, rules: HouseRules, rulings: Rulings) -> Values:
    if (points := sum(merit.rating for merit in entry.merits)) > rules.merit_points:
        raise InputError(f"they add up to {points} points", fix=f"keep to {rules.merit_points}", place="merits")
    weapons = [merit.rating for merit in entry.merits if merit.use == "weapon"]
    if len(weapons) > 1:
        raise InputError("a hero fights with one weapon", fix='give only one the use "weapon"', place="merits")
    dice = career.ranks["fighting" if entry.weapon.kind == "melee" else "accuracy"]
    harm, focus = rules.named(entry.weapon.weight, "harm"), career.ranks["attack focus"]
    if weapons:
        dice, harm = weapons[0] * rules.merit_attack_dice, weapons[0] * rules.merit_attack_harm
        focus *= rulings.focus_helps_merit_attacks
    return {"harm": harm, **_pool(entry, "attack", dice, focus, rules, rulings)}


def _character(entry: Hero, rules: HouseRules, rulings: Rulings) -> Values:
    career = Career(entry, rules, rulings)
    ranks, gained = career.ranks, career.ranks["health"] * rules.advance_health
    health = rules.base_health + rules.health_per_brawn * ranks["brawn"]
    health += rules.health_per_willpower * ranks["willpower"]
    mental_health = rules.base_mental_health + ranks["intellect"] + ranks["willpower"]
    power = _given(entry.power, rules.base_power + ranks["willpower"]) + ranks["power"] * rules.advance_power
    if _given(entry.starting_power, 0) > power:
        raise InputError(
            f"it is {entry.starting_power}", fix=f"give at most its Power, {power}", place="starting_power"
        )
    sheet = {
        "health": _given(entry.health, health) + gained,
        "mental_health": _given(entry.mental_health, mental_health) + gained,
        "most_power": power,
        "starting_power": _given(entry.starting_power, power),
        "power_per_turn": entry.power_per_turn,
        **_attack(entry, career, rules, rulings),
        **_pool(entry, "defence", ranks["dexterity"], ranks["defence focus"], rules, rulings),
        **(_armour(entry.armour.weight, entry.armour.rating, rules) if entry.armour else {}),
    }
    for value, dice in ("attack_value", "attack_dice"), ("success_value", "attack_dice"), ("defense", "defence_dice"):
        halved = (sheet[dice] + (rules.dice_per_value - 1) * rulings.values_round_up) // rules.dice_per_value
        sheet[value] = min(max(halved, 1), rules.best_value)
    return sheet


def _power(entry: Hero, power: Power, most_power: int, rules: HouseRules) -> list[int]:
    amount = power.heal or power.harm or (_from_table(entry, "power_harm", rules) if entry.level else 0)
    faults = {
        "the enemy table gives this level no powers; give it a harm, or raise the level": entry.level and not amount,
        "the rules give it no numbers; give it a harm or a heal": not entry.level and not amount,
        "an entry with a level has no Power to pay with; take out cost": entry.level and power.cost,
        f"it costs {power.cost}, of {most_power} Power; lower the cost": not entry.level and power.cost > most_power,
        f"it takes {power.actions} actions; give at most a turn's {rules.actions}": power.actions > rules.actions,
        "it must be paid for; give it a cost, actions or both": not (power.cost or power.actions),
        "only an entry with a level has favoured powers; take out favoured": power.favoured and not entry.level,
        "enemies have no Mental Health; take out mental": power.mental and entry.rolls,
    }
    if problems := [problem for problem, found in faults.items() if found]:
        raise InputError(*problems)
    once = bool(entry.level) and not power.favoured
    flags = state.HEALS * bool(power.heal) | state.MENTAL * power.mental | state.ONCE * once
    return [amount, power.cost, power.actions, flags]


def _powers(entry: Hero, most_power: int, rules: HouseRules) -> Values:
    words = []
    for number, power in enumerate(entry.powers):
        with at(entry_label("powers", number, power.name if "name" in power.model_fields_set else None)):
            words += _power(entry, power, most_power, rules)
    return {
        "has_free_power": any(not power.actions for power in entry.powers),
        "power_count": len(entry.powers),
        "powers": words + [0] * (SERIES_LENGTH - len(words)),
    }


def played_spends(rules: HouseRules) -> list[str]:
    return [spend for spend in state.SPENDS if spend not in _UNPRINTED or rules.named(_UNPRINTED[spend])]


def _index(word: str, words: Sequence[str]) -> int:
    return AUTO if word == "auto" else words.index(word)


def _tactics(entry: Hero, rules: HouseRules) -> Values:
    tactics, played = entry.tactics, played_spends(rules)
    targeting = _index(tactics.target, TARGETS)
    if not entry.rolls:
        return {"targeting": max(targeting, WEAKEST), "uses_powers": NEVER if tactics.powers == "never" else ALWAYS}
    spends = played if tactics.spend == ["auto"] else tactics.spend
    missing = [_UNPRINTED[spend] for spend in spends if spend not in played]
    if missing := missing + ["revive_health"] * (tactics.revive == "always" and not rules.revive_health):
        raise InputError(
            *(Problem("the rules give no number for this", f"set {key} under [rules]", ("tactics",)) for key in missing)
        )
    return {
        "scripted_type": _index(tactics.attack, state.ATTACK_TYPES),
        "targeting": targeting,
        "spends": sum(1 << state.SPENDS.index(spend) for spend in set(spends)),
        "weighs_spends": tactics.spend == ["auto"],
        "uses_powers": _index(tactics.powers, HABITS),
        "revives": _index(tactics.revive, HABITS) if rules.revive_health else NEVER,
    }


def sheet_of(entry: Hero, rules: HouseRules, rulings: Rulings) -> Values:
    sheet, weapon = _BLANK | (_npc if entry.level else _character)(entry, rules, rulings), entry.weapon
    return {
        **sheet,
        **_powers(entry, sheet["most_power"], rules),
        **_tactics(entry, rules),
        "rolls": entry.rolls,
        "weight": state.WEIGHTS.index(weapon.weight),
        "kind": state.KINDS.index(weapon.kind),
        "reach": _given(weapon.range, 0 if weapon.kind == "melee" else MAX_DISTANCE),
    }
