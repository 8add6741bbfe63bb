"""From characters and rows of the enemy table to the numbers that the rules read."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import chain
from operator import itemgetter

import numpy as np

from simlab.engine.records import SERIES_LENGTH
from simlab.errors import InputError, Problem, at, listed
from simlab.files import entry_label
from simlab.games.carpg.book.house_rules import LEVELS, HouseRules
from simlab.games.carpg.book.rulings import Rulings
from simlab.games.carpg.builds.advances import RANKS, Career
from simlab.games.carpg.builds.entries import CHARACTER_KEYS, MAX_DISTANCE, NPC_KEYS, Merit, Power, Tactics
from simlab.games.carpg.players.tactics import ALWAYS, AUTO, HABITS, NEVER, TARGETS, WEAKEST
from simlab.games.carpg.rules import state
from simlab.games.columns import Builds, Fields, Numbers, Truths

_UNPRINTED = {"cleave": "cleave_percent", "trick": "trick_actions"}
_SPELLINGS = {
    "armour": "an entry with a level has a plain number, as in armor = 1",
    "armor": 'a character wears armour = { weight = "medium", rating = 1 }; for a row of the enemy table, add a level',
}
_LIGHT, _MEDIUM, _HEAVY = map(state.WEIGHTS.index, ("light", "medium", "heavy"))


def _check_kinds(builds: Builds, npc: Truths) -> None:
    """Each is a character or a row of the enemy table, and has only the keys of that."""
    built = np.zeros(len(builds), bool)
    for key in CHARACTER_KEYS:
        cause = _SPELLINGS.get(key) or f"an entry with a level takes only {listed(('health', *NPC_KEYS))} as numbers"
        given = builds.given(key)
        builds.refuse(npc & given, cause, key=key)
        built |= given
    for key in NPC_KEYS:
        cause = _SPELLINGS.get(key, "only a row of the enemy table has this; add a level, or take it out")
        builds.refuse(~npc & builds.given(key), cause, key=key)
    fix = f"give one from 1 to {LEVELS}, or a character's abilities"
    builds.refuse(builds.villain & ~npc & ~built & ~builds.refused, "level is missing", fix)
    builds.check()


def _enemy_table(builds: Builds, rules: HouseRules) -> Fields:
    """Its columns, unless an entry gives its own. A minion is average in all but Health."""

    def printed(level: int | None, grade: str) -> Fields:
        keys = "defense", "attack_value", "attack_harm", "armor", "power_harm"
        row = {key: rules.named("average" if grade == "minion" else grade, key) for key in keys}
        row |= {"health": rules.named(grade, "health"), "success_value": rules.success_value}
        return {key: by_level[level - 1] if level else 0 for key, by_level in row.items()}

    return {key: builds.get(key, column) for key, column in builds.fields(printed, "level", "grade").items()}


def _ranks(builds: Builds, rules: HouseRules, rulings: Rulings) -> dict[str, Numbers]:
    """After all advances."""

    def check(milestones: list[list[str]], powers: list[Power], *ranks: int) -> None:
        career = Career(dict(zip(RANKS, ranks, strict=True)), len(powers), rules, rulings)
        for advances in milestones:
            career.pass_milestone(advances)

    builds.each(check, "advances", "powers", *RANKS.values(), where=builds.map(bool, "advances"))
    taken = builds.each(lambda milestones: Counter(chain(*milestones)), "advances")
    gains = {name: taken.array(itemgetter(name)) for name in (*RANKS, "health", "power")}
    return gains | {name: builds[key] + gains[name] for name, key in RANKS.items()}


def _merits(merits: list[Merit], rules: HouseRules, rulings: Rulings) -> Fields:
    if (points := sum(merit.rating for merit in merits)) > rules.merit_points:
        raise InputError(f"they add up to {points} points", fix=f"keep to {rules.merit_points}", place="merits")
    weapons = [merit.rating for merit in merits if merit.use == "weapon"]
    if len(weapons) > 1:
        raise InputError("a hero fights with one weapon", fix='give only one the use "weapon"', place="merits")
    fields = {"weapon": sum(weapons)}
    for roll in "attack", "defence":
        ratings = sorted((merit.rating for merit in merits if merit.use == roll), reverse=True)
        for gift in "rerolls", "successes":
            counted = ratings if rulings.merits_stack else ratings[:1]
            fields[f"{roll}_{gift}"] = sum(rules.named("merit", rating, gift) for rating in counted)
    return fields


def _character(builds: Builds, weapon: Fields, rules: HouseRules, rulings: Rulings) -> Fields:
    ranks = _ranks(builds, rules, rulings)
    merits = builds.fields(partial(_merits, rules=rules, rulings=rulings), "merits")
    builds.check()
    power = builds.get("power", rules.base_power + ranks["willpower"]) + ranks["power"] * rules.advance_power
    starting = builds.get("starting_power", power)
    builds.refuse(starting > power, t"it is {starting}", t"give at most its Power, {power}", "starting_power")
    health = rules.base_health + rules.health_per_brawn * ranks["brawn"]
    health += rules.health_per_willpower * ranks["willpower"]
    mental_health = rules.base_mental_health + ranks["intellect"] + ranks["willpower"]
    gained, merit = ranks["health"] * rules.advance_health, merits["weapon"]
    harms = np.array([rules.named(weight, "harm") for weight in state.WEIGHTS])
    sheet = {
        "health": builds.get("health", health) + gained,
        "mental_health": builds.get("mental_health", mental_health) + gained,
        "most_power": power,
        "starting_power": starting,
        "power_per_turn": builds["power_per_turn"],
        "harm": np.where(merit, merit * rules.merit_attack_harm, harms[weapon["weight"]]),
    }
    aim = np.where(weapon["kind"] == state.KINDS.index("melee"), ranks["fighting"], ranks["accuracy"])
    dice = {"attack": np.where(merit, merit * rules.merit_attack_dice, aim), "defence": ranks["dexterity"]}
    ranks["attack focus"] *= (merit == 0) | rulings.focus_helps_merit_attacks
    for roll in dice:
        focus, traits = ranks[f"{roll} focus"], builds[f"traits.{roll}"]
        rerolls = rules.focus_rerolls * (focus > 0) + rules.trait_rerolls * traits + merits[f"{roll}_rerolls"]
        sheet[f"{roll}_dice"] = dice[roll] + np.array([0, rules.focus_1_dice, rules.focus_2_dice])[focus]
        sheet[f"{roll}_rerolls"], sheet[f"{roll}_automatic"] = rerolls, merits[f"{roll}_successes"]
    for value, pool in ("attack_value", "attack_dice"), ("success_value", "attack_dice"), ("defense", "defence_dice"):
        halved = (sheet[pool] + (rules.dice_per_value - 1) * rulings.values_round_up) // rules.dice_per_value
        sheet[value] = np.clip(halved, 1, rules.best_value)
    return sheet


def _armour(weight: Numbers, rating: Numbers, rules: HouseRules) -> Fields:
    percent = np.select([weight == _HEAVY, weight == _MEDIUM], [100, rules.medium_armour_percent])
    return {
        "armour_light": rating,
        "armour_medium": rating * (weight != _LIGHT),
        "armour_heavy": rating * percent // 100,
    }


def _power(power: Power, npc: bool, rolls: bool, usual_harm: int, most_power: int, rules: HouseRules) -> list[int]:
    amount = power.heal or power.harm or usual_harm
    faults = {
        "the enemy table gives this level no powers; give it a harm, or raise the level": npc and not amount,
        "the rules give it no numbers; give it a harm or a heal": not npc and not amount,
        "an entry with a level has no Power to pay with; take out cost": npc and power.cost,
        f"it costs {power.cost}, of {most_power} Power; lower the cost": not npc and power.cost > most_power,
        f"it takes {power.actions} actions; give at most a turn's {rules.actions}": power.actions > rules.actions,
        "it must be paid for; give it a cost, actions or both": not (power.cost or power.actions),
        "only an entry with a level has favoured powers; take out favoured": power.favoured and not npc,
        "enemies have no Mental Health; take out mental": power.mental and rolls,
    }
    if problems := [problem for problem, found in faults.items() if found]:
        raise InputError(*problems)
    flags = state.HEALS * bool(power.heal) | state.MENTAL * power.mental | state.ONCE * (npc and not power.favoured)
    return [amount, power.cost, power.actions, flags]


def _powers(powers: list[Power], npc: bool, rolls: bool, usual_harm: int, most_power: int, rules: HouseRules) -> Fields:
    words = []
    for number, power in enumerate(powers):
        with at(entry_label("powers", number, power.name if "name" in power.model_fields_set else None)):
            words += _power(power, npc, rolls, usual_harm, most_power, rules)
    return {
        "has_free_power": any(not power.actions for power in powers),
        "power_count": len(powers),
        "powers": np.array(words + [0] * (SERIES_LENGTH - len(words)), np.int16),
    }


def played_spends(rules: HouseRules) -> list[str]:
    return [spend for spend in state.SPENDS if spend not in _UNPRINTED or rules.named(_UNPRINTED[spend])]


def _index(word: str, words: Sequence[str]) -> int:
    return AUTO if word == "auto" else words.index(word)


def _tactics(tactics: Tactics, rolls: bool, rules: HouseRules) -> Fields:
    targeting, played = _index(tactics.target, TARGETS), played_spends(rules)
    if not rolls:
        unread = dict.fromkeys(("scripted_type", "spends", "weighs_spends", "revives"), 0)
        uses_powers = NEVER if tactics.powers == "never" else ALWAYS
        return unread | {"targeting": max(targeting, WEAKEST), "uses_powers": uses_powers}
    spends = played if tactics.spend == ["auto"] else tactics.spend
    missing = [_UNPRINTED[spend] for spend in spends if spend not in played]
    if tactics.revive == "always" and not rules.revive_health:
        missing.append("revive_health")
    if missing:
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


def sheet_columns(builds: Builds, rules: HouseRules, rulings: Rulings) -> Fields:
    npc = builds.has("level")
    _check_kinds(builds, npc)
    rolls, table = ~npc & ~builds.villain, _enemy_table(builds, rules)
    weapon = {
        "weight": builds.map(state.WEIGHTS.index, "weapon.weight"),
        "kind": builds.map(state.KINDS.index, "weapon.kind"),
        "reach": builds.get(
            "weapon.range", builds.map(lambda kind: 0 if kind == "melee" else MAX_DISTANCE, "weapon.kind")
        ),
    }
    enemy = table | {"harm": table["attack_harm"]}
    character = _character(builds, weapon, rules, rulings)
    sheet: Fields = {name: np.where(npc, enemy.get(name, 0), column) for name, column in character.items()}
    worn = builds.map(lambda weight: state.WEIGHTS.index(weight or "light"), "armour.weight")
    weight = np.where(npc, state.WEIGHTS.index(rulings.enemy_armor_weight), worn)
    return {
        **sheet,
        **weapon,
        **_armour(weight, np.where(npc, table["armor"], builds["armour.rating"]), rules),
        **builds.fields(partial(_powers, rules=rules), "powers", npc, rolls, table["power_harm"], sheet["most_power"]),
        **builds.fields(partial(_tactics, rules=rules), "tactics", rolls),
        "rolls": rolls,
    }
