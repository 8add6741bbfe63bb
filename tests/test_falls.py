"""Who goes down and what the winners have left, against exact answers; and replays, picked or as data."""

import json
import tomllib

import numpy as np
import pytest
from helpers.fights import numbers_of

import simlab
from simlab.engine import falls
from simlab.engine.playthrough import interpret
from simlab.engine.run import play, play_singly
from simlab.studies import picks

GAMES = ["capes-vs-cloaks", "carpg", "powerframe"]
COINS = """
from simlab import Fighter, number, roll, small_game

class Tosser(Fighter):
    hp = number(1, "Hit points", 1, 32_000)
    initiative = number(0, "Goes first")
    chance = number(3, "Hits on this or less, on a d6", 0, 6)
    harm = number(1, "Damage", 0, 32_000)
    doomed = number(0, "Falls as the fight starts", 0, 1)
    tosses = 0

def turn(me, foe, rules):
    me.tosses += 1
    if roll(6) <= me.chance:
        foe.hp -= me.harm

def start(me, rules):
    if me.doomed:
        me.hp = 0

GAME = small_game("coins", Tosser, turn, start=start)
"""


@pytest.fixture(scope="module")
def coins(tmp_path_factory):
    (file := tmp_path_factory.mktemp("coins") / "coins.py").write_text(COINS)
    system = simlab.register(file)
    return lambda heroes, villains, **rules: {"system": system, "heroes": heroes, "villains": villains, "rules": rules}


def starter(game):
    return tomllib.loads(simlab.new(game))


def covers(table, name, exact):
    """Within twice the 95% interval."""
    value, half = table[name].to_numpy(), (table[f"{name}_high"] - table[f"{name}_low"]).to_numpy()
    return (abs(value - exact) <= half).all() and (half < 0.03 * np.maximum(value, 1)).all()


def test_a_fight_with_no_luck(coins):
    sure = {"chance": 6, "initiative": 100}
    heroes = [{"name": "Big", "hp": 32_000, "harm": 1, **sure}, {"name": "Small", "hp": 15, "chance": 0}]
    result = simlab.fight(coins(heroes, [{"name": "Ogre", "hp": 5, "harm": 10, "chance": 6, "initiative": 50}]), 500)
    assert result.downs[["name", "rate"]].values.tolist() == [
        ["Any hero", 1], ["Big", 0], ["Small", 1], ["Any villain", 1], ["Ogre", 1]
    ]  # fmt: skip
    assert result.downs["median_round"].fillna(0).tolist() == [2, 0, 2, 5, 5]
    assert result.downs_by_round.query("name == 'Small'")["rate"].tolist() == [0, 1, 0, 0, 0]
    assert result.standing[["side", "standing", "rate"]].values.tolist() == [["heroes", 1, 1], ["heroes", 2, 0]]
    assert result.after_win[["standing", "hp"]].values.tolist() == [[1, 31_980], [1, 31_980], [0, 0]]


def test_the_round_of_a_fall_is_geometric(coins):
    result = simlab.fight(coins([{"initiative": 100}], [{"name": "Foe"}]), 100_000)
    rounds = np.arange(4)
    assert covers(result.downs_by_round.query("name == 'Foe' and round <= 4"), "rate", 0.5 * 0.25**rounds)
    assert covers(result.downs_by_round.query("name == 'Any hero' and round <= 4"), "rate", 0.25 * 0.25**rounds)
    assert covers(result.downs, "rate", [1 / 3, 1 / 3, 2 / 3, 2 / 3])


def test_what_the_winners_have_left(coins):
    """The villain gets exactly one blow, which lands one time in three."""
    heroes = [{"hp": 1_000, "chance": 6}, {"hp": 700, "chance": 0}]
    result = simlab.fight(coins(heroes, [{"initiative": 100, "chance": 2, "harm": 700}]), 100_000)
    assert covers(result.standing, "rate", [1 / 3, 2 / 3])
    assert covers(result.after_win, "standing", [5 / 3, 1, 2 / 3])
    assert covers(result.after_win, "hp", [1_000 + 1_400 / 3, 1_000, 1_400 / 3])
    last = result.after_win.iloc[-1]
    assert last.hp_high - last.hp == pytest.approx(1.96 * 700 * (2 / 9 / 100_000) ** 0.5, rel=0.02)


def test_anyone_is_counted_once_and_late_falls_are_kept(coins):
    heroes = [{"count": 2, "doomed": 1}, {"hp": 60, "chance": 0}]
    result = simlab.fight(coins(heroes, [{"chance": 6}], round_limit=99), 200)
    assert result.downs["rate"].tolist() == [1, 1, 1, 1, 0, 0]
    assert result.downs["median_round"].tolist()[:4] == [1, 1, 1, falls.ROUNDS]


def test_a_draw_has_no_winners(coins):
    result = simlab.fight(coins([{"chance": 0}], [{"chance": 0}], round_limit=2), 100)
    assert result.standing.empty and result.after_win.empty and "hp" in result.after_win
    assert "draw" in repr(result)


def test_a_villain_who_never_arrives_is_not_down():
    weak = {"combat": 0, "brawn": 1, "reflex": 0, "will": 0, "custom": True}
    strong = {"combat": 90, "brawn": 90, "reflex": 90, "will": 90, "custom": True}
    day = [{"villains": [strong]}, {"villains": [weak | {"name": "Late"}]}]
    result = simlab.fight({"system": "capes-vs-cloaks", "heroes": [weak], "encounters": day}, 200)
    assert result.downs["rate"].tolist() == [1, 1, 0, 0, 0]


@pytest.mark.parametrize("game", GAMES)
def test_watching_changes_no_count_and_python_agrees(game):
    plain = simlab.load(starter(game)).lineup.matchups
    watched, first = falls.watched(plain), len(plain.tally_columns)
    counts = play(watched, range(12), tallies=True)
    assert numbers_of(counts) == numbers_of(interpret(watched, range(12), tallies=True))
    assert counts.tallies[:, :, first:].any()
    counts.tallies = counts.tallies[:, :, :first]
    assert numbers_of(counts) == numbers_of(play(plain, range(12), tallies=True))


def test_a_game_without_hp_says_so():
    result = simlab.fight(starter("cape-and-bureau"), 100)
    assert not result.has_falls and "downs" not in result.summary()
    with pytest.raises(simlab.InputError, match="no HP"):
        result.downs  # noqa: B018
    with pytest.raises(simlab.InputError, match="no HP"):
        simlab.pick_fight(starter("cape-and-bureau"), "closest")
    assert simlab.replay_steps(starter("cape-and-bureau"), "typical").pools == ["Drive"]


def test_fights_played_singly_are_the_runs_own(coins):
    matchups = simlab.load(coins([{"hp": 3}], [{"hp": 3}])).lineup.matchups
    fights = range(2**30 - 10, 2**30 + 10)
    alone = [interpret(matchups, range(k, k + 1), 5).by_matchup[0].tolist() for k in fights]
    assert play_singly(matchups, fights, 5).by_matchup.tolist() == alone


def test_each_pick_is_what_it_says(coins, monkeypatch):
    monkeypatch.setattr(picks, "AMONG", 150)
    scenario = simlab.load(coins([{"hp": 6, "chance": 4}], [{"hp": 6}], round_limit=11))
    fights = [simlab.playthrough(scenario, k, seed=3).play().arena for k in range(150)]
    outcome, rounds, left = np.array(
        [(a.fight.outcome, a.fight.round, sum(f.hp for f in a.fighters)) for a in fights]
    ).T
    picked = {pick: simlab.pick_fight(scenario, pick, seed=3) for pick in simlab.PICKS}
    assert outcome[[picked[pick] for pick in ("typical", "win", "loss", "draw")]].tolist() == [0, 0, 1, 2]
    assert abs(rounds[picked["loss"]] - np.median(rounds[outcome == 1])) <= 0.5
    assert (rounds[picked["longest"]], rounds[picked["shortest"]]) == (rounds.max(), rounds.min())
    assert left[picked["closest"]] == 1
    assert simlab.replay(scenario, "Loss", seed=3).equals(simlab.replay(scenario, picked["loss"], seed=3))


def test_a_rare_loss_is_found_and_an_impossible_one_refused(coins):
    rare = coins([{"hp": 6, "chance": 6, "initiative": 100}], [{"hp": 7, "chance": 1}])  # 1 in 46,656
    assert simlab.replay_steps(rare, "loss").outcome == "villains"
    with pytest.raises(simlab.InputError, match="none of the first 1,000,000 fights is won by the villains"):
        simlab.replay(coins([{}], [{"chance": 0}]), "loss")
    with pytest.raises(simlab.InputError, match="typical, win"):
        simlab.replay(rare, "best")


def test_a_replay_as_data(coins):
    told = simlab.replay_steps(coins([{"hp": 5, "chance": 6, "initiative": 100}], [{"hp": 2, "chance": 6, "harm": 3}]))
    assert (told.outcome, told.sides) == ("heroes", ["heroes", "villains"])
    assert (told.pools, told.places) == (["HP", "Tosses"], [])
    assert [[each["HP"] for each in step.fighters] for step in told.steps] == [[5, 2], [5, 1], [2, 1], [2, 0]]


@pytest.mark.parametrize("game", GAMES)
def test_the_steps_hold_every_line(game):
    told = simlab.replay_steps(starter(game), 3)
    assert [line for step in told.steps for line in step.lines] == simlab.replay(starter(game), 3)["text"].tolist()
    assert all(list(each) == told.pools + told.places for step in told.steps for each in step.fighters)
    json.dumps(told)


def test_a_field_gives_places():
    told = simlab.replay_steps(starter("capes-vs-cloaks") | {"distance": 60})
    along = [each["Feet along"] for each in told.steps[0].fighters]
    assert told.pools[:2] == ["HP", "Energy"] and along[-1] - along[0] == 60
