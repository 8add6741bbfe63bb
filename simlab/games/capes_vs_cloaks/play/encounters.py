"""A fight's frame: setting up, initiative, whose turn it is, and the end. A day is several encounters in a row."""

from simlab.engine.arena import luck
from simlab.engine.dice import moment, roll, roll_sum
from simlab.engine.journal import tell
from simlab.engine.lanes import Ints, Mask, anywhere, highest, ints, one_if, rule, where
from simlab.engine.turns import LAST_TICKET, draw_lots, draw_tie_breaks, hand_out_tickets, pass_turn, settle
from simlab.games.capes_vs_cloaks.play.lasting import shake_off
from simlab.games.capes_vs_cloaks.play.state import (
    NOBODY,
    ODD_FOOT_DIE,
    SUMMED_DICE,
    TIE_DIE,
    Arena,
    Fighter,
    any_custom,
    on_field,
)


@rule
def _catch_breath(starting: Mask, fighter: Fighter) -> None:
    fighter.energy = where(starting, fighter.full_energy, fighter.energy)
    fighter.winds_left = where(starting, fighter.winds, fighter.winds_left)
    fighter.partner = where(starting, NOBODY, fighter.partner)
    fighter.read = where(starting, NOBODY, fighter.read)
    fighter.creature_until = where(starting, 0, fighter.creature_until)
    fighter.dodging &= ~starting
    fighter.controlled &= ~starting


@rule
def _take_place(arena: Arena, starting: Mask, fighter: Fighter, x: Ints) -> None:
    fighter.x, fighter.height = where(starting, x, fighter.x), where(starting, 0, fighter.height)
    fighter.prone &= ~starting
    disguises = starting & fighter.disguised & (fighter.hp > 0) & (fighter.energy >= arena.rules.numbers.disguise_cost)
    fighter.unsuspected = where(starting, disguises, fighter.unsuspected)
    cost = where(disguises, arena.rules.numbers.disguise_cost, 0)
    fighter.energy -= cost
    fighter.spent_on_disguise += cost
    fighter.attacks_made = where(starting, 1, fighter.attacks_made)
    fighter.turns_unmolested = where(starting, 0, fighter.turns_unmolested)
    fighter.energy_price = where(starting, -1, fighter.energy_price)


@rule
def _take_places(arena: Arena, starting: Mask) -> None:
    distance = ints(0)
    for encounter in range(arena.rules.encounters):
        distance = where(arena.fight.encounter == encounter, arena.rules.numbers.distances[encounter], distance)
    # An odd foot of room goes to either side by lot, since one foot can decide who is in range.
    odd_foot = roll(moment(luck(arena.fight), 0, 0, arena.fight.encounter), ODD_FOOT_DIE, 2) - 1
    left = (arena.rules.numbers.length - distance + odd_foot) >> 1
    for seat in range(len(arena.fighters)):
        fighter = arena.fighters[seat]
        _take_place(arena, starting, fighter, left if seat < arena.heroes else left + distance)
        tell(starting & fighter.unsuspected, "{:name} comes in Disguise ({} Energy).",
             seat, arena.rules.numbers.disguise_cost)  # fmt: skip
    if on_field(arena):
        tell(
            starting,
            "The heroes start at {} ft, and the villains at {} ft, of {} ft.",
            left,
            left + distance,
            arena.rules.numbers.length,
        )


@rule
def _roll_initiative(arena: Arena, starting: Mask) -> None:
    numbers, fight = arena.rules.numbers, arena.fight
    for seat in range(len(arena.fighters)):
        fighter, dice = arena.fighters[seat], moment(luck(fight), 0, seat, fight.encounter)
        rolling = starting & (fighter.hp > 0)
        fighter.initiative = fighter.reflex + roll_sum(
            rolling, dice, SUMMED_DICE, numbers.initiative_dice, numbers.initiative_sides
        )
        tell(rolling, "{:name} ({} HP, {} Energy) rolls initiative: {dice} + Reflex {} = {}.",
             seat, fighter.hp, fighter.energy, fighter.reflex, fighter.initiative)  # fmt: skip
    draw_tie_breaks(arena.fighters, luck(fight), fight.encounter, TIE_DIE)
    hand_out_tickets(arena.fighters, starting)


@rule
def _start_encounter(arena: Arena, starting: Mask) -> None:
    fight = arena.fight
    for seat in range(len(arena.fighters)):
        _catch_breath(starting, arena.fighters[seat])
        if any_custom(arena):
            shake_off(arena, starting, arena.fighters[seat])
    if arena.rules.full:
        _take_places(arena, starting)
    fight.last_round = where(starting, fight.round + arena.rules.numbers.round_limit, fight.last_round)
    fight.last_hurt = where(starting, fight.round, fight.last_hurt)
    fight.ticket = where(starting, LAST_TICKET, fight.ticket)
    _roll_initiative(arena, starting)
    pass_turn(arena, starting)


@rule
def begin(arena: Arena, fresh: Mask) -> None:
    fight = arena.fight
    for seat in range(len(arena.fighters)):
        fighter = arena.fighters[seat]
        fighter.hp = where(fresh, where(fighter.encounter == 0, fighter.full_hp, 0), fighter.hp)
        fighter.buffer = where(fresh, 0, fighter.buffer)
        if arena.rules.full:
            fighter.uses_left = where(fresh, fighter.uses, fighter.uses_left)
            fighter.hp_when_out = where(fresh, 0, fighter.hp_when_out)
            fighter.spent_on_disguise = where(fresh, 0, fighter.spent_on_disguise)
    fight.round, fight.encounter = where(fresh, 0, fight.round), where(fresh, 0, fight.encounter)
    draw_lots(arena.fighters, fresh, luck(fight))
    _start_encounter(arena, fresh)


@rule
def _next_encounter(arena: Arena, moving_on: Mask) -> None:
    fight = arena.fight
    fight.encounter += one_if(moving_on)
    tell(
        moving_on,
        "Encounter {}. Energy and Second Wind return; HP and Force Fields stay.",
        fight.encounter + 1,
    )
    for seat in range(len(arena.fighters)):
        fighter = arena.fighters[seat]
        if seat < arena.heroes:
            wakes = moving_on & arena.rules.numbers.knocked_out_recover
            fighter.hp = where(wakes, highest(fighter.hp, fighter.hp_when_out), fighter.hp)
            fighter.hp_when_out = where(moving_on, 0, fighter.hp_when_out)
        else:
            fighter.hp = where(moving_on & (fighter.encounter == fight.encounter), fighter.full_hp, fighter.hp)
    _start_encounter(arena, moving_on)


@rule
def end_of_fight(arena: Arena, live: Mask) -> Mask:
    fight = arena.fight
    moving_on = live & (fight.villains_up == 0) & (fight.encounter < arena.rules.encounters - 1)
    if arena.rules.full and anywhere(moving_on):
        _next_encounter(arena, moving_on)
    return settle(fight, live, fight.last_round)
