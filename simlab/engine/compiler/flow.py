"""Branches, loops and jumps, for many lanes at once.

Both arms of a branch are written, each under its own lanes, and then every name takes its own arm's value. A jump only
marks its lanes as having left, and the code up to its label is written for the others.
"""

import operator
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from simlab.engine.compiler.arithmetic import binary, compare, select
from simlab.engine.compiler.code import COSTLY, INT, Code, Region
from simlab.engine.compiler.values import (
    KINDS,
    Number,
    Truth,
    Unknown,
    kind_of,
    known,
    mapped,
    numbers_in,
    shape_of,
    varies,
)
from simlab.engine.rules import LARGEST, mistake

_GOING = "going"
_MISSING = Unknown("it may have no value yet", "give it one first")
ENDLESS = f"this loop has gone round {LARGEST:,} times", "see that it ends"


class Halted(Exception):
    """The code that was being written stops the kernel, so nothing comes after it."""


@dataclass(frozen=True)
class Name:
    scope: object
    text: str

    def unset(self) -> Unknown:
        return Unknown(f"{self.text} may have no value here", "give it one before the branch or the loop")


class Label:
    """Where a jump goes. As a key, it holds where the jump was taken, and `value` holds what was returned."""

    def __init__(self) -> None:
        self.value = _Returned()


class _Returned:
    pass


class Flow:
    def __init__(self, code: Code) -> None:
        self.code = code
        self.values: dict[Any, Any] = {_GOING: True}

    def either[T](self, condition: Truth, yes: Callable[[], T], no: Callable[[], T] | None = None) -> T:
        before, no = self.values, no or (lambda: None)  # type: ignore[assignment, return-value]
        assert no is not None
        if not isinstance(condition, Number):
            return yes() if condition else no()

        def arm(where: Any, write: Callable[[], T]) -> tuple[T, dict[Any, Any]] | None:
            self.values, changed = dict(before), list[Any]()

            def written() -> Any:
                with suppress(Halted):
                    result = write()
                    changed.extend(key for key, value in self.values.items() if before.get(key, _MISSING) is not value)
                    return result, *(self.values[key] for key in changed)

            found = self.code.guarded(where, written)
            return found and (found[0], self.values | dict(zip(changed, found[1:], strict=True)))

        arms = [each for each in (arm(condition, yes), arm(self.code.negated(condition), no)) if each]
        if not arms:
            raise Halted
        (a, here), (b, there) = arms[0], arms[-1]
        self.values = {key: self._joined(condition, key, here, there) for key in here | there}
        result: T = select(self.code, condition, a, b)
        return result

    def _joined(self, condition: Number, key: Any, here: dict[Any, Any], there: dict[Any, Any]) -> Any:
        if (key in here and key in there) or isinstance(key, Label):
            a, b = here.get(key, False), there.get(key, False)
            return a if a is b else select(self.code, condition, a, b)
        has, lacks = (here, there) if key in here else (there, here)
        return has[key] if isinstance(key, _Returned) or lacks[_GOING] is False else key.unset()

    def in_turn(self, steps: Sequence[Callable[[], None]]) -> None:
        """Each step is for the lanes that haven't jumped."""
        for place, step in enumerate(steps):
            step()
            going, rest = self.values[_GOING], steps[place + 1 :]
            if going is not True:
                if going is not False and rest:
                    self.either(going, lambda rest=rest: self._go_on(rest), lambda: self.values.update({_GOING: False}))  # type: ignore[misc]
                return

    def _go_on(self, steps: Sequence[Callable[[], None]]) -> None:
        self.values = {key: value for key, value in self.values.items() if isinstance(key, Name)} | {_GOING: True}
        self.in_turn(steps)

    def jump(self, label: Label, value: Any = None) -> None:
        self.values |= {_GOING: False, label: True, label.value: value}

    def land(self, label: Label) -> Any:
        """The lanes that jumped to it go on. Returns what they brought."""
        self.values.pop(label, None)
        self._see_who_goes_on()
        return self.values.pop(label.value, None)

    def _see_who_goes_on(self) -> None:
        gone = [value for key, value in self.values.items() if isinstance(key, Label)]
        self.values[_GOING] = self.code.negated(self.code.any_of(*gone))

    def never_goes_on(self) -> None:
        if not any(isinstance(key, Label) for key in self.values):
            raise Halted
        self.values[_GOING] = False

    def forget(self, scope: object) -> None:
        self.values = {key: value for key, value in self.values.items() if getattr(key, "scope", None) is not scope}

    @contextmanager
    def _round_and_round(self, counted: bool) -> Iterator[None]:
        self.code.hidden_cost += COSTLY
        with self.code.inside(Region(None, counted=counted), True):
            yield

    def repeat(
        self,
        test: Callable[[Number], Truth],
        body: Callable[[Number], None],
        sets: Collection[Name],
        may_stop: bool,
        most_trips: int | None = None,
    ) -> None:
        """Both get the trips so far. `may_stop` says that a lane which has left might pass the test again."""
        code, builder = self.code, self.code.builder
        carried = [name for name in sets if not isinstance(self.values.get(name, _MISSING), Unknown)]
        starts = [mapped(self.values[name], code.widest) for name in carried]
        all_stay = code.widest(True)
        before = code.next_block()
        top = code.next_block()

        def looping(start: Number) -> Number:
            return code.phi(top, start, (start.code, before))

        with self._round_and_round(most_trips is not None):
            trip = looping(Number(int, INT(0), False, 0, LARGEST if most_trips is None else max(most_trips, 0)))
            staying = looping(all_stay) if may_stop else True
            at_top = [mapped(start, looping) for start in starts]
            self.values = self.values | dict(zip(carried, at_top, strict=True))
            active = self.either(staying, lambda: test(trip), lambda: False)
            tested, leave, first = (
                dict(self.values),
                code.function.append_basic_block(),
                code.function.append_basic_block(),
            )
            builder.cbranch(code.anywhere(active), first, leave)
            builder.position_at_end(first)
            with code.inside(Region(None), active):
                if most_trips is None:
                    code.check(compare(code, operator.eq, trip, LARGEST), *ENDLESS)
                try:
                    body(trip if most_trips is None else replace(trip, most=max(most_trips - 1, 0)))
                except Halted:
                    self.values = dict(tested)
            kept = active if varies(active) else True
            again = [(trip, binary(code, operator.add, trip, 1, wrap=True))]
            again += [(staying, code.both(active, self.values[_GOING]))] if isinstance(staying, Number) else []
            for name, value in zip(carried, at_top, strict=True):
                now = self.values.get(name, tested[name])
                _check_same_sort(name, value, now)
                pairs = zip(numbers_in(value), numbers_in(now), numbers_in(tested[name]), strict=True)
                again += [(phi, select(code, kept, new, old)) for phi, new, old in pairs]
            gone = {key: value for key, value in self.values.items() if isinstance(key, (Label, _Returned))}
            brought = {}
            for key, value in gone.items():
                news = [code.widest(number) for number in numbers_in(value)]
                brought[key] = [looping(replace(new, code=new.code.type(None))) for new in news]
                again += [(phi, select(code, kept, new, phi)) for phi, new in zip(brought[key], news, strict=True)]
            for phi, value in again:
                phi.code.add_incoming(code.cast(value, phi.kind, phi.varies), builder.block)
            builder.branch(top)
        builder.position_at_end(leave)
        code.next_block()
        self.values = tested | {name: name.unset() for name in sets}
        self.values |= {name: mapped(tested[name], lambda number: number) for name in carried}
        for key, value in gone.items():
            self.values[key] = mapped(value, lambda _, phis=iter(brought[key]): next(phis))  # type: ignore[misc]  # noqa: B008
        self._see_who_goes_on()


def _check_same_sort(name: Name, start: Any, now: Any) -> None:
    if shape_of(start) != shape_of(known(now)):
        raise mistake(f"{name.text} becomes another sort of thing in this loop", "start it as what it will be")
    for was, becomes in zip(numbers_in(start), numbers_in(now), strict=True):
        kind = kind_of(becomes)
        if KINDS.index(kind) > KINDS.index(was.kind):
            start_as = {"int": "0", "float": "0.0", "Real": "Real(0)"}[kind.__name__]
            raise mistake(f"{name.text} becomes a wider kind of number in this loop", f"start it like {start_as}")
        if was.kind is KINDS[-1] and not was.loose and (kind is not was.kind or getattr(becomes, "loose", False)):
            raise mistake(f"{name.text} starts as a Real, and may not stay one", "put Real(...) round its new value")
