"""From a ruleset to PTX: each thread plays one fight at a time, and each warp of 32 shares a stretch of the batch."""

from enum import IntEnum
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils

from simlab.engine.arena import MAX_SEATS, OUTCOMES, Ruleset, credit, falls_from
from simlab.engine.book import Part
from simlab.engine.compiler.code import INT, LONG, WORD, Fault, Function
from simlab.engine.compiler.kernel import LUCK_WORDS, begin, in_range, optimised, step, write_entry
from simlab.engine.compiler.memory import Usage
from simlab.engine.compiler.reader import Reader
from simlab.engine.compiler.views import open_book
from simlab.engine.dice import DIGIT_BITS
from simlab.engine.gpu.memory import DUEL, ThreadLedger, ThreadMemory, add_to, shared
from simlab.engine.loop import BAD_ENDING, FAULT, LAST_OUTCOME, LAST_ROUND
from simlab.engine.matchups import COUNT_COLUMNS, ROUNDS, SQUARED_ROUNDS
from simlab.engine.records import layout
from simlab.engine.rules import LARGEST

WARP, BLOCK = 32, 128
_IDLE_STEPS = 32
"""Starting fights costs the same for one thread as for a warp, so threads wait until they have idled this much."""
_ENDED = -2
"""What `step` gives at a fight's end. Otherwise it gives 0, or the number of a check that failed."""

Given = IntEnum("Given", "SEATS HEROES COLUMNS FALLS LONGEST MATCHUPS COPIES FIGHTS SKIPPED JOBS JOBS_A_WARP", start=0)
"""Job j is fight (SKIPPED + j) % FIGHTS of matchup (SKIPPED + j) // FIGHTS. Warps spread their counts over COPIES."""
_ARRAYS = {"sheets": WORD, "seats": INT, "keys": WORD, "book": INT}
_ARRAYS |= dict.fromkeys(("counts", "lengths", "tallies", "frame"), LONG)
_KERNEL = ir.FunctionType(ir.VoidType(), [*(kind.as_pointer() for kind in _ARRAYS.values()), LONG, *[INT] * len(Given)])
"""The arrays, the number of the first fight, and what is `Given`."""
_ENTRY = ir.FunctionType(INT, [*(kind.as_pointer() for kind in (INT, INT, WORD, INT, INT, LONG)), *[INT] * 4])


def _write_entry(
    module: Any, entry: Any, ruleset: Ruleset, book: Part, room: int, usage: Usage, changing: list[int], faults: Any
) -> Function:
    function = Function(module, _ENTRY, entry.__name__)
    function.linkage = "internal"
    function.attributes.add("alwaysinline")
    *arrays, cells, tallies, seats, heroes, columns, falls = function.args
    reader = Reader(function, faults, ruleset.players, on_lanes=False)
    code, builder = reader.code, reader.code.builder
    seats = DUEL if room == DUEL else in_range(builder, seats, 1, room)
    memory = ThreadMemory(code, usage, changing, seats, *arrays)
    reader.built_in[credit] = ThreadLedger(code, tallies, seats, in_range(builder, columns, 0, LARGEST)).credit
    reader.built_in[falls_from] = lambda: in_range(builder, falls, 0, LARGEST // 2)
    heroes = in_range(builder, heroes, 1, MAX_SEATS)
    ended = write_entry(reader, entry, ruleset, memory, open_book(code, cells, book), heroes)
    builder.ret(builder.select(code.cast(ended, bool, False), INT(_ENDED), INT(0)))
    builder.position_at_end(code.failed)
    builder.ret(builder.trunc(code.fault, INT))
    code.fill_gaps()
    return function


class _Loop:
    def __init__(self, module: Any, usage: Usage, room: int, row_words: int) -> None:
        function = ir.Function(module, _KERNEL, "play")
        function.calling_convention = "ptx_kernel"
        self.builder = builder = ir.IRBuilder(function.append_basic_block())
        self.arrays = dict(zip(_ARRAYS, function.args, strict=False))
        self.first_fight, *self.given = function.args[len(_ARRAYS) :]
        self.fields = layout(usage.fight).fields
        self.rows = builder.alloca(INT, INT(max(room * row_words, 1)))
        self.fight = builder.alloca(INT, INT(layout(usage.fight).words))
        self.matchup = cgutils.alloca_once_value(builder, INT(0))
        thread = builder.add(builder.mul(self._register("ctaid.x"), INT(BLOCK)), self._register("tid.x"))
        self.warp = builder.udiv(thread, INT(WARP))
        self.copy = builder.zext(builder.urem(self.warp, self.given[Given.COPIES]), LONG)

    def _register(self, name: str) -> Any:
        name = f"llvm.nvvm.read.ptx.sreg.{name}"
        return self.builder.call(
            cgutils.get_or_insert_function(self.builder.module, ir.FunctionType(INT, []), name), []
        )

    def _threads_where(self, truth: Any) -> Any:
        """A bit for each thread of the warp. They all meet here."""
        kind = ir.FunctionType(INT, [INT, truth.type])
        ballot = cgutils.get_or_insert_function(self.builder.module, kind, "llvm.nvvm.vote.ballot.sync")
        return self.builder.call(ballot, [INT(-1), truth])

    def _row(self, array: str, row: Any, *sizes: Any) -> Any:
        for size in sizes:
            row = self.builder.mul(self.builder.zext(row, LONG), self.builder.zext(size, LONG))
        return self.builder.gep(self.arrays[array], [row])

    def _counted_row(self) -> Any:
        builder = self.builder
        earlier = builder.mul(self.copy, builder.zext(self.given[Given.MATCHUPS], LONG))
        return builder.add(earlier, builder.zext(builder.load(self.matchup), LONG))

    def _play(self, entry: Function) -> Any:
        seats, heroes, columns, falls = self.given[: Given.LONGEST]
        seating = self._row("seats", self.builder.load(self.matchup), seats)
        tallies = self._row("tallies", self._counted_row(), seats, columns)
        memory = self.rows, self.fight, self.arrays["sheets"], seating, self.arrays["book"], tallies
        result = self.builder.call(entry, [*memory, seats, heroes, columns, falls])
        self._stop_if(self.builder.icmp_signed(">", result, INT(0)), {FAULT: result})
        return result

    def _stop_if(self, wrong: Any, report: dict[int, Any]) -> None:
        """The first thread to stop says why."""
        builder, frame = self.builder, self.arrays["frame"]
        with builder.if_then(wrong, likely=False):
            fault = builder.sext(report.pop(FAULT), LONG)
            swap = builder.cmpxchg(builder.gep(frame, [INT(FAULT)]), LONG(0), fault, "monotonic")
            with builder.if_then(builder.extract_value(swap, 1)):
                for place, value in report.items():
                    builder.store(builder.sext(value, LONG), builder.gep(frame, [INT(place)]))
            builder.ret_void()

    def _count(self) -> None:
        builder, longest = self.builder, self.given[Given.LONGEST]
        cells = (builder.gep(self.fight, [INT(self.fields[name].word)]) for name in ("outcome", "round"))
        outcome, length = map(builder.load, cells)
        wrong = builder.icmp_unsigned(">=", outcome, INT(len(OUTCOMES))), builder.icmp_unsigned(">", length, longest)
        self._stop_if(builder.or_(*wrong), {FAULT: INT(BAD_ENDING), LAST_OUTCOME: outcome, LAST_ROUND: length})
        counts = self._row("counts", self._counted_row(), INT(COUNT_COLUMNS))
        add_to(builder, counts, outcome, INT(1))
        add_to(builder, counts, INT(ROUNDS), length)
        add_to(builder, counts, INT(SQUARED_ROUNDS), builder.mul(length, length))
        add_to(builder, self._row("lengths", self.copy, builder.add(longest, INT(1))), length, INT(1))

    def _deal(self, job: Any) -> None:
        builder, fights = self.builder, self.given[Given.FIGHTS]
        job = builder.add(job, self.given[Given.SKIPPED])
        builder.store(matchup := builder.udiv(job, fights), self.matchup)
        number = builder.add(self.first_fight, builder.zext(builder.urem(job, fights), LONG))
        for word in LUCK_WORDS:
            key = builder.sext(shared(builder, self._row("keys", matchup, INT(len(LUCK_WORDS))), INT(word)), INT)
            digit = builder.trunc(builder.lshr(number, LONG(DIGIT_BITS * word)), INT)
            luck = builder.xor(key, builder.and_(digit, INT(2**DIGIT_BITS - 1)))
            builder.store(luck, builder.gep(self.fight, [INT(word)]))

    def write(self, begin: Function, step: Function) -> None:
        builder, size, jobs = self.builder, self.given[Given.JOBS_A_WARP], self.given[Given.JOBS]
        start = builder.mul(self.warp, size)
        stop = builder.select(builder.icmp_signed("<", builder.add(start, size), jobs), builder.add(start, size), jobs)
        # A thread's state is 0 in a fight, `_ENDED` until that is counted, and then 1.
        job, idled, state = (cgutils.alloca_once_value(builder, first) for first in (start, INT(0), INT(1)))
        builder.branch(top := builder.append_basic_block())
        builder.position_at_end(top)
        is_idle = cgutils.is_not_null(builder, builder.load(state))
        idle, everyone = self._threads_where(is_idle), self._threads_where(cgutils.true_bit)
        builder.store(waited := builder.add(builder.load(idled), builder.ctpop(idle)), idled)
        all_idle = builder.icmp_unsigned("==", idle, everyone)
        with builder.if_then(builder.or_(all_idle, builder.icmp_signed(">=", waited, INT(_IDLE_STEPS)))):
            with builder.if_then(builder.icmp_signed("==", builder.load(state), INT(_ENDED))):
                self._count()
                builder.store(INT(1), state)
            next_job = builder.load(job)
            with builder.if_then(builder.and_(all_idle, builder.icmp_signed(">=", next_job, stop))):
                builder.ret_void()
            mine = builder.add(next_job, builder.ctpop(builder.and_(idle, self._register("lanemask.lt"))))
            with builder.if_then(builder.and_(is_idle, builder.icmp_signed("<", mine, stop))):
                self._deal(mine)
                builder.store(self._play(begin), state)
            after = builder.add(next_job, builder.ctpop(idle))
            builder.store(builder.select(builder.icmp_signed("<", after, stop), after, stop), job)
            builder.store(INT(0), idled)
            self._threads_where(cgutils.true_bit)
        with builder.if_then(cgutils.is_null(builder, builder.load(state))):
            builder.store(self._play(step), state)
        builder.branch(top)


def write_module(ruleset: Ruleset, book: Part, room: int) -> tuple[Any, list[Fault]]:
    """For fights of up to `room` seats, or of exactly two."""
    usage, changing = Usage(ruleset), list[int]()
    for _ in "a trial, to find what changes", "in earnest":
        module, faults = ir.Module(), list[Fault]()
        changing = sorted(usage.written[usage.fighter] & usage.read[usage.fighter])
        entries = [_write_entry(module, entry, ruleset, book, room, usage, changing, faults) for entry in (step, begin)]
    _Loop(module, usage, room, len(changing)).write(*reversed(entries))
    return module, faults


def compile_rules(ruleset: Ruleset, book: Part, room: int) -> tuple[str, list[Fault]]:
    """The driver compiles this again for its own card, which may be any from 2018 on."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple("nvptx64-nvidia-cuda").create_target_machine("sm_75", "+ptx70", codemodel="small")
    module, faults = write_module(ruleset, book, room)
    return machine.emit_assembly(optimised(module, machine, unroll=room == DUEL)), faults
