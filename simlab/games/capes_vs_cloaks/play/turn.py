"""A fighter's turn. One step is one action, by whoever is next in each lane."""

from simlab.engine.arena import luck
from simlab.engine.dice import Dice, moment, roll, shake
from simlab.engine.journal import tell
from simlab.engine.lanes import Ints, Mask, anywhere, ints, lowest, nowhere, one_if, rule, where
from simlab.engine.turns import pass_turn, seat_of
from simlab.games.capes_vs_cloaks.play.actions import NOTHING
from simlab.games.capes_vs_cloaks.play.area import catch_others, dice_seat, next_caught
from simlab.games.capes_vs_cloaks.play.auto.choice import think
from simlab.games.capes_vs_cloaks.play.auto.defence import wind_threshold
from simlab.games.capes_vs_cloaks.play.auto.plan import Plan, no_plan, remember
from simlab.games.capes_vs_cloaks.play.effects import declare, resolve
from simlab.games.capes_vs_cloaks.play.encounters import end_of_fight
from simlab.games.capes_vs_cloaks.play.field import Legs, gap_after_moving, legs_of, stay_aloft
from simlab.games.capes_vs_cloaks.play.healing import go_to_patient, heal
from simlab.games.capes_vs_cloaks.play.holds import break_free, in_hold, is_held
from simlab.games.capes_vs_cloaks.play.lasting import bear_effects, wear_off
from simlab.games.capes_vs_cloaks.play.movement import move_after_acting, move_into_range, teleport
from simlab.games.capes_vs_cloaks.play.options import energy_for_action, forced_attack, possible, situation
from simlab.games.capes_vs_cloaks.play.script import scripted_action, scripted_target
from simlab.games.capes_vs_cloaks.play.state import (
    AIM_DIE,
    NOBODY,
    PUSH_DIE,
    SUMMED_DICE,
    Arena,
    Fighter,
    any_auto,
    any_custom,
    on_field,
    sheet_of,
)


@rule
def _second_wind(arena: Arena, mask: Mask, me: Fighter) -> None:
    below = where(me.auto, wind_threshold(arena, me), me.second_wind_below) if any_auto(arena) else me.second_wind_below
    taking = mask & (me.winds_left > 0) & (me.energy < below)
    if anywhere(taking):
        sheet = sheet_of(arena, me)
        me.energy = where(taking, lowest(me.energy + sheet.wind_energy, sheet.full_energy), me.energy)
        me.winds_left -= one_if(taking)
        tell(taking, "{:name} takes a Second Wind, and has {} Energy.", me.seat, me.energy)


@rule
def _open_turn(arena: Arena, opening: Mask, me: Fighter, dice: Dice) -> tuple[Mask, Mask]:
    """All that comes before the first action. Returns where that action is forced, and where it is used up."""
    forced, struggling = opening & me.controlled, opening & is_held(me)
    arena.fight.began_controlled = where(opening, forced, arena.fight.began_controlled)
    if anywhere(opening & me.dodging):
        me.dodging &= ~opening
    if anywhere(forced):
        me.controlled &= ~opening
    _second_wind(arena, opening, me)
    if arena.rules.full:
        arena.fight.bonus_actions = where(opening, 0, arena.fight.bonus_actions)
        arena.fight.turn_spent &= ~opening
    if on_field(arena):
        stay_aloft(arena, opening, me)
    if anywhere(struggling):
        break_free(arena, struggling, me, dice)
    used_up = struggling & arena.rules.numbers.breaking_free_takes_action
    return forced & ~used_up, used_up


@rule
def _free_actions(arena: Arena, me: Fighter) -> Ints:
    return me.free_actions + arena.fight.bonus_actions if arena.rules.full else me.free_actions


@rule
def _choose(
    arena: Arena, choosing: Mask, me: Fighter, legs: Legs, target: Fighter, forced: Mask, pushing: Mask, plan: Plan
) -> tuple[Ints, Ints]:
    """The action that is taken, and the one that a script wished for."""
    own = wished = plan.action
    scripted = choosing & ~plan.free_will
    if anywhere(scripted):
        energy = energy_for_action(arena, me, pushing)
        bars = situation(arena, me, target, pushing)
        gap = gap_after_moving(me, legs, target)
        listed, wished = scripted_action(arena, me, legs, pushing, energy, bars, gap)
        if anywhere(forced):
            tell(forced, "{:name} is controlled, and must attack an ally.", me.seat)
            attack = forced_attack(arena, me)
            attack = where((target.seat != NOBODY) & possible(arena, attack, energy, bars, gap), attack, NOTHING)
            listed, wished = where(forced, attack, listed), where(forced, attack, wished)
        own = where(scripted, listed, own)
    tell(choosing & ~pushing & (own == NOTHING), "{:name} takes no action.", me.seat)
    return own, where(scripted, wished, own)


@rule
def _will_push(arena: Arena, me: Fighter, plan: Plan, dice: Dice) -> Mask:
    numbers, fight = arena.rules.numbers, arena.fight
    pushes = (
        me.pushes
        & plan.wants_more
        & (fight.beat < _free_actions(arena, me) + numbers.pushes_per_turn)
        & (me.energy - numbers.push_cost >= me.cheapest)
        & (numbers.controlled_may_push | ~fight.began_controlled)
        & (numbers.dodge_with_push | ~me.dodging)
    )
    if arena.rules.full and anywhere(pushes & (me.push_chance < 100)):
        pushes &= roll(dice, PUSH_DIE, 100) <= me.push_chance
    return pushes


@rule
def _act(
    arena: Arena, me: Fighter, legs: Legs, target: Fighter, own: Ints, pushing: Mask, plan: Plan, dice: Dice
) -> None:
    """Move into range and pay. A healer's work is done here too, since its patient is not the target."""
    if on_field(arena):
        spare = energy_for_action(arena, me, pushing) - arena.rules.actions[own].cost
        move_into_range(arena, me, legs, target, own, spare, plan)
    patient = go_to_patient(arena, me, legs, own) if any_custom(arena) else ints(NOBODY)
    declare(arena, me, target, own, pushing, plan.at_creature)
    if any_custom(arena):
        heal(arena, patient != NOBODY, patient, own, dice)
        catch_others(arena, target, own)


@rule
def _ends_turn(arena: Arena, acted: Mask, me: Fighter, forced: Mask, declined: Mask, plan: Plan, dice: Dice) -> Mask:
    """`declined` is where the fighter could have Pushed in this step, and didn't."""
    fight = arena.fight
    fight.beat += one_if(acted)
    ends = acted & (fight.beat >= _free_actions(arena, me)) & (declined | ~_will_push(arena, me, plan, dice))
    if arena.rules.full:
        held_open = ends & (fight.spreading != NOTHING)
        if on_field(arena):
            held_open |= ends & forced & ~fight.moved
        fight.turn_spent |= held_open
        ends &= ~held_open
    return ends


@rule
def step(arena: Arena, live: Mask) -> Mask:
    fight, numbers = arena.fight, arena.rules.numbers
    fight.spent, fight.target_spent, fight.hp_taken = ints(0), ints(0), ints(0)
    me = arena.fighters[seat_of(fight.ticket)]
    tell(live, "{:round}", fight.round)
    victim, spreading, caught, fallen = ints(NOBODY), ints(NOTHING), nowhere(), nowhere()
    if any_custom(arena):
        victim, spreading = next_caught(arena)
        caught, fallen = victim != NOBODY, bear_effects(arena, live & (fight.beat == 0), me)
    acting = live & ~fallen & ~caught
    dice = moment(luck(fight), fight.round, dice_seat(me, victim), fight.beat)
    shake(dice, AIM_DIE)
    shake(dice, SUMMED_DICE)
    forced, used_up = _open_turn(arena, acting & (fight.beat == 0), me, dice)
    choosing, pushing = acting & ~used_up, fight.beat >= _free_actions(arena, me)

    rooted = forced & ~numbers.controlled_may_move
    plan = think(arena, choosing, me, forced, rooted, pushing) if any_auto(arena) else no_plan()
    legs = legs_of(arena, me, in_hold(me) | rooted)
    seat = plan.target
    if anywhere(live & ~plan.picked_target):
        seat = where(plan.picked_target, seat, scripted_target(arena, choosing, me, forced, legs, dice))
    target = arena.fighters[where(caught, victim, seat)]
    own, wished = _choose(arena, choosing, me, legs, target, forced, pushing, plan)

    _act(arena, me, legs, target, own, pushing, plan, dice)
    resolve(arena, me, target, where(caught, spreading, own), plan.at_creature, dice)
    if on_field(arena):
        teleport(arena, me, target, own, plan)
    if any_auto(arena):
        remember(arena, acting, me, target, own, plan)
    if anywhere(numbers.second_wind_any_time):
        _second_wind(arena, acting, me)
        _second_wind(arena, (fight.target_spent > 0) & (target.hp > 0), arena.fighters[target.seat])

    if on_field(arena):
        fight.moved |= forced & (own == NOTHING)  # it stands frozen
    ends = _ends_turn(arena, acting, me, forced, pushing & (own == NOTHING), plan, dice)
    if on_field(arena):
        move_after_acting(arena, ends, me, target, own, wished, plan)
    if any_custom(arena):
        wear_off(arena, ends, me)
    pass_turn(arena, ends | fallen)
    return end_of_fight(arena, live)
