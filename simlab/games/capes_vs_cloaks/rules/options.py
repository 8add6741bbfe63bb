"""Which actions a fighter may take just now."""

from collections.abc import Iterator

from simlab.engine.arena import NOBODY
from simlab.engine.rules import rule
from simlab.games.capes_vs_cloaks.rules import actions
from simlab.games.capes_vs_cloaks.rules.actions import NOTHING, Action, Effect
from simlab.games.capes_vs_cloaks.rules.creatures import creature_of, none_at_hand
from simlab.games.capes_vs_cloaks.rules.field import Gap, Movement, gap_after_moving, reaches
from simlab.games.capes_vs_cloaks.rules.healing import most_hurt
from simlab.games.capes_vs_cloaks.rules.holds import in_hold, is_held
from simlab.games.capes_vs_cloaks.rules.rolls import creature_serves
from simlab.games.capes_vs_cloaks.rules.state import Arena, Fighter, any_custom, on_field


@rule
def powers_of(me: Fighter) -> Iterator[int]:
    for power in me.powers:
        if power != NOTHING:
            yield power


@rule
def situation(arena: Arena, me: Fighter, target: Fighter, pushing: bool) -> int:
    """All that might bar an action just now, or make it pointless, as bits."""
    bars = (
        (actions.IN_HOLD if in_hold(me) else 0)
        | (0 if is_held(me) else actions.NOT_HELD)
        | (actions.TARGET_IN_HOLD if in_hold(target) else 0)
        | (actions.TARGET_CONTROLLED if target.controlled else 0)
        | (actions.TARGET_READ if me.read == target.seat else 0)
        | (actions.CREATURE_SERVING if creature_serves(arena, me) else 0)
        | (actions.BUFFER_UP if me.buffer > 0 else 0)
        | (actions.NO_DODGE if me.dodging or (pushing and not arena.rules.numbers.dodge_with_push) else 0)
    )
    if arena.rules.full:
        bars |= actions.NO_USES if me.uses_left == 0 or pushing else 0
        bars |= actions.NO_CREATURES if none_at_hand(arena, me) else 0
        bars |= actions.TURN_SPENT if arena.fight.turn_spent else 0
    if any_custom(arena):
        bars |= actions.TARGET_HAS_BANE if target.bane != NOTHING else 0
        bars |= actions.HAS_BOON if me.boon != NOTHING else 0
    return bars


@rule
def without_patient(arena: Arena, me: Fighter, movement: Movement, power: int) -> int:
    """A further bar, which depends on the power's range."""
    heals = any_custom(arena) and arena.rules.actions[power].effect == Effect.HEAL
    return actions.NOBODY_HURT if heals and most_hurt(arena, me, movement, power)[0] == NOBODY else 0


@rule
def usable(action: Action, energy: int, bars: int) -> bool:
    return action.cost <= energy and not action.barred_by & bars


@rule
def possible(arena: Arena, power: int, energy: int, bars: int, gap: Gap) -> bool:
    action = arena.rules.actions[power]
    return usable(action, energy, bars) and (not on_field(arena) or reaches(action, power, energy, gap))


@rule
def gap_to_creature(arena: Arena, me: Fighter, movement: Movement, master: Fighter) -> Gap:
    creature = creature_of(arena, master)
    gap = gap_after_moving(me, movement, creature)
    return Gap(gap.walking - creature.span, gap.flying - creature.span, gap.fare)


@rule
def energy_for_action(arena: Arena, me: Fighter, pushing: bool) -> int:
    return me.energy - arena.rules.numbers.push_cost if pushing else me.energy
