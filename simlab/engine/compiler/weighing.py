"""`network.weigh` and `network.score`, as loops that all of a kernel's decisions share."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from simlab.engine.compiler import instructions
from simlab.engine.compiler.code import COSTLY, INT, Code, type_of
from simlab.engine.compiler.target import WIDTH
from simlab.engine.compiler.values import Number, View
from simlab.engine.network import GAIN, HIDDEN, LEAST, MIDDLE, MOST, ONE, PLACE, ROW, SUM_ONE, TOP, WEIGHTS

_WORDS = type_of(int, True)
_AT_ONCE = 8
"""Units whose sums fit in registers together."""
_BIASES, _OUTPUTS, _ROWS = 1, 1 + HIDDEN, 1 + 2 * HIDDEN


class Address(View):
    """Of a network's cells, or of the hidden units' sums."""

    def __init__(self, pointer: Any) -> None:
        self.pointer, self.family = pointer, object()

    def with_key(self, key: Any) -> View:
        return self


class _Loops:
    def __init__(self, function: Any) -> None:
        self.builder = ir.IRBuilder(function.append_basic_block())

    def at(self, pointer: Any, *steps: Any) -> Any:
        for step in steps:
            pointer = self.builder.gep(pointer, [INT(step) if isinstance(step, int) else step], inbounds=True)
        return pointer

    def number(self, *place: Any) -> Any:
        return self.builder.ashr(self.builder.load(self.at(*place)), INT(16))

    def word(self, *place: Any) -> Any:
        twice = self.builder.load(self.at(*place))
        return self.builder.bitcast(instructions.repeated(self.builder, twice, WIDTH // 2), _WORDS)

    def clipped(self, value: Any, least: Any, most: Any) -> Any:
        for sign, end in ("<", least), (">", most):
            value = self.builder.select(self.builder.icmp_signed(sign, value, end), end, value)
        return value

    def add_product(self, total: Any, a: Any, b: Any) -> None:
        builder = self.builder
        product = instructions.high_product(builder, a, b, signed=True)
        builder.store(builder.add(builder.load(total), product), total)

    def weigh(self, layer: Any, seen: Any, inputs: Any, sums: Any, width: Any) -> None:
        builder, last = self.builder, self.builder.sub(width, INT(1))
        count = self.clipped(self.number(layer), INT(0), width)
        with cgutils.for_range(builder, count, intp=INT) as loop:
            row = self.at(layer, _ROWS, builder.mul(loop.index, INT(ROW)))
            value = builder.load(self.at(seen, self.clipped(self.number(row, PLACE), INT(0), last)))
            value = builder.sub(
                self.clipped(value, self.word(row, LEAST), self.word(row, MOST)), self.word(row, MIDDLE)
            )
            builder.store(builder.mul(value, self.word(row, GAIN)), self.at(inputs, loop.index))
        for first in range(0, HIDDEN, _AT_ONCE):
            units = range(first, first + _AT_ONCE)
            totals = {unit: cgutils.alloca_once_value(builder, self.word(layer, _BIASES + unit)) for unit in units}
            with cgutils.for_range(builder, count, intp=INT) as loop:
                weights = self.at(layer, _ROWS + WEIGHTS, builder.mul(loop.index, INT(ROW)))
                value = builder.load(self.at(inputs, loop.index))
                for unit, total in totals.items():
                    self.add_product(total, value, self.word(weights, unit))
            for unit, total in totals.items():
                builder.store(builder.load(total), self.at(sums, unit))

    def score(self, layer: Any, some: Any, more: Any, result: Any) -> None:
        builder, kind = self.builder, _WORDS
        total = cgutils.alloca_once_value(builder, kind(0))
        with cgutils.for_range(builder, INT(HIDDEN), intp=INT) as loop:
            unit = builder.add(*(builder.load(self.at(sums, loop.index)) for sums in (some, more)))
            unit = builder.mul(self.clipped(unit, kind(0), kind(TOP)), kind(ONE // SUM_ONE))
            self.add_product(total, unit, self.word(layer, _OUTPUTS, loop.index))
        builder.store(builder.load(total), result)


def _words(code: Code, count: int) -> Any:
    return code.builder.bitcast(code.variable(ir.ArrayType(_WORDS, count)), _WORDS.as_pointer())


def _call(code: Code, write: Callable[..., None], network: Address, layer: int, *arguments: Any) -> None:
    builder, module = code.builder, code.function.module
    start = builder.load(builder.gep(network.pointer, [INT(layer)]))
    arguments = builder.gep(network.pointer, [start], inbounds=True), *arguments
    if write.__name__ not in module.globals:
        function = ir.Function(module, ir.FunctionType(ir.VoidType(), [a.type for a in arguments]), write.__name__)
        function.linkage = "internal"
        function.attributes.add("noinline")
        write(loops := _Loops(function), *function.args)
        loops.builder.ret_void()
    builder.call(module.globals[write.__name__], arguments)
    code.hidden_cost += COSTLY


def weigh(code: Code, network: Address, layer: int, seen: tuple[Any, ...]) -> Address:
    builder, (numbers, inputs, sums) = code.builder, (_words(code, count) for count in (len(seen), len(seen), HIDDEN))
    for place, number in enumerate(seen):
        builder.store(code.cast(number, int, True), builder.gep(numbers, [INT(place)]))
    _call(code, _Loops.weigh, network, layer, numbers, inputs, sums, INT(len(seen)))
    return Address(sums)


def score(code: Code, network: Address, layer: int, some: Address, more: Address) -> Number:
    _call(code, _Loops.score, network, layer, some.pointer, more.pointer, result := _words(code, 1))
    return Number(int, code.builder.load(result), True)
