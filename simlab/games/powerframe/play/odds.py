"""What `auto` expects of a blow. Detailed criticals are reckoned as if they were basic ones."""

from simlab.engine.lanes import Ints, Reals, highest, ints, reals, rule, within
from simlab.games.powerframe.play.state import LEAST_EDGE, MOST_EDGE, ODDS_SCALE, Blow, Book

_CRITICAL_STEPS = 3
TINY = 1e-4


@rule
def chance(book: Book, edge: Ints) -> Reals:
    """Of winning an opposed roll."""
    return reals(book.odds[within(edge, LEAST_EDGE, MOST_EDGE) - LEAST_EDGE].wins) * (1 / ODDS_SCALE)


@rule
def _excess(book: Book, edge: Ints) -> Reals:
    tabled = reals(book.odds[within(edge, LEAST_EDGE, MOST_EDGE) - LEAST_EDGE].excess) * (1 / ODDS_SCALE)
    return tabled + highest(edge - MOST_EDGE, 0)


@rule
def share_if_hit(book: Book, blow: Blow, criticals: Ints) -> Reals:
    """How much of the job a hit does, on average."""
    edge = blow.damage - blow.toughness + criticals * book.numbers.critical_damage
    return (_excess(book, edge) - _excess(book, edge - blow.room)) / blow.room


@rule
def share(book: Book, blow: Blow, attack_bonus: Ints) -> Reals:
    """How much of the job an attack does, on average. Never quite 0, so that it can divide."""
    numbers, edge = book.numbers, blow.attack - blow.avoid + attack_bonus + 1
    total, before, needed = reals(TINY), reals(0), numbers.hit_margin
    criticals = ints(0)
    for _ in range(_CRITICAL_STEPS):
        now = share_if_hit(book, blow, criticals)
        total += chance(book, edge - needed) * (now - before)
        criticals += 1
        before, needed = now, criticals * numbers.critical_margin
    return total
