"""Small rules in files of their own, played both in Python and compiled."""

import importlib.util
import random
import textwrap
from typing import NamedTuple

import numpy as np

from simlab.engine.arena import Fight, Ruleset
from simlab.engine.book import Catalog, constants
from simlab.engine.matchups import Matchups
from simlab.engine.playthrough import interpret
from simlab.engine.records import Record, Series, pack
from simlab.engine.rules import Real
from simlab.engine.run import play

COLUMNS = 48
PRELUDE = """\
import math
from typing import NamedTuple
from simlab.engine.arena import credit
from simlab.engine.decisions import decision
from simlab.engine.dice import die, moment, roll, sum_of_dice
from simlab.engine.journal import tell
from simlab.engine.rules import Real, carries, high_product, low_product, rule, square_root, within
"""


class Sheet(Record):
    a: int
    b: int
    odd: bool
    row: Series


class Fighter(Sheet):
    hp: int = 5
    marked: bool
    share: Real


class Scene(Fight):
    total: int
    flag: bool


class Numbers(Record):
    three: int
    yes: bool
    no: bool
    tenth: float


class Square(Record):
    square: int
    big: bool


class Book(NamedTuple):
    numbers: Numbers
    squares: Catalog
    four: int


BOOK = Book(
    constants(Numbers, {"three": 3, "yes": True, "no": False, "tenth": 0.1}),
    Catalog(Square, 32, {"square": np.arange(32) ** 2 - 300, "big": np.arange(32) > 20}),
    4,
)


def module_of(source, folder):
    path = folder / f"program{len(list(folder.glob('*.py')))}.py"
    path.write_text(PRELUDE + textwrap.dedent(source), "utf-8")
    spec = importlib.util.spec_from_file_location(path.stem, path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def matchups_of(body, folder, helpers="", values=None, seats=3, players=()):
    """`body` finds `arena`, `fighters`, `fight`, `numbers`, `a` and `b`. What it returns goes to seat 0's tallies."""
    module = module_of(
        textwrap.dedent(helpers)
        + "\n@rule\ndef body(arena, fighters, fight, numbers, a, b):\n"
        + textwrap.indent(textwrap.dedent(body), "    ")
        + """
@rule
def begin(arena):
    pass
@rule
def step(arena):
    first = arena.fighters[0]
    results = body(arena, arena.fighters, arena.fight, arena.rules.numbers, first.a, first.b)
    if results is not None:
        for column, result in enumerate(results):
            credit(0, column + 6, result)
    for each in arena.fighters:
        for column, result in enumerate((each.hp, each.marked, each.a, each.odd, arena.fight.total, arena.fight.flag)):
            credit(each.seat, column, result)
    return True
""",
        folder,
    )
    rng = np.random.default_rng(0)
    a, b = np.array(values if values is not None else rng.integers(-9, 10, (150, 2))).T
    sheets = pack(Sheet, len(a), {"a": a, "b": b, "odd": a % 2, "row": rng.integers(-9, 10, (len(a), 16))})
    rows = np.arange(len(a))
    seated = np.column_stack([np.roll(rows, seat) for seat in range(seats)]).astype(np.int32)
    ruleset = Ruleset(Sheet, Fighter, Scene, module.begin, module.step, players(module) if players else ())
    return Matchups(ruleset, BOOK, sheets, seated, 1, rows, 1, ("",) * COLUMNS)


def agreed(matchups, fights=2):
    """The tallies of one fight of each matchup, once Python and compiled code are seen to agree on several."""
    plain = interpret(matchups, range(fights), tallies=True).tallies
    np.testing.assert_array_equal(play(matchups, range(fights), threads=1, tallies=True).tallies, plain)
    return interpret(matchups, range(1), tallies=True).tallies


class RandomProgram:
    """Writes rules that mix all that the compiler must get right: jumps, loops, calls, and one fighter picked twice."""

    def __init__(self, seed, wild=False):
        """A `wild` one may overflow, divide by zero, or ask for a seat that isn't there."""
        self.rng, self.wild, self.rules, self.generators, self.made = random.Random(seed), wild, [], [], 0
        helpers = []
        for number in range(3):
            helpers.append(self.function(f"rule{number}", yields=False))
            self.rules.append(f"rule{number}")
            helpers.append(self.function(f"options{number}", yields=True))
            self.generators.append(f"options{number}")
        self.helpers = "\n".join(helpers)
        self.body = "me, foe = fighters[a % 3], fighters[b % 3]\n" + "".join(
            f"r{k} = rule{k}(arena, fighters, fight, numbers, a, b, me, foe)\n" for k in range(3)
        ) + "return r0, r1, r2, me.hp, foe.hp, me.a, foe.marked"  # fmt: skip

    def pick(self, *choices):
        choice = self.rng.choice(choices)
        return choice() if callable(choice) else choice

    def function(self, name, yields):
        self.yields, self.counters, self.calls_left = yields, [], 2
        lines = [
            "x, y, p = a, 1, False",
            "z = 0",
            *self.block(3, False),
            "yield x" if yields else "return x + y + z + p",
        ]
        return f"@rule\ndef {name}(arena, fighters, fight, numbers, a, b, me, foe):\n" + "".join(
            f"    {x}\n" for x in lines
        )

    def fighter(self):
        seat = self.pick("0", "1", "2", lambda: f"({self.number(0)}) % 3", lambda: f"({self.number(1)}) % 3")
        wild = [lambda: f"fighters[{self.number(0)} // 9]"] * self.wild
        return self.pick("me", "foe", "me", "foe", f"fighters[{seat}]", lambda: f"(me if {self.truth(0)} else foe)",
                         lambda: f"(fighters[0] if {self.truth(0)} else fighters[2])", *wild)  # fmt: skip

    def call(self, names):
        self.calls_left -= 1
        return f"{self.rng.choice(names)}(arena, fighters, fight, numbers, x, b, foe, me)"

    def number(self, depth):
        if not depth:
            return self.pick("a", "b", "x", "y", "z", "me.hp", "foe.hp", "foe.a", "fight.total", "numbers.three",
                             "arena.rules.four", "me.seat", str(self.rng.randint(-3, 7)), *self.counters)  # fmt: skip

        def inner():
            return self.number(self.rng.randrange(depth))

        return self.pick(
            lambda: f"({inner()} {self.pick('+', '-', '&', '|', '^')} {inner()})",
            lambda: f"({inner()} * {self.pick(inner, '1500') if self.wild else '(' + inner() + ' % 3)'})",
            lambda: (
                f"({inner()} {self.pick('//', '%')} "
                f"{self.pick('2', '3', '-3', '(abs(b) + 1)', *['(y + 9)'] * self.wild)})"
            ),
            lambda: f"({inner()} {self.pick('>>', '<<')} ({inner()} & 1))",
            lambda: f"{self.pick('min', 'max')}({inner()}, {inner()})",
            lambda: f"({inner()} if {self.truth(depth - 1)} else {inner()})",
            lambda: f"({inner()} {self.pick('and', 'or')} {inner()})",
            lambda: f"({inner()} + {self.truth(depth - 1)})",
            lambda: f"{self.pick('-', 'abs')}({inner()})",
            lambda: (
                f"{self.pick('int', 'round', 'math.floor', 'math.ceil')}({inner()} "
                f"{self.pick('/ 4', '* 0.1 * 3', '* numbers.tenth', '/ Real(7) * 0.7')})"
            ),
            lambda: f"{self.fighter()}.{self.pick('hp', 'a', 'b', 'seat', lambda: f'row[{inner()} & 15]')}",
            lambda: f"arena.rules.squares[{inner()}].square // 64",
            lambda: f"(1, x, 5)[{inner()} % 3]",
            lambda: f"(z := {inner()} % 7)",
            lambda: f"roll({self.pick('6', 'abs(b) + 1')}, {self.pick('1', 'a % 3')})",
            lambda: f"sum(f.hp % 4 for f in fighters if f.a > {self.number(0)})",
            lambda: f"{self.call(self.rules)} % 11" if self.rules and self.calls_left > 0 else inner(),
        )

    def truth(self, depth):
        def compared():
            return f"({self.number(depth)} {self.pick('<', '<=', '==', '!=', '>', '>=')} {self.number(0)})"

        if not depth:
            return self.pick(compared, compared, "p", "numbers.yes", "numbers.no", "fight.flag", "me.marked", "foe.odd")
        return self.pick(
            compared,
            lambda: f"(not {self.number(depth)})",
            lambda: f"({self.truth(depth - 1)} {self.pick('and', 'or', '==', '^')} {self.truth(depth - 1)})",
            lambda: f"({self.number(0)} < {self.number(depth)} <= {self.number(0)})",
            lambda: f"({self.number(depth)} {self.pick('in', 'not in')} (1, b))",
            lambda: f"({self.fighter()} {self.pick('is', 'is not', '==')} foe)",
            lambda: f"{self.pick('any', 'all')}(f.hp > {self.number(0)} for f in fighters)",
        )

    def small(self):
        return self.number(2) if self.wild and self.rng.random() < 0.3 else f"({self.number(2)}) % 19 - 7"

    def block(self, depth, in_loop):
        lines = [line for _ in range(self.rng.randint(1, 3)) for line in self.statement(depth, in_loop)]
        jumps = ["return" if self.yields else f"return {self.small()}", *["break", "continue"] * 2 * in_loop]
        return lines + [self.pick(*jumps)] * (depth < 3 and self.rng.random() < 0.25)

    def statement(self, depth, in_loop):
        def under(head, in_loop=in_loop, first=()):
            return [head, *(f"    {line}" for line in (*first, *self.block(depth - 1, in_loop)))]

        def counting(things, item="{}"):
            self.made += 1
            head = f"for {(name := f'k{self.made}')} in {things}:"
            self.counters.append(item.format(name))
            lines = under(head, True)
            self.counters.pop()
            return lines

        def repeating():
            self.made += 1
            name = f"n{self.made}"
            return [f"{name} = 0", *under(f"while {name} < 3 and {self.truth(0)}:", True, [f"{name} += 1"])]

        simple = [
            lambda: [f"{self.pick('x', 'y', 'z')} = {self.small()}"],
            lambda: [f"x, y = y, {self.small()}"],
            lambda: [f"p = {self.truth(1)}"],
            lambda: [f"{self.pick('me', 'foe')} = {self.fighter()}"],
            lambda: [f"{self.fighter()}.{self.pick('hp', 'hp', 'a')} = {self.small()}"],
            lambda: [f"{self.fighter()}.hp {self.pick('+=', '-=')} {self.truth(1)}"],
            lambda: [f"{self.fighter()}.{self.pick('marked', 'odd')} = {self.truth(1)}"],
            lambda: [f"fight.total = {self.small()}", f"fight.flag = {self.truth(0)}"],
            *[lambda: [f"yield {self.small()}"]] * 3 * self.yields,
        ]
        nested = [
            lambda: under(f"if {self.truth(1)}:"),
            lambda: under(f"if {self.truth(1)}:") + under(f"elif {self.truth(0)}:") + under("else:"),
            lambda: counting(
                self.pick("range(3)", "range(a % 4)", "range(b, b - 4, -2)", "(2, x)", "reversed(range(x % 3))")
            ),
            lambda: counting("fighters", "{}.hp"),
            lambda: counting(self.call(self.generators)) if self.generators and self.calls_left > 0 else repeating(),
            repeating,
        ]
        return self.pick(*simple, *nested * 2 * bool(depth))
