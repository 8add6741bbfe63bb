"""Turn order, for games in which fighters act one after another.

A ticket is `place * MAX_SEATS + seat`, so that sorting tickets gives the order and each names its owner.
"""

from typing import Any

from simlab.engine.arena import MAX_SEATS
from simlab.engine.dice import Dice, moment, roll
from simlab.engine.lanes import Ints, Mask, ints, one_if, rule, where
from simlab.engine.records import Table

TICKETS = MAX_SEATS * MAX_SEATS
LAST_TICKET = TICKETS - 1


@rule
def draw_lots(fighters: Table[Any], luck: Dice, beat: Ints | int, purpose: int) -> None:
    """Set each `lot` to a different number, with every order equally likely."""
    for seat in range(len(fighters)):
        lot = roll(moment(luck, 0, seat, beat), purpose, seat + 1)
        fighters[seat].lot = lot
        for earlier in range(seat):
            fighters[earlier].lot += one_if(fighters[earlier].lot >= lot)


@rule
def hand_out_tickets(fighters: Table[Any], mask: Mask) -> None:
    """Set each `ticket`: the highest `initiative` goes first, and the lower `lot` wins a tie."""
    for seat in range(len(fighters)):
        me, place = fighters[seat], ints(0)
        for other_seat in range(len(fighters)):
            other = fighters[other_seat]
            place += one_if(other.initiative + one_if(other.lot < me.lot) > me.initiative)
        me.ticket = where(mask, place * MAX_SEATS + seat, me.ticket)


@rule
def wait_for(ticket: Ints, current: Ints) -> Ints:
    """How long after `current` a ticket comes up, going round. The least wait acts next."""
    return (ticket - current - 1) & LAST_TICKET


@rule
def ticket_after(current: Ints, wait: Ints) -> Ints:
    return (current + wait + 1) & LAST_TICKET


@rule
def seat_of(ticket: Ints) -> Ints:
    return ticket & (MAX_SEATS - 1)
