"""The numbers that the rules read and write."""

from typing import NamedTuple

from simlab.engine import turns
from simlab.engine.arena import Arena
from simlab.engine.lanes import Ints, Mask, rule
from simlab.engine.records import SERIES_LENGTH, Catalog, Record, Series

WEIGHTS = ("light", "medium", "heavy")
LIGHT, MEDIUM, HEAVY = range(3)
KINDS = ("melee", "ranged", "magic")
ATTACK_TYPES = ("normal", "fast", "heavy", "accurate", "wild")
NORMAL, TYPE_COUNT = 0, len(ATTACK_TYPES)
MOST_SPEED = 2
SPENDS = ("damage", "die", "cleave", "trick", "extra-attack")
DAMAGE, DIE, CLEAVE, TRICK, EXTRA_ATTACK = range(5)
TARGETS = ("weakest", "strongest", "first", "random")
WEAKEST, STRONGEST, FIRST, RANDOM = range(4)
HABITS = ("never", "always")
NEVER, ALWAYS = range(2)
AUTO = -1
"""In place of an attack type, a target or a habit."""

POWER_WORDS = 4
AMOUNT, COST, ACTIONS, FLAGS = range(POWER_WORDS)
HEALS, MENTAL, ONCE = 1, 2, 4
MOST_POWERS = SERIES_LENGTH // POWER_WORDS

POOL_DICE, REROLLED_DICE, TARGET_DIE = 0, 64, 128
"""The first purpose of each."""


class Sheet(Record):
    rolls: Mask
    """A player's character. Anyone else is an NPC."""
    health: Ints
    mental_health: Ints
    most_power: Ints
    starting_power: Ints
    power_per_turn: Ints
    weight: Ints
    kind: Ints
    reach: Ints
    harm: Ints
    armour_light: Ints
    """What comes off the Harm of a light weapon."""
    armour_medium: Ints
    armour_heavy: Ints
    attack_dice: Ints
    attack_rerolls: Ints
    attack_automatic: Ints
    defence_dice: Ints
    defence_rerolls: Ints
    defence_automatic: Ints
    attack_value: Ints
    defense: Ints
    success_value: Ints
    scripted_type: Ints
    targeting: Ints
    spends: Ints
    """A bit for each of `SPENDS` that it may buy."""
    weighs_spends: Mask
    uses_powers: Ints
    revives: Ints
    power_count: Ints
    powers: Series


class Fighter(turns.Combatant, Sheet):
    mind: Ints
    """Mental Health left."""
    power: Ints
    spent_powers: Ints
    """A bit for each that it can't use again."""
    place: Ints
    """In Moves from where the heroes start."""
    attack_type: Ints
    spare_die: Ints
    lost_actions: Ints

    # Tallies, of this round alone.
    damage_dealt: Ints
    damage_taken: Ints
    attacks: Ints
    hits: Ints
    successes: Ints


class Skirmish(turns.Skirmish):
    actions: Ints
    """Those left in this turn."""
    attacks: Ints
    """Actions of this turn that may still be attacks."""
    free_attack: Mask
    """An extra attack has been bought, and comes next."""
    bought_attacks: Ints
    """Since the last one that took an action."""
    used_powers: Ints
    """A bit for each power that was used this turn without an action."""


class Numbers(Record):
    """The settings, house rules and rulings of the same names, but for those explained here."""

    round_limit: Ints
    distance: Ints
    die_sides: Ints
    success_from: Ints
    double_from: Ints
    actions: Ints
    most_extra_successes: Ints
    trick_actions: Ints
    cleave_percent: Ints
    revive_health: Ints
    extra_attacks_per_action: Ints
    meeting_succeeds: Mask
    speed_passes_scale: Mask
    ties_go_to_heroes: Mask
    every_action_may_attack: Mask
    extra_successes_split: Mask
    shortfall_adds_harm: Mask
    spare_die_helps_defence: Mask
    armour_stops_powers: Mask
    npcs_compare_success_values: Mask
    mental_harm_downs: Mask
    die_mean: Ints
    """Of one die's successes, in thousandths."""
    die_variance: Ints


class AttackType(Record):
    harm: Ints
    speed: Ints
    dice: Ints


class Book(NamedTuple):
    numbers: Numbers
    attack_types: Catalog[AttackType]


Scene = Arena[Fighter, Skirmish, Book]
Power = tuple[Ints, Ints, Ints, Ints]
"""By `AMOUNT`, `COST`, `ACTIONS` and `FLAGS`."""


@rule
def power_of(fighter: Fighter, number: int) -> Power:
    words, at = fighter.powers, number * POWER_WORDS
    return words[at + AMOUNT], words[at + COST], words[at + ACTIONS], words[at + FLAGS]
