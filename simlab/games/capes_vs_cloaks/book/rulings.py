"""What the printed rules leave open, as `[rulings]` settles it."""

from typing import Annotated, Any

from pydantic import Field

from simlab.files import Model, one_of
from simlab.games.capes_vs_cloaks.book.house_rules import MAX_STAT
from simlab.games.kit import number


def _ruling(default: bool | str, other_meaning: str, label: str) -> Any:
    return Field(default, title=label, description=other_meaning)


class Rulings(Model):
    knockout_damage: Annotated[str, one_of("hit", "total")] = _ruling(
        "hit",
        '"hit": a knock-out roll is against the HP that this hit took. '
        '"total": a knock-out roll is against all HP lost so far',
        label="Damage that a knock-out roll is against",
    )
    knockout_counts_fly_back: bool = _ruling(
        True,
        "false: a knock-out roll against one hit leaves out what Fly Back added",
        label="Fly Back counts toward a knock-out",
    )
    fly_back_before_field: bool = _ruling(
        True,
        "false: Fly Back looks at what the hit deals less the Force Field",
        label="Fly Back comes before a Force Field",
    )
    soaked_hit_hurls: bool = _ruling(
        True, "false: a hit that a Force Field soaks whole doesn't hurl", label="A soaked hit still hurls"
    )
    phantasm_ignores_toughness: bool = _ruling(
        False, "true: Toughness doesn't reduce Phantasm", label="Phantasm ignores Toughness"
    )
    phantasm_knocks_out: bool = _ruling(
        True, "false: Phantasm causes no knock-out roll", label="Phantasm can knock out"
    )
    levels_are_natural: bool = _ruling(
        True,
        "false: stats advances don't count toward Immovable or Bottomless",
        label="Stats advances count as natural",
    )
    henchman_will: int = number(
        30,
        "The number that a henchman saves against; it gives no Energy",
        most=MAX_STAT,
        label="A henchman's Will",
        rule="A henchman saves with Will {}",
    )
    resolve_on_brawn_saves: bool = _ruling(
        False, "true: the save to break free gains for each Level above the holder", label="Resolve helps to break free"
    )
    breaking_free_takes_action: bool = _ruling(
        False,
        "true: the save to break free, made or failed, is the turn's first action",
        label="Breaking free takes an action",
    )
    mind_powers_are_attacks: bool = _ruling(
        True, "false: Phantasm and Mind Push may be used in a hold", label="A hold stops mind powers"
    )
    controlled_may_push: bool = _ruling(
        True, "false: a fighter that began its turn controlled can't Push", label="A controlled fighter may Push"
    )
    hurl_ends_hold: bool = _ruling(True, "false: a hold survives Fly Back", label="Fly Back ends a hold")
    dodge_with_push: bool = _ruling(
        True, "false: Dodge and Push can't share a turn", label="Dodge and Push may share a turn"
    )
    second_wind_any_time: bool = _ruling(
        False, "true: Second Wind may come at any moment, not only as a turn starts", label="Second Wind at any moment"
    )
    telepathy_helps_saves: bool = _ruling(
        False, "true: reading a mind also gives advantage on a save against the one read", label="Telepathy helps saves"
    )
    super_stat_twice: bool = _ruling(
        False, "true: Super-Stat may be picked twice, for two stats", label="Super-Stat may be picked twice"
    )

    reach: int = number(
        5,
        "Arm's reach, in feet: the range of a Punch or a Grab, and the least of any action",
        label="Arm's reach, in feet",
        rule="Arm's reach is {} ft",
    )
    hurl_distance: int = number(
        10,
        "Feet that a hurl throws its target, away from the attacker",
        label="Feet that a hurl throws",
        rule="A hurl throws its target {} ft",
    )
    controlled_may_move: bool = _ruling(
        False, "true: a controlled fighter walks to bring an ally within reach", label="A controlled fighter may move"
    )
    hold_grounds_fliers: bool = _ruling(True, "false: a hold may go on in the air", label="A hold grounds fliers")
    creature_reflex: int = number(
        30,
        "A creature's Reflex, when it is attacked",
        most=MAX_STAT,
        label="A creature's Reflex",
        rule="A creature has Reflex {}",
    )
    knocked_out_recover: bool = _ruling(
        True,
        "false: a hero who was knocked out misses the day's later encounters",
        label="The knocked out return for the next encounter",
    )
    disguise_gives_advantage: bool = _ruling(
        False, "true: Disguise gives advantage on its user's first aimed attack", label="Disguise gives advantage"
    )
    utility_belt_smoke_bomb: bool = _ruling(
        False,
        "true: each use of a Utility Belt is a Dodge that takes no action",
        label="A Utility Belt holds smoke bombs",
    )
    force_fields_start_raised: bool = _ruling(
        False, "true: each encounter starts with Force Fields up, at no cost", label="Force Fields start raised"
    )
    creatures_at_hand: int | None = number(
        None,
        "How many creatures a fighter can enlist in one encounter",
        label="Creatures at hand in an encounter",
        rule="A fighter can enlist {} creature(s) in an encounter",
    )
