"""The two example games against exact odds, and what a designer's own small game gets."""

import functools
import itertools
import pickle
from pathlib import Path
from unittest import mock

import icepool
import numpy as np
import pandas as pd
import pytest

import simlab
from simlab import games
from simlab.games.loading import load_setting

EXPERIMENTS = Path(__file__).parents[1] / "experiments"
FIGHTS, CLOSE = 400_000, 0.003


@pytest.fixture(scope="module", autouse=True)
def examples():
    with mock.patch.dict(games._MODULES):
        yield [simlab.register(EXPERIMENTS / name) for name in ("d20.py", "risk.py")]


def duel(system, hero, villain, **rules):
    return {"system": system, "rules": rules, "heroes": [hero], "villains": [villain]}


def score(scenario):
    return simlab.fight(scenario, FIGHTS, threads=1, tallies=False).score.value


@pytest.mark.parametrize("name", ["d20.py", "risk.py"])
def test_an_example_is_small(name):
    lines = [line for line in (EXPERIMENTS / name).read_text("utf-8").splitlines() if line.strip()]
    assert len(lines) <= 50
    assert sum(line.startswith(("from simlab", "import simlab")) for line in lines) == 1


@functools.cache
def risk_losses(attack, defence):
    """For each way that the dice can fall, how many armies the attacker loses."""
    rolls = itertools.product(range(1, 7), repeat=attack + defence)
    pairs = (zip(sorted(r[:attack])[::-1], sorted(r[attack:])[::-1], strict=False) for r in rolls)
    return np.bincount([sum(a <= d for a, d in each) for each in pairs]) / 6 ** (attack + defence)


@functools.cache
def risk_odds(attackers, defenders, defence=2):
    if not attackers or not defenders:
        return float(attackers > 0)
    chances = risk_losses(min(attackers, 3), min(defenders, defence))
    at_stake = len(chances) - 1
    return sum(p * risk_odds(attackers - k, defenders - at_stake + k, defence) for k, p in enumerate(chances))


@pytest.mark.parametrize(("armies", "published"), [(1, 0.417), (5, 0.506), (10, 0.568)])
def test_risk_meets_the_published_odds(armies, published):
    """Jason A. Osborne, "Markov Chains for the RISK Board Game Revisited", Mathematics Magazine, 2003."""
    assert round(risk_odds(armies, armies), 3) == published
    assert score(duel("risk", {"armies": armies}, {"armies": armies})) == pytest.approx(published, abs=CLOSE)


@pytest.mark.parametrize(("attackers", "defenders", "dice"), [(2, 3, 2), (7, 4, "most"), (6, 6, 1), (6, 6, "Least")])
def test_risk_meets_exact_odds_however_the_defender_rolls(attackers, defenders, dice):
    battle = duel("risk", {"armies": attackers}, {"armies": defenders, "tactics": {"dice": dice}})
    exact = risk_odds(attackers, defenders, 2 if dice in (2, "most") else 1)
    assert score(battle) == pytest.approx(exact, abs=CLOSE)


def d20_odds(drinks, health=12, foe_health=14):
    """The hero has one potion, and drinks it with the chance `drinks(hp)`. Misses are summed as a series."""
    blow = icepool.d20.map(lambda d20: 2 * icepool.d8 if d20 == 20 else icepool.d8 if d20 + 4 >= 14 else 0)
    hits = [(damage, float(blow.probability(damage))) for damage in blow if damage]
    miss, potion = float(blow.probability(0)), 2 @ icepool.d6

    @functools.cache
    def odds(hp, foe, potions):
        """If the hero is next, and if the villain is."""
        if hp <= 0 or foe <= 0:
            return (float(hp > 0),) * 2
        drink = drinks(hp) if potions and hp < health else 0
        hero = (1 - drink) * sum(p * odds(hp, foe - damage, potions)[1] for damage, p in hits)
        if drink:
            hero += drink * sum(float(potion.probability(n)) * odds(min(hp + n, health), foe, 0)[1] for n in potion)
        villain = sum(p * odds(hp - damage, foe, potions)[0] for damage, p in hits)
        hero = (hero + (1 - drink) * miss * villain) / (1 - (1 - drink) * miss * miss)
        return hero, villain + miss * hero

    return sum(odds(health, foe_health, 1)) / 2


@pytest.mark.parametrize(
    ("tactics", "drinks"),
    [
        ("auto", lambda hp: hp <= 6),
        ("random", lambda hp: 0.5),
        ({"action": "attack"}, lambda hp: 0),
        ({"Action": "Drink"}, lambda hp: 1),
    ],
)
def test_d20_meets_exact_odds_by_each_tactic(tactics, drinks):
    scenario = duel("d20", {"health": 12, "potions": 1, "tactics": tactics}, {"health": 14})
    assert score(scenario) == pytest.approx(d20_odds(drinks), abs=CLOSE)
    assert any("at random" in note for note in simlab.load(scenario).lineup.notes) == (tactics == "random")


def test_neither_of_d20s_options_is_always_best():
    def gain_by_drinking(villain):
        scores = [score(duel("d20", {"potions": 3, "tactics": {"action": a}}, villain)) for a in ("drink", "attack")]
        return scores[0] - scores[1]

    assert gain_by_drinking({}) > 0.05
    assert gain_by_drinking({"health": 8, "attack": 20, "damage_die": 20}) < -0.03


@pytest.mark.parametrize(("target", "struck"), [("auto", [0, 1]), ("strongest", [1, 0]), ("random", [0.5, 0.5])])
def test_the_target_follows_the_tactics_and_damage_is_tallied(target, struck):
    hero = {"health": 1000, "attack": 20, "damage_die": 1, "tactics": {"target": target}}
    scenario = duel("d20", hero, {}, round_limit=1, critical_from=21) | {"villains": [{"health": 9}, {"health": 5}]}
    table = simlab.fight(scenario, 50_000, threads=1).fighters
    assert list(table["damage_taken"][1:]) == pytest.approx(struck, abs=0.01)
    assert (table["damage_dealt"][0], table["used attack"][0]) == (1, 1)


def test_a_level_gives_the_stats_that_are_not_stated_in_a_file_or_a_table():
    def packed(*entries):
        matchups = simlab.load(duel("d20", {}, {}) | {"heroes": list(entries)}).lineup.matchups
        return matchups.sheets[matchups.seats[0, :-1]].tolist()

    entries = [{"level": 4, "health": 7}, {"level": 4, "built_at": 2, "health": 7}]
    grown = {"level": 4, "attack": 7, "armour": 15, "damage_die": 14}
    assert packed(*entries) == packed(grown | {"health": 7}, grown | {"health": 23})
    setting, table = load_setting({"system": "d20"}), pd.DataFrame(entries, dtype=object)
    assert setting.sheets(table, villains=False, foes=np.ones(2, np.int64)).tolist() == packed(*entries)


def test_generated_builds_trade_evenly_among_the_stats_of_their_level():
    usual = pd.Series({"health": 36, "attack": 6, "armour": 15, "damage_die": 12, "potions": 0})
    steps = (simlab.builds(500, setting={"system": "d20"}, level=3)[usual.index] - usual) / [4, 1, 1, 1, 1]
    assert set(steps["health"]) == {-1, 0, 1} and set(steps["potions"]) == {0, 1}
    assert not steps.sum(axis=1).any()


def test_a_rosters_builds_grow_with_the_level_gap():
    roster = {"roster": [{"level": 2, "health": 28, "attack": 5, "armour": 14, "damage_die": 10}]}
    table = simlab.level_gap(system="d20", builds=roster, teams=[2], gaps=[2], precision=1)
    stated = {"health": 36, "attack": 6, "armour": 15, "damage_die": 12}
    assert table["score"][0] == pytest.approx(score(duel("d20", {"count": 2}, stated)), abs=0.02)


@pytest.mark.parametrize("system", ["d20", "risk"])
def test_its_rules_can_be_sent_to_a_cluster(system):
    matchups = simlab.load(duel(system, {}, {})).lineup.matchups
    assert pickle.loads(pickle.dumps(matchups)).ruleset.identity == matchups.ruleset.identity


def test_a_build_may_be_an_entry(monkeypatch):
    setting = games.find_game("d20").setting
    monkeypatch.setattr(setting, "build", lambda self, rng, recipe: self.hero(health=33, potions=2))
    table = simlab.builds(2, setting={"system": "d20"})
    assert table[["health", "potions"]].values.tolist() == [[33, 2]] * 2
    assert len(simlab.matchups(table, table, 10, setting={"system": "d20"}, store=False)) == 2


def test_a_tactic_that_is_not_an_option_is_refused():
    with pytest.raises(simlab.InputError, match=r"heroes #1.*action.*did you mean drink"):
        simlab.load(duel("d20", {"tactics": {"action": "drnk"}}, {}))
