"""Turn order and the ending, for games in which two sides' fighters act one after another.

A ticket is `place * MAX_SEATS + seat`, so that the least of some tickets is the first in order, and names its owner.
"""

from collections.abc import Iterator
from typing import Annotated

from simlab.engine import falls
from simlab.engine.arena import DRAW, HEROES_WIN, MAX_SEATS, NOBODY, VILLAINS_WIN, AnyArena, Fight, Fighters, credit
from simlab.engine.dice import Moment, die, moment
from simlab.engine.records import Gauge, Record
from simlab.engine.rules import LARGEST, known_between, rule

TICKETS = MAX_SEATS * MAX_SEATS
LAST_TICKET = TICKETS - 1
Count = Annotated[int, range(MAX_SEATS + 1)]
SURVIVED = 0
"""Every game's first tally."""
_LOT_BEAT = -LARGEST


class Combatant(falls.Watched):
    """A fighter that takes turns. List it before the sheet, as in `class Fighter(Combatant, Sheet)`."""

    hp: Annotated[int, Gauge("HP")]
    """It is standing while this is above 0."""
    initiative: int
    tie_break: int
    ticket: int
    lot: int
    """A ticket that has nothing to do with the order of turns. The lower lot is picked among equals."""


class Skirmish(Fight):
    """A fight between two sides of combatants."""

    heroes_up: Count
    villains_up: Count
    ticket: int
    """Whose turn it is."""
    beat: int
    """Steps so far in this turn."""


@rule
def _ticket(place: int, fighter: Record) -> int:
    return known_between(place * MAX_SEATS + fighter.seat, 0, LAST_TICKET)


@rule
def seat_of(ticket: int) -> int:
    return ticket & (MAX_SEATS - 1)


@rule
def _one_more(fighters: int, counts: bool) -> int:
    return known_between(fighters + counts, 0, MAX_SEATS)


@rule
def is_hero(arena: AnyArena, fighter: Record) -> bool:
    return fighter.seat < arena.heroes


@rule
def are_foes(arena: AnyArena, fighter: Record, other: Record) -> bool:
    return is_hero(arena, fighter) != is_hero(arena, other)


@rule
def standing_foes[R: Combatant](arena: AnyArena, me: R) -> Iterator[R]:
    for other in arena.fighters:
        if other.hp > 0 and are_foes(arena, me, other):
            yield other


@rule
def standing_allies[R: Combatant](arena: AnyArena, me: R) -> Iterator[R]:
    for other in arena.fighters:
        if other.hp > 0 and other is not me and not are_foes(arena, me, other):
            yield other


@rule
def least_by_lot(ranked: Iterator[tuple[int, int]]) -> int:
    """Of pairs of a number and a lot: the seat of the least number's, and of equals the lower lot's. Or NOBODY."""
    least, chosen = LARGEST, TICKETS
    for number, lot in ranked:
        if number <= least:
            chosen = lot if number < least else min(lot, chosen)
        least = min(least, number)
    return seat_of(chosen) if chosen < TICKETS else NOBODY


@rule
def weakest_foe[R: Combatant](arena: AnyArena, me: R) -> R:
    """The standing foe with the least HP; of equals, by lot."""
    weakest: R = arena.fighters[least_by_lot((foe.hp, foe.lot) for foe in standing_foes(arena, me))]
    return weakest


@rule
def draw_tie_breaks(arena: AnyArena, beat: int, purpose: int) -> None:
    """Give each fighter a different `tie_break` from 1 up, with every order equally likely."""
    fighters: Fighters[Combatant] = arena.fighters
    for fighter in fighters:
        place = die(moment(arena.fight, 0, fighter.seat, beat), purpose, fighter.seat + 1) if fighter.seat else 1
        for seat in range(fighter.seat):
            earlier = fighters[seat]
            earlier.tie_break = _one_more(earlier.tie_break, earlier.tie_break >= place)
        fighter.tie_break = place


@rule
def draw_lots(arena: AnyArena) -> None:
    """Once a fight, before any tie-breaks. In a duel there are no equals to pick among."""
    several = len(arena.fighters) > 2
    if several:
        draw_tie_breaks(arena, _LOT_BEAT, 0)
    for fighter in arena.fighters:
        fighter.lot = _ticket(fighter.tie_break - 1 if several else 0, fighter)


@rule
def hand_out_tickets(arena: AnyArena) -> None:
    """The highest `initiative` goes first, and the lower `tie_break` wins a tie."""
    for me in arena.fighters:
        place = 0
        for other in arena.fighters:
            wins_tie = other.initiative == me.initiative and other.tie_break < me.tie_break
            place = _one_more(place, other.initiative > me.initiative or wins_tie)
        me.ticket = _ticket(place, me)


@rule
def pass_turn(arena: AnyArena, passing: bool = True) -> None:
    """Count who is standing and, if `passing` and both sides still are, go on to the next of them."""
    falls.note_falls(arena)
    fight, wait, heroes_up, villains_up = arena.fight, TICKETS, 0, 0
    after = (fight.ticket + 1) & LAST_TICKET
    for fighter in arena.fighters:
        if fighter.hp > 0:
            wait = min(wait, (fighter.ticket - after) & LAST_TICKET)
        if is_hero(arena, fighter):
            heroes_up = _one_more(heroes_up, fighter.hp > 0)
        else:
            villains_up = _one_more(villains_up, fighter.hp > 0)
    fight.heroes_up, fight.villains_up = (
        known_between(heroes_up, 0, MAX_SEATS),
        known_between(villains_up, 0, MAX_SEATS),
    )
    if passing and heroes_up and villains_up:
        ticket = (after + wait) & LAST_TICKET
        fight.round += ticket <= fight.ticket
        fight.ticket, fight.beat = ticket, 0


@rule
def next_round(arena: AnyArena) -> None:
    """Give the turn to the first in order."""
    arena.fight.ticket = LAST_TICKET
    pass_turn(arena)


@rule
def start_turns(arena: AnyArena) -> None:
    """Once each `hp` and `initiative` is set: draw lots, settle ties at random, and start round 1."""
    draw_lots(arena)
    draw_tie_breaks(arena, -1, 0)
    hand_out_tickets(arena)
    next_round(arena)


@rule
def turn_moment(fight: Skirmish) -> Moment:
    """The dice of this step of this turn."""
    return moment(fight, fight.round, seat_of(fight.ticket), fight.beat)


@rule
def settle(fight: Skirmish, last_round: int) -> bool:
    """After `pass_turn`: whether a side has fallen, or time has run out."""
    if fight.heroes_up and fight.villains_up and fight.round <= last_round:
        return False
    fight.outcome = HEROES_WIN if not fight.villains_up else VILLAINS_WIN if not fight.heroes_up else DRAW
    fight.round = min(fight.round, last_round)
    falls.note_ending(fight.outcome)
    return True


@rule
def credit_survivors(arena: AnyArena) -> None:
    for fighter in arena.fighters:
        credit(fighter.seat, SURVIVED, fighter.hp > 0)
