"""Reads rules, and writes code for what they do. Every call is written out in place, so a kernel is one function."""

import ast
import builtins
import functools
import inspect
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from simlab.engine.compiler.code import Code, Fault, Function
from simlab.engine.compiler.flow import Flow, Label, Name
from simlab.engine.compiler.values import known
from simlab.engine.decisions import Player
from simlab.engine.fingerprint import resolved
from simlab.engine.rules import Place, RuleError, is_simlabs, mistake, nearest, place_in, signature_of
lazy from simlab.engine.compiler.statements import block


@dataclass(frozen=True)
class Consumer:
    """The loop that a rule yields to."""

    visit: Callable[[Any], None]
    sets: Collection[Name]
    may_stop: bool


@dataclass(eq=False)
class Scope:
    """One call of a rule, or a generator expression in one."""

    function: Callable[..., Any]
    names: Collection[str]
    line: int
    outer: Scope | None = None
    consumer: Consumer | None = None
    end: Label = field(default_factory=Label)
    loops: list[tuple[Label, Label]] = field(default_factory=list)
    """Where `break` and `continue` go."""


@dataclass(frozen=True)
class Generator:
    """Waits for a loop to go through it."""

    run: Callable[[Consumer], None]
    used_once = True

    def __bool__(self) -> bool:
        raise mistake("Python takes this as true even when it holds nothing", "write any(True for _ in ...)")


@functools.lru_cache(256)
def _definitions(source: str) -> dict[int, ast.FunctionDef]:
    nodes = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
    return {min([node.lineno, *(each.lineno for each in node.decorator_list)]): node for node in nodes}


@functools.lru_cache(4_096)
def _definition(function: Any) -> ast.FunctionDef:
    found = _definitions("".join(function.source_lines)).get(function.__code__.co_firstlineno)
    if found is None or found.name != function.__code__.co_name:
        raise mistake(f"the text of {function.__name__} can't be found", "define it with def, in a file or a notebook")
    return found


def constant(value: Any) -> Any:
    """Something from outside the rules, as they may use it."""
    value = resolved(value)
    if isinstance(value, (np.ndarray, np.generic)):
        raise mistake("it uses a NumPy value, which reckons differently", "turn that into plain numbers with .tolist()")
    if isinstance(value, (list, set, frozenset)) or type(value) is tuple:
        return tuple(map(constant, value))
    return value


class Reader:
    def __init__(self, function: Function, faults: list[Fault], players: tuple[Player, ...]) -> None:
        self.code = Code(function, faults, self.place)
        self.flow, self.players = Flow(self.code), players
        self.stack: list[Scope] = []
        self.deciding = False
        """Whether a player's rule is being read."""
        self.built_in: dict[Any, Callable[..., Any]] = {}
        """Code for those of the engine's functions that depend on the kernel's arguments."""

    @property
    def scope(self) -> Scope:
        return self.stack[-1]

    def place(self) -> Place:
        """The line being read or, if it is simlab's, the nearest line that led to it: the user's, or else a game's."""
        scope = max(
            reversed(self.stack), key=lambda s: (not is_simlabs(s.function), ".engine." not in s.function.__module__)
        )
        return place_in(scope.function, scope.line)

    @contextmanager
    def at(self, node: ast.stmt | ast.expr) -> Iterator[None]:
        """Says where a mistake is, unless that has been said."""
        scope, line = self.scope, self.scope.line
        scope.line = node.lineno
        try:
            yield
        except RuleError as error:
            raise error if error.problems[0].place else RuleError(error.problems[0].at(self.place())) from None
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:  # in reckoning with fixed values
            raise mistake(str(error), "", self.place()) from error
        finally:
            scope.line = line

    @contextmanager
    def within(self, scope: Scope) -> Iterator[None]:
        self.stack.append(scope)
        try:
            yield
        finally:
            self.stack.pop()

    def name(self, text: str) -> Name | None:
        scope: Scope | None = self.scope
        while scope and text not in scope.names:
            scope = scope.outer
        return Name(scope, text) if scope else None

    def look_up(self, text: str) -> Any:
        if name := self.name(text):
            return known(self.flow.values.get(name, name.unset()))
        function = self.scope.function
        enclosed = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        if text in enclosed:
            return constant(enclosed[text].cell_contents)
        for names in function.__globals__, vars(builtins):
            if text in names:
                return constant(names[text])
        fix = nearest(text, [*self.scope.names, *function.__globals__])
        raise mistake(f"{text} is not defined", "name the fighter, as in me.hp" if text == "self" else fix)

    def run(self, scope: Scope, body: list[ast.stmt], arguments: dict[str, Any]) -> Any:
        self.flow.values |= {Name(scope, text): value for text, value in arguments.items()}
        with self.within(scope):
            block(self, [*body, ast.Return(None, lineno=body[-1].lineno)])
        self.flow.forget(scope)
        return self.flow.land(scope.end)

    def call_rule(self, function: Any, arguments: list[Any], named: dict[str, Any]) -> Any:
        if sum(scope.function is function and scope.outer is None for scope in self.stack) > 8:
            raise mistake(f"{function.__name__} calls itself", "use a loop")
        if not is_simlabs(function):
            for value in *arguments, *named.values():
                check_reusable(value)
        try:
            given = signature_of(function).bind(*arguments, **named)
        except TypeError as error:
            raise mistake(
                f"{function.__name__}() {error}", f"it takes {', '.join(signature_of(function).parameters)}"
            ) from None
        given.apply_defaults()
        definition, code = _definition(function), function.__code__

        def run(consumer: Consumer | None = None) -> Any:
            scope = Scope(function, {*code.co_varnames, *code.co_cellvars}, definition.lineno, consumer=consumer)
            return self.run(scope, definition.body, given.arguments)

        return Generator(run) if inspect.isgeneratorfunction(function) else run()


def check_reusable(value: Any) -> None:
    if isinstance(value, tuple):
        for part in value:
            check_reusable(part)
    elif getattr(value, "used_once", False):
        raise mistake("a generator can't be kept for later", "write it in the for loop that goes through it")
