"""Compiled fights against exact answers, and against the same fights on NumPy."""

import functools
import json
import tomllib
from pathlib import Path

import icepool
import numpy as np
import pytest
from helpers.fights import assert_only_options_are_chosen, at_random, matchups_of, numbers_of, totals
from helpers.powerframe import fighter, scenario

from simlab.engine.playthrough import interpret
from simlab.engine.run import play
from simlab.games.powerframe.book.constants import odds
from simlab.games.powerframe.book.house_rules import ASSUMPTIONS
from simlab.games.powerframe.builds.entries import FAMILIES
from simlab.games.powerframe.rules.state import AIMS, HOLD_OFFS, LEAST_EDGE, ODDS_SCALE, TARGETS

CASES = sorted((Path(__file__).parents[1] / "cases" / "powerframe").glob("*.toml"))
FIGHTS = 400_000
OPEN = icepool.d6.explode(depth=7)
DICE = {"open": OPEN, "closed": icepool.d6, "both-ways": OPEN.map({1: 1 - OPEN})}


def near(count, chance):
    return abs(count / FIGHTS - chance) <= 4 * np.sqrt(chance * (1 - chance) / FIGHTS) + 1e-5


@functools.cache
def harm(attack, damage, die="open"):
    """The chance of each loss of Health, from 0 to 6, in one attack with those edges."""
    swing = DICE[die] - DICE[die]
    lost = (swing + attack).clip(0, 200).map(lambda m: (swing + damage + 2 * (m // 5)).clip(0, 6) if m else 0)
    return np.array([float(lost.probability(n)) for n in range(7)])


def turns_to_drop(chances, rounds):
    """The chance that the foe falls to attack number 1, 2 and so on."""
    taken, falls = np.eye(6)[0], []
    for _ in range(rounds):
        after = np.convolve(taken, chances)
        taken = after[:6]
        falls.append(after[6:].sum())
    return np.array(falls)


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.stem)
def test_the_worked_cases(case):
    expected = json.loads(case.with_suffix(".json").read_text())
    assert near(totals(tomllib.loads(case.read_text()), FIGHTS).outcomes[0], expected["heroes"])


@pytest.mark.parametrize(
    "rulings", [{}, {"die": "closed"}, {"die": "both-ways"}, {"heroes_win_ties": True}, {"order_each_round": True}]
)
def test_wins_draws_and_length_of_a_short_duel(rulings):
    die, rounds = rulings.get("die", "open"), 5
    hero, villain = fighter({"damage": 2}, melee=3, avoid=-1, wits=1), fighter(melee=1, strength=3, toughness=1)
    played = totals(scenario(hero, villain, round_limit=rounds, rulings=rulings), FIGHTS)
    lead = DICE[die] + 1 - DICE[die]
    first = float(lead.probability(">", 0) + lead.probability(0) * (1 if "heroes_win_ties" in rulings else 0.5))
    mine, theirs = turns_to_drop(harm(3, 1, die), rounds), turns_to_drop(harm(2, 3, die), rounds)
    wins = mine * (1 - theirs.cumsum() + first * theirs)
    losses = theirs * (1 - mine.cumsum() + (1 - first) * mine)
    draw = 1 - wins.sum() - losses.sum()
    assert all(map(near, played.outcomes, (wins.sum(), losses.sum(), draw), strict=False))
    assert all(map(near, played.counts.lengths[1:], wins + losses + draw * np.eye(rounds)[-1], strict=False))


def test_order_may_be_rolled_each_round():
    """Each needs two sure hits, so round 2's order decides. The hidden hero goes first in round 1."""
    sure = {"weapon": {"damage": 50}, "keys": {"health": 60}, "melee": 50}
    table = scenario(fighter(**sure), fighter(**sure), {"critical_damage": 0})
    table["heroes"][0] |= {"hidden": True, "stealth_margin": 0}
    once, each = (table | {"rulings": {"die": "closed", "order_each_round": again}} for again in (False, True))
    assert totals(once, FIGHTS).outcomes[0] == FIGHTS
    assert near(totals(each, FIGHTS).outcomes[0], 0.5)


def test_detailed_criticals_against_exact_odds():
    swing, hero = OPEN - OPEN, fighter(melee=4, strength=2, wits=90)
    played = totals(scenario(hero, fighter(keys={"health": 99}), {"criticals": "detailed"}, round_limit=1), FIGHTS)
    result = (swing + 4).map(lambda m: icepool.d6 + swing + 2 + m // 5 - 1 if m >= 5 else 0)
    assert near(played["Hero", "fatal_criticals"], float(result.probability(">=", 10)))
    bloodless = (swing + 4).probability(">=", 5) * (swing + 2).probability("<=", 0)
    assert near(played["Hero", "bloodless_criticals"], float(bloodless))


def test_a_rolled_stealth_attack_against_exact_odds():
    hero = fighter(keys={"hidden": True}, melee=1, stealth=4)
    played = totals(scenario(hero, fighter(avoid=2, wits=1)), FIGHTS)
    margin = (OPEN + 3 - OPEN).map(lambda stealth: OPEN - 1 if stealth >= 5 else OPEN - 1 - OPEN)
    assert played["Hero", "stealth_attacks"] == FIGHTS
    assert near(played["Hero", "stealth_criticals"], float(margin.probability(">=", 5)))


def test_a_reroll_is_a_fresh_die():
    played = totals(scenario(fighter(melee=2, wits=90), fighter(fortune=1), round_limit=1), FIGHTS)
    twice = (OPEN + 2).map(lambda attack: (attack - OPEN >= 5) & (attack - OPEN >= 5))
    assert near(played["Hero", "criticals"], float(twice.probability(True)))


def test_random_targets_are_equally_likely():
    hero = fighter({"damage": 100}, {"target": "random"}, melee=90, wits=90)
    played = totals(scenario(hero, fighter(keys={"count": 3}), round_limit=1), FIGHTS)
    assert all(near(played[f"Villain {n}", "survived"], 2 / 3) for n in (1, 2, 3))


@pytest.mark.parametrize("die", DICE)
@pytest.mark.parametrize("edge", [-9, 0, 4])
def test_the_odds_that_auto_goes_by(die, edge):
    row, margin = odds(die, 6)[edge - LEAST_EDGE], DICE[die] - DICE[die] + edge
    assert row.wins == pytest.approx(float(margin.probability(">", 0)) * ODDS_SCALE, abs=0.6)
    assert row.excess == pytest.approx(float(margin.clip(0, None).mean()) * ODDS_SCALE, abs=0.6)


def brawl(seed):
    """A small fight with a random choice of every feature."""
    rng = np.random.default_rng(seed)

    def any_of(choices):
        return list(choices)[rng.integers(len(choices))]

    def entry():
        names = ("melee", "avoid", "strength", "toughness", "hunting", "wits", "stealth", "move", "fortune")
        weapon = {"family": any_of(FAMILIES), "damage": 2, "reach": any_of([1, 3]), "hold_off": any_of(HOLD_OFFS)}
        script = {
            "aim": any_of(AIMS),
            "target": any_of(TARGETS),
            "reroll": [any_of(["miss", "hit", "critical", "drop"])],
        }
        stuns = script["aim"] != "wound" and any_of([True, False])
        return {
            "abilities": {name: any_of(range(-1, 6)) for name in names},
            "armour": {"cutting": any_of(range(3))},
            "weapon": weapon | {"stuns": stuns},
            "tactics": any_of([script, "auto"]),
            "speed": any_of([1, 2]),
            "hidden": any_of([True, False]),
        }

    manoeuvre = {"attacks_with": "melee", "forces_with": "strength", "resisted_with": "toughness"}
    assumed = {**ASSUMPTIONS, "attack_after_moving": [False]}
    return scenario(
        *([entry() for _ in range(any_of([1, 2, 3]))] for _ in range(2)),
        {"criticals": any_of(["basic", "detailed"]), "subdue_penalty": any_of([0, 1])},
        rulings={name: any_of(values) for name, values in assumed.items() if any_of([True, False])},
        grapple=manoeuvre | {"penalty": 3, "turns": 3, "immobilises_from": 4},
        push=manoeuvre | {"hexes": 3},
        distance=any_of([1, 4]),
        round_limit=4,
    )


@pytest.mark.parametrize("seed", range(6))
def test_python_and_compiled_play_the_same_fights(seed):
    matchups, fights = matchups_of(brawl(seed)), range(64)
    compiled = play(matchups, fights, threads=1, tallies=True)
    assert numbers_of(interpret(matchups, fights, tallies=True)) == numbers_of(compiled)


@pytest.mark.parametrize("seed", range(6))
def test_any_options_may_be_chosen(seed):
    matchups, fights = at_random(brawl(seed)), range(32)
    compiled = play(matchups, fights, threads=1, tallies=True)
    assert numbers_of(interpret(matchups, fights, tallies=True)) == numbers_of(compiled)


@pytest.mark.parametrize("others_choose", [False, True])
def test_the_players_choose_among_the_options(others_choose):
    asked = assert_only_options_are_chosen(map(brawl, range(12)), others_choose)
    assert asked == {"move", "target", "aim", "spend_fortune"}


@pytest.mark.parametrize("seed", range(8))
def test_a_mirror_is_even(seed):
    table = brawl(seed)
    table["rulings"].pop("heroes_win_ties", None)
    assert totals(table | {"villains": table["heroes"]}, 20_000).score == pytest.approx(0.5, abs=0.014)
