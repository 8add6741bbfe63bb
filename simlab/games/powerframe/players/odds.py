"""What `auto` expects of a blow. Detailed criticals are reckoned as if they were basic ones."""

from simlab.engine.rules import Real, rule, within
from simlab.games.powerframe.rules.state import LEAST_EDGE, MOST_EDGE, ODDS_SCALE, Blow, Book

_TINY = 1e-4


@rule
def chance(book: Book, edge: int) -> Real:
    """Of winning an opposed roll."""
    return Real(book.odds[within(edge, LEAST_EDGE, MOST_EDGE) - LEAST_EDGE].wins) * (1 / ODDS_SCALE)


@rule
def _excess(book: Book, edge: int) -> Real:
    tabled = Real(book.odds[within(edge, LEAST_EDGE, MOST_EDGE) - LEAST_EDGE].excess) * (1 / ODDS_SCALE)
    return tabled + (max(edge, MOST_EDGE) - MOST_EDGE)


@rule
def share_if_hit(book: Book, blow: Blow, criticals: int) -> Real:
    """How much of the job a hit does, on average."""
    edge = blow.damage - blow.toughness + criticals * book.numbers.critical_damage
    return (_excess(book, edge) - _excess(book, edge - blow.room)) / blow.room


@rule
def share(book: Book, blow: Blow, attack_bonus: int = 0) -> Real:
    """How much of the job an attack does, on average. Never quite 0, so that it can divide."""
    numbers, edge = book.numbers, blow.attack - blow.avoid + attack_bonus + 1
    total, before = Real(_TINY), Real(0)
    for criticals in 0, 1, 2:
        now = share_if_hit(book, blow, criticals)
        needed = criticals * numbers.critical_margin if criticals else numbers.hit_margin
        total += chance(book, edge - needed) * (now - before)
        before = now
    return total
