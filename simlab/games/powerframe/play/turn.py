"""Starting a fight, the order of turns, and one step of a turn."""

from simlab.engine import turns
from simlab.engine.arena import luck
from simlab.engine.dice import moment
from simlab.engine.journal import tell
from simlab.engine.lanes import Mask, anywhere, ints, one_if, rule, where
from simlab.games.powerframe.play import effects, tactics
from simlab.games.powerframe.play.attack import attack
from simlab.games.powerframe.play.field import close_in, gap
from simlab.games.powerframe.play.rolls import blow_of, open_ended, penalty
from simlab.games.powerframe.play.state import NOBODY, ORDER_ROLL, TIE_DIE, Arena

_AHEAD_OF_ALL = 10_000


@rule
def _roll_order(arena: Arena, mask: Mask) -> None:
    """Roll Wits for the round that is starting, and give the turn to the first."""
    numbers, fight = arena.rules.numbers, arena.fight
    for seat in range(len(arena.fighters)):
        fighter = arena.fighters[seat]
        rolling, wits = mask & (fighter.hp > 0), fighter.wits - penalty(fighter, numbers)
        total = wits + open_ended(rolling, moment(luck(fight), fight.round, seat, -1), ORDER_ROLL, numbers)
        ahead = fighter.unseen & numbers.hidden_act_first
        tell(rolling, "{:name} rolls Wits {} + {dice} = {} for order{:|, and is hidden}.", seat, wits, total, ahead)
        wins_ties = numbers.heroes_win_ties & (ints(seat) < arena.heroes)
        fighter.initiative = total + total + one_if(wins_ties) + where(ahead, _AHEAD_OF_ALL, 0)
    turns.draw_tie_breaks(arena.fighters, luck(fight), -1 - fight.round, TIE_DIE)
    turns.hand_out_tickets(arena.fighters, mask)
    fight.round -= one_if(mask)
    fight.ticket = where(mask, turns.LAST_TICKET, fight.ticket)
    turns.pass_turn(arena, mask)


@rule
def begin(arena: Arena, fresh: Mask) -> None:
    book = arena.rules
    for seat in range(len(arena.fighters)):
        fighter = arena.fighters[seat]
        fighter.hp = where(fresh, fighter.health, fighter.hp)
        fighter.fortune_left = where(fresh, fighter.fortune, fighter.fortune_left)
        fighter.unseen = where(fresh, fighter.hidden, fighter.unseen)
        fighter.stun, fighter.bleed = where(fresh, 0, fighter.stun), where(fresh, 0, fighter.bleed)
        fighter.held_turns = where(fresh, 0, fighter.held_turns)
        fighter.held_off_by = where(fresh, NOBODY, fighter.held_off_by)
        fighter.place = where(fresh, book.numbers.distance * int(seat >= arena.heroes), fighter.place)
    if book.any_auto and len(arena.fighters) > 2:
        tactics.size_up(arena, fresh)
    turns.draw_lots(arena.fighters, fresh, luck(arena.fight))
    arena.fight.round = where(fresh, 1, arena.fight.round)
    _roll_order(arena, fresh)


@rule
def step(arena: Arena, live: Mask) -> Mask:
    """One attack, with the start of the turn before the first and its end after the last."""
    book, numbers, fight = arena.rules, arena.rules.numbers, arena.fight
    dice, starting, this_round = turns.turn_dice(fight, live), live & (fight.beat == 0), fight.round
    me, acting = arena.fighters[turns.seat_of(fight.ticket)], live
    if book.lasting:
        effects.start_of_turn(arena, starting, me)
        helpless = live & (me.hp > 0) & me.immobile & (me.held_turns > 0)
        tell(helpless, "{:name} is held fast.", me.seat)
        acting &= (me.hp > 0) & ~helpless
    foe = arena.fighters[1 - me.seat if len(arena.fighters) == 2 else tactics.choose_target(arena, live, dice, me)]
    if book.field:
        moved = close_in(arena, acting & starting, dice, me, foe)
        acting &= (gap(me, foe) <= me.reach) & (numbers.attack_after_moving | ~moved)
    aim = tactics.choose_aim(arena, acting, me, foe)
    fight.actor, fight.target, fight.aim = me.seat, foe.seat, aim
    attack(arena, acting, dice, blow_of(me, foe, aim, numbers))
    fight.beat += one_if(live)
    ending = live & (~acting | (fight.beat >= numbers.attacks_per_turn))
    if book.lasting:
        effects.end_of_turn(ending, me, numbers)
    turns.pass_turn(arena, ending)
    if book.order_each_round:
        new_round = live & (fight.round > this_round) & (fight.round <= numbers.round_limit)
        if anywhere(new_round):
            tell(new_round, "{:round}", fight.round)
            _roll_order(arena, new_round)
    return turns.settle(fight, live, numbers.round_limit)
