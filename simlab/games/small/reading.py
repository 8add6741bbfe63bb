"""What the text of a small game's rules tells, so that its author needn't declare it."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import Any

from simlab.engine.dice import roll
from simlab.engine.rules import Place, is_rule, is_simlabs, mistake, place_in
from simlab.games.small.sheets import Declared, Fighter


def _is_users(value: object) -> bool:
    return is_rule(value) and not is_simlabs(value)


def _place(function: Callable[..., Any], node: ast.expr) -> Place:
    return place_in(function, function.__code__.co_firstlineno + node.lineno - 1)


def _nodes(function: Callable[..., Any]) -> list[ast.AST]:
    lines = vars(function)["source_lines"][function.__code__.co_firstlineno - 1 :]
    return list(ast.walk(ast.parse(textwrap.dedent("".join(inspect.getblock(lines))))))


def _named_by(node: ast.AST, function: Callable[..., Any]) -> Any:
    if isinstance(node, ast.Attribute):
        return getattr(_named_by(node.value, function), node.attr, None)
    return function.__globals__.get(node.id) if isinstance(node, ast.Name) else None


def reached_from(rules: Iterable[Any]) -> list[Any]:
    """These, and all the rules and decisions that they call."""
    found = list(rules)
    for each in found:
        if _is_users(function := getattr(each, "options", each)):
            named = (_named_by(node, function) for node in _nodes(function))
            found += [n for n in dict.fromkeys(filter(callable, named)) if n not in found]
    return found


def refuse_slips(reached: Iterable[Any], hit_points: str) -> None:
    """Sound Python that would play, but not as its author meant."""
    functions = filter(_is_users, (getattr(each, "options", each) for each in reached))
    nodes = [(function, node) for function in functions for node in _nodes(function)]
    changed = {n.attr for _, n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)}
    for function, node in nodes:
        match node:
            case ast.Attribute(_, name, ast.Store()) if name == hit_points and "hp" not in changed:
                raise mistake(f"{name} is only what hp starts at", "change hp", _place(function, node))
            case ast.Attribute(owner, name) if isinstance(kind := _named_by(owner, function), type):
                if issubclass(kind, Declared) and name in kind.stats:
                    fix = f"write {'me' if issubclass(kind, Fighter) else 'rules'}.{name}"
                    raise mistake(f"{kind.__name__}.{name} is only the default", fix, _place(function, node))
            case ast.Call(called, [ast.Constant(str()), *_]) if _named_by(called, function) is roll:
                raise mistake("roll takes numbers", "write 2d6 as roll(6, count=2)", _place(function, node))


def kind_of_options(options: Callable[..., Any]) -> type:
    """Read from the first thing that it yields."""
    nodes = _nodes(options)
    bound = {ast.unparse(n.target): n.iter for n in nodes if isinstance(n, (ast.For, ast.comprehension))}
    bound |= {ast.unparse(n.targets[0]): n.value for n in nodes if isinstance(n, ast.Assign)}

    def kind(node: Any) -> type:
        named = node.value if isinstance(node, ast.Constant) else _named_by(node, options)
        match node, named:
            case _, str() | float():
                fix = 'name the options as in Action = IntEnum("Action", "ATTACK FLEE"), and yield Action.FLEE'
                cause = "an option is a truth, a whole number, a fighter or a member of an IntEnum"
                raise mistake(cause, fix, _place(options, node))
            case _, int():
                return type(named)
            case _, type() if issubclass(named, IntEnum):
                return named
            case _, tuple([first, *_]) | list([first, *_]):
                return type(first)
            case ast.Name(name), _:
                return kind(bound.pop(name)) if name in bound else Fighter
            case ast.Tuple([inner, *_]) | ast.List([inner, *_]) | ast.IfExp(_, inner) | ast.GeneratorExp(inner), _:
                return kind(inner)
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()), _:
                return bool
            case ast.Call(function), _ if is_rule(called := _named_by(function, options)):
                return kind_of_options(called) if inspect.isgeneratorfunction(called) else int
        return int

    if is_simlabs(options):
        return Fighter
    yields = (node for node in nodes if isinstance(node, (ast.Yield, ast.YieldFrom)))
    return kind(min(yields, key=lambda node: node.lineno).value)
