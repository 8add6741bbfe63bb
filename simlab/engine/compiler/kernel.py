"""From a ruleset to machine code: a function that starts new fights in some lanes, and one that plays a step."""

import functools
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from llvmlite import ir

from simlab.engine.arena import MAX_SEATS, AnyArena, Arena, Ruleset, credit, falls_from, this_arena
from simlab.engine.book import Part
from simlab.engine.compiler import masks
from simlab.engine.compiler.calls import call
from simlab.engine.compiler.code import INT, LONG, Fault, Function, type_of
from simlab.engine.compiler.flow import Halted
from simlab.engine.compiler.ledger import Ledger
from simlab.engine.compiler.memory import Memory, Usage
from simlab.engine.compiler.reader import Reader
from simlab.engine.compiler.target import MACHINE
from simlab.engine.compiler.values import Number, Truth
from simlab.engine.compiler.views import open_book
from simlab.engine.dice import next_moment, start_luck
from simlab.engine.loop import COLUMNS, FALLS_FROM, FAULT, HEROES, SEATS
from simlab.engine.records import layout
from simlab.engine.rules import LARGEST, rule

_VECTORS = type_of(int, True).as_pointer()
_SIGNATURE = ir.FunctionType(LONG, [_VECTORS, _VECTORS, INT.as_pointer(), LONG.as_pointer(), LONG.as_pointer(), LONG])
"""The fighters, the fight, the book, the ledger, the frame and the lanes to play. It gives the lanes that ended."""
_LUCK_WORDS = range(4)


class Compiled(NamedTuple):
    machine_code: bytes
    faults: list[Fault]
    places: list[tuple[int, int]]
    """Each word of the sheet that matters, and the word of a fighter's row that it is copied to."""
    row_words: int


@rule
def begin(rules: Callable[[AnyArena], None], arena: AnyArena) -> bool:
    start_luck(arena.fight)
    rules(arena)
    return False


@rule
def step(rules: Callable[[AnyArena], bool], arena: AnyArena) -> bool:
    return bool(rules(arena))


@contextmanager
def _reading() -> Iterator[None]:
    """Rules are read in place, so their calls and branches nest deeply."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 20_000))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def _in_range(builder: Any, number: Any, least: int, most: int) -> Number:
    """One of a kernel's arguments, which is promised to lie within those."""
    builder.assume(builder.icmp_unsigned("<=", builder.sub(number, INT(least)), INT(most - least)))
    return Number(int, number, False, least, most)


def _write_entry(reader: Reader, entry: Any, ruleset: Ruleset, memory: Any, books: Any, heroes: Number) -> Truth:
    """Write `begin` or `step`. Gives whether the fight has ended."""
    code, usage = reader.code, memory.usage
    arena = Arena(memory.fighters, memory.fight, books[0], heroes, books[1])  # type: ignore[arg-type]
    reader.built_in[this_arena] = lambda: arena
    if entry is begin:
        code.gap().fillers.append(functools.partial(memory.reset, _LUCK_WORDS))
    else:  # only `roll` needs the steps counted
        rolled, read = layout(usage.fight).fields["dice_rolled"].word, usage.read[usage.fight]
        code.gap().fillers.append(lambda: call(reader, next_moment, [memory.fight], {}) if rolled in read else None)
    with suppress(Halted), _reading():
        return code.both(code.active, call(reader, entry, [getattr(ruleset, entry.__name__), arena], {}))
    return False


def _write(module: Any, entry: Any, ruleset: Ruleset, book: Part, usage: Usage, faults: list[Fault]) -> None:
    function = Function(module, _SIGNATURE, entry.__name__)
    fighters, fight, cells, tallies, frame, lanes = function.args
    for pointer in function.args[:-1]:
        pointer.add_attribute("noalias")
    function.attributes.add("nounwind")
    reader = Reader(function, faults, ruleset.players)
    code, builder = reader.code, reader.code.builder

    def given(place: int, least: int, most: int) -> Number:
        return _in_range(builder, builder.trunc(builder.load(builder.gep(frame, [INT(place)])), INT), least, most)

    seats, code.active = given(SEATS, 1, MAX_SEATS), Number(bool, masks.from_bits(builder, lanes), True)
    memory = Memory(code, usage, fighters, fight, seats)
    reader.built_in[credit] = Ledger(code, tallies, seats, given(COLUMNS, 0, LARGEST)).credit
    reader.built_in[falls_from] = lambda: given(FALLS_FROM, 0, LARGEST // 2)
    ended = _write_entry(reader, entry, ruleset, memory, open_book(code, cells, book), given(HEROES, 1, MAX_SEATS))
    builder.ret(masks.to_bits(builder, code.cast(ended, bool, True)))
    builder.position_at_end(code.failed)
    builder.store(code.fault, builder.gep(frame, [INT(FAULT)]))
    builder.ret(LONG(0))
    memory.finish()
    code.fill_gaps()


def _optimised(written: Any) -> Any:
    module = llvm.parse_assembly(str(written))
    module.triple, module.data_layout = MACHINE.triple, str(MACHINE.target_data)
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    # Unrolling only slows loops over a handful of seats, and all is in vectors already.
    options.loop_vectorization = options.loop_interleaving = options.slp_vectorization = False
    options.loop_unrolling = False
    passes = llvm.create_pass_builder(MACHINE, options)
    passes.getModulePassManager().run(module, passes)
    return module


def compile_rules(ruleset: Ruleset, book: Part) -> Compiled:
    module, usage, faults = ir.Module(), Usage(ruleset), list[Fault]()
    for entry in step, begin:  # a new fight must reset all that either reads
        _write(module, entry, ruleset, book, usage, faults)
    return Compiled(MACHINE.emit_object(_optimised(module)), faults, usage.places(), usage.row_words)
