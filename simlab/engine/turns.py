"""Turn order, for games in which fighters act one after another.

A ticket is `place * MAX_SEATS + seat`, so that sorting tickets gives the order and each names its owner.
"""

from typing import Any

from simlab.engine.arena import DRAW, HEROES_WIN, MAX_SEATS, VILLAINS_WIN, Arena, Fight, Ledger, credit, luck
from simlab.engine.dice import Dice, moment, roll
from simlab.engine.journal import tell
from simlab.engine.lanes import LARGEST, Ints, Mask, ints, lowest, one_if, rule, where
from simlab.engine.records import Record, Table

TICKETS = MAX_SEATS * MAX_SEATS
LAST_TICKET = TICKETS - 1
LOT_BEAT = -LARGEST


@rule
def draw_tie_breaks(fighters: Table[Any], luck: Dice, beat: Ints | int, purpose: int) -> None:
    """Set each `tie_break` to a different number, with every order equally likely."""
    for seat in range(len(fighters)):
        place = roll(moment(luck, 0, seat, beat), purpose, seat + 1)
        fighters[seat].tie_break = place
        for earlier in range(seat):
            fighters[earlier].tie_break += one_if(fighters[earlier].tie_break >= place)


@rule
def draw_lots(fighters: Table[Any], mask: Mask, luck: Dice) -> None:
    """Set each `lot`, a ticket that has nothing to do with the order of turns. The lower is picked among equals."""
    if len(fighters) > 2:
        draw_tie_breaks(fighters, luck, LOT_BEAT, 0)
    for seat in range(len(fighters)):
        place = fighters[seat].tie_break - 1 if len(fighters) > 2 else ints(0)
        fighters[seat].lot = where(mask, place * MAX_SEATS + seat, fighters[seat].lot)


@rule
def hand_out_tickets(fighters: Table[Any], mask: Mask) -> None:
    """Set each `ticket`: the highest `initiative` goes first, and the lower `tie_break` wins a tie."""
    for seat in range(len(fighters)):
        me, place = fighters[seat], ints(0)
        for other_seat in range(len(fighters)):
            other = fighters[other_seat]
            place += one_if(other.initiative + one_if(other.tie_break < me.tie_break) > me.initiative)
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


class Combatant(Record):
    """A fighter that takes turns. List it before the sheet, as in `class Fighter(Combatant, Sheet)`."""

    hp: Ints
    """It is standing while this is above 0."""
    initiative: Ints
    tie_break: Ints
    lot: Ints
    ticket: Ints


class Skirmish(Fight):
    """A fight between two sides of combatants."""

    heroes_up: Ints
    villains_up: Ints
    ticket: Ints
    """Whose turn it is."""
    beat: Ints
    """Steps so far in this turn."""


@rule
def pass_turn(arena: Arena[Any, Any, Any], passing: Mask) -> None:
    """Count who is standing, and where `passing`, go on to the next of them."""
    fight = arena.fight
    current, wait, standing, heroes_up = fight.ticket, ints(TICKETS), ints(0), ints(0)
    for seat in range(len(arena.fighters)):
        fighter = arena.fighters[seat]
        if seat == arena.heroes:
            heroes_up = standing
        standing += one_if(fighter.hp > 0)
        wait = where(fighter.hp > 0, lowest(wait, wait_for(fighter.ticket, current)), wait)
    fight.heroes_up, fight.villains_up = heroes_up, standing - heroes_up
    passing &= (heroes_up > 0) & (standing > heroes_up)
    fight.ticket = where(passing, ticket_after(current, wait), current)
    fight.round += one_if(passing & (fight.ticket <= current))
    fight.beat = where(passing, 0, fight.beat)


@rule
def start_turns(arena: Arena[Any, Any, Any], fresh: Mask) -> None:
    """Once each `hp` and `initiative` is set: settle ties at random, and start round 1."""
    fight = arena.fight
    draw_lots(arena.fighters, fresh, luck(fight))
    draw_tie_breaks(arena.fighters, luck(fight), -1, 0)
    hand_out_tickets(arena.fighters, fresh)
    fight.round, fight.ticket = where(fresh, 0, fight.round), where(fresh, LAST_TICKET, fight.ticket)
    pass_turn(arena, fresh)


@rule
def turn_dice(fight: Any, live: Mask) -> Dice:
    """The dice of this step of this turn. It also tells a replay which round it is."""
    tell(live, "{:round}", fight.round)
    return moment(luck(fight), fight.round, seat_of(fight.ticket), fight.beat)


@rule
def settle(fight: Any, live: Mask, last_round: Ints) -> Mask:
    """After `pass_turn`: the lanes in which a side has fallen, or time has run out."""
    won, lost, drawn = fight.villains_up == 0, fight.heroes_up == 0, fight.round > last_round
    fight.outcome = where(live, where(won, HEROES_WIN, where(lost, VILLAINS_WIN, DRAW)), fight.outcome)
    fight.round = lowest(fight.round, last_round)
    ended: Mask = live & (won | lost | drawn)
    return ended


@rule
def weakest_foe(arena: Arena[Any, Any, Any], seat: Ints) -> Ints:
    """The standing foe with the least HP; of equals, by lot."""
    chosen, least, is_foe = ints(TICKETS), ints(LARGEST), seat >= arena.heroes
    for other in range(len(arena.fighters)):
        if other == arena.heroes:
            is_foe = ~is_foe
        hp, lot = arena.fighters[other].hp, arena.fighters[other].lot
        weaker = is_foe & (hp > 0) & ((hp < least) | ((hp == least) & (lot < chosen)))
        chosen, least = where(weaker, lot, chosen), where(weaker, hp, least)
    return seat_of(chosen)


@rule
def tally_survivors(arena: Arena[Any, Any, Any], live: Mask, ended: Mask, ledger: Ledger) -> None:
    """Credit column 0, "survived"."""
    for seat in range(len(arena.fighters)):
        credit(ledger, ended & (arena.fighters[seat].hp > 0), ints(seat), ints(0), ints(1))
