"""What `auto` sees when it practises. It learns whom to attack, with what, and when to Push."""

from simlab.engine.arena import this_arena
from simlab.engine.book import CATALOG_ROWS
from simlab.engine.dice import Moment
from simlab.engine.matchups import Matchups
from simlab.engine.records import unpack
from simlab.engine.rules import rule
from simlab.games.capes_vs_cloaks.players.sheet import Arena, Fighter, Sheet
from simlab.games.capes_vs_cloaks.rules import choices
from simlab.games.capes_vs_cloaks.rules.actions import NOTHING, Effect, amount_of, area_of, dice_of, range_of
from simlab.games.capes_vs_cloaks.rules.choices import Attempt
from simlab.games.capes_vs_cloaks.rules.field import Movement, gap_between
from simlab.games.capes_vs_cloaks.rules.holds import in_hold, is_held
from simlab.games.capes_vs_cloaks.rules.rolls import creature_serves
from simlab.players.learned import Lesson, Seen, Syllabus

PRINTED_ROWS = 18
"""Of the catalog of actions. Custom powers come after."""
_EFFECTS = tuple(effect for effect in Effect if effect < Effect.ARMOUR)


@rule
def _fighter(it: Fighter) -> Seen:
    arena = this_arena()
    return (
        *(it.hp, it.energy, it.winds_left, it.buffer, it.hp <= it.knockout_hp, it.ticket > arena.fight.ticket),
        *(it.combat, it.brawn, it.reflex, it.will, it.armour, it.may_roll_with_punch),
        *(it.punch_damage, it.aimed_damage, it.saved_damage, it.height),
        *(it.dodging, it.controlled, in_hold(it), is_held(it), creature_serves(arena, it)),
        *(it.bane != NOTHING, it.boon != NOTHING),
    )


@rule
def _other(me: Fighter, it: Fighter) -> Seen:
    return *_fighter(it), gap_between(me, it), me.read == it.seat


@rule
def _target(seat: int, arena: Arena, me: Fighter, pushing: bool, now: Moment) -> Seen:
    return _other(me, arena.fighters[seat])


@rule
def _attempt(attempt: Attempt, arena: Arena, me: Fighter, foe: Fighter, movement: Movement, pushing: bool) -> Seen:
    """By its parts, not its name."""
    power, it = attempt.power, arena.rules.actions[attempt.power]
    return (
        *tuple(it.effect == effect for effect in _EFFECTS),
        *(attempt.at_creature, it.cost, dice_of(it, power), it.sides, amount_of(it, power)),
        *(range_of(it, power) < gap_between(me, foe), area_of(it, power), it.aimed, it.saved_against, it.lasts),
        *(it.lasting_damage, it.lasting_combat, it.lasting_reflex, it.lasting_will, it.lasting_armour),
    )


@rule
def _before_acting(arena: Arena, me: Fighter, foe: Fighter, movement: Movement, pushing: bool) -> Seen:
    return pushing, *_other(me, foe)


@rule
def _yes_or_no(yes: bool, arena: Arena, me: Fighter, now: Moment) -> Seen:
    return (yes,)


def _has_custom_powers(matchups: Matchups) -> bool:
    rows = unpack(Sheet, matchups.sheets, "powers")[matchups.seats] % CATALOG_ROWS
    return bool((rows >= PRINTED_ROWS).any())


SYLLABUS = Syllabus(
    _fighter,
    (
        Lesson(choices.target, _target),
        Lesson(choices.action, _attempt, _before_acting),
        Lesson(choices.push, _yes_or_no),
    ),
    practice=120,
    is_new=_has_custom_powers,
)
