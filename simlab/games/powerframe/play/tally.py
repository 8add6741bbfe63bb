"""What each fighter did, added up over fights."""

from simlab.engine.arena import Ledger, credit
from simlab.engine.lanes import Ints, Mask, ints, rule
from simlab.engine.turns import tally_survivors
from simlab.games.powerframe.play.state import Arena

COLUMNS = (
    "survived",
    "damage_dealt",
    "damage_taken",
    "attacks",
    "hits",
    "criticals",
    "takedowns",
    "fortune_spent",
    "criticals_faced",
    "criticals_averted",
    "used Wound",
    "used Subdue",
    "used Grapple",
    "used Push",
)
DETAILED_COLUMNS = ("fatal_criticals", "fatal_and_deep", "bloodless_criticals", "bloodless_and_mild")
"""These follow, under detailed criticals."""
STEALTH_COLUMNS = ("stealth_attacks", "stealth_criticals", "stealth_takedowns")
"""These come last, if anyone is hidden."""
DEALT, TAKEN, ATTACKS, HITS, CRITICALS, TAKEDOWNS, FORTUNE, FACED, AVERTED, FIRST_AIM = range(1, 11)
FATAL, FATAL_AND_DEEP, BLOODLESS, BLOODLESS_AND_MILD = range(len(COLUMNS), len(COLUMNS) + len(DETAILED_COLUMNS))


@rule
def _count(ledger: Ledger, mask: Mask, seat: Ints, column: int) -> None:
    credit(ledger, mask, seat, ints(column), ints(1))


@rule
def _add(ledger: Ledger, mask: Mask, seat: Ints, column: int, amount: Ints) -> None:
    credit(ledger, mask & (amount > 0), seat, ints(column), amount)


@rule
def tally(arena: Arena, live: Mask, ended: Mask, ledger: Ledger) -> None:
    fight, actor, target = arena.fight, arena.fight.actor, arena.fight.target
    tally_survivors(arena, live, ended, ledger)
    _add(ledger, live, actor, DEALT, fight.health_taken)
    _add(ledger, live, target, TAKEN, fight.health_taken)
    _add(ledger, live, actor, TAKEN, fight.bled)
    _count(ledger, fight.attacked, actor, ATTACKS)
    credit(ledger, fight.attacked, actor, fight.aim + FIRST_AIM, ints(1))
    _count(ledger, fight.hit, actor, HITS)
    _count(ledger, fight.critical, actor, CRITICALS)
    _count(ledger, fight.takedown, actor, TAKEDOWNS)
    _count(ledger, fight.threatened, target, FACED)
    _count(ledger, fight.threatened & ~fight.critical, target, AVERTED)
    for seat in range(len(arena.fighters)):
        _add(ledger, ended, ints(seat), FORTUNE, arena.fighters[seat].fortune - arena.fighters[seat].fortune_left)
    if arena.rules.detailed:
        _count(ledger, fight.fatal, actor, FATAL)
        _count(ledger, fight.fatal & fight.deep, actor, FATAL_AND_DEEP)
        _count(ledger, fight.bloodless, actor, BLOODLESS)
        _count(ledger, fight.bloodless & fight.mild, actor, BLOODLESS_AND_MILD)
    if arena.rules.any_hidden:
        first = BLOODLESS_AND_MILD + 1 if arena.rules.detailed else FATAL
        _count(ledger, fight.by_stealth, actor, first)
        _count(ledger, fight.by_stealth & fight.critical, actor, first + 1)
        _count(ledger, fight.by_stealth & fight.takedown, actor, first + 2)
