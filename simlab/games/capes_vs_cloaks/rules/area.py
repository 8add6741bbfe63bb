"""Powers with an area. The action catches other foes, and each of those then gets a step of its own."""

from collections.abc import Iterator

from simlab.engine.arena import NOBODY
from simlab.engine.journal import tell
from simlab.engine.rules import rule
from simlab.engine.turns import are_foes
from simlab.games.capes_vs_cloaks.rules.actions import NOTHING, area_of
from simlab.games.capes_vs_cloaks.rules.field import gap_between
from simlab.games.capes_vs_cloaks.rules.state import Arena, Fighter


@rule
def others_in_area(arena: Arena, target: Fighter, power: int) -> Iterator[Fighter]:
    action = arena.rules.actions[power]
    if action.area > 0:
        for other in arena.fighters:
            stands_by = other.hp > 0 and other is not target and not are_foes(arena, target, other)
            if stands_by and gap_between(target, other) <= area_of(action, power):
                yield other


@rule
def catch_others(arena: Arena, me: Fighter, target: Fighter, power: int) -> None:
    for other in others_in_area(arena, target, power):
        if other is not me:  # as a controlled fighter would be
            other.caught, arena.fight.spreading = True, power


@rule
def next_caught(arena: Arena) -> tuple[int, int]:
    """Take the next victim of an area off the list. Returns its seat, and the power."""
    power, victim, more = arena.fight.spreading, NOBODY, False
    for other in arena.fighters:
        if other.caught and victim == NOBODY:
            victim, other.caught = other.seat, False
        more = more or other.caught
    if not more:
        arena.fight.spreading = NOTHING
    tell(t"{power:action} also catches {victim:name}.")
    return victim, power
