"""Teaches Numba `engine.records`. A view is a pointer to rows of vectors, and a way to choose among them."""

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    NativeValue,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

from simlab.engine import lanes
from simlab.engine.compiler import masks
from simlab.engine.compiler.instructions import load_unchanging, look_up_ints, look_up_reals
from simlab.engine.compiler.lanes import INTS, MASK, REALS, define
from simlab.engine.compiler.target import WIDTH
from simlab.engine.lanes import Ints, Mask, Reals
from simlab.engine.records import (
    CATALOG_ROWS,
    WEIGHT_ROWS,
    Catalog,
    Constants,
    Field,
    Record,
    Row,
    Series,
    Switch,
    Table,
    Weights,
    either,
    layout,
)

TABLE, CATALOG, WEIGHTS, CONSTANTS = "Table", "Catalog", "Weights", "Constants"
ROW, PICKED, ENTRY = "Row", "Picked", "Entry"
_MEMBERS = {
    TABLE: ["cells", "rows"],
    CATALOG: ["cells"],
    WEIGHTS: ["cells"],
    CONSTANTS: ["cells"],
    ROW: ["cells"],
    PICKED: ["cells", "rows", "index", "copy"],
    ENTRY: ["cells", "index"],
}
_STRIDE = lanes.WIDTH // WIDTH
"""What all lanes share is laid out alike on every processor, so that it can be hashed and sent to others."""
_MEMBER_TYPES = {"cells": types.CPointer(INTS), "rows": types.intp, "index": INTS, "copy": types.CPointer(INTS)}


class ViewType(types.Type):
    def __init__(self, form: str, record: type[Record], series: int | None = None) -> None:
        """With `series`, this is the `Series` field that starts at that word."""
        self.form, self.record, self.series = form, record, series
        super().__init__(f"{form}[{record.__module__}.{record.__qualname__}, {series}]")


@register_model(ViewType)
class _ViewModel(models.StructModel):
    def __init__(self, manager: Any, kind: ViewType) -> None:
        super().__init__(manager, kind, [(name, _MEMBER_TYPES[name]) for name in _MEMBERS[kind.form]])


for _class in Table, Catalog, Weights, Constants, Row:
    typeof_impl.register(_class)(lambda value, context: ViewType(type(value).__name__, value.record))


@unbox(ViewType)
def _unbox(kind: ViewType, boxed: Any, c: Any) -> Any:
    def attribute(name: str) -> Any:
        value = c.pyapi.object_getattr_string(boxed, name)
        number = c.pyapi.number_as_ssize_t(value)
        c.pyapi.decref(value)
        return number

    view = cgutils.create_struct_proxy(kind)(c.context, c.builder)
    view.cells = c.builder.inttoptr(attribute("address"), view.cells.type)
    if kind.form == TABLE:
        view.rows = attribute("rows")
    return NativeValue(view._getvalue())


class SwitchType(types.Dummy):
    def __init__(self, on: bool) -> None:
        self.on = on
        super().__init__(f"Switch[{on}]")


typeof_impl.register(Switch)(lambda value, context: SwitchType(value.on))
register_model(SwitchType)(models.OpaqueModel)
unbox(SwitchType)(lambda kind, boxed, c: NativeValue(c.context.get_dummy_value()))
define(
    bool,
    lambda kind: types.boolean if isinstance(kind, SwitchType) else None,
    lambda context, builder, signature, values: cgutils.bool_t(signature.args[0].on),
    (SwitchType,),
)


def _all(number: int) -> Any:
    return INTS.vector([number] * WIDTH)


class _View:
    """Writes the instructions that use one view."""

    def __init__(self, context: Any, builder: Any, kind: ViewType, value: Any) -> None:
        self.context, self.builder, self.kind = context, builder, kind
        self.members = {name: builder.extract_value(value, k) for k, name in enumerate(_MEMBERS[kind.form])}
        self.fields, self.words = layout(kind.record)
        if "rows" in self.members:
            builder.assume(builder.icmp_signed(">", self.members["rows"], cgutils.intp_t(0)))

    def at(self, pointer: Any, word: Any) -> Any:
        word = cgutils.intp_t(word) if isinstance(word, int) else word
        shared = self.kind.form in (CONSTANTS, ENTRY)
        return self.builder.gep(
            pointer, [self.builder.mul(word, word.type(_STRIDE)) if shared else word], inbounds=True
        )

    def row(self, number: Any) -> Any:
        return self.at(self.members["cells"], self.builder.mul(number, number.type(self.words)))

    def scratch_row(self) -> Any:
        row = cgutils.alloca_once(self.builder, ir.ArrayType(INTS.vector, self.words))
        return self.builder.bitcast(row, INTS.vector.as_pointer())

    @contextmanager
    def each_row(self, index: Any, start: int) -> Iterator[tuple[Any, Any]]:
        """Loop over the rows, giving each one's pointer and the lanes that mean it."""
        builder = self.builder
        countdown = cgutils.alloca_once(builder, INTS.vector)
        builder.store(builder.sub(index, _all(start)), countdown)
        with cgutils.for_range(builder, self.members["rows"], start=cgutils.intp_t(start)) as loop:
            left = builder.load(countdown)
            yield self.row(loop.index), builder.icmp_signed("==", left, _all(0))
            builder.store(builder.sub(left, _all(1)), countdown)

    def gather(self, index: Any, words: dict[Any, Any]) -> None:
        """In one pass, copy each lane's own value of each word to its destination. Unused copies cost nothing."""
        builder = self.builder
        for word, destination in words.items():
            builder.store(builder.load(self.at(self.members["cells"], word)), destination)
        with self.each_row(index, 1) as (row, mine):
            for word, destination in words.items():
                builder.store(
                    builder.select(mine, builder.load(self.at(row, word)), builder.load(destination)), destination
                )

    def read(self, word: Any, kind: type = Ints) -> Any:
        builder = self.builder
        if self.kind.form == PICKED and self.kind.series is not None:
            found = cgutils.alloca_once(builder, INTS.vector)
            self.gather(self.members["index"], {word: found})
            return builder.load(found)
        cell = self.at(self.members["copy" if self.kind.form == PICKED else "cells"], word)
        if self.kind.form == ENTRY:
            return (look_up_reals if kind is Reals else look_up_ints)(builder, cell, self.members["index"])
        return load_unchanging(builder, cell) if self.kind.form == CONSTANTS else builder.load(cell)

    def update(self, word: int, change: Callable[[Any], Any]) -> None:
        builder = self.builder
        cell = self.at(self.members["copy" if self.kind.form == PICKED else "cells"], word)
        builder.store(change(builder.load(cell)), cell)
        if self.kind.form == PICKED:
            with self.each_row(self.members["index"], 0) as (row, mine):
                old = builder.load(self.at(row, word))
                builder.store(builder.select(mine, change(old), old), self.at(row, word))


def _item_type(kind: Any, index: Any) -> Any:
    plain = isinstance(index, types.Integer)
    if not isinstance(kind, ViewType) or not (plain or index == INTS):
        return None
    if kind.series is not None:
        return INTS if plain else None
    form = {(TABLE, True): ROW, (TABLE, False): PICKED, (CATALOG, False): ENTRY, (WEIGHTS, False): ENTRY}.get(
        (kind.form, plain)
    )
    return form and ViewType(form, kind.record)


def _item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    view, index, gives = _View(context, builder, signature.args[0], values[0]), values[1], signature.return_type
    if view.kind.series is not None:
        return view.read(builder.add(index, index.type(view.kind.series)))
    members = {**view.members, "index": index}
    if gives.form == ROW:
        members["cells"] = view.row(index)
    elif gives.form == ENTRY:
        members["index"] = builder.and_(index, _all((CATALOG_ROWS if view.kind.form == CATALOG else WEIGHT_ROWS) - 1))
    else:
        members["copy"] = view.scratch_row()
        words = sorted({field.word for field in view.fields.values() if field.kind is not Series})
        view.gather(index, {word: view.at(members["copy"], word) for word in words})
    return cgutils.make_anonymous_struct(builder, [members[name] for name in _MEMBERS[gives.form]])


define(operator.getitem, _item_type, _item, (ViewType, types.Integer), (ViewType, INTS))
define(
    len,
    lambda kind: types.intp if isinstance(kind, ViewType) and kind.form == TABLE else None,
    lambda context, builder, signature, values: _View(context, builder, signature.args[0], values[0]).members["rows"],
    (ViewType,),
)


def _either(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    a, b = (_View(context, builder, signature.return_type, value) for value in values[1:])
    copy = a.scratch_row()
    for word in range(a.words):  # those that nothing reads cost nothing
        builder.store(masks.select(builder, values[0], a.read(word), b.read(word)), a.at(copy, word))
    return cgutils.make_anonymous_struct(builder, [copy])


define(either, lambda mask, a, b: a if mask == MASK and a == b and a.form == ROW else None, _either)


@infer_getattr
class _Fields(AttributeTemplate):
    key = ViewType

    def generic_resolve(self, kind: ViewType, name: str) -> Any:
        if kind.form == PICKED and name == "seat":
            return INTS
        field = layout(kind.record).fields.get(name)
        if field is None or kind.form in (TABLE, CATALOG, WEIGHTS):
            return None
        if issubclass(field.kind, Record):
            return ViewType(kind.form, field.kind)
        kinds: dict[type, Any] = {Ints: INTS, Reals: REALS, Mask: MASK}
        return kinds.get(field.kind) or ViewType(kind.form, kind.record, field.word)


@lower_getattr_generic(ViewType)
def _get(context: Any, builder: Any, kind: ViewType, value: Any, name: str) -> Any:
    view = _View(context, builder, kind, value)
    if name == "seat":
        return view.members["index"]
    field = view.fields[name]
    if field.kind is Series:
        return value
    if issubclass(field.kind, Record):
        return builder.insert_value(value, view.at(view.members["cells"], field.word), 0)
    word = view.read(field.word, field.kind)
    return (
        masks.compared(builder, "==", builder.and_(word, _all(field.bit)), _all(field.bit))
        if field.kind is Mask
        else word
    )


@lower_setattr_generic(ViewType)
def _set(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    view, value = _View(context, builder, signature.args[0], values[0]), values[1]
    field: Field = view.fields[name]
    if view.kind.form in (ENTRY, CONSTANTS) or signature.args[1] != (MASK if field.kind is Mask else INTS):
        raise TypeError(f"can't write {signature.args[1]} to {name} of {view.kind}")
    if field.kind is Mask:
        bit = masks.select_by_logic(builder, value, _all(field.bit), _all(0))
        view.update(field.word, lambda old: builder.or_(builder.and_(old, _all(~field.bit)), bit))
    else:
        view.update(field.word, lambda old: value)
