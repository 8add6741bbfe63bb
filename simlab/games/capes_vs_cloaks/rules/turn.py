"""A fighter's turn. One step is one action."""

from simlab.engine.arena import MAX_SEATS, NOBODY, credit
from simlab.engine.book import CATALOG_ROWS
from simlab.engine.dice import Moment, hash_early, moment
from simlab.engine.journal import tell
from simlab.engine.rules import LARGEST, rule
from simlab.engine.turns import pass_turn, seat_of
from simlab.games.capes_vs_cloaks.rules import choices
from simlab.games.capes_vs_cloaks.rules.actions import NOTHING, Effect, range_of
from simlab.games.capes_vs_cloaks.rules.area import catch_others, next_caught
from simlab.games.capes_vs_cloaks.rules.choices import Attempt
from simlab.games.capes_vs_cloaks.rules.creatures import attack_creature, creature_of
from simlab.games.capes_vs_cloaks.rules.effects import resolve
from simlab.games.capes_vs_cloaks.rules.encounters import is_over
from simlab.games.capes_vs_cloaks.rules.field import Goal, Movement, move_to, movement_of
from simlab.games.capes_vs_cloaks.rules.healing import heal, most_hurt
from simlab.games.capes_vs_cloaks.rules.holds import break_free, end_hold, in_hold, is_held
from simlab.games.capes_vs_cloaks.rules.lasting import bear_effects, wear_off
from simlab.games.capes_vs_cloaks.rules.options import energy_for_action
from simlab.games.capes_vs_cloaks.rules.state import (
    AIM_DIE,
    SUMMED_DICE,
    Arena,
    Fighter,
    any_custom,
    foes_standing,
    on_field,
)
from simlab.games.capes_vs_cloaks.rules.tally import ACTIONS, PUSHES, pay


@rule
def _offer_second_wind(arena: Arena, me: Fighter) -> None:
    if me.winds_left > 0 and choices.second_wind(arena, me):
        me.energy = min(me.energy + me.wind_energy, me.full_energy)
        me.winds_left -= 1
        tell(t"{me} takes a Second Wind, and has {me.energy} Energy.")


@rule
def _stay_aloft(arena: Arena, me: Fighter) -> None:
    cost = arena.rules.numbers.flight_cost
    if me.flight > 0 and me.energy >= cost and choices.stay_aloft(arena, me):
        pay(me, cost)
        arena.fight.flight_paid = True
        tell(t"{me} stays {me.height} ft up ({cost} Energy, {me.energy} left).")
    else:
        me.height = 0
        tell(t"{me} {me.energy < cost:comes down|has no Energy to fly}, and lands.")


@rule
def _open_turn(arena: Arena, me: Fighter, now: Moment) -> tuple[bool, bool]:
    """All that comes before the first action. Returns whether that action is forced, and whether it is used up."""
    fight, controlled, struggling = arena.fight, me.controlled, is_held(me)
    fight.began_controlled = controlled
    if me.dodging:
        me.dodging = False
    if controlled:
        me.controlled = False
    _offer_second_wind(arena, me)
    if arena.rules.full:
        fight.bonus_actions = 0
        fight.turn_spent = fight.moved = fight.flight_paid = False
    if on_field(arena) and me.height > 0:
        _stay_aloft(arena, me)
    if struggling:
        break_free(arena, me, now)
    used_up = struggling and arena.rules.numbers.breaking_free_takes_action
    return controlled and not used_up, used_up


@rule
def _free_actions(arena: Arena, me: Fighter) -> int:
    return me.free_actions + arena.fight.bonus_actions if arena.rules.full else me.free_actions


@rule
def _forced_attack(arena: Arena, me: Fighter) -> tuple[int, int]:
    """The seat of the ally that it attacks, and the power. One that loses its action stands frozen."""
    tell(t"{me} is controlled, and must attack an ally.")
    seat, power = me.seat, NOTHING
    if not in_hold(me):
        movement = movement_of(arena, me, pinned=not arena.rules.numbers.controlled_may_move)
        seat, power = choices.forced_attack(arena, arena.fighters[me.controller], me, movement)
    if power == NOTHING:
        arena.fight.moved = True
    return seat, power


@rule
def _free_action(arena: Arena, me: Fighter, target: Fighter, pushing: bool) -> Attempt:
    if in_hold(me) and not me.held and choices.let_go(arena, me):
        tell(t"{me} lets go.")
        end_hold(arena, me)
    return choices.action(arena, me, target, movement_of(arena, me, in_hold(me)), pushing)


@rule
def _move_before(
    arena: Arena, me: Fighter, target: Fighter, attempt: Attempt, patient: int, pushing: bool, forced: bool
) -> None:
    action = arena.rules.actions[attempt.power]
    walk, fly, fare = movement_of(arena, me, in_hold(me) or (forced and not arena.rules.numbers.controlled_may_move))
    if patient != NOBODY or energy_for_action(arena, me, pushing) - action.cost < fare:
        fly = 0
    if walk or fly:
        span = range_of(action, attempt.power)
        goal = Goal(target.seat, target.x, target.height, span if action.targeted else LARGEST)
        if attempt.at_creature:
            creature = creature_of(arena, target)
            goal = Goal(creature.seat, creature.x, creature.height, span + creature.span)
        elif patient != NOBODY:
            goal = Goal(patient, arena.fighters[patient].x, arena.fighters[patient].height, span)
        spot = choices.move_before(arena, me, Movement(walk, fly, fare), goal, not forced and patient == NOBODY)
        if spot.x != me.x or spot.height != me.height:
            move_to(arena, me, Movement(walk, fly, fare), spot)


@rule
def _declare(arena: Arena, me: Fighter, target: Fighter, attempt: Attempt, pushing: bool) -> None:
    """Pay for the action, hit or miss."""
    power, action = attempt.power, arena.rules.actions[attempt.power]
    push_cost = arena.rules.numbers.push_cost if pushing else 0
    pay(me, push_cost + action.cost)
    credit(me.seat, ACTIONS + power % CATALOG_ROWS)
    credit(me.seat, PUSHES, pushing)
    if pushing:
        tell(t"{me} Pushes for a further action ({push_cost} Energy).")
    if action.targeted:
        tell(t"{me} uses {power:action} on {attempt.at_creature:|a creature of }{target} "
             t"({action.cost} Energy, {me.energy} left).")  # fmt: skip
    else:
        tell(t"{me} uses {power:action} ({action.cost} Energy, {me.energy} left).")


@rule
def _act(
    arena: Arena, me: Fighter, target: Fighter, attempt: Attempt, pushing: bool, forced: bool, now: Moment
) -> None:
    """Move and pay. Healing and attacks on creatures are done here too, since they leave the target be."""
    power, patient = attempt.power, NOBODY
    if any_custom(arena) and arena.rules.actions[power].effect == Effect.HEAL:
        patient = most_hurt(arena, me, movement_of(arena, me, in_hold(me)), power)[0]
    if on_field(arena):
        _move_before(arena, me, target, attempt, patient, pushing, forced)
    _declare(arena, me, target, attempt, pushing)
    if attempt.at_creature:
        attack_creature(arena, me, target, power, now)
    elif patient != NOBODY:
        heal(arena, arena.fighters[patient], power, now)
    elif any_custom(arena):
        catch_others(arena, me, target, power)


@rule
def _may_push(arena: Arena, me: Fighter) -> bool:
    numbers, fight = arena.rules.numbers, arena.fight
    return (
        me.may_push
        and me.energy >= numbers.push_cost
        and fight.beat < _free_actions(arena, me) + numbers.pushes_per_turn
        and (numbers.controlled_may_push or not fight.began_controlled)
        and (numbers.dodge_with_push or not me.dodging)
    )


@rule
def _ends_turn(arena: Arena, me: Fighter, declined: bool, free: bool, now: Moment) -> bool:
    """After an action. It has `declined` if it could have Pushed in this step, and did nothing."""
    fight = arena.fight
    fight.beat += 1
    if fight.beat < _free_actions(arena, me) or (
        not declined and _may_push(arena, me) and choices.push(arena, me, now)
    ):
        return False
    if arena.rules.full and (fight.spreading != NOTHING or (on_field(arena) and not free and not fight.moved)):
        fight.turn_spent = True
        return False
    return True


@rule
def _close_turn(arena: Arena, me: Fighter, target: Fighter, power: int) -> None:
    won = target.hp == 0 and foes_standing(arena, me) == 1
    if on_field(arena) and not (arena.fight.moved or won or in_hold(me)):
        movement = movement_of(arena, me, pinned=False)
        move_to(arena, me, movement, choices.move_after(arena, me, movement, target, power))
    if any_custom(arena):
        wear_off(arena, me)


@rule
def step(arena: Arena) -> bool:
    fight, me = arena.fight, arena.fighters[seat_of(arena.fight.ticket)]
    seat, power, caught = me.seat, NOTHING, any_custom(arena) and fight.spreading != NOTHING
    if caught:
        seat, power = next_caught(arena)
    elif any_custom(arena) and fight.beat == 0:
        bear_effects(arena, me)
    falls = any_custom(arena) and me.hp == 0
    # Each victim of an area has dice of its own.
    now = moment(fight, fight.round, me.seat + (seat + 1) * MAX_SEATS if caught else me.seat, fight.beat)
    hash_early(now, AIM_DIE)
    hash_early(now, SUMMED_DICE)

    acting = not (caught or falls)
    forced, used_up = _open_turn(arena, me, now) if acting and fight.beat == 0 else (False, False)
    free, pushing = acting and not (forced or used_up), fight.beat >= _free_actions(arena, me)
    if forced:
        seat, power = _forced_attack(arena, me)
    if free:
        seat = choices.target(arena, me, pushing, now)
    target = arena.fighters[seat]
    attempt = _free_action(arena, me, target, pushing) if free else Attempt(power)
    power, energy_before, hp_taken = attempt.power, target.energy, 0
    if power == NOTHING and (free or forced) and not pushing:
        tell(t"{me} takes no action.")
    if power != NOTHING and acting:
        _act(arena, me, target, attempt, pushing, forced, now)
    if power != NOTHING and not attempt.at_creature:
        hp_taken = resolve(arena, me, target, power, now)
    if acting:
        choices.acted(arena, me, target, power, free, hp_taken)
    if arena.rules.numbers.second_wind_any_time:
        if acting:
            _offer_second_wind(arena, me)
        if target.energy < energy_before and target.hp > 0:
            _offer_second_wind(arena, target)

    ends = acting and _ends_turn(arena, me, pushing and power == NOTHING, free, now)
    if ends:
        _close_turn(arena, me, target, power)
    pass_turn(arena, ends or falls)
    return is_over(arena)
