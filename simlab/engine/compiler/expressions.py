"""Python's expressions."""

import ast
import functools
import inspect
import operator
from collections.abc import Callable, Mapping
from typing import Any

from simlab.engine.compiler.arithmetic import binary, compare, negative, select, truth
from simlab.engine.compiler.reader import Consumer, Generator, Reader, Scope, constant
from simlab.engine.compiler.values import Number, Truth, View, bounded, bounds, is_fixed, kind_of, known
from simlab.engine.compiler.views import CatalogView, Counted, RecordView, among, item_of
from simlab.engine.journal import tell
from simlab.engine.records import NO_SUCH_PLACE, NOT_ITS_MEMORY, field_of, field_to_set, layout
from simlab.engine.rules import is_rule, known_between, mistake, nearest
lazy from simlab.engine.compiler.calls import call
lazy from simlab.engine.compiler.statements import assign, counted

OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: operator.pow, ast.LShift: operator.lshift,
    ast.RShift: operator.rshift, ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor,
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge, ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}  # fmt: skip
_REFUSED = {
    ast.Dict: "a dict", ast.Set: "a set", ast.Lambda: "lambda", ast.SetComp: "a set",
    ast.DictComp: "a dict", ast.Slice: "a slice", ast.Yield: "the value of a yield",
}  # fmt: skip


def test(reader: Reader, node: ast.expr) -> Truth:
    """Only whether it is true."""
    with reader.at(node):
        if isinstance(node, ast.BoolOp):
            return truth(
                reader.code, _logic(reader, node.op, [functools.partial(test, reader, each) for each in node.values])
            )
        return truth(reader.code, evaluate(reader, node))


def _logic(reader: Reader, op: ast.boolop, operands: list[Callable[[], Any]]) -> Any:
    first = operands[0]()
    if len(operands) == 1:
        return first
    holds, rest = truth(reader.code, first), functools.partial(_logic, reader, op, operands[1:])
    is_and = isinstance(op, ast.And)
    settled = not is_and if holds is first else first
    if is_and:
        return reader.flow.either(holds, rest, lambda: settled)
    return reader.flow.either(holds, lambda: settled, rest)


def evaluate(reader: Reader, node: ast.expr, *, used: bool = True, wrap: bool = False) -> Any:
    with reader.at(node):
        value = _evaluate(reader, node, wrap)
        return known(value) if used else value


def _evaluate(reader: Reader, node: ast.expr, wrap: bool) -> Any:
    code = reader.code
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(text):
            return reader.look_up(text)
        case ast.Attribute(owner, field):
            return attribute(reader, evaluate(reader, owner), field)
        case ast.Tuple(items) | ast.List(items):
            return tuple(_each(reader, items))
        case ast.BinOp(left, op, right):
            low_bits = isinstance(op, ast.BitAnd) and isinstance(right, (ast.Name, ast.Constant))
            low_bits = low_bits and type(mask := evaluate(reader, right)) is int and mask >= 0
            wrap = wrap and isinstance(op, (ast.Add, ast.Sub, ast.Mult))
            a, b = evaluate(reader, left, wrap=wrap or low_bits), evaluate(reader, right, wrap=wrap)
            return binary(code, OPERATORS[type(op)], a, b, wrap)
        case ast.UnaryOp(ast.Not(), operand):
            return code.negated(test(reader, operand))
        case ast.UnaryOp(op, operand):
            value = evaluate(reader, operand)
            if isinstance(op, ast.Invert) and kind_of(value) is not int:
                raise mistake("~ is for the bits of a whole number", "write not")
            return (
                negative(code, value)
                if isinstance(op, ast.USub)
                else binary(
                    code, *((operator.xor, value, -1) if isinstance(op, ast.Invert) else (operator.mul, value, 1))
                )
            )
        case ast.BoolOp(op, values):
            return _logic(reader, op, [functools.partial(evaluate, reader, each) for each in values])
        case ast.Compare(left, ops, rights):
            return _chain(reader, evaluate(reader, left), ops, rights)
        case ast.IfExp(condition, yes, no):
            return reader.flow.either(
                test(reader, condition), lambda: evaluate(reader, yes), lambda: evaluate(reader, no)
            )
        case ast.NamedExpr(target, value) if reader.scope.outer is None:
            assign(reader, target, result := evaluate(reader, value))
            return result
        case ast.Subscript(things, place):
            return _item(reader, evaluate(reader, things), evaluate(reader, place))
        case ast.Call():
            return _call(reader, node)
        case ast.GeneratorExp():
            return _generator(reader, node)
        case ast.JoinedStr() | ast.TemplateStr():
            raise mistake("text with values in it is only for tell", "put it inside tell(...)")
        case ast.ListComp():
            raise mistake("a rule can't use a list", "leave out the square brackets, as in max(roll(6) for _ in ...)")
    raise mistake(f"a rule can't use {_REFUSED.get(type(node), 'this')}", "use a loop, a tuple or a field")


def _each(reader: Reader, nodes: list[ast.expr]) -> list[Any]:
    values = []
    for node in nodes:
        if not isinstance(node, ast.Starred):
            values.append(evaluate(reader, node))
        elif isinstance(more := evaluate(reader, node.value), tuple):
            values += more
        else:
            raise mistake("* spreads only a tuple", "use a loop")
    return values


def _chain(reader: Reader, left: Any, ops: list[ast.cmpop], rights: list[ast.expr]) -> Truth:
    holds = _compared(reader, ops[0], left, right := evaluate(reader, rights[0]))
    return (
        reader.flow.either(holds, lambda: _chain(reader, right, ops[1:], rights[1:]), lambda: False)
        if ops[1:]
        else holds
    )


def _compared(reader: Reader, op: ast.cmpop, a: Any, b: Any) -> Truth:
    code = reader.code
    if isinstance(op, (ast.In, ast.NotIn)):
        if not isinstance(b, (tuple, range, Mapping)) or len(b) > 1_000:
            raise mistake("in looks only through a short tuple", "compare with < and >, or use any(...)")
        holds = code.any_of(*(compare(code, operator.eq, a, each) for each in b))
    elif isinstance(op, (ast.Is, ast.IsNot)):
        if isinstance(a, View) and isinstance(b, View) and hasattr(a, "seat"):
            holds = a.family == b.family and compare(code, operator.eq, a, b)
        elif a is None or b is None or (callable(a) and callable(b)):
            holds = a is b
        else:
            raise mistake("is compares only fighters", "write == or !=")
    else:
        return compare(code, OPERATORS[type(op)], a, b)
    return code.negated(holds) if isinstance(op, (ast.NotIn, ast.IsNot)) else holds


def attribute(reader: Reader, owner: Any, name: str) -> Any:
    if isinstance(owner, RecordView):
        if name == "seat" and hasattr(owner, "seat"):
            return owner.key
        if name == "name":
            raise mistake("a name is only for tell", "give the fighter a field that says what sets it apart")
        member = None if name in layout(owner.record).fields else inspect.getattr_static(owner.record, name, None)
        if isinstance(member, property):
            return call(reader, member.fget, [owner], {})
        return functools.partial(member, owner) if callable(member) else owner.read(field_of(owner.record, name))
    if type(owner) is tuple and hasattr(list, name) and not hasattr(owner, name):
        raise mistake("a rule can't change a list", "keep a running total, or the best so far, in a loop")
    if isinstance(owner, (Number, View)) or not hasattr(owner, name):
        names = getattr(owner, "_fields", [name for name in dir(owner) if is_fixed(owner) and name[0] != "_"])
        raise mistake(f"there is no {name} in this", nearest(name, names) if names else "only a record has fields")
    found = inspect.getattr_static(type(owner), name, None)
    if isinstance(found, property) and not is_fixed(owner):
        return call(reader, found.fget, [owner], {})
    return functools.partial(found, owner) if is_rule(found) else constant(getattr(owner, name))


def set_attribute(reader: Reader, owner: Any, name: str, value: Any) -> None:
    if not isinstance(owner, RecordView):
        raise mistake("a rule can change only the fields of a fighter or of the fight", "keep it in one of those")
    field = field_to_set(owner.record, name, issubclass(kind_of(value), float))
    if reader.deciding and not field.is_memory:
        raise mistake(*NOT_ITS_MEMORY)
    owner.write(field, value)


def _item(reader: Reader, things: Any, place: Any) -> Any:
    code = reader.code
    if isinstance(things, CatalogView):
        return things.row(place)
    if isinstance(things, (tuple, Mapping, str)) and is_fixed(place):
        return known(constant(things[place]))
    if isinstance(things, Mapping):
        matches = [(compare(code, operator.eq, place, key), constant(value)) for key, value in things.items()]
        code.check(code.negated(code.any_of(*(fits for fits, _ in matches))), *NO_SUCH_PLACE)
        return functools.reduce(lambda found, match: select(code, match[0], match[1], found), matches, matches[0][1])
    row = (
        Counted(len(things), functools.partial(among, code, things))
        if isinstance(things, tuple)
        else counted(reader, things)
    )
    if row is None or row.used_once:
        raise mistake("this has no places to pick from", "pick from the fighters, a tuple or a table in the book")
    return item_of(code, row, place)


def _call(reader: Reader, node: ast.Call) -> Any:
    function = evaluate(reader, node.func)
    if function is tell or function is print:
        for argument in node.args:
            _for_its_effects(reader, argument)
        return None
    if function is known_between:
        number, (least, most) = evaluate(reader, node.args[0], wrap=True), _each(reader, node.args[1:])
        return bounded(number, bounds(least)[0], bounds(most)[1])
    arguments = _each(reader, node.args)
    if any(keyword.arg is None for keyword in node.keywords):
        raise mistake("a rule can't use **", "name each argument")
    return call(reader, function, arguments, {str(each.arg): evaluate(reader, each.value) for each in node.keywords})


def _for_its_effects(reader: Reader, node: ast.expr) -> None:
    """What is told is dropped, but Python works it out, and that might roll a die or change a field."""
    if isinstance(node, (ast.JoinedStr, ast.TemplateStr)):
        for part in node.values:
            _for_its_effects(reader, part)
    elif isinstance(node, (ast.FormattedValue, ast.Interpolation)):
        for inner in filter(None, (node.value, node.format_spec)):
            _for_its_effects(reader, inner)
    elif isinstance(node, ast.IfExp):
        reader.flow.either(
            test(reader, node.test),
            lambda: _for_its_effects(reader, node.body),
            lambda: _for_its_effects(reader, node.orelse),
        )
    elif not (isinstance(node, ast.Attribute) and node.attr == "name" and isinstance(node.value, ast.Name)):
        with reader.code.seldom_run():
            was, reader.code.checking = reader.code.checking, False
            evaluate(reader, node, used=False)
            reader.code.checking = was


def _generator(reader: Reader, node: ast.GeneratorExp) -> Generator:
    outer = reader.scope
    body: ast.stmt = ast.Expr(ast.Yield(node.elt), lineno=node.lineno)
    for part in reversed(node.generators):
        for condition in reversed(part.ifs):
            body = ast.If(condition, [body], [], lineno=node.lineno)
        body = ast.For(part.target, part.iter, [body], [], lineno=node.lineno)
    assert isinstance(body, ast.For)
    things, body.iter = evaluate(reader, body.iter), ast.Name(".things", lineno=node.lineno)
    names = {each.id for part in node.generators for each in ast.walk(part.target) if isinstance(each, ast.Name)}

    def run(consumer: Consumer) -> None:
        scope = Scope(outer.function, {".things", *names}, node.lineno, outer, consumer)
        reader.run(scope, [body], {".things": things})

    return Generator(run)
