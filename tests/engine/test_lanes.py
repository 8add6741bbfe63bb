"""Every lane operation gives the same on NumPy and compiled, or NumPy refuses it."""

from typing import NamedTuple

import numpy as np
import pytest

from simlab.engine import lanes
from simlab.engine.arena import Fight, Ruleset, credit, luck
from simlab.engine.dice import moment, roll, roll_sum
from simlab.engine.lanes import Ints, Mask, highest, ints, lowest, one_if, reals, rule, truncated, where
from simlab.engine.records import Catalog, Record
from simlab.engine.run import Matchups, interpret, play
from simlab.engine.sources import Sources

EDGES = [-32768, -32767, -257, -256, -2, -1, 0, 1, 2, 15, 16, 255, 256, 32766, 32767]
COLUMNS = 64


class Operands(Record):
    a: Ints
    b: Ints


class Scratch(Operands):
    flag: Mask
    other_flag: Mask


class Book(NamedTuple):
    squares: Catalog


@rule
def begin(arena, fresh):
    arena.fight.round, arena.fight.outcome = ints(1), ints(0)


@rule
def step(arena, live):
    return live


@rule
def whole_numbers(a, b):
    x, y, alias = a >> 1, b >> 2, a >> 3
    copy = alias
    copy += 1
    return (
        x + y, x - y, (a >> 8) * (b >> 9), -x, 7 - x, 3 * (a >> 2), a & b, a | b, a ^ b, a >> (b & 15),
        (a >> 8) << (b & 7), lowest(a, b), highest(a, -3), lanes.magnitude(x), lanes.within(a, -5, 300),
        lanes.high_product(a, b), lanes.low_product(a, b), lanes.high_product(a, -11693), alias, copy,
    )  # fmt: skip


@rule
def masks(a, b):
    p, q = a < b, (a & 1) == 1
    return (
        one_if(p), one_if(a <= b), one_if(a > b), one_if(a >= b), one_if(a != b), one_if(p & q), one_if(p | q),
        one_if(p ^ q), one_if(~p), one_if(where(p, q, ~q)), one_if(lanes.carries(a, b)), where(p, a, 4),
        one_if(lanes.from_bits(lanes.to_bits(p))), one_if(lanes.nowhere()),
    )  # fmt: skip


@rule
def real_numbers(a, b):
    x, y = reals(a) / 7.3, reals(b) * 0.1
    # Subtracting a rounded product shows its last bits, which a fused multiply-add would change.
    return (
        truncated(x + y), truncated(-x - y), truncated((x * 0.1 - x / 10.0) * 1e6), truncated(lowest(x, y)),
        truncated(lanes.square_root(highest(x, 0.0)) * 400), truncated(100.0 / (y * y + 0.01)), one_if(x < y),
        truncated(where(a > 0, x, 0.5) * 3),
    )  # fmt: skip


@rule
def records_and_dice(arena, a, b):
    picked, dice = arena.fighters[b & 1], moment(luck(arena.fight), a, 0, b)
    arena.fighters[0].flag = arena.fighters[1].flag = lanes.nowhere()
    picked.flag, picked.other_flag = a > 0, b > 0
    return (
        picked.a, one_if(arena.fighters[1].flag), arena.fighters[(b & 3) - 1].b, arena.rules.squares[a].a,
        roll(dice, 5, highest(b, 1)), roll_sum(a > 0, dice, 8, b & 7, ints(6)), arena.rules.squares[a].b,
    )  # fmt: skip


@rule
def tally(arena, live, ended, ledger):
    a, b, column = arena.fighters[0].a, arena.fighters[0].b, 0
    for value in whole_numbers(a, b) + masks(a, b) + real_numbers(a, b) + records_and_dice(arena, a, b):
        credit(ledger, live, ints(0), ints(column), value)
        column += 1  # noqa: SIM113


def test_numpy_and_compiled_agree_on_edges_and_random_numbers():
    pairs = [(a, b) for a in EDGES for b in EDGES]
    sheets = np.vstack([pairs, np.random.default_rng(0).integers(-32768, 32768, (1_000, 2))]).astype(np.int16)
    rows = np.arange(len(sheets))
    book = Book(Catalog(Operands, 32, {"a": np.arange(32) ** 2, "b": np.resize(EDGES[1:], 32)}))
    seats = np.column_stack([rows, rows[::-1]]).astype(np.int32)
    ruleset = Ruleset(Scratch, Fight, begin, step, tally, Sources(__name__))
    matchups = Matchups(ruleset, book, sheets, seats, 1, rows, 1, ("",) * COLUMNS)
    plain = interpret(matchups, range(1), tallies=True).tallies[:, 0]
    np.testing.assert_array_equal(play(matchups, range(1), threads=1, tallies=True).tallies[:, 0], plain)
    a, b = sheets.astype(int).T
    assert (plain[:, 0] == a // 2 + b // 4).all() and (plain[:, 15] % 65536 == (a % 65536) * (b % 65536) // 65536).all()
    assert (plain[:, 45] == (a % 32) ** 2).all() and (plain[:, 48] == np.resize(EDGES[1:], 32)[a % 32]).all()


@pytest.mark.parametrize(
    ("slip", "error"),
    [
        (lambda: ints(32767) + 1, OverflowError),
        (lambda: ints(200) * ints(200), OverflowError),
        (lambda: -ints(-32768), OverflowError),
        (lambda: ints(1) < 40_000, OverflowError),
        (lambda: ints(1) >> 16, OverflowError),
        (lambda: truncated(reals(4e4)), OverflowError),
        (lambda: reals(1.0) / 0.0, FloatingPointError),
        (lambda: credit(np.zeros((lanes.WIDTH, 2, 2), int), ints(1) > 0, ints(-1), ints(0), ints(1)), IndexError),
        (lambda: ints(1) + (ints(1) > 0), TypeError),
        (lambda: (ints(1) > 0) & True, TypeError),
        (lambda: ints(1) * 0.5, TypeError),
        (lambda: bool(ints(1) > 0), TypeError),
    ],
)
def test_numpy_refuses_what_would_go_wrong_silently_when_compiled(slip, error):
    with pytest.raises(error):
        slip()
