"""The numbers that the rules read and write."""

from typing import Annotated, NamedTuple

from simlab.engine import turns
from simlab.engine.arena import Arena
from simlab.engine.book import Catalog
from simlab.engine.records import SERIES_LENGTH, Gauge, Record, Series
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

Stat = Annotated[int, range(256)]
Pool = Annotated[int, range(4_096)]
Modifier = Annotated[int, range(-16, 16)]


class Sheet(Record):
    rolls: bool
    """A player's character. Anyone else is an NPC."""
    health: Pool
    mental_health: Pool
    most_power: Pool
    starting_power: Pool
    power_per_turn: Pool
    weight: Stat
    kind: Stat
    reach: Stat
    harm: Stat
    armour_light: Stat
    """What comes off the Harm of a light weapon."""
    armour_medium: Stat
    armour_heavy: Stat
    attack_dice: Stat
    attack_rerolls: Stat
    attack_automatic: Stat
    defence_dice: Stat
    defence_rerolls: Stat
    defence_automatic: Stat
    attack_value: Stat
    defense: Stat
    success_value: Stat
    has_free_power: bool
    """One that takes no action."""
    power_count: Annotated[int, range(MOST_POWERS + 1)]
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
    mind: Annotated[Pool, Gauge("Mental Health")]
    """Mental Health left."""
    power: Annotated[Pool, Gauge("Power")]
    spent_powers: int
    """A bit for each that it can't use again."""
    place: Annotated[Stat, Gauge("Moves along", is_place=True)]
    """In Moves from where the heroes start."""
    attack_type: int
    spare_die: Stat
    lost_actions: Stat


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
    distance: Stat
    die_sides: Stat
    success_from: int
    double_from: int
    actions: Stat
    most_extra_successes: Stat
    trick_actions: Stat
    cleave_percent: Stat
    revive_health: Stat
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
    harm: Modifier
    speed: Modifier
    dice: Modifier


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
