"""A fight's frame: setting up, initiative and the end. A day is several encounters in a row."""

from simlab.engine import turns
from simlab.engine.arena import NOBODY, credit
from simlab.engine.dice import die, moment, sum_of_dice
from simlab.engine.journal import shown, tell
from simlab.engine.rules import rule
from simlab.games.capes_vs_cloaks.rules import choices
from simlab.games.capes_vs_cloaks.rules.actions import Effect, amount_of
from simlab.games.capes_vs_cloaks.rules.lasting import end_effects
from simlab.games.capes_vs_cloaks.rules.options import powers_of
from simlab.games.capes_vs_cloaks.rules.state import (
    ODD_FOOT_DIE,
    SUMMED_DICE,
    TIE_DIE,
    Arena,
    Fighter,
    any_custom,
    on_field,
)
from simlab.games.capes_vs_cloaks.rules.tally import SURVIVED, pay


@rule
def _take_places(arena: Arena) -> None:
    numbers, fight = arena.rules.numbers, arena.fight
    # An odd foot of room goes to either side by lot, since one foot can decide who is in range.
    distance, odd_foot = (
        numbers.distances[fight.encounter],
        die(moment(fight, 0, 0, fight.encounter), ODD_FOOT_DIE, 2) - 1,
    )
    left = (numbers.length - distance + odd_foot) // 2
    for fighter in arena.fighters:
        fighter.x = left if turns.is_hero(arena, fighter) else left + distance
    tell(t"The heroes start at {left} ft, and the villains at {left + distance} ft, of {numbers.length} ft.")


@rule
def _prepare(arena: Arena, fighter: Fighter) -> None:
    """What optional rulings let it do before the fight."""
    numbers = arena.rules.numbers
    fighter.unsuspected = fighter.disguised and fighter.energy >= numbers.disguise_cost
    if fighter.unsuspected:
        pay(fighter, numbers.disguise_cost)
        tell(t"{fighter} comes in Disguise ({numbers.disguise_cost} Energy).")
    if numbers.force_fields_start_raised:
        for power in powers_of(fighter):
            if arena.rules.actions[power].effect == Effect.BUFFER:
                fighter.buffer = amount_of(arena.rules.actions[power], power)
                tell(t"{fighter} starts with its Force Field raised, to soak {fighter.buffer}.")


@rule
def _roll_initiative(arena: Arena) -> None:
    numbers, fight = arena.rules.numbers, arena.fight
    for fighter in arena.fighters:
        if fighter.hp > 0:
            now = moment(fight, 0, fighter.seat, fight.encounter)
            fighter.initiative = fighter.reflex + sum_of_dice(
                now, SUMMED_DICE, numbers.initiative_dice, numbers.initiative_sides
            )
            tell(t"{fighter} ({fighter.hp} HP, {fighter.energy} Energy) rolls initiative: "
                 t"{shown()} + Reflex {fighter.reflex} = {fighter.initiative}.")  # fmt: skip
    turns.draw_tie_breaks(arena, fight.encounter, TIE_DIE)
    turns.hand_out_tickets(arena)


@rule
def _start_encounter(arena: Arena) -> None:
    for fighter in arena.fighters:
        fighter.energy, fighter.winds_left = fighter.full_energy, fighter.winds
        fighter.partner = fighter.read = NOBODY
        if arena.rules.full and fighter.hp > 0:
            _prepare(arena, fighter)
    if on_field(arena):
        _take_places(arena)
    arena.fight.last_round = arena.fight.round + arena.rules.numbers.round_limit
    choices.encounter_starts(arena)
    _roll_initiative(arena)
    turns.next_round(arena)


@rule
def begin(arena: Arena) -> None:
    for fighter in arena.fighters:
        fighter.hp = fighter.full_hp if fighter.encounter == 0 else 0
        if arena.rules.full:
            fighter.uses_left = fighter.uses
    turns.draw_lots(arena)
    _start_encounter(arena)


@rule
def _next_encounter(arena: Arena) -> None:
    fight = arena.fight
    fight.encounter += 1
    tell(t"Encounter {fight.encounter + 1}. Energy and Second Wind return; HP and Force Fields stay.")
    for fighter in arena.fighters:
        if fighter.encounter == fight.encounter:
            fighter.hp = fighter.full_hp
        elif turns.is_hero(arena, fighter) and arena.rules.numbers.knocked_out_recover:
            fighter.hp = max(fighter.hp, fighter.hp_when_out)
        fighter.hp_when_out = fighter.creature_until = fighter.creatures_enlisted = fighter.height = 0
        fighter.dodging = fighter.controlled = fighter.prone = False
        if any_custom(arena):
            end_effects(arena, fighter)
    _start_encounter(arena)


@rule
def is_over(arena: Arena) -> bool:
    fight = arena.fight
    if arena.rules.full and fight.villains_up == 0 and fight.encounter < arena.rules.encounters - 1:
        _next_encounter(arena)
    over = turns.settle(fight, fight.last_round)
    if over:
        for fighter in arena.fighters:
            credit(fighter.seat, SURVIVED, fighter.hp > 0 or fighter.encounter > fight.encounter)
    return over
