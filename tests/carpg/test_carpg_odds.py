import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers.carpg import enemy, exact_duel, hero, scenario, successes
from helpers.fights import generated_entry, matchups_of, numbers_of, totals

from simlab.engine.playthrough import Playthrough, interpret
from simlab.engine.run import play
from simlab.files import read_toml
from simlab.games.carpg import GAME
from simlab.games.carpg.book.rulings import ASSUMPTIONS
from simlab.games.carpg.builds.generate import Recipe
from simlab.games.carpg.rules.choices import ATTACK, MOVE, PASS, USE_POWER
from simlab.games.loading import load_setting
from simlab.players import AT_RANDOM

CASES = sorted((Path(__file__).parents[1] / "cases" / "carpg").glob("*.toml"))
UNPRINTED = {"trick_actions": 1, "cleave_percent": 50, "revive_health": 3}
POWERS = [{"harm": 6, "cost": 3}, {"heal": 4, "cost": 2}, {"harm": 1, "cost": 1, "actions": 0}]


def near(rate, fights):
    return pytest.approx(rate, abs=4 * (rate * (1 - rate) / fights) ** 0.5 + 1e-9)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_the_exact_cases(case):
    answer = json.loads(case.with_suffix(".json").read_text())["heroes"]
    assert totals(read_toml(case), 600_000).outcomes[0] / 600_000 == near(answer, 600_000)


@pytest.mark.parametrize("seed", range(20))
def test_scripted_duels_match_dynamic_programming(seed):
    rng = np.random.default_rng(seed)
    aim, dodge, focus, guard, weight, enemy_weight, armour, rating = rng.integers(0, [6, 6, 3, 3, 3, 3, 3, 3]).tolist()
    defense, value, harm, armor, health = rng.integers([1, 1, 2, 0, 6], [4, 4, 5, 3, 16]).tolist()
    attack, (more_harm, slower, more_dice) = [
        ("normal", (0, 0, 0)), ("fast", (-1, -1, 0)), ("heavy", (1, 1, 0)), ("accurate", (-1, 0, 1)),
        ("wild", (1, 0, -1)),
    ][seed % 5]  # fmt: skip
    weights = "light", "medium", "heavy"
    me = hero({"attack": attack}, fighting=aim, dexterity=dodge, focus={"attack": focus, "defence": guard},
              weapon={"weight": weights[weight]}, armour={"weight": weights[armour], "rating": rating})  # fmt: skip
    foe = enemy(defense=defense, attack_value=value, attack_harm=harm, armor=armor, health=health,
                weapon={"weight": weights[enemy_weight]})  # fmt: skip
    dealt = successes(max(aim + focus + more_dice, 0), defense, min(focus, 1)).map(
        lambda got: max(2 + weight + more_harm + min(got - defense, 3) - armor, 0) * (got >= defense)
    )
    stopped = rating if enemy_weight <= armour else rating // 2 * (armour == 1)
    taken = successes(dodge + guard, value, min(guard, 1)).map(lambda got: max(harm - stopped, 0) * (got < value))
    wins, draws, length = exact_duel(10, health, dealt, taken, "hhee" if weight + slower <= enemy_weight else "eehh", 5)

    played = totals(scenario(me, foe, round_limit=5), 100_000, seed)
    assert played.outcomes[0] / 100_000 == near(min(wins, 1), 100_000)
    assert played.outcomes[2] / 100_000 == near(min(draws, 1), 100_000)
    assert played.counts.rounds[0] / 100_000 == pytest.approx(length, abs=0.025)


@pytest.mark.parametrize(("rating", "rerolls", "automatic"), [(1, 1, 0), (2, 0, 1), (3, 1, 1), (4, 0, 2)])
def test_merits_and_traits_give_exact_odds(rating, rerolls, automatic):
    me = hero(fighting=3, traits={"attack": 2}, merits=[{"rating": rating, "use": "attack"}])
    played = totals(scenario(me, enemy(defense=4), round_limit=1), 100_000)
    exact = successes(3, 4, 2 + rerolls, automatic)
    assert played["Hero", "hits"] / 200_000 == near(float(exact.probability(">=", 4)), 200_000)
    assert played["Hero", "successes"] / 200_000 == pytest.approx(float(exact.mean()), abs=0.012)


def test_a_random_target_is_any_standing_foe_alike():
    played = totals(scenario(hero({"target": "random"}), enemy(count=3), round_limit=1), 50_000)
    taken = np.array([played[f"Villain {k}", "damage_taken"] for k in (1, 2, 3)])
    assert taken / taken.sum() == pytest.approx([1 / 3] * 3, abs=0.01)


def matchup(rng, powers=(), **keys):
    setting, team = load_setting({"system": "carpg", **keys}), int(rng.choice([1, 1, 2, 4]))
    recipe = Recipe(kind=str(rng.choice(["hero", "plain"])))
    heroes = [generated_entry(setting, rng, recipe) | {"powers": list(powers)} for _ in range(team)]
    counts = rng.integers(1, 2 * team + 1, rng.integers(1, 3)).tolist()
    return scenario(
        heroes, [generated_entry(setting, rng, Recipe(kind="enemy")) | {"count": n} for n in counts], **keys
    ), setting


def busy(seed):
    rng = np.random.default_rng(seed)
    rulings = {name: others[0] for name, others in ASSUMPTIONS.items() if seed and rng.random() < 0.5}
    table, setting = matchup(rng, POWERS, rules=UNPRINTED, rulings=rulings, distance=seed % 3, round_limit=4)
    scripted = generated_entry(setting, rng, Recipe(milestones=3)) | {"powers": POWERS[: seed % 2]}
    table["heroes"] += [scripted | {"tactics": rng.choice(GAME.scripts(scripted, setting))}, {"level": 4}]
    table["villains"] += [
        {"level": 6, "powers": [{"mental": True, "favoured": True}, {"heal": 3}], "tactics": {"target": "random"}},
        generated_entry(setting, rng, Recipe()) | {"powers": POWERS},
    ]
    return matchups_of(table)


@pytest.mark.parametrize("at_random", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_python_and_compiled_code_play_the_same_fights(seed, at_random):
    matchups = busy(seed)
    if at_random:
        matchups = replace(matchups, ruleset=replace(matchups.ruleset, players=(AT_RANDOM,)))
    compiled = play(matchups, range(8), seed, threads=1, tallies=True)
    assert numbers_of(interpret(matchups, range(8), seed, tallies=True)) == numbers_of(compiled)


def test_tactics_choose_only_what_is_on_offer_wherever_random_play_leads():
    asked, rng = set(), np.random.default_rng(0)
    for seed in range(6):
        fight = Playthrough(busy(seed), 0, seed)
        while choice := fight.next_choice():
            asked.add(choice.name)
            place = choice.options.index(choice.preferred)
            fight.choose(place if rng.random() < 0.7 else int(rng.integers(len(choice.options))))
    assert asked == {"attack_type", "action", "purchase", "cleave_target"}


def test_every_action_is_on_offer():
    me = hero(weapon={"weight": "light", "kind": "ranged"}, powers=[{"harm": 2}, {"heal": 2}])
    fight = Playthrough(matchups_of(scenario(me, enemy(count=2), distance=2)), 0)
    assert fight.next_choice().options == [0, 1, 2, 3, 4]
    fight.choose(0)
    offered = [(option.kind, option.target) for option in fight.next_choice().options]
    assert offered == [(PASS, -1), (ATTACK, 1), (ATTACK, 2), (MOVE, 1), (USE_POWER, 1), (USE_POWER, 2)]


def test_the_largest_numbers_do_not_overflow():
    rules = {"actions": 4, "heavy_harm": 20, "most_extra_successes": 10, "merit_points": 20, "merit_4_successes": 4,
             "focus_2_dice": 6, "merit_attack_dice": 4, "merit_attack_harm": 4, "cleave_percent": 100}  # fmt: skip
    merits = [{"rating": 4, "use": use} for use in ("weapon", "attack", "attack", "attack", "attack")]
    me = {"health": 2_000, "focus": {"attack": 2}, "merits": merits, "power": 1_000, "power_per_turn": 1_000,
          "powers": [{"harm": 50, "cost": 1, "actions": 0}] * 4}  # fmt: skip
    foe = enemy(health=2_000, attack_value=20, attack_harm=50, defense=0, count=3)
    matchups = matchups_of(scenario(me, foe, rules=rules, rulings={"extra_attacks_per_action": 4}, round_limit=2))
    compiled = play(matchups, range(4), threads=1, tallies=True)
    assert numbers_of(interpret(matchups, range(4), tallies=True)) == numbers_of(compiled)


@pytest.mark.parametrize(
    ("count", "keys"), [(30, {}), (10, {"rules": UNPRINTED}), (10, {"powers": POWERS, "distance": 2})], ids=str
)
def test_auto_outscores_the_best_script_of_each_close_matchup_on_average(count, keys):
    def score(table, tactics, fights):
        heroes = [entry | {"tactics": tactics} for entry in table["heroes"]]
        outcomes = play(matchups_of(table | {"heroes": heroes}), range(fights), threads=1).outcomes[0]
        return (outcomes[0] + outcomes[2] / 2) / fights

    rng, leads = np.random.default_rng(7), []
    while len(leads) < count:
        table, setting = matchup(rng, **keys)
        if 0.1 < score(table, "auto", 128) < 0.9:
            best = max(GAME.scripts(table["heroes"][0], setting), key=lambda script: score(table, script, 256))
            leads.append(score(table, "auto", 4_000) - score(table, best, 4_000))
    assert np.mean(leads) > 0
