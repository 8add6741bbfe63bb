"""What players are given besides the rules' own records."""

from simlab.engine import arena
from simlab.engine.records import Record
from simlab.engine.rules import Real
from simlab.games.capes_vs_cloaks.rules import state

SCRIPT, AUTO = range(2)
EIGHTHS = 8
"""Estimates of damage are kept in eighths of a point."""


class Sheet(state.Character):
    player: int
    listed: int
    """How many of its `powers`, from the first, its player considers."""
    cheapest: int
    """The lowest cost among those."""
    punch: int
    blast: int
    # A script.
    pushes: bool
    rolls_with_punch: bool
    targets_weakest: bool
    targets_at_random: bool
    push_chance: int
    second_wind_below: int
    keep_distance: int
    keep_height: int
    # For `auto`: its row of weights, and what anyone can tell from a fighter's powers.
    style: int
    punch_damage: int
    aimed_damage: int
    aimed_cost: int
    """Those of its best aimed attack."""
    saved_damage: int
    saved_cost: int
    """Those of its best attack that allows a save."""
    punch_range: int
    attack_range: int
    cheap_cost: int
    cheap_range: int
    """Those of its cheapest attack but a Punch."""
    near_range: int
    """The shortest range of its powers that harm."""
    control_range: int
    """0 if it can't control minds."""
    shields: bool
    """Whether it can raise a Force Field, or the like."""


class Impressions(Record, memory=True):
    """What `auto` remembers of each fighter."""

    attacks_made: int
    """In its last turn."""
    turns_unmolested: int
    """Its turns since it was last attacked."""
    energy_price: int
    """In 64ths of its own HP, as it judged on its last turn."""
    menace: int
    """The damage that the fighter now acting expects from it in a turn."""


class Plan(Record, memory=True):
    """What the player of the fighter now acting has in mind."""

    wished: int
    """The power that a script would use with its target in range."""
    last_hurt: int
    """The last round in which anyone lost HP."""
    target: int
    power: int
    at_creature: bool
    lets_go: bool
    wants_more: bool
    """Whether a Push looks worth its cost."""
    next_range: int
    energy_worth: Real
    roll_price: Real
    foes_hp: Real
    hp_worth: Real
    exposure: Real
    free_dodge: Real
    """What it loses by leaving its foes nothing better to do than Dodge."""


class Fighter(Impressions, state.Fighter, Sheet):
    pass


class Bout(Plan, state.Bout):
    pass


type Arena = arena.Arena[Fighter, Bout, state.Book]
