"""What the posts leave to the players."""

from collections.abc import Iterator

from simlab.engine.decisions import decision, news
from simlab.engine.turns import standing_foes
from simlab.games.powerframe.rules.field import EDGE, gap
from simlab.games.powerframe.rules.state import GRAPPLE, PUSH, SUBDUE, WOUND, Arena, Contest, Fighter


@news
def fight_begins(arena: Arena) -> None:
    """Everyone is in place, and unhurt."""


@decision
def move(arena: Arena, me: Fighter) -> Iterator[int]:
    """The hexes that it tries to go, above 0 toward the villains' end. A Hold-Off may still stop it."""
    for hexes in range(max(-me.speed, -EDGE - me.place), min(me.speed, EDGE - me.place) + 1):  # noqa: UP028
        yield hexes


@decision
def target(arena: Arena, me: Fighter) -> Iterator[Fighter]:
    for foe in standing_foes(arena, me):
        if gap(me, foe) <= me.reach:
            yield foe


@decision
def aim(arena: Arena, me: Fighter, foe: Fighter) -> Iterator[int]:
    if me.wounds:
        yield WOUND
    if me.subdues:
        yield SUBDUE
    if arena.rules.grapples:
        yield GRAPPLE
    if arena.rules.pushes:
        yield PUSH


@decision
def spend_fortune(arena: Arena, me: Fighter, contest: Contest) -> Iterator[bool]:
    """Whether it rolls its own die again."""
    yield False
    yield True
