"""Python's statements."""

import ast
import functools
import operator
from collections.abc import Iterable, Iterator
from enum import EnumType
from typing import Any

from simlab.engine.compiler.arithmetic import binary, compare
from simlab.engine.compiler.expressions import OPERATORS, attribute, evaluate, set_attribute, test
from simlab.engine.compiler.flow import Halted, Label, Name
from simlab.engine.compiler.reader import Consumer, Generator, Reader, check_reusable
from simlab.engine.compiler.values import Truth, bounded, bounds, known
from simlab.engine.compiler.views import Counted, SeriesView
from simlab.engine.rules import mistake


def block(reader: Reader, body: list[ast.stmt]) -> None:
    reader.flow.in_turn([functools.partial(_statement, reader, each) for each in body])


def _statement(reader: Reader, statement: ast.stmt) -> None:
    flow, scope = reader.flow, reader.scope
    with reader.at(statement):
        match statement:
            case ast.Pass() | ast.AnnAssign(value=None) | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(ast.Yield(value)):
                _yield(reader, None if value is None else evaluate(reader, value))
            case ast.Expr(ast.YieldFrom(things)):
                assert scope.consumer
                go_through(reader, evaluate(reader, things), scope.consumer)
            case ast.Expr(value):
                evaluate(reader, value, used=False)
            case ast.Assign(targets, value):
                result = evaluate(reader, value)
                for target in targets:
                    assign(reader, target, result)
            case ast.AnnAssign(target, _, ast.expr() as value):
                assign(reader, target, evaluate(reader, value))
            case ast.AugAssign(ast.Attribute(owner, field), op, value):
                record = evaluate(reader, owner)
                old = attribute(reader, record, field)
                set_attribute(
                    reader, record, field, binary(reader.code, OPERATORS[type(op)], old, evaluate(reader, value))
                )
            case ast.AugAssign(target, op, value):
                assign(reader, target, evaluate(reader, ast.copy_location(ast.BinOp(target, op, value), statement)))
            case ast.If(ast.BoolOp(ast.And(), [first, *rest]), body, orelse) if _set_by(reader, *rest):
                # Nested, so that a name which the rest sets is known to have a value in the body.
                inner = ast.If(ast.BoolOp(ast.And(), rest, lineno=first.lineno), body, orelse, lineno=first.lineno)
                flow.either(test(reader, first), lambda: block(reader, [inner]), lambda: block(reader, orelse))
            case ast.If(condition, body, orelse):
                flow.either(test(reader, condition), lambda: block(reader, body), lambda: block(reader, orelse))
            case ast.Match(subject, cases):
                _match(reader, evaluate(reader, subject), cases)
            case ast.For(orelse=[]) | ast.While(orelse=[]):
                _loop(reader, statement)
            case ast.Break() | ast.Continue():
                flow.jump(scope.loops[-1][isinstance(statement, ast.Continue)])
            case ast.Return(value):
                result = None if value is None else evaluate(reader, value, used=False)
                flow.forget(scope)
                flow.jump(scope.end, result)
            case ast.Assert(condition, message):
                reader.code.check(reader.code.negated(test(reader, condition)), _words(message, "an assert failed"), "")
            case ast.Raise(error):
                reader.code.check(True, _words(error, "it raised an error"), "")
                raise Halted
            case ast.For() | ast.While():
                raise mistake("a loop in a rule can't have an else", "set a flag in the loop, and test that")
            case _:
                word = ast.unparse(statement).split()[0].rstrip(":")
                raise mistake(f"a rule can't use {word}", "do that outside the rule; keep what changes in a field")


def _words(node: ast.expr | None, otherwise: str) -> str:
    texts = (each.value for each in (ast.walk(node) if node else ()) if isinstance(each, ast.Constant))
    return next((text for text in texts if isinstance(text, str)), otherwise)


def assign(reader: Reader, target: ast.expr, value: Any) -> None:
    match target:
        case ast.Name(text):
            check_reusable(value)
            reader.flow.values[reader.name(text)] = value
        case ast.Attribute(owner, field):
            set_attribute(reader, evaluate(reader, owner), field, value)
        case ast.Tuple(targets) | ast.List(targets) if isinstance(known(value), tuple) and len(value) == len(targets):
            for each, part in zip(targets, value, strict=True):
                assign(reader, each, part)
        case ast.Tuple(targets) | ast.List(targets):
            raise mistake(f"it expects {len(targets)} values here", "give as many values as names")
        case _:
            raise mistake("a rule can set only a name or a field", "write it as in foe.hp = 0")


def _matches(reader: Reader, subject: Any, pattern: ast.pattern) -> Truth:
    match pattern:
        case ast.MatchValue(value):
            return compare(reader.code, operator.eq, subject, evaluate(reader, value))
        case ast.MatchOr(patterns):
            return reader.code.any_of(*(_matches(reader, subject, each) for each in patterns))
        case ast.MatchAs(None, None):
            return True
    raise mistake("a case in a rule takes only values, | and _", "use if and elif")


def _match(reader: Reader, subject: Any, cases: list[ast.match_case]) -> None:
    if cases:
        case, flow = cases[0], reader.flow
        fits = _matches(reader, subject, case.pattern)
        if guard := case.guard:
            fits = flow.either(fits, lambda: test(reader, guard), lambda: False)
        flow.either(fits, lambda: block(reader, case.body), lambda: _match(reader, subject, cases[1:]))


def _yield(reader: Reader, value: Any) -> None:
    assert reader.scope.consumer
    reader.scope.consumer.visit(value)


def _nodes(*trees: ast.AST) -> Iterator[ast.AST]:
    return (node for tree in trees for node in ast.walk(tree))


def _set_by(reader: Reader, *trees: ast.AST) -> list[Name]:
    stored = (node.id for node in _nodes(*trees) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    return [Name(reader.scope, text) for text in dict.fromkeys(stored) if text in reader.scope.names]


def _breaks(body: Iterable[ast.AST]) -> bool:
    """Whether it leaves the loop whose body it is."""
    inner = (ast.For, ast.While)
    return any(
        isinstance(n, ast.Break) or (not isinstance(n, inner) and _breaks(ast.iter_child_nodes(n))) for n in body
    )


def _loop(reader: Reader, loop: ast.For | ast.While) -> None:
    flow, scope, end = reader.flow, reader.scope, Label()
    inside = {type(node) for node in _nodes(*loop.body)}
    outer = scope.consumer if inside & {ast.Yield, ast.YieldFrom} else None
    sets = [*_set_by(reader, loop), *(outer.sets if outer else ())]
    may_stop = _breaks(loop.body) or ast.Return in inside or bool(outer and outer.may_stop)

    def body() -> None:
        scope.loops.append((end, again := Label()))
        try:
            block(reader, loop.body)
        finally:
            scope.loops.pop()
        flow.land(again)

    if isinstance(loop, ast.While):
        flow.repeat(lambda trip: test(reader, loop.test), lambda trip: body(), sets, may_stop=True)
        flow.land(end)
        if isinstance(loop.test, ast.Constant) and loop.test.value and not _breaks(loop.body):
            flow.never_goes_on()
        return
    things, targets, deciding = evaluate(reader, loop.iter), _set_by(reader, loop.target), reader.deciding

    def visit(item: Any) -> None:
        was, reader.deciding = reader.deciding, deciding
        with reader.within(scope):
            assign(reader, loop.target, item)
            body()
        reader.deciding = was
        flow.values |= {name: name.unset() for name in targets}

    flow.values |= {name: name.unset() for name in targets}
    go_through(reader, things, Consumer(visit, sets, may_stop))
    flow.land(end)


def counted(reader: Reader, things: Any) -> Counted | None:
    if isinstance(things, range):
        return counting(reader, things.start, things.stop, things.step)
    return things.counted() if isinstance(things, SeriesView) else things if isinstance(things, Counted) else None


def counting(reader: Reader, start: Any, stop: Any, step: int) -> Counted:
    """A `range`."""
    code = reader.code
    near, far = (start, stop) if step > 0 else (stop, start)
    count = far if near == 0 else binary(code, operator.sub, far, near)
    if abs(step) > 1:
        count = binary(
            code, operator.add, binary(code, operator.floordiv, binary(code, operator.sub, count, 1), abs(step)), 1
        )
    least, most = bounds(near)[0] + (step < 0), bounds(far)[1] - (step > 0)

    def item(trip: Any) -> Any:
        offset = trip if step == 1 else binary(code, operator.mul, trip, step, wrap=True)
        return bounded(offset if start == 0 else binary(code, operator.add, start, offset, wrap=True), least, most)

    return Counted(count, item)


def go_through(reader: Reader, things: Any, consumer: Consumer) -> None:
    if isinstance(things, Generator):
        things.run(consumer)
    elif isinstance(things, (tuple, EnumType)):
        reader.flow.in_turn([functools.partial(consumer.visit, item) for item in things])
    elif row := counted(reader, things):
        reader.flow.repeat(
            lambda trip: compare(reader.code, operator.lt, trip, row.count),
            lambda trip: consumer.visit(row.item(trip)),
            consumer.sets,
            consumer.may_stop,
            bounds(row.count)[1],
        )
    else:
        raise mistake("a loop can't go through this", "use a range, the fighters, a tuple, or a rule that yields")
