"""Walk the whole-number changes to some house rules: outward from no change, downhill, and in leaps."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from simlab.search.differential import DifferentialEvolution

Point = tuple[int | None, ...]
"""A value for each rule. None is a rule that is off."""
_DOWNHILL, _OUTWARD, _LEAPS = 4, 2, 6
"""The changes of each kind in a batch."""
_SIZE_PRICE = 0.003
"""In score, for going downhill: of two changes that come as near, go on from the smaller."""


class Axis(NamedTuple):
    name: str
    now: int | None
    least: int
    most: int

    def size(self, value: int | None) -> float:
        """A change as a share of the present value, or from 0, of `most`. Switching a rule on counts 1."""
        if value is None or self.now is None:
            return float(value != self.now)
        return abs(value - self.now) / max(self.now or self.most, 1)

    def near(self, value: int | None, strides: bool) -> set[int | None]:
        if value is None or not self.least <= value <= self.most:
            return set(range(self.least, self.most + 1, 1 + (self.most - self.least) // 50))
        steps = [2**k for k in range((self.most - self.least).bit_length() if strides else 1)]
        return {self.now} | {min(max(value + way * step, self.least), self.most) for step in steps for way in (-1, 1)}

    def between(self, value: int | None, further: int | None) -> bool:
        """Whether `value` is on the way from the present value to `further`."""
        if value is None or further is None or self.now is None:
            return value in (self.now, further)
        return min(self.now, further) <= value <= max(self.now, further)


class RuleSearch:
    def __init__(self, axes: Sequence[Axis], seed: int = 0) -> None:
        self._leaps = DifferentialEvolution([(axis.least, axis.most) for axis in axes], seed)
        self.axes, self.origin = axes, tuple(axis.now for axis in axes)
        self.misses: dict[Point, float] = {}

    def size(self, point: Point) -> float:
        return sum(axis.size(value) for axis, value in zip(self.axes, point, strict=True))

    def _cost(self, point: Point, miss: float) -> float:
        return max(miss, 0) + _SIZE_PRICE * self.size(point)

    def changes(self, point: Point) -> dict[str, int | None]:
        return {axis.name: value for axis, value in zip(self.axes, point, strict=True) if value != axis.now}

    def contains(self, larger: Point, smaller: Point) -> bool:
        return larger != smaller and all(a.between(s, b) for a, s, b in zip(self.axes, smaller, larger, strict=True))

    def _near(self, point: Point, strides: bool) -> Iterator[Point]:
        for k, axis in enumerate(self.axes):
            for value in sorted(axis.near(point[k], strides) - {point[k]}, key=str):
                yield (*point[:k], value, *point[k + 1 :])

    def fixes(self, inside: float) -> list[Point]:
        """Those at least that far inside the targets, smallest first, less any that contain a smaller one."""
        met = sorted(
            (p for p, miss in self.misses.items() if miss <= -inside), key=lambda p: (self.size(p), self.misses[p])
        )
        return [point for point in met if not any(self.contains(point, other) for other in met)]

    def explore(
        self,
        misses: Callable[[Sequence[Point]], Sequence[float]],
        go_on: Callable[[], bool],
        wanted: int,
        inside: float,
    ) -> None:
        """Until `go_on` says no, or no change is left that could be among the `wanted` smallest fixes."""
        outward: list[tuple[float, str, Point]] = []
        downhill: list[tuple[float, str, Point]] = []
        batch = [self.origin]
        while batch:
            for point, miss in zip(batch, misses(batch), strict=True):
                self.misses[point] = miss
                for near in self._near(point, False):
                    heapq.heappush(outward, (self.size(near), str(near), near))
                for near in self._near(point, True):
                    heapq.heappush(downhill, (self._cost(near, miss), str(near), near))
            self._leaps.tell(lambda point: self._cost(point, self.misses[point]))
            if not go_on():
                return
            fixes, batch = self.fixes(inside), []
            bound = self.size(fixes[wanted - 1]) if len(fixes) >= wanted else float("inf")
            for queue, full in (downhill, _DOWNHILL), (outward, _DOWNHILL + _OUTWARD):
                while queue and len(batch) < full:
                    point = heapq.heappop(queue)[2]
                    new = point not in self.misses and point not in batch
                    if new and self.size(point) <= bound and not any(self.contains(point, fix) for fix in fixes):
                        batch.append(point)
            leaps = [self._leaps.ask() for _ in range(_LEAPS if batch else 0)]
            batch = [point for point in dict.fromkeys([*batch, *leaps]) if point not in self.misses]
