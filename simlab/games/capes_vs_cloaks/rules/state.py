"""What the rules read and write: each fighter, the fight, and the book of numbers."""

from typing import Annotated, Any, NamedTuple

from simlab.engine import arena, turns
from simlab.engine.arena import NOBODY
from simlab.engine.book import Catalog, Switch, Weights
from simlab.engine.records import Gauge, Record, Series
from simlab.engine.rules import rule
from simlab.games.capes_vs_cloaks.rules.actions import Action
from simlab.games.capes_vs_cloaks.rules.numbers import Few, Numbers, Pool, Stat

# What each die of a moment is for. Four neighbours cost one hash.
AIM_DIE, SECOND_AIM_DIE, KNOCKOUT_DIE, TARGET_DIE, BREAK_FREE_DIE, SECOND_BREAK_FREE_DIE, TIE_DIE, PUSH_DIE = range(8)
SUMMED_DICE = 8
ODD_FOOT_DIE = AIM_DIE  # nobody aims while the sides take their places


class Character(Record):
    """What a fighter brings to a fight. Only lasting effects change it."""

    level: Few
    combat: Stat
    brawn: Stat
    reflex: Stat
    will: Stat
    full_hp: Pool
    full_energy: Pool
    knockout_hp: Pool
    wind_energy: Pool
    winds: int
    armour: Stat
    free_actions: Pool
    uses: int
    flight: Pool
    """Feet in a flying move, or 0."""
    prone_flight: Pool
    encounter: int
    """The encounter of the day in which a villain appears."""
    powers: Series
    """Every action that it may take, and then NOTHING."""
    immovable: bool
    invulnerable: bool
    disguised: bool
    may_push: bool
    may_roll_with_punch: bool


class Fighter(turns.Combatant, Character):
    hp_when_out: int
    energy: Annotated[Pool, Gauge("Energy")]
    winds_left: int
    uses_left: int
    buffer: Annotated[Pool, Gauge("Force Field")]
    partner: int
    """The other fighter in its hold."""
    read: int
    controller: int
    creature_until: int
    creatures: int
    creatures_enlisted: int
    creature_wounds: int
    engaged: int = NOBODY
    """The foe that its creatures are at."""
    x: Annotated[Pool, Gauge("Feet along", is_place=True)]
    height: Annotated[Pool, Gauge("Feet up", is_place=True)]
    held: bool
    """Whether it is the one held, while it has a partner."""
    dodging: bool
    controlled: bool
    prone: bool
    unsuspected: bool
    caught: bool
    """In an area that has yet to reach it."""
    bane: int
    boon: int
    """The powers whose lasting changes are on its sheet."""
    bane_turns: int
    boon_turns: int
    bane_from: int


class Bout(turns.Skirmish):
    encounter: int
    last_round: int
    # This turn. Its `beat` counts its actions.
    bonus_actions: int
    began_controlled: bool
    moved: bool
    flight_paid: bool
    spreading: int
    """The power whose area has caught fighters that it has yet to reach."""
    turn_spent: bool
    """Only the move is left."""


class Book(NamedTuple):
    numbers: Numbers
    actions: Catalog[Action]
    encounters: int
    full: Switch
    """Off for scripts at close quarters with no optional rule, which get a leaner kernel."""
    on_field: bool
    any_custom: bool
    """Whether any power has an area, healing or a lasting effect."""
    # The rest is for the players.
    styles: Weights[Any]
    longest_list: int
    any_auto: bool


type Arena = arena.Arena[Fighter, Bout, Book]


@rule
def on_field(arena: Arena) -> bool:
    return bool(arena.rules.full) and arena.rules.on_field


@rule
def any_custom(arena: Arena) -> bool:
    return bool(arena.rules.full) and arena.rules.any_custom


@rule
def foes_standing(arena: Arena, me: Fighter) -> int:
    return arena.fight.villains_up if turns.is_hero(arena, me) else arena.fight.heroes_up
