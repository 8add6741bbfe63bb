"""The house rules and rulings that the compiled rules read."""

from typing import Annotated

from simlab.engine.records import Record, Series

MAX_LEVEL, MAX_POOL = 100, 10_000
"""The second is for HP, Energy, one action's damage and any distance. Files are checked against both on loading."""
Few = Annotated[int, range(MAX_LEVEL + 1)]
Small = Annotated[int, range(1_002)]
Pool = Annotated[int, range(MAX_POOL + 1)]
Stat = Annotated[int, range(-2_000, MAX_POOL + 2_001)]
"""With room for a bane and a boon."""


class Numbers(Record):
    """Each has the name that files give it."""

    round_limit: int
    toughness_per_level: Few
    resolve_per_level: Few
    roll_sides: Small
    always_fails_from: Small
    initiative_dice: Few
    initiative_sides: Few
    auto_hit_reflex: int
    push_cost: Small
    pushes_per_turn: Few
    roll_with_punch_max: Small
    min_damage: Small
    fly_back_threshold: Pool
    fly_back_damage: Small
    crash_threshold: Pool
    crash_damage: Small
    length: Pool
    ceiling: Pool
    move: Pool
    prone_move: Pool
    hurl_distance: Pool
    flight_cost: Small
    disguise_cost: int
    creature_range: Pool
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
