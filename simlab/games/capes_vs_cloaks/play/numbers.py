"""The house rules and rulings that the compiled rules read."""

from simlab.engine.lanes import Ints, Mask
from simlab.engine.records import Record, Series


class Numbers(Record):
    """Each has the name that files give it."""

    round_limit: Ints
    toughness_per_level: Ints
    resolve_per_level: Ints
    roll_sides: Ints
    always_fails_from: Ints
    initiative_dice: Ints
    initiative_sides: Ints
    auto_hit_reflex: Ints
    push_cost: Ints
    pushes_per_turn: Ints
    roll_with_punch_max: Ints
    min_damage: Ints
    fly_back_threshold: Ints
    fly_back_damage: Ints
    crash_threshold: Ints
    crash_damage: Ints
    length: Ints
    ceiling: Ints
    move: Ints
    prone_move: Ints
    hurl_distance: Ints
    flight_cost: Ints
    disguise_cost: Ints
    creature_range: Ints
    creature_reflex: Ints
    creature_hp: Ints
    distances: Series
    """One for each encounter."""
    controlled_may_move: Mask
    hold_grounds_fliers: Mask
    knocked_out_recover: Mask
    knockout_on_total: Mask
    knockout_counts_fly_back: Mask
    fly_back_before_field: Mask
    soaked_hit_hurls: Mask
    resolve_on_brawn_saves: Mask
    breaking_free_takes_action: Mask
    controlled_may_push: Mask
    hurl_ends_hold: Mask
    dodge_with_push: Mask
    second_wind_any_time: Mask
    telepathy_helps_saves: Mask
