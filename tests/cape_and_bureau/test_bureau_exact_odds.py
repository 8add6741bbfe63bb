"""Adventures against exact answers: the shared cases, and a plain dynamic programme over every hero's Drive."""

import itertools
import json
import math
from collections import Counter
from pathlib import Path

import icepool
import numpy as np
import pandas as pd
import pytest
from helpers.fights import assert_only_options_are_chosen, at_random, generated_entry, matchups_of

import simlab
from simlab.cli import main
from simlab.engine.playthrough import interpret
from simlab.engine.run import play
from simlab.games.cape_and_bureau import GAME

CASES = sorted((Path(__file__).parents[1] / "cases" / "cape-and-bureau").glob("*.toml"))
FIGHTS = 200_000


def adventure(*heroes, **keys):
    return {"system": "cape-and-bureau", "heroes": list(heroes), **keys}


def listed(value):
    return value if isinstance(value, list) else [value]


class Exact:
    """The chance of each length and of lasting, and the mean of each tally, by (seat, column)."""

    def __init__(self, table):
        scenario = simlab.load(table)
        self.rules, self.rulings = scenario.rules, scenario.rulings
        self.heroes = [entry for entry in scenario.heroes for _ in range(entry.count)]
        self.paces, self.acts = listed(scenario.rolls_per_act), scenario.acts
        self.tallies, self.lengths = Counter(), Counter()
        teams = {((self.rules.full_drive,) * len(self.heroes), 0): 1.0}
        for act in range(1, self.acts + 1):
            self.act = act
            teams = self.play_act(teams)
        self.lasts = sum(teams.values())
        for (drives, length), chance in teams.items():
            self.lengths[length] += chance
            for seat, drive in enumerate(drives):
                self.tallies[seat, "survived"] += chance * (drive > 0)

    def add(self, seat, name, amount):
        self.tallies[seat, f"act {self.act} {name}"] += amount
        self.tallies[seat, name] += amount * (name not in ("drive", "out", "failed") or self.act == self.acts)

    def play_act(self, teams):
        after = Counter()
        for pace in self.paces:
            now = {team: chance / len(self.paces) for team, chance in teams.items()}
            for made in range(pace):
                now = self.play_round(now, made == 0)
            after.update(now)
        for seat in range(len(self.heroes)):
            self.add(seat, "drive", sum(drives[seat] * chance for (drives, _), chance in after.items()))
            self.add(seat, "out", 1 - sum(chance for (drives, _), chance in after.items() if drives[seat]))
            self.add(seat, "failed", sum(teams.values()) - sum(after.values()))
        return after

    def rested(self, drives, new_act, chance):
        full, anytime = self.rules.full_drive, self.rulings.rests_within_acts
        danger = max(drives) <= self.rules.drive_lost * (1 if anytime else max(self.paces))
        calls = [
            (new_act and t.rest_before_act == self.act) or (t.rest_at is not None and drive <= t.rest_at)
            or (t.rest_to_last and danger)
            for t, drive in zip((hero.tactics for hero in self.heroes), drives, strict=True)
        ]  # fmt: skip
        if not (new_act or anytime):
            return drives
        if self.rulings.whole_team_rests:
            rests = [any(calls) and min(drives) < full] * len(drives)
        else:
            rests = [call and drive < full for call, drive in zip(calls, drives, strict=True)]
        for seat, rest in enumerate(rests):
            self.add(seat, "rests", chance * rest)
        return tuple(full if rest else drive for rest, drive in zip(rests, drives, strict=True))

    def successes(self, seat, drive, chance):
        """The odds of each number of a hero's own successes."""
        if not drive:
            return {0: 1.0}
        sides, odds, pools = self.rules.action_die, Counter(), listed(self.heroes[seat].dice)
        hit = (sides - self.rules.success_from + 1) / sides
        for pool in (min(earned, drive) for earned in pools):
            can_match = min(sides, self.rules.intel_die) / self.rules.intel_die
            self.add(seat, "intel", chance * can_match * (1 - (1 - 1 / sides) ** pool) / len(pools))
            for hits in range(pool + 1):
                odds[hits] += math.comb(pool, hits) * hit**hits * (1 - hit) ** (pool - hits) / len(pools)
        return odds

    def groupings(self, drives):
        groupings, most = Counter(), self.rulings.most_together
        for occasion in range(1, 101):
            rolling = [seat for seat, drive in enumerate(drives) if drive]
            willing = tuple(seat for seat in rolling if self.heroes[seat].tactics.team_up_percent >= occasion)
            alone = [(seat,) for seat in rolling if seat not in willing]
            orders = list(itertools.permutations(willing)) if len(willing) > most else [willing]
            for order in orders:
                groupings[(*alone, *itertools.batched(order, most, strict=False))] += 0.01 / len(orders)
        return groupings

    def count_results(self, drives, odds, chance):
        rules = self.rules
        for groups, share in self.groupings(drives).items():
            for group in groups:
                pooled = [1.0]
                for seat in group:
                    pooled = np.convolve(pooled, [odds[seat][hits] for hits in range(len(odds[seat]))])
                edges = 0, rules.cost_from, rules.clean_from, rules.extra_from, None
                for seat in group:
                    self.add(seat, "rolls", chance * share)
                    self.add(seat, "together", chance * share * (len(group) > 1))
                    for name, span in zip(("bad", "cost", "clean", "extra"), itertools.pairwise(edges), strict=True):
                        self.add(seat, name, chance * share * pooled[slice(*span)].sum())

    def play_round(self, teams, new_act):
        after = Counter()
        for (tired, length), chance in teams.items():
            drives = self.rested(tired, new_act, chance)
            odds = [self.successes(seat, drive, chance) for seat, drive in enumerate(drives)]
            self.count_results(drives, odds, chance)
            bad = [sum(p for hits, p in own.items() if hits < self.rules.cost_from) for own in odds]
            for falls in itertools.product((0, 1), repeat=len(drives)):
                share = chance * math.prod(p if fall else 1 - p for p, fall in zip(bad, falls, strict=True))
                left = tuple(max(d - fall * self.rules.drive_lost, 0) for d, fall in zip(drives, falls, strict=True))
                if any(left):
                    after[left, length + 1] += share
                else:
                    self.lengths[length + 1] += share
        return {team: chance for team, chance in after.items() if chance > 1e-13}


def close(mean, exact, variance):
    return abs(mean - exact) <= 4.5 * math.sqrt(max(variance, 0) / FIGHTS) + 1e-9


def near(count, chance):
    return close(count / FIGHTS, chance, chance * (1 - chance) + (chance > 1e-9) / FIGHTS)


SMALL = {"full_drive": 3}
VARIED = {
    "the page's example": adventure({"count": 2, "dice": 3}, acts=3, rolls_per_act=4),
    "drawn dice and pace": adventure({"dice": [2, 3, 3, 4]}, {"dice": [5, 1]}, rolls_per_act=[3, 4, 4]),
    "house rules": adventure(
        {"dice": [9, 4]},
        acts=4,
        rolls_per_act=2,
        rules={"full_drive": 9, "drive_lost": 2, "most_dice": 9, "action_die": 12, "success_from": 8, "intel_die": 8,
               "cost_from": 2, "clean_from": 4, "extra_from": 5},
    ),
    "teaming up": adventure(
        {"dice": 2, "tactics": {"team_up_percent": 70}},
        {"dice": 3},
        {"count": 2, "tactics": {"team_up_percent": 30}},
        acts=2,
        rolls_per_act=2,
        rules={"full_drive": 2},
    ),
    "pairs on auto": adventure({"count": 3, "tactics": "auto"}, acts=2, rules=SMALL, rulings={"most_together": 2}),
    "pairs of unequal heroes": adventure(
        *({"dice": dice, "tactics": {"team_up_percent": 25 * dice}} for dice in range(1, 5)),
        acts=1,
        rolls_per_act=3,
        rules={"full_drive": 2},
        rulings={"most_together": 2},
    ),
    "set rests": adventure({"dice": 1, "tactics": {"rest_at": 0}}, {"tactics": {"rest_before_act": 3}}, rules=SMALL),
    "resting alone": adventure(
        {"dice": 1, "tactics": {"rest_at": 1}},
        {"dice": 2, "tactics": {"rest_before_act": 2}},
        rules=SMALL,
        rulings={"whole_team_rests": False},
    ),
    "rests between acts": adventure(
        {"count": 2, "dice": 2, "tactics": "auto"},
        rolls_per_act=[1, 2],
        acts=5,
        rules=SMALL,
        rulings={"rests_within_acts": False},
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_the_shared_cases(case):
    lasts = json.loads(case.with_suffix(".json").read_text())["heroes"]
    outcomes = simlab.fight(case, FIGHTS, threads=1, tallies=False).counts.outcomes[0]
    assert near(outcomes[0], lasts) and outcomes[2] == 0
    assert Exact(case).lasts == pytest.approx(lasts, abs=1e-6)


@pytest.mark.parametrize("name", VARIED)
def test_every_length_and_tally_is_the_exact_one(name):
    exact, result = Exact(VARIED[name]), simlab.fight(VARIED[name], FIGHTS, threads=1)
    counts, matchups = result.counts, result.lineup.matchups
    assert near(counts.outcomes[0, 0], exact.lasts)
    assert all(near(count, exact.lengths[length]) for length, count in enumerate(counts.lengths))
    for (seat, column), total in np.ndenumerate(counts.tallies[0]):
        mean, most = exact.tallies[seat, matchups.tally_columns[column]], matchups.longest
        assert close(total / FIGHTS, mean, mean * (most - mean)), (seat, matchups.tally_columns[column])


@pytest.mark.parametrize("name", VARIED)
@pytest.mark.parametrize("played", [matchups_of, at_random])
def test_python_and_compiled_count_the_same(name, played):
    matchups = played(VARIED[name])
    slow, fast = interpret(matchups, range(40), tallies=True), play(matchups, range(40), threads=1, tallies=True)
    for field in "by_matchup", "lengths", "tallies":
        assert (getattr(slow, field) == getattr(fast, field)).all()


def test_the_script_chooses_among_the_options():
    assert assert_only_options_are_chosen(VARIED.values(), others_choose=True) == {"call_for_rest", "team_up"}


@pytest.mark.parametrize("dice", range(1, 6))
def test_one_roll_has_the_odds_that_icepool_gives(dice):
    row = simlab.fight(adventure({"dice": dice}, acts=1, rolls_per_act=1), FIGHTS, threads=1).fighters.iloc[0]
    results = (dice @ (icepool.d6 >= 5)).clip(0, 3)
    intel = icepool.d10.map(lambda face: dice @ (icepool.d6 == face) > 0)
    for result, column in enumerate(("bad", "cost", "clean", "extra")):
        assert near(row[column] * FIGHTS, float(results.probability(result)))
    assert near(row["intel"] * FIGHTS, float(intel.probability(True)))


def with_tactics(table, tactics):
    return {**table, "heroes": [{**hero, "tactics": tactics} for hero in table["heroes"]]}


@pytest.mark.parametrize("seed", range(16))
def test_auto_lasts_as_often_as_any_script_and_by_default_none_that_always_lasts_rests_less(seed):
    rng = np.random.default_rng(seed)
    rulings = {} if seed < 8 else {"rests_within_acts": bool(seed & 1), "whole_team_rests": bool(seed & 2)}
    table = adventure(acts=int(rng.integers(2, 6)), rolls_per_act=rng.integers(2, 9, 2).tolist(), rulings=rulings)
    setting = GAME.setting(**{key: value for key, value in table.items() if key != "heroes"})
    table["heroes"] = [
        generated_entry(setting, rng, GAME.recipe(dice=[1, 2, 3, 4, 5])) for _ in range(rng.integers(1, 5))
    ]
    auto = simlab.fight(with_tactics(table, "auto"), 5_000, threads=1)
    for script in GAME.scripts(table["heroes"][0], setting):
        other = simlab.fight(with_tactics(table, script), 5_000, threads=1)
        assert auto.score.value >= other.score.value, script
        if not rulings and script.get("rest_at"):
            assert auto.score.value == 1 and auto.fighters["rests"][0] <= other.fighters["rests"][0], script


def test_the_acts_study_gives_the_exact_answers_for_each_case():
    table = adventure({"count": 2, "dice": [1, 3], "tactics": {"rest_before_act": 2}}, rolls_per_act=[3, 5])
    found = simlab.study("acts", scenario=table, vary={"acts": [2, 3]}, threads=1, store=False)
    assert found[["case", "act"]].values.tolist() == [[2, 1], [2, 2], [3, 1], [3, 2], [3, 3]]
    for case, rows in found.groupby("case"):
        tallies = Exact(table | {"acts": case}).tallies
        for row, name in itertools.product(rows.to_dict("records"), ("drive", "out", "failed", "bad", "rests")):
            per = tallies[0, f"act {row['act']} rolls"] if name == "bad" else 1
            low, high = row[f"{name}_low"], row[f"{name}_high"]
            assert abs(row[name] - tallies[0, f"act {row['act']} {name}"] / per) < high - low
            assert low >= 0
    assert simlab.findings(found)[-1].startswith("No rest is free")


def test_the_default_report_judges_the_claims_and_names_the_tactics(tmp_path):
    main(["report", "--game", "cape-and-bureau", "--quick", "--threads", "1", "--out", str(tmp_path)])
    claims = pd.read_csv(tmp_path / "claims.csv")
    assert claims.groupby("claim")["verdict"].first().tolist() == ["depends", "holds", "holds", "holds"]
    exact = Exact(adventure({"dice": [3, 4, 3, 3]}, rolls_per_act=4)).tallies[0, "drive"]
    assert claims.query("claim == 3")["value"].iloc[1] == pytest.approx(exact, abs=0.06)
    page = (tmp_path / "index.html").read_text("utf-8")
    assert "Tactics: press on alone" in page and "Tactics: auto" not in page
