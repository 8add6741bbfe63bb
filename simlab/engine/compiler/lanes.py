"""Teaches Numba `engine.lanes` and the journal: each value is one LLVM vector."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from simlab.engine import journal, lanes
from simlab.engine.compiler import masks
from simlab.engine.compiler.instructions import WIDE, high_product, intrinsic, repeated
from simlab.engine.compiler.target import ONLY_AVX2, WIDTH

_ELEMENTS = {"Mask": masks.VECTOR.element, "Ints": ir.IntType(16), "Reals": ir.FloatType()}


class LanesType(types.Type):
    @property
    def vector(self) -> Any:
        return ir.VectorType(_ELEMENTS[self.name], WIDTH)


MASK, INTS, REALS = map(LanesType, _ELEMENTS)


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, kind.vector)


def spread(builder: Any, value: Any, kind: Any, to: LanesType) -> Any:
    """A scalar, or lanes of a narrower type, as lanes of type `to`."""
    if isinstance(kind, LanesType):
        return value if kind == to else builder.sitofp(value, to.vector)
    if isinstance(kind, types.Float):
        value = builder.fptrunc(value, to.vector.element)
    else:
        value = (builder.sitofp if to == REALS else builder.trunc)(value, to.vector.element)
    return repeated(builder, value)


def _common(*kinds: Any) -> LanesType | None:
    """The type in which an operation on these is done, if they may mix."""
    if all(kind == MASK for kind in kinds):
        return MASK
    if all(kind == INTS or isinstance(kind, types.Integer) for kind in kinds):
        return INTS
    if all(kind in (INTS, REALS) or isinstance(kind, (types.Integer, types.Float)) for kind in kinds):
        return REALS
    return None


def define(
    function: Any,
    result: Callable[..., Any],
    emit: Callable[..., Any],
    *shapes: tuple[Any, ...],
    literals: bool = False,
) -> None:
    """`result` maps argument types to the result's type, or None. `emit` is a Numba lowering function.

    With `literals`, the types of constant arguments carry their values.
    """

    class Template(AbstractTemplate):
        prefer_literal = literals

        def generic(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            kind = None if keywords else result(*arguments)
            return kind and kind(*arguments)

    infer_global(function)(Template)
    for shape in shapes or [(types.VarArg(types.Any),)]:
        lower_builtin(function, *shape)(emit)


def _binary(function: Any, emitters: dict[LanesType, Callable[..., Any]], gives: LanesType | None = None) -> None:
    def result(a: Any, b: Any) -> LanesType | None:
        kind = _common(a, b)
        on_lanes = isinstance(a, LanesType) or isinstance(b, LanesType)
        return (gives or kind) if on_lanes and kind in emitters else None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = _common(*signature.args)
        assert kind is not None
        return emitters[kind](
            builder, *(spread(builder, *each, kind) for each in zip(values, signature.args, strict=True))
        )

    define(function, result, emit, (LanesType, LanesType), (LanesType, types.Number), (types.Number, LanesType))


_B = ir.IRBuilder
for _name, _emitters in {
    "add": {INTS: _B.add, REALS: _B.fadd},
    "sub": {INTS: _B.sub, REALS: _B.fsub},
    "mul": {INTS: _B.mul, REALS: _B.fmul},
    "truediv": {REALS: _B.fdiv},
    "and": {INTS: _B.and_, MASK: _B.and_},
    "or": {INTS: _B.or_, MASK: _B.or_},
    "xor": {INTS: _B.xor, MASK: _B.xor},
    "lshift": {INTS: _B.shl},
    "rshift": {INTS: _B.ashr},
}.items():
    _binary(getattr(operator, f"__{_name}__"), _emitters)
    _binary(getattr(operator, f"__i{_name}__"), _emitters)


def _comparing(sign: str) -> dict[LanesType, Callable[..., Any]]:
    return {
        INTS: lambda b, x, y: masks.compared(b, sign, x, y),
        REALS: lambda b, x, y: masks.from_flags(b, b.fcmp_ordered(sign, x, y)),
    }


def _selecting(sign: str) -> dict[LanesType, Callable[..., Any]]:
    return {
        INTS: lambda b, x, y: b.select(b.icmp_signed(sign, x, y), x, y),
        REALS: lambda b, x, y: b.select(b.fcmp_ordered(sign, x, y), x, y),
    }


for _name, _sign in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    _binary(getattr(operator, _name), _comparing(_sign), MASK)
_binary(lanes.lowest, _selecting("<"))
_binary(lanes.highest, _selecting(">"))


_binary(lanes.high_product, {INTS: high_product})
_binary(lanes.low_product, {INTS: _B.mul})
_binary(lanes.carries, {INTS: lambda b, x, y: masks.from_flags(b, b.icmp_unsigned("<", b.add(x, y), x))}, MASK)


def _fixed(function: Any, takes: tuple[Any, ...], gives: Any, emit: Callable[..., Any]) -> None:
    def result(*kinds: Any) -> Any:
        return gives if tuple(map(types.unliteral, kinds)) == takes else None

    define(function, result, lambda context, builder, signature, values: emit(builder, *values), takes)


_fixed(operator.invert, (MASK,), MASK, masks.inverted)
_fixed(lanes.one_if, (MASK,), INTS, masks.one_if)
_fixed(operator.neg, (INTS,), INTS, lambda b, x: b.sub(INTS.vector(None), x))
_fixed(operator.neg, (REALS,), REALS, _B.fneg)
_fixed(lanes.truncated, (REALS,), INTS, lambda b, x: b.trunc(b.fptosi(x, WIDE), INTS.vector))
_fixed(lanes.square_root, (REALS,), REALS, lambda b, x: intrinsic(b, f"llvm.sqrt.v{WIDTH}f32", x))
_fixed(lanes.anywhere, (MASK,), types.boolean, masks.any_set)
_fixed(lanes.how_many, (MASK,), types.intp, lambda b, mask: b.ctpop(masks.to_bits(b, mask)))
_fixed(lanes.to_bits, (MASK,), types.intp, masks.to_bits)
_fixed(lanes.from_bits, (types.intp,), MASK, masks.from_bits)
_fixed(lanes.first_lane, (types.intp,), types.intp, lambda b, bits: b.cttz(bits, cgutils.true_bit))
_fixed(lanes.in_lane, (INTS, types.intp), types.intp, lambda b, x, i: b.sext(b.extract_element(x, i), cgutils.intp_t))


def _convert(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return spread(builder, values[0], signature.args[0], signature.return_type)


def _where(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    choices = zip(values[1:], signature.args[1:], strict=True)
    a, b = (spread(builder, *each, signature.return_type) for each in choices)
    literals = {getattr(kind, "literal_value", None) for kind in signature.args[1:]}
    simple = signature.return_type == MASK or (
        signature.return_type == INTS and (literals & {0, -1} or None not in literals)
    )
    return (masks.select_by_logic if simple else masks.select)(builder, values[0], a, b)


def _needed_now(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    if ONLY_AVX2:  # the only kind on which it is known to pay
        builder.asm(ir.FunctionType(ir.VoidType(), [INTS.vector]), "", "x", values, side_effect=True)
    return context.get_dummy_value()


define(lanes.needed_now, lambda kind: types.none if kind == INTS else None, _needed_now)
define(lanes.ints, lambda kind: INTS if isinstance(kind, types.Integer) else None, _convert)
define(lanes.reals, lambda kind: _common(kind, REALS), _convert)
define(lanes.where, lambda mask, a, b: _common(a, b) if mask == MASK else None, _where, literals=True)
for _silenced in journal.tell, journal.show_die:
    define(_silenced, lambda *kinds: types.none, lambda context, *rest: context.get_dummy_value())
