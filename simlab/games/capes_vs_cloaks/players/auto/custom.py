"""What areas, healing and lasting effects are worth, in HP of the target, judged from their records."""

from typing import Any, NamedTuple

from simlab.engine.rules import Real, rule
from simlab.games.capes_vs_cloaks.players.auto.odds import ONE, at_least, at_most, best_blow, supply
from simlab.games.capes_vs_cloaks.players.auto.stakes import Stakes
from simlab.games.capes_vs_cloaks.players.auto.style import Style
from simlab.games.capes_vs_cloaks.players.auto.survey import Survey
from simlab.games.capes_vs_cloaks.players.auto.worth import chance_to_land, mean_roll
from simlab.games.capes_vs_cloaks.players.sheet import Arena, Fighter
from simlab.games.capes_vs_cloaks.rules.actions import NOTHING, Effect, rounds_of
from simlab.games.capes_vs_cloaks.rules.area import others_in_area
from simlab.games.capes_vs_cloaks.rules.field import movement_of
from simlab.games.capes_vs_cloaks.rules.healing import most_hurt
from simlab.games.capes_vs_cloaks.rules.holds import in_hold


class _Imagined(NamedTuple):
    """All of a fighter that `best_blow` looks at."""

    combat: int
    reflex: int
    will: int
    armour: int
    level: int
    immovable: bool
    creature_until: int
    punch_damage: int
    aimed_damage: int
    aimed_cost: int
    saved_damage: int
    saved_cost: int


@rule
def _imagine(arena: Arena, it: Fighter, old: int, new: int) -> Any:
    """With one lasting effect in place of another."""
    undone, done = arena.rules.actions[old], arena.rules.actions[new]
    return _Imagined(
        it.combat + done.lasting_combat - undone.lasting_combat,
        it.reflex + done.lasting_reflex - undone.lasting_reflex,
        it.will + done.lasting_will - undone.lasting_will,
        it.armour + done.lasting_armour - undone.lasting_armour,
        it.level, it.immovable, it.creature_until, it.punch_damage, it.aimed_damage, it.aimed_cost, it.saved_damage,
        it.saved_cost,
    )  # fmt: skip


@rule
def _lasting_worth(
    arena: Arena, style: Style, me: Fighter, target: Fighter, power: int, seen: Survey, stakes: Stakes
) -> Real:
    """Compare the blows that the two would trade with and without it."""
    action = arena.rules.actions[power]
    on_self = action.effect == Effect.BOON
    borne, covered = (me.boon, me.boon_turns) if on_self else (target.bane, target.bane_turns)
    dealt = taken = dealt_before = taken_before = ONE
    for with_it in range(2):
        changes, none = (borne, power if with_it else NOTHING), (NOTHING, NOTHING)
        mine, theirs = (
            _imagine(arena, me, *(changes if on_self else none)),
            _imagine(arena, target, *(none if on_self else changes)),
        )
        dealt_before, taken_before = dealt, taken
        dealt, taken = best_blow(arena, mine, theirs, supply(me)), best_blow(arena, theirs, mine, supply(target))
    threat = seen.threat.damage * stakes.exposure if on_self else seen.target_threat
    guard = (1 - taken / taken_before) * threat * stakes.hp * stakes.delay
    edge = (dealt - dealt_before) * (ONE if on_self else stakes.allies)
    turns = at_least(at_most(stakes.rounds, rounds_of(action, power)) - (0 if borne == NOTHING else covered), 0)
    damage = turns * action.lasting_damage
    return style.lasting * turns * (guard + edge) + (-damage * stakes.hp if on_self else at_most(damage, target.hp))


@rule
def with_custom_worth(
    arena: Arena, style: Style, me: Fighter, target: Fighter, power: int, seen: Survey, stakes: Stakes, worth: Real
) -> Real:
    """`worth` is that of the action's damage to its target. Others in its area count as much as the target."""
    action = arena.rules.actions[power]
    if action.lasts:
        lasting = _lasting_worth(arena, style, me, target, power, seen, stakes)
        worth += lasting * chance_to_land(arena, style, me, target, action, stakes)
    if action.effect == Effect.HEAL:
        lacking = most_hurt(arena, me, movement_of(arena, me, in_hold(me)), power)[1]
        worth = style.healing * stakes.hp * stakes.delay * at_least(at_most(mean_roll(action, power), lacking), 0)
    return worth * (1 + sum(1 for _ in others_in_area(arena, target, power)))
