"""The posts' numbers, the rulings that fill their gaps, and the numbers that only a scenario can supply.

The limits keep every sum in 16 bits: a roll lies within 640 of 0, a penalty below 600 and a rating below 400, so an
attack margin is below 2,500, and a damage margin with its critical bonus below 27,000.
"""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from simlab.errors import InputError
from simlab.files import Model, one_of
from simlab.games.kit import MAX_ROUNDS, Setting, number
from simlab.games.powerframe.builds.entries import Ability, DamageType
from simlab.games.powerframe.rules.state import MOST, MOST_REROLLS, MOST_SIDES

CRITICAL_GRADES = ("glancing_from", "minor_from", "serious_from", "fatal_from")


def _choice(default: Any, meaning: str, label: str | None = None) -> Any:
    return Field(default, title=label, description=meaning)


class HouseRules(Model):
    criticals: Annotated[str, one_of("basic", "detailed")] = _choice(
        "basic", 'Which system: "basic" or "detailed"', label="The kind of criticals"
    )
    health: int = number(6, "A fighter's Health", 1)
    max_ability: int = number(5, "The highest that an ability goes", 1, MOST)
    die_sides: int = number(6, "Sides of the die in every roll", 2, MOST_SIDES)
    leather_armour: int = number(1, 'What armour = "leather" means', most=MOST, label="Rating of leather armour")
    chain_armour: int = number(2, 'What armour = "chain" means', most=MOST, label="Rating of chain armour")
    plate_armour: int = number(3, 'What armour = "plate" means', most=MOST, label="Rating of plate armour")
    dual_damage: int = number(2, "Damage for dual-wielding", most=MOST)
    critical_margin: int = number(
        5,
        "Each full step of this much attack margin is a step of critical",
        1,
        MOST,
        label="Margin for each step of critical",
    )
    critical_damage: int = number(
        2, "Basic criticals: damage for each step", most=10, label="Damage per step of a basic critical"
    )
    critical_die_sides: int = number(
        6, "Detailed criticals: sides of the closed die", 1, 20, label="Sides of the detailed criticals' die"
    )
    critical_step_bonus: int = number(
        1,
        "Detailed criticals: added to the result for each step after the first",
        most=2,
        label="Bonus per step of a detailed critical",
    )
    glancing_from: int = number(
        3,
        "The least result that is minor for bludgeoning or the head",
        most=MOST,
        label="Least result for a glancing critical",
    )
    minor_from: int = number(4, "The least result that is minor", most=MOST, label="Least result for a minor critical")
    serious_from: int = number(
        7, "The least result that is serious", most=MOST, label="Least result for a serious critical"
    )
    fatal_from: int = number(
        10,
        "The least result that puts a fighter out of the fight",
        most=MOST,
        label="Least result for a fatal critical",
    )
    hit_locations: int = number(6, "Hit locations", 1, 20)
    knockout_stun: int = number(6, "This much Stun knocks out", 1, MOST, label="Stun that knocks out")
    stun_fades: int = number(1, "Stun that wears off in a turn", most=MOST)
    stun_per_health: int = number(
        5, "Every this much Stun in one blow costs 1 Health", 1, MOST, label="Stun that costs 1 Health"
    )
    stealth_denies_avoid: int = number(5, "The Stealth margin that denies the Avoid roll", most=MOST)
    stealth_denies_toughness: int = number(10, "The Stealth margin that denies the Toughness roll", most=MOST)
    subdue_penalty: int | None = number(
        None,
        "Taken off the damage roll to subdue with an ordinary weapon. No post gives it",
        most=MOST,
        label="Penalty to subdue",
    )

    @model_validator(mode="after")
    def _grades_in_order(self) -> Self:
        grades = [getattr(self, name) for name in CRITICAL_GRADES]
        if grades != sorted(grades):
            raise InputError(f"{', '.join(CRITICAL_GRADES)} are {grades}", fix="none may be below the one before it")
        return self


class Rulings(Model):
    die: Annotated[str, one_of("open", "both-ways", "closed")] = _choice(
        "open",
        '"open": a 6 is rolled again and added. "both-ways": besides a 6 rolling on, a first 1 has a roll taken off. '
        '"closed": a 6 is not rolled again',
        label="Kind of die",
    )
    order_each_round: bool = _choice(
        False, "true: Wits is rolled for order every round", label="Order is rolled each round"
    )
    heroes_win_ties: bool = _choice(
        False, "true: in a tie for order, heroes go before villains", label="Heroes win ties for order"
    )
    attacks_per_turn: int = number(1, "Attacks in a turn", 1, 10)
    hit_margin: int = number(
        1, "The least margin that hits, or gets past a Hold-Off", 0, 1, label="Least margin that hits"
    )
    detailed_replaces_basic: bool = _choice(
        True, "false: detailed criticals also add the basic ones' damage", label="Detailed criticals replace basic ones"
    )
    minor_stun: int = number(2, "Stun from a minor critical", most=MOST)
    serious_stun: int = number(4, "Stun from a serious critical", most=MOST)
    minor_bleed: int = number(
        1,
        "Bleed from a minor critical: Health lost as each turn starts",
        most=MOST,
        label="Bleed from a minor critical",
    )
    serious_bleed: int = number(2, "Bleed from a serious critical", most=MOST)
    bleed_fades: int = number(1, "Bleed that wears off in a turn", most=MOST)
    bleeding_types: list[DamageType] = _choice(
        ["cutting", "piercing"], "Their criticals cause Bleed; others, Stun", label="Damage types that cause Bleed"
    )
    head_locations: int = number(
        1,
        "How many of the hit locations, all as likely, are the head",
        most=20,
        label="Hit locations that are the head",
    )
    sword_type: DamageType = _choice("cutting", "A sword's damage type")
    axe_type: DamageType = _choice("cutting", "An axe's damage type")
    bludgeon_type: DamageType = _choice("bludgeoning", "A bludgeon's damage type")
    flail_type: DamageType = _choice("bludgeoning", "A flail's damage type")
    spear_type: DamageType = _choice("piercing", "A spear's damage type")
    light_sword_type: DamageType = _choice("cutting", "A light sword's damage type")
    stun_penalty: int = number(1, "The penalty for each point of Stun", most=5)
    stun_fades_first: bool = _choice(
        False, "true: Stun fades as a fighter's turn starts, not as it ends", label="Stun fades as a turn starts"
    )
    hidden_act_first: bool = _choice(
        True, "false: a hidden fighter takes its place in the order by Wits alone", label="The hidden act first"
    )
    rerolls_per_fortune: int = number(
        1, "Re-rolls in a fight for each point of Fortune", most=10, label="Re-rolls per point of Fortune"
    )
    rerolls_per_roll: int = number(
        1, "How often one roll may be re-rolled", 1, MOST_REROLLS, label="Re-rolls of one roll"
    )
    reroll_keeps_better: bool = _choice(
        False,
        "true: the better of a roll and its re-roll stands, not the later",
        label="A re-roll keeps the better result",
    )
    attack_after_moving: bool = _choice(
        True, "false: moving takes the whole turn", label="A fighter may attack after moving"
    )


ASSUMPTIONS: dict[str, list[Any]] = {
    "die": ["both-ways", "closed"],
    "order_each_round": [True],
    "heroes_win_ties": [True],
    "attacks_per_turn": [2],
    "hit_margin": [0],
    "detailed_replaces_basic": [False],
    "minor_stun": [1],
    "serious_stun": [3],
    "minor_bleed": [2],
    "serious_bleed": [3],
    "bleed_fades": [0],
    "bleeding_types": [["cutting", "piercing", "energy"]],
    "head_locations": [2],
    "flail_type": ["cutting"],
    "spear_type": ["cutting"],
    "light_sword_type": ["piercing"],
    "stun_fades_first": [True],
    "hidden_act_first": [False],
    "rerolls_per_fortune": [2],
    "rerolls_per_roll": [MOST_REROLLS],
    "reroll_keeps_better": [True],
}
"""Each is tried alone when claims are judged."""


class Manoeuvre(Model):
    """An attack roll against Avoid, and then `forces_with` against `resisted_with` in place of damage."""

    attacks_with: Ability
    forces_with: Ability
    resisted_with: Ability


class Grapple(Manoeuvre):
    penalty: int = Field(ge=0, le=MOST)
    turns: int = Field(ge=1, le=MOST)
    immobilises_from: int | None = Field(None, ge=1, le=MOST)


class Push(Manoeuvre):
    hexes: int = Field(ge=1, le=MOST)


class Conditions(Setting):
    """The keys of a scenario, but for its fighters."""

    round_limit: int = number(
        100, "A fight still going after this round is a draw", 1, MAX_ROUNDS, label="Rounds before a draw"
    )
    distance: int = number(
        1, "Hexes between the sides at the start; 1 is toe to toe", 1, label="Starting distance, in hexes"
    )
    rules: HouseRules = HouseRules()
    rulings: Rulings = Rulings()
    grapple: Grapple | None = None
    push: Push | None = None

    @property
    def has_field(self) -> bool:
        """Whether anyone can be out of reach."""
        return self.distance > 1 or self.push is not None
