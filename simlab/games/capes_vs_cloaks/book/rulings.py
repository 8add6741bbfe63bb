"""What the printed rules leave open, as `[rulings]` settles it."""

from typing import Annotated, Any

from pydantic import Field

from simlab.files import Model, one_of
from simlab.games.capes_vs_cloaks.book.house_rules import MAX_STAT, number


def _ruling(default: bool | str, other_meaning: str) -> Any:
    return Field(default, description=other_meaning)


class Rulings(Model):
    knockout_damage: Annotated[str, one_of("hit", "total")] = _ruling(
        "hit", '"hit": a knock-out roll is against the HP that this hit took. "total": against all HP lost so far'
    )
    knockout_counts_fly_back: bool = _ruling(True, 'false: under "hit", the roll leaves out what Fly Back added')
    fly_back_before_field: bool = _ruling(True, "false: Fly Back looks at what the hit deals less the Force Field")
    soaked_hit_hurls: bool = _ruling(True, "false: a hit that a Force Field soaks whole doesn't hurl")
    phantasm_ignores_toughness: bool = _ruling(False, "true: Toughness doesn't reduce Phantasm")
    phantasm_knocks_out: bool = _ruling(True, "false: Phantasm causes no knock-out roll")
    levels_are_natural: bool = _ruling(True, "false: stats advances don't count toward Immovable or Bottomless")
    henchman_will: int = number(30, "The number that a henchman saves against; it gives no Energy", most=MAX_STAT)
    resolve_on_brawn_saves: bool = _ruling(False, "true: the save to break free gains for each Level above the holder")
    breaking_free_takes_action: bool = _ruling(False, "true: that save, made or failed, is the turn's first action")
    mind_powers_are_attacks: bool = _ruling(True, "false: Phantasm and Mind Push may be used in a hold")
    controlled_may_push: bool = _ruling(True, "false: a fighter that began its turn controlled can't Push")
    hurl_ends_hold: bool = _ruling(True, "false: a hold survives Fly Back")
    dodge_with_push: bool = _ruling(True, "false: Dodge and Push can't share a turn")
    second_wind_any_time: bool = _ruling(False, "true: Second Wind may come at any moment, not only as a turn starts")
    telepathy_helps_saves: bool = _ruling(False, "true: a read also gives advantage on a save against the one read")
    super_stat_twice: bool = _ruling(False, "true: Super-Stat may be picked twice, for two stats, without custom")

    reach: int = number(5, "Arm's reach, in feet: the range of a Punch or a Grab, and the least of any action")
    hurl_distance: int = number(10, "Feet that a hurl throws its target, away from the attacker")
    controlled_may_move: bool = _ruling(False, "true: a controlled fighter walks to bring an ally within reach")
    hold_grounds_fliers: bool = _ruling(True, "false: a hold may go on in the air")
    creature_reflex: int = number(30, "A creature's Reflex, when it is attacked", most=MAX_STAT)
    knocked_out_recover: bool = _ruling(True, "false: a hero who was knocked out misses the day's later encounters")
    disguise_gives_advantage: bool = _ruling(False, "true: Disguise gives advantage on its user's first aimed attack")
    utility_belt_smoke_bomb: bool = _ruling(False, "true: each use of a Utility Belt is a Dodge that takes no action")
    force_fields_start_raised: bool = _ruling(False, "true: each encounter starts with Force Fields up, at no cost")
    creatures_at_hand: int | None = number(None, "How many creatures a fighter can enlist in one encounter")
