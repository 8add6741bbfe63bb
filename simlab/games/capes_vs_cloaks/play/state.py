"""The records that the rules read and write."""

from enum import IntEnum
from typing import NamedTuple

from simlab.engine import arena
from simlab.engine.lanes import Ints, Mask, rule
from simlab.engine.records import Catalog, Record, Series, Switch, Weights
from simlab.games.capes_vs_cloaks.play.style import Style

NOBODY = -1
NOTHING = 0
UPGRADES_SHIFT = 5
"""A fighter's own version of an action is one number: the action's, with its upgrades above these bits."""

# What each die of a moment is for. Four neighbours cost one hash.
AIM_DIE, SECOND_AIM_DIE, KNOCKOUT_DIE, TARGET_DIE, BREAK_FREE_DIE, SECOND_BREAK_FREE_DIE, LOT_DIE, PUSH_DIE = range(8)
SUMMED_DICE = 8
ODD_FOOT_DIE = AIM_DIE  # nobody aims while the sides take their places

# What may bar an action, or make it pointless.
IN_HOLD, NOT_HELD, TARGET_IN_HOLD, TARGET_CONTROLLED, TARGET_READ, CREATURE_SERVING, BUFFER_UP, NO_DODGE, NO_USES = (
    1 << bit for bit in range(9)
)
NOBODY_HURT, TARGET_HAS_BANE, HAS_BOON, TURN_SPENT = (1 << bit for bit in range(9, 13))

NO_EFFECT, DAMAGE, CONTROL, READ, CREATURE, BUFFER, DODGE, HOLD, TELEPORT, SMOKE, HEAL, BANE, BOON = range(13)

UNAFFORDABLE = 20_001
"""The cost of what a fighter doesn't have: more than its Energy and a Second Wind."""
EIGHTHS = 8
"""Estimates of damage are kept in eighths of a point."""


class Effect(IntEnum):
    NOTHING = NO_EFFECT
    DAMAGE = DAMAGE
    CONTROL = CONTROL
    READ = READ
    CREATURE = CREATURE
    BUFFER = BUFFER
    DODGE = DODGE
    HOLD = HOLD
    TELEPORT = TELEPORT
    SMOKE = SMOKE
    HEAL = HEAL
    BANE = BANE
    BOON = BOON
    # The rest are no actions: they change a sheet.
    ARMOUR = 20
    STAT = 21
    FLIGHT = 22
    SURPRISE = 23
    NO_COMBAT_RULES = 24
    PASSIVE = 25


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
    """An area held the turn open after its last action: only the move is left."""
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


class Action(Record):
    effect: Ints
    cost: Ints
    barred_by: Ints
    dice: Ints
    dice_per_upgrade: Ints
    sides: Ints
    amount: Ints
    amount_per_upgrade: Ints
    rounds: Ints
    rounds_per_upgrade: Ints
    range: Ints
    range_per_upgrade: Ints
    area: Ints
    area_per_upgrade: Ints
    lasting_damage: Ints
    lasting_combat: Ints
    lasting_brawn: Ints
    lasting_reflex: Ints
    lasting_will: Ints
    lasting_armour: Ints
    lasts: Mask
    targeted: Mask
    aimed: Mask
    saved_against: Mask
    ignores_toughness: Mask
    ignores_invulnerability: Mask
    ignores_roll_with_punch: Mask
    ignores_fly_back: Mask
    ignores_force_field: Mask
    ignores_knockout: Mask


class Numbers(Record):
    """House rules and rulings, under their own names."""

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
def upgrades(own: Ints) -> Ints:
    return own >> UPGRADES_SHIFT


@rule
def dice_of(action: Action, own: Ints) -> Ints:
    return action.dice + action.dice_per_upgrade * upgrades(own)


@rule
def amount_of(action: Action, own: Ints) -> Ints:
    return action.amount + action.amount_per_upgrade * upgrades(own)


@rule
def range_of(action: Action, own: Ints) -> Ints:
    return action.range + action.range_per_upgrade * upgrades(own)


@rule
def rounds_of(action: Action, own: Ints) -> Ints:
    return action.rounds + action.rounds_per_upgrade * upgrades(own)


@rule
def pay(arena: Arena, me: Fighter, energy: Ints) -> None:
    me.energy -= energy
    arena.fight.spent += energy
