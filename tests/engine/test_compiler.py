"""A rule gives the same in Python and compiled, or it is refused with its line and the fix."""

import os

import numpy as np
import pytest
from helpers.programs import RandomProgram, agreed, matchups_of

from simlab.engine.playthrough import interpret
from simlab.engine.rules import RuleError
from simlab.engine.run import play

EDGES = [-32767, -257, -256, -2, -1, 0, 1, 2, 15, 16, 255, 256, 32766, 32767]
PROGRAMS = int(os.environ.get("SIMLAB_PROGRAMS", 12))


@pytest.fixture(autouse=True)
def _keep_no_kernels(tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))


@pytest.mark.parametrize("seed", range(PROGRAMS))
def test_a_random_program(seed, tmp_path):
    program = RandomProgram(seed)
    assert len(np.unique(agreed(matchups_of(program.body, tmp_path, program.helpers)), axis=0)) > 20


@pytest.mark.parametrize("seed", range(PROGRAMS // 2))
def test_a_random_program_that_may_go_wrong_never_does_so_silently(seed, tmp_path):
    program = RandomProgram(seed, wild=True)
    matchups = matchups_of(program.body, tmp_path, program.helpers)

    def tallies(way, row):
        try:
            return way(matchups[row : row + 1], range(1), tallies=True).tallies.tolist()
        except RuleError:
            return None

    for row in range(40):
        assert tallies(play, row) in (None, tallies(interpret, row))


def test_every_operator_on_the_edges_of_16_bits(tmp_path):
    pairs = [(a, b) for a in EDGES for b in EDGES] + np.random.default_rng(0).integers(-32767, 32768, (300, 2)).tolist()
    body = """
    x, y, c = a >> 1, b >> 2, b or 7
    u, v = Real(a) / 7.3, Real(b) * 0.1
    return (
        a // c, a % c, x + y, x - y, (a >> 8) * (b >> 9), -x, a & b, a | b, a ^ b, ~a, a >> (b & 7),
        (a >> 8) << (b & 7),
        min(a, b), max(a, -3), abs(a), high_product(a, b), low_product(a, b), carries(a, b), (a + b) & 255,
        a // 8, a % 8,
        a < 65536, a == 40000, (a >> 11) ** 3, round(a / 2), int(a / 3), math.floor(a * 0.7), math.ceil(x * 1.1),
        int(u + v), int((u * 0.1 - u / 10.0) * 1e6), int(square_root(abs(u)) * 400), u < v, int(math.sqrt(abs(a)) * 99),
        arena.rules.squares[a].square, arena.rules.squares[b].big, *divmod(a, 7),
    )
    """
    results, (a, b) = agreed(matchups_of(body, tmp_path, values=pairs), 1)[:, 0, 6:], np.array(pairs).T
    assert (results[:, 0] == a // np.where(b, b, 7)).all()
    assert (results[:, 15] % 65536 == (a % 65536) * (b % 65536) // 65536).all()


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("me, foe = fighters[a // 9], fighters[b - 2]\nfoe.hp -= 1\nme.hp -= 1\nreturn me.hp, foe.hp", [3, 3]),
        ("me = fighters[a - 5]\nfighters[0].hp = 9\nreturn (me.hp,)", [9]),
        ("who = fighters[0] if a > 3 else fighters[1]\nwho.hp = 0\nreturn fighters[0].hp, fighters[1].hp", [0, 5]),
        ("best = 0\nfor seat in range(3):\n    if a > 3:\n        best = seat\n"
         "fighters[best].hp = 1\nreturn (fighters[2].hp,)", [1]),
        ("if a < 3:\n    a = a * 9000\nreturn (a,)", [5]),
        ("return a * 0.1 + 0.2 > 0.7 - 1e-9, a * 0.1 * 3 > 1.5", [1, 0]),
        ("a //= 2\na += b > 0\nreturn a, b or 5, 0 or 5, (c := a + 1) + c", [3, 2, 5, 8]),
        ("me = fighters[b - 2]\nme.share = a / 3\nreturn (int(fighters[0].share * 3000),)", [5000]),
        ("match a:\n    case 1 | 2:\n        x = 1\n    case 5 if b == 2:\n        x = 2\n"
         "    case _:\n        x = 3\nreturn (x,)", [2]),
        ("x = 0\nif a > 1 and b and (c := a + b) > 6:\n    x = c\nreturn (x,)", [7]),
        ("while True:\n    a += 1\n    if a % 4 == 0:\n        return (a,)", [8]),
        ("return TABLE[a], ROW[b], min(f.hp for f in fighters), Pair(a, b).sum()", [50, 30, 5, 7]),
        ("tell(t'{fighters[0]} gains {bump(fighters[0])}')\ntell(f'{fighters[0].hp}')\nreturn (fighters[0].hp,)", [6]),
    ],
)  # fmt: skip
def test_what_python_does(body, expected, tmp_path):
    helpers = """
    TABLE, ROW = {1: 10, 5: 50}, [10, 20, 30]
    class Pair(NamedTuple):
        x: int
        y: int
        @rule
        def sum(self):
            return self.x + self.y
    @rule
    def bump(fighter):
        fighter.hp += 1
    """
    tallies = agreed(matchups_of(body, tmp_path, helpers, [(5, 2)]))
    assert tallies[0, 0, 6 : 6 + len(expected)].tolist() == expected


def test_a_fight_starts_afresh_whatever_the_last_one_in_its_lane_left(tmp_path):
    body = "me = fighters[0]\nme.hp += 1\nme.a += 1\nme.odd = not me.odd\nfight.total += 1\nme.marked ^= True"
    tallies = play(matchups_of(body, tmp_path, values=[(5, 2)]), range(1_000), threads=1, tallies=True).tallies
    assert tallies[0, 0, :5].tolist() == [6_000, 1_000, 6_000, 0, 1_000]


def test_every_roll_is_a_new_die(tmp_path):
    body = "last = same = 0\nfor _ in range(100):\n    same += last == (last := roll(10))\n"
    body += "return same, roll(6) == roll(6), roll(4, 3)"
    same, doubles, total = agreed(matchups_of(body, tmp_path))[:, 0, 6:9].mean(axis=0)
    assert (same, doubles, total) == (
        pytest.approx(9.9, abs=1),
        pytest.approx(1 / 6, abs=0.1),
        pytest.approx(7.5, abs=0.6),
    )


def test_python_refuses_a_numbered_die_that_is_rolled_twice(tmp_path):
    matchups = matchups_of("for _ in range(2):\n    die(moment(fight, 1, 0, 0), 0, 6)", tmp_path)
    with pytest.raises(RuleError, match="rolled already"):
        interpret(matchups, range(1))


@pytest.mark.parametrize(
    ("body", "words", "in_python_too"),
    [
        ("fighters[0].hq = 1  # here", "no field hq; did you mean hp?", True),
        ("x = fighters[0].hq  # here", "did you mean hp?", True),
        ("x = fihgt.total  # here", "did you mean fight?", False),
        ("fighters[b - 3].hp = 0  # here", "isn't there", True),
        ("fighters[-1].hp = 0  # here", "isn't there", True),
        ("x = fighters[a].hp  # here", "isn't there", True),
        ("x = (1, 2)[b - 3]  # here", "isn't there", False),
        ("fighters[0].hp = a * 9000 >> 4  # here", "outside -32,768 to 32,767", False),
        ("fighters[0].hp = a + 32765  # here", "outside", True),
        ("fighters[0].hp = -32766 - a  # here", "outside", True),
        ("fighters[0].hp = numbers.three * 20000  # here", "outside", True),
        ("fighters[0].hp = 70000  # here", "outside", True),
        ("fighters[0].hp = int(a * 1e4)  # here", "outside", True),
        ("fighters[0].hp = a // (b - 2)  # here", "zero", True),
        ("x = a / (b - 2)  # here", "zero", True),
        ("fighters[0].hp = a / 2  # here", "use // to divide", True),
        ("numbers.three = 4  # here", "can't change the book", True),
        ("roll(b - 2)  # here", "at least one side", True),
        ("credit(0, 99, 1)  # here", "tally that isn't there", True),
        ("assert a < 3, 'too strong'  # here", "too strong", True),
        ("if a > 3:\n    raise ValueError('too strong')  # here", "too strong", True),
        ("while a:  # here\n    b = 1", "see that it ends", False),
        ("if a > 3:\n    bonus = 2\nx = bonus  # here", "bonus may have no value", False),
        ("for k in range(3):\n    pass\nx = k  # here", "k may have no value", False),
        ("x = sometimes(a) + 1  # here", "return one on every path", False),
        ("total = 0\nfor k in range(3):  # here\n    total += a * 0.5", "start it like 0.0", False),
        ("x = max(Real(a), 0.1) * 3  # here", "put Real(...) round it", False),
        ("x = unmarked(a)  # here", "put @rule above it", False),
        ("x = random.randint(1, 6)  # here", "use roll(sides)", False),
        ("x = [k for k in range(3)]  # here", "can't use a list", False),
        ("x = min(fighters, key=abs)  # here", "for loop", False),
        ("x = (f for f in fighters)  # here", "can't be kept", False),
        ("x = 'hit' if a > 3 else 'miss'  # here", "words can't vary", False),
        ("x = ~(a > 3)  # here", "write not", False),
        ("try:  # here\n    pass\nfinally:\n    pass", "can't use try", False),
        ("x = sometimes(a, b)  # here", "it takes n", False),
        ("x = fighters[0] + 1  # here", "name one of its fields", False),
    ],
)
def test_a_mistake_gets_two_lines_with_its_place_and_the_fix(body, words, in_python_too, tmp_path):
    helpers = (
        "import random\ndef unmarked(n):\n    return n\n@rule\ndef sometimes(n):\n    if n > 3:\n        return 1\n"
    )
    matchups = matchups_of(body, tmp_path, helpers, [(5, 2)])
    file = tmp_path / "program0.py"
    line = next(number for number, text in enumerate(file.read_text().splitlines(), 1) if "# here" in text)
    for way in [play, interpret][: 1 + in_python_too]:
        with pytest.raises(RuleError) as raised:
            way(matchups, range(1), tallies=True)
        first, second = str(raised.value).splitlines()
        assert first.startswith(f"{file}, line {line}: ") and words in first and "# here" in second


@pytest.mark.parametrize("way", [play, interpret])
def test_a_fight_that_ends_past_its_last_round_is_refused(way, tmp_path):
    with pytest.raises(RuleError, match="ended in round 500"):
        way(matchups_of("fight.round = 500", tmp_path), range(1))
