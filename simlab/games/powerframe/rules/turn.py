"""Starting a fight, the order of turns, and one step of a turn."""

from simlab.engine import turns
from simlab.engine.dice import moment
from simlab.engine.journal import shown, tell
from simlab.engine.rules import rule
from simlab.games.powerframe.rules import choices, effects, field
from simlab.games.powerframe.rules.attack import attack
from simlab.games.powerframe.rules.rolls import blow_of, open_ended, penalty
from simlab.games.powerframe.rules.state import ORDER_ROLL, TIE_DIE, Arena, Fighter

_AHEAD_OF_ALL = 10_000


@rule
def _roll_order(arena: Arena) -> None:
    """Roll Wits for the round that is starting, and give the turn to the first."""
    numbers, fight = arena.rules.numbers, arena.fight
    for fighter in arena.fighters:
        if fighter.hp > 0:
            wits, ahead = fighter.wits - penalty(fighter, numbers), fighter.unseen and numbers.hidden_act_first
            total = wits + open_ended(moment(fight, fight.round, fighter.seat, -1), ORDER_ROLL, numbers)
            tell(t"{fighter} rolls Wits {wits} + {shown()} = {total} for order{ahead:|, and is hidden}.")
            wins_ties = numbers.heroes_win_ties and turns.is_hero(arena, fighter)
            fighter.initiative = 2 * total + (1 if wins_ties else 0) + (_AHEAD_OF_ALL if ahead else 0)
    turns.draw_tie_breaks(arena, -1 - fight.round, TIE_DIE)
    turns.hand_out_tickets(arena)
    fight.round -= 1  # `next_round` counts it again
    turns.next_round(arena)


@rule
def begin(arena: Arena) -> None:
    for fighter in arena.fighters:
        fighter.hp, fighter.fortune_left, fighter.unseen = fighter.health, fighter.fortune, fighter.hidden
        if not turns.is_hero(arena, fighter):
            fighter.place = arena.rules.numbers.distance
    choices.fight_begins(arena)
    turns.draw_lots(arena)
    arena.fight.round = 1
    _roll_order(arena)


@rule
def _act(arena: Arena, me: Fighter) -> bool:
    """Move, if it may, and make one attack. Returns whether it could attack."""
    book, now = arena.rules, turns.turn_moment(arena.fight)
    if book.lasting and me.hp == 0:
        return False
    if book.grapples and me.immobile and me.held_turns > 0:
        tell(t"{me} is held fast.")
        return False
    if book.field:
        moved = field.may_move(book, arena.fight, me) and field.walk(arena, now, me, choices.move(arena, me))
        if (moved and not book.numbers.attack_after_moving) or field.gap_to_nearest(arena, me) > me.reach:
            return False
    foe = arena.fighters[me.seat ^ 1] if len(arena.fighters) == 2 else choices.target(arena, me)
    attack(arena, now, blow_of(me, foe, choices.aim(arena, me, foe), book.numbers))
    return True


@rule
def step(arena: Arena) -> bool:
    """One attack, with the start of the turn before the first and its end after the last."""
    book, numbers, fight = arena.rules, arena.rules.numbers, arena.fight
    me, this_round = arena.fighters[turns.seat_of(fight.ticket)], fight.round
    if book.lasting and fight.beat == 0:
        effects.start_of_turn(arena, me)
    attacked = _act(arena, me)
    fight.beat += 1
    turn_over = not attacked or fight.beat >= numbers.attacks_per_turn
    if book.lasting and turn_over:
        effects.end_of_turn(me, numbers)
    turns.pass_turn(arena, turn_over)
    if book.order_each_round and this_round < fight.round <= numbers.round_limit:
        _roll_order(arena)
    if ended := turns.settle(fight, numbers.round_limit):
        turns.credit_survivors(arena)
    return ended
