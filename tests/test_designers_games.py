"""Small games as designers write them, and the mistakes that they make."""

import shutil
from pathlib import Path
from unittest import mock

import pytest

import simlab
from simlab import games
from simlab.engine.playthrough import interpret
from simlab.engine.run import play

CASES = Path(__file__).parent / "cases" / "small-games"
HEALER = (CASES / "healer.py").read_text("utf-8")
BLOW = "damage = roll(6)"
HEAD = """
from simlab import Fighter, Rules, decision, foes, number, roll, round_number, small_game
class Brawler(Fighter):
    health = number(1, "Hit points")
"""


@pytest.fixture
def game(tmp_path):
    def registered(text):
        (tmp_path / "mine.py").write_text(text, "utf-8")
        return simlab.register(tmp_path / "mine.py")

    shutil.copy(CASES / "pool_dice.py", tmp_path)
    with mock.patch.dict(games._MODULES):
        yield registered


def fight(system, heroes=({},), villains=({},)):
    return simlab.fight({"system": system, "heroes": list(heroes), "villains": list(villains)}, 40_000, threads=1)


@pytest.mark.parametrize(
    ("file", "tactics"),
    [("pools.py", {"reroll": True}), ("healer.py", {"act": "fire ball", "patient": "strongest", "target": "random"})],
)
def test_a_mirror_is_even_and_replays_agree_with_compiled_code(game, file, tactics):
    side = [{"tactics": tactics}, {"level": 3}, {"tactics": "random"}]
    result = fight(game((CASES / file).read_text("utf-8")), side, side[::-1])
    assert result.score.value == pytest.approx(0.5, abs=0.01)
    slow, fast = (how(result.lineup.matchups, range(70), tallies=True) for how in (interpret, play))
    assert (slow.by_matchup.tolist(), slow.tallies.tolist()) == (fast.by_matchup.tolist(), fast.tallies.tolist())


def test_the_first_of_the_foes_is_not_the_first_in_the_list(game):
    turn = "def turn(me, foe, rules):\n    for other in foes(me):\n        other.hp -= me.is_hero\n        break\n"
    rules = 'class Short(Rules):\n    round_limit = number(1, "Rounds", 1)\n'
    system = game(f'{HEAD}{turn}{rules}GAME = small_game("first", Brawler, turn, Short)')
    assert list(fight(system, villains=[{"count": 3}]).fighters["survival"][1:]) == pytest.approx([2 / 3] * 3, abs=0.01)


def test_initiative_that_is_set_each_round_orders_that_round(game):
    turn = "def turn(me, foe, rules):\n    foe.hp -= round_number() == 3\n"
    deal = "def deal(me, rules):\n    me.initiative = roll(2) if me.is_hero else 1\n"
    result = fight(game(f'{HEAD}{turn}{deal}GAME = small_game("dealt", Brawler, turn, each_round=deal)'))
    assert result.score.value == pytest.approx(0.75, abs=0.01)
    assert list(result.lengths["rounds"]) == [3]


@pytest.mark.parametrize("hook", ["start", "each_round"])
def test_it_is_a_draw_when_both_sides_fall(game, hook):
    rules = "def turn(me, foe, rules):\n    pass\ndef fall(me, rules):\n    me.hp -= 5\n"
    summary = fight(game(f'{HEAD}{rules}GAME = small_game("both", Brawler, turn, {hook}=fall)')).summary()
    assert (summary["wins"]["draw"], summary["longest"]) == (40_000, 1)
    assert [fighter["damage_taken"] for fighter in summary["fighters"]] == [1, 1]


def test_a_choice_with_no_tactics_is_said_to_be_random(game):
    system = game(HEALER)
    assert "act at random until practised" in games.find_game(system).default_tactics
    assert "at random" in fight(system).lineup.notes[0]
    assert not fight(system, *[[{"tactics": {"act": "strike"}}]] * 2).lineup.notes


@pytest.mark.parametrize(
    ("right", "wrong", "advice"),
    [
        ("foe.poisoned = 3", "foe.poisond = 3", "did you mean poisoned?"),
        (BLOW, "damage = random.randint(1, 6)", "use roll(sides)"),
        (BLOW, "damage = max([roll(6) for _ in range(3)])", "leave out the square brackets"),
        (BLOW, "dice = []; dice.append(1)", "can't change a list"),
        (BLOW, "damage = sorted((roll(6), roll(6)))[0]", "can't use sorted"),
        (BLOW, "damage = helper()", "put @rule above it"),
        (BLOW, "damage = me.hp * me.hp * 100", "goes outside -32,768 to 32,767"),
        (BLOW, "foe.hp -= roll(6) / 2; damage = 0", "use // to divide"),
        (BLOW, "damage = self.spells", "as in me.hp"),
        (BLOW, "damage = roll('2d6')", "roll(6, count=2)"),
        (BLOW, "damage = 2 if allies(me) else 1", "any(True for _ in"),
        (BLOW, "damage = Adventurer.spells", "write me.spells"),
        (BLOW, "damage = me.name == 'Bob'", "only for tell"),
        ("yield each", "yield 'strike'", "IntEnum"),
        ('number(2, "Spells")', 'number(2.5, "Spells")', "whole number"),
        ('number(2, "Spells")', 'number(-2, "Spells")', "the least and the most"),
    ],
)
def test_a_mistake_gets_its_line_and_its_fix(game, right, wrong, advice):
    text = "import random\ndef helper(): return 1\n" + HEALER.replace(right, wrong)
    with pytest.raises(simlab.InputError) as error:
        fight(game(text))
    message, line = str(error.value), text[: text.index(wrong)].count("\n") + 1
    assert f"mine.py, line {line}:" in message and advice in message and len(message.splitlines()) == 2


@pytest.mark.parametrize(
    ("more", "advice"),
    [
        ("    speed = 0.5\ndef turn(me, foe, rules): pass", "Brawler.speed can't be a field"),
        ("def turn(me, foe, rules):\n    foe.health -= 1", "line 6: health is only what hp starts at"),
        ("def turn(me, foe): pass", r"write def turn\(me, foe, rules\)"),
    ],
)
def test_a_game_that_could_not_play_as_meant_is_refused(game, more, advice):
    with pytest.raises(simlab.InputError, match=f"mine.py.*{advice}"):
        game(f'{HEAD}{more}\nGAME = small_game("slip", Brawler, turn)')


def test_a_game_with_masks_gets_the_upgrade_step(game):
    with pytest.raises(simlab.InputError, match=r"line 1: .*masks.*Upgrading in docs/adding-a-game"):
        game("from simlab.engine.lanes import Ints, highest, rule, where")
