"""The house rules and rulings that the compiled rules read."""

from simlab.engine.records import Record, Series


class Numbers(Record):
    """Each has the name that files give it."""

    round_limit: int
    toughness_per_level: int
    resolve_per_level: int
    roll_sides: int
    always_fails_from: int
    initiative_dice: int
    initiative_sides: int
    auto_hit_reflex: int
    push_cost: int
    pushes_per_turn: int
    roll_with_punch_max: int
    min_damage: int
    fly_back_threshold: int
    fly_back_damage: int
    crash_threshold: int
    crash_damage: int
    length: int
    ceiling: int
    move: int
    prone_move: int
    hurl_distance: int
    flight_cost: int
    disguise_cost: int
    creature_range: int
    creature_reflex: int
    creature_hp: int
    creatures_at_hand: int
    henchman_will: int
    distances: Series
    """One for each encounter."""
    controlled_may_move: bool
    hold_grounds_fliers: bool
    knocked_out_recover: bool
    knockout_on_total: bool
    knockout_counts_fly_back: bool
    fly_back_before_field: bool
    soaked_hit_hurls: bool
    resolve_on_brawn_saves: bool
    breaking_free_takes_action: bool
    controlled_may_push: bool
    hurl_ends_hold: bool
    dodge_with_push: bool
    second_wind_any_time: bool
    telepathy_helps_saves: bool
    force_fields_start_raised: bool
