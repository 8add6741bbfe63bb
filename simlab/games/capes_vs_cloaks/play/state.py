"""What the rules read and write: each fighter, the fight, and the book of numbers."""

from typing import NamedTuple

from simlab.engine import arena
from simlab.engine.lanes import Ints, Mask, rule
from simlab.engine.records import Catalog, Record, Series, Switch, Weights
from simlab.games.capes_vs_cloaks.play.actions import Action
from simlab.games.capes_vs_cloaks.play.numbers import Numbers
from simlab.games.capes_vs_cloaks.play.style import Style

NOBODY = -1

# What each die of a moment is for. Four neighbours cost one hash.
AIM_DIE, SECOND_AIM_DIE, KNOCKOUT_DIE, TARGET_DIE, BREAK_FREE_DIE, SECOND_BREAK_FREE_DIE, TIE_DIE, PUSH_DIE = range(8)
SUMMED_DICE = 8
ODD_FOOT_DIE = AIM_DIE  # nobody aims while the sides take their places

EIGHTHS = 8
"""Estimates of damage are kept in eighths of a point."""


class Sheet(Record):
    """What a fighter brings to a fight. Only lasting effects change it."""

    level: Ints
    combat: Ints
    brawn: Ints
    reflex: Ints
    will: Ints
    full_hp: Ints
    full_energy: Ints
    knockout_hp: Ints
    wind_energy: Ints
    winds: Ints
    armour: Ints
    free_actions: Ints
    uses: Ints
    flight: Ints
    """Feet in a flying move, or 0."""
    prone_flight: Ints
    encounter: Ints
    """The encounter of the day in which a villain appears."""
    punch: Ints
    blast: Ints
    bane: Ints
    boon: Ints
    """The actions whose lasting changes are on this sheet. They are here so that a fresh sheet clears them too."""
    immovable: Mask
    invulnerable: Mask
    disguised: Mask
    # Tactics.
    auto: Mask
    rolls_with_punch: Mask
    pushes: Mask
    targets_weakest: Mask
    targets_at_random: Mask
    style: Ints
    push_chance: Ints
    second_wind_below: Ints
    keep_distance: Ints
    keep_height: Ints
    cheapest: Ints
    """The lowest cost among `actions`."""
    actions: Series
    # What anyone can tell from its powers' records: its best aimed attack, its best that is saved against, and so on.
    punch_damage: Ints
    aimed_damage: Ints
    aimed_cost: Ints
    saved_damage: Ints
    saved_cost: Ints
    punch_range: Ints
    attack_range: Ints
    cheap_cost: Ints
    cheap_range: Ints
    """Those of its cheapest attack but a Punch."""
    near_range: Ints
    """The shortest range of its powers that harm."""
    control_range: Ints
    """0 if it can't control minds."""
    shields: Mask
    """Whether it can raise a Force Field, or the like."""


class Fighter(Sheet):
    hp: Ints
    """0 once down or knocked out."""
    hp_when_out: Ints
    energy: Ints
    winds_left: Ints
    uses_left: Ints
    spent_on_disguise: Ints
    """Paid before any turn, so tallied when the fight ends."""
    buffer: Ints
    partner: Ints
    """The other fighter in its hold."""
    read: Ints
    creature_until: Ints
    creatures: Ints
    engaged: Ints
    """The foe that its creatures are at, once it has attacked one."""
    creature_wounds: Ints
    x: Ints
    height: Ints
    held: Mask
    """Whether it is the one held, while it has a partner."""
    dodging: Mask
    controlled: Mask
    controlled_by_auto: Mask
    prone: Mask
    unsuspected: Mask
    caught: Mask
    """In an area that has yet to reach it."""
    bane_turns: Ints
    boon_turns: Ints
    bane_from: Ints
    initiative: Ints
    tie_break: Ints
    lot: Ints
    ticket: Ints
    # What `auto` remembers.
    attacks_made: Ints
    """In its last turn."""
    turns_unmolested: Ints
    """Its turns since it was last attacked."""
    energy_price: Ints
    """In 64ths of its own HP, as it judged on its last turn."""
    menace: Ints
    """The damage that the fighter now acting expects from it in a turn."""


class Bout(arena.Fight):
    encounter: Ints
    last_round: Ints
    heroes_up: Ints
    villains_up: Ints
    last_hurt: Ints
    """The last round in which anyone lost HP."""
    # This turn.
    ticket: Ints
    beat: Ints
    """Actions so far."""
    bonus_actions: Ints
    began_controlled: Mask
    moved: Mask
    flight_paid: Mask
    spreading: Ints
    """The action whose area has caught fighters that it has yet to reach."""
    turn_spent: Mask
    """An area, or a forced attack, held the turn open after its last action: only the move is left."""
    # The last step, for the tallies.
    actor: Ints
    target: Ints
    action: Ints
    spent: Ints
    target_spent: Ints
    hp_taken: Ints
    pushed: Mask
    lasting_took: Ints
    """The HP that lasting effects took from the actor, and the part of it that was a foe's doing."""
    bane_took: Ints
    bane_from: Ints


class Book(NamedTuple):
    numbers: Numbers
    actions: Catalog[Action]
    styles: Weights[Style]
    longest_list: int
    """The most actions on any sheet."""
    encounters: int
    full: Switch
    """Off for scripts at close quarters with no optional rule, which get a leaner kernel."""
    on_field: bool
    any_auto: bool
    any_custom: bool
    """Whether any power has an area, healing or a lasting effect."""


Arena = arena.Arena[Fighter, Bout, Book]


@rule
def on_field(arena: Arena) -> bool:
    return bool(arena.rules.full) and arena.rules.on_field


@rule
def any_auto(arena: Arena) -> bool:
    return bool(arena.rules.full) and arena.rules.any_auto


@rule
def any_custom(arena: Arena) -> bool:
    return bool(arena.rules.full) and arena.rules.any_custom


@rule
def sheet_of(arena: Arena, fighter: Fighter) -> Sheet:
    """For a seldom-used rule. What it read from `fighter` itself would be fetched on every step."""
    return arena.fighters[fighter.seat]


@rule
def pay(arena: Arena, me: Fighter, energy: Ints) -> None:
    me.energy -= energy
    arena.fight.spent += energy
