"""The numbers that the rules read and write."""

from typing import NamedTuple

from simlab.engine import turns
from simlab.engine.arena import Arena
from simlab.engine.book import Catalog
from simlab.engine.records import SERIES_LENGTH, Record, Series
from simlab.engine.rules import rule

WEIGHTS = ("light", "medium", "heavy")
LIGHT, MEDIUM, HEAVY = range(3)
KINDS = ("melee", "ranged", "magic")
ATTACK_TYPES = ("normal", "fast", "heavy", "accurate", "wild")
NORMAL, TYPE_COUNT = 0, len(ATTACK_TYPES)
MOST_SPEED = 2
SPENDS = ("damage", "die", "cleave", "trick", "extra-attack")
DAMAGE, DIE, CLEAVE, TRICK, EXTRA_ATTACK = range(5)

POWER_WORDS = 4
HEALS, MENTAL, ONCE = 1, 2, 4
MOST_POWERS = SERIES_LENGTH // POWER_WORDS

TALLY_COLUMNS = ("survived", "damage_dealt", "damage_taken", "attacks", "hits", "successes")
DAMAGE_DEALT, DAMAGE_TAKEN, ATTACKS, HITS, SUCCESSES = range(1, 6)

POOL_DICE, REROLLED_DICE, TARGET_DIE = 0, 64, 128
"""The first purpose of each."""


class Sheet(Record):
    rolls: bool
    """A player's character. Anyone else is an NPC."""
    health: int
    mental_health: int
    most_power: int
    starting_power: int
    power_per_turn: int
    weight: int
    kind: int
    reach: int
    harm: int
    armour_light: int
    """What comes off the Harm of a light weapon."""
    armour_medium: int
    armour_heavy: int
    attack_dice: int
    attack_rerolls: int
    attack_automatic: int
    defence_dice: int
    defence_rerolls: int
    defence_automatic: int
    attack_value: int
    defense: int
    success_value: int
    has_free_power: bool
    """One that takes no action."""
    power_count: int
    powers: Series

    # Its tactics, which only its player reads.
    scripted_type: int
    targeting: int
    spends: int
    """A bit for each of `SPENDS` that it may buy."""
    weighs_spends: bool
    uses_powers: int
    revives: int


class Fighter(turns.Combatant, Sheet):
    mind: int
    """Mental Health left."""
    power: int
    spent_powers: int
    """A bit for each that it can't use again."""
    place: int
    """In Moves from where the heroes start."""
    attack_type: int
    spare_die: int
    lost_actions: int


class Skirmish(turns.Skirmish):
    actions: int
    """Those left in this turn."""
    attacks: int
    """Actions of this turn that may still be attacks."""
    free_attack: bool
    """An extra attack has been bought, and comes next."""
    bought_attacks: int
    """Since the last one that took an action."""
    used_powers: int
    """A bit for each power that was used this turn without an action."""


class Numbers(Record):
    """The settings, house rules and rulings of the same names, but for those explained here."""

    round_limit: int
    distance: int
    die_sides: int
    success_from: int
    double_from: int
    actions: int
    most_extra_successes: int
    trick_actions: int
    cleave_percent: int
    revive_health: int
    extra_attacks_per_action: int
    meeting_succeeds: bool
    speed_passes_scale: bool
    ties_go_to_heroes: bool
    every_action_may_attack: bool
    extra_successes_split: bool
    shortfall_adds_harm: bool
    spare_die_helps_defence: bool
    armour_stops_powers: bool
    npcs_compare_success_values: bool
    mental_harm_downs: bool
    die_mean: int
    """Of one die's successes, in thousandths."""
    die_variance: int


class AttackType(Record):
    harm: int
    speed: int
    dice: int


class Book(NamedTuple):
    numbers: Numbers
    attack_types: Catalog[AttackType]


type Scene = Arena[Fighter, Skirmish, Book]


class Power(NamedTuple):
    number: int
    amount: int
    cost: int
    actions: int
    flags: int


NO_POWER = Power(-1, 0, 0, 0, 0)


@rule
def power_of(fighter: Fighter, number: int) -> Power:
    words, at = fighter.powers, number * POWER_WORDS
    return Power(number, words[at], words[at + 1], words[at + 2], words[at + 3])
