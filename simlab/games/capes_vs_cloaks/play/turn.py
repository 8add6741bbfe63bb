"""A fight from initiative to the last blow. One step is one action, by whoever is next in each lane."""

from simlab.engine.arena import DRAW, HEROES_WIN, VILLAINS_WIN, luck
from simlab.engine.dice import Dice, moment, roll_sum
from simlab.engine.journal import tell
from simlab.engine.lanes import Ints, Mask, anywhere, ints, lowest, one_if, rule, where
from simlab.engine.turns import LAST_TICKET, TICKETS, draw_lots, hand_out_tickets, seat_of, ticket_after, wait_for
from simlab.games.capes_vs_cloaks.play.effects import take_action
from simlab.games.capes_vs_cloaks.play.holds import break_free, is_held
from simlab.games.capes_vs_cloaks.play.script import if_usable, scripted_action, scripted_target, situation
from simlab.games.capes_vs_cloaks.play.state import LOT_DIE, NOBODY, NOTHING, SUMMED_DICE, Arena, Fighter


@rule
def _enter(fresh: Mask, fighter: Fighter) -> None:
    fighter.hp = where(fresh, fighter.full_hp, fighter.hp)
    fighter.energy = where(fresh, fighter.full_energy, fighter.energy)
    fighter.winds_left = where(fresh, fighter.winds, fighter.winds_left)
    fighter.buffer = where(fresh, 0, fighter.buffer)
    fighter.partner = where(fresh, NOBODY, fighter.partner)
    fighter.read = where(fresh, NOBODY, fighter.read)
    fighter.creature_until = where(fresh, 0, fighter.creature_until)
    fighter.dodging &= ~fresh
    fighter.controlled &= ~fresh


@rule
def _roll_initiative(arena: Arena, fresh: Mask) -> None:
    numbers = arena.rules.numbers
    for seat in range(len(arena.fighters)):
        fighter, dice = arena.fighters[seat], moment(luck(arena.fight), 0, seat, 0)
        rolled = roll_sum(fresh, dice, SUMMED_DICE, numbers.initiative_dice, numbers.initiative_sides)
        fighter.initiative = rolled + fighter.reflex
        tell(fresh, "{:name} ({} HP, {} Energy) rolls initiative: {dice} + Reflex {} = {}.",
             seat, fighter.hp, fighter.energy, fighter.reflex, fighter.initiative)  # fmt: skip
    draw_lots(arena.fighters, luck(arena.fight), 0, LOT_DIE)
    hand_out_tickets(arena.fighters, fresh)


@rule
def _pass_turn(arena: Arena, passing: Mask) -> None:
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
def begin(arena: Arena, fresh: Mask) -> None:
    fight = arena.fight
    for seat in range(len(arena.fighters)):
        _enter(fresh, arena.fighters[seat])
    fight.round, fight.ticket = where(fresh, 0, fight.round), where(fresh, LAST_TICKET, fight.ticket)
    _roll_initiative(arena, fresh)
    _pass_turn(arena, fresh)


@rule
def _second_wind(mask: Mask, me: Fighter) -> None:
    taking = mask & (me.winds_left > 0) & (me.energy < me.second_wind_below)
    if anywhere(taking):
        me.energy = where(taking, lowest(me.energy + me.wind_energy, me.full_energy), me.energy)
        me.winds_left -= one_if(taking)
        tell(taking, "{:name} takes a Second Wind, and has {} Energy.", me.seat, me.energy)


@rule
def _open_turn(arena: Arena, opening: Mask, me: Fighter, dice: Dice) -> tuple[Mask, Mask]:
    """All that comes before the first action. Returns where that action is forced, and where it is used up."""
    forced, struggling = opening & me.controlled, opening & is_held(me)
    arena.fight.began_controlled = where(opening, forced, arena.fight.began_controlled)
    if anywhere(opening & (me.dodging | me.controlled)):
        me.dodging &= ~opening
        me.controlled &= ~opening
    _second_wind(opening, me)
    if anywhere(struggling):
        break_free(arena, struggling, me, dice)
    used_up = struggling & arena.rules.numbers.breaking_free_takes_action
    return forced & ~used_up, used_up


@rule
def _choose(arena: Arena, choosing: Mask, me: Fighter, target: Fighter, forced: Mask, pushing: Mask) -> Ints:
    energy = me.energy - where(pushing, arena.rules.numbers.push_cost, 0)
    bars = situation(arena, me, target, pushing)
    own = scripted_action(arena, choosing & ~forced, me, energy, bars)
    if anywhere(forced):
        tell(forced, "{:name} is controlled, and must attack an ally.", me.seat)
        choosing &= target.seat != NOBODY
        own = where(forced & choosing, if_usable(arena, me.blast, energy, bars), own)
    return where(choosing & ~pushing & (own == NOTHING), if_usable(arena, me.punch, energy, bars), own)


@rule
def _may_push(arena: Arena, me: Fighter) -> Mask:
    numbers, fight = arena.rules.numbers, arena.fight
    return (
        me.pushes
        & (fight.beat < me.free_actions + numbers.pushes_per_turn)
        & (me.energy - numbers.push_cost >= me.cheapest)
        & (numbers.controlled_may_push | ~fight.began_controlled)
        & (numbers.dodge_with_push | ~me.dodging)
    )


@rule
def _end_of_fight(arena: Arena, live: Mask) -> Mask:
    fight, limit = arena.fight, arena.rules.numbers.round_limit
    won, lost, drawn = fight.villains_up == 0, fight.heroes_up == 0, fight.round > limit
    fight.outcome = where(live, where(won, HEROES_WIN, where(lost, VILLAINS_WIN, DRAW)), fight.outcome)
    fight.round = lowest(fight.round, limit)
    return live & (won | lost | drawn)


@rule
def step(arena: Arena, live: Mask) -> Mask:
    fight = arena.fight
    me = arena.fighters[seat_of(fight.ticket)]
    dice = moment(luck(fight), fight.round, me.seat, fight.beat)
    tell(live, "{:round}", fight.round)
    forced, used_up = _open_turn(arena, live & (fight.beat == 0), me, dice)
    choosing, pushing = live & ~used_up, fight.beat >= me.free_actions

    target = arena.fighters[scripted_target(arena, choosing, me, forced, dice)]
    own = _choose(arena, choosing, me, target, forced, pushing)
    tell(choosing & ~pushing & (own == NOTHING), "{:name} can take no action.", me.seat)
    take_action(arena, me, target, own, pushing, dice)
    if anywhere(arena.rules.numbers.second_wind_any_time):
        _second_wind(live, me)
        _second_wind((fight.target_spent > 0) & (target.hp > 0), target)

    fight.beat += one_if(live)
    goes_on = (fight.beat < me.free_actions) | (_may_push(arena, me) & ~(pushing & (own == NOTHING)))
    _pass_turn(arena, live & ~goes_on)
    return _end_of_fight(arena, live)
