"""An action's roll, and then its effect."""

from simlab.engine.dice import Moment
from simlab.engine.journal import tell
from simlab.engine.rules import rule
from simlab.engine.turns import are_foes
from simlab.games.capes_vs_cloaks.rules import choices
from simlab.games.capes_vs_cloaks.rules.actions import Effect, amount_of, range_of
from simlab.games.capes_vs_cloaks.rules.creatures import enlist_creatures
from simlab.games.capes_vs_cloaks.rules.damage import deal_damage
from simlab.games.capes_vs_cloaks.rules.holds import end_hold, in_hold, start_hold
from simlab.games.capes_vs_cloaks.rules.lasting import lay_bane, take_boon
from simlab.games.capes_vs_cloaks.rules.rolls import creature_serves, takes_effect
from simlab.games.capes_vs_cloaks.rules.state import Arena, Fighter, any_custom, on_field


@rule
def blink(arena: Arena, me: Fighter, foe: Fighter, span: int) -> None:
    if in_hold(me):
        tell("  The hold ends.")
        end_hold(arena, me)
    if on_field(arena):
        me.x, me.height = choices.blink(arena, me, foe, span)
        tell(t"  {me} reappears at {me.x} ft, {me.height} ft up." if me.height else t"  {me} reappears at {me.x} ft.")


@rule
def throw_smoke(arena: Arena, me: Fighter) -> None:
    me.dodging = True
    me.uses_left -= 1
    arena.fight.bonus_actions += 1
    tell(t"  Smoke: {me} counts as dodging, and still has its action.")


@rule
def _harmless_effect(arena: Arena, me: Fighter, target: Fighter, power: int) -> None:
    action = arena.rules.actions[power]
    match action.effect:
        case Effect.CONTROL:
            target.controlled, target.controller = True, me.seat
            tell(t"  {target} is controlled.")
        case Effect.READ:
            me.read = target.seat
            tell(t"  {me} has read {target}.")
        case Effect.CREATURE:
            enlist_creatures(arena, me, target, amount_of(action, power), action.rounds)
        case Effect.BUFFER:
            me.buffer = amount_of(action, power)
            tell(t"  It will soak {me.buffer}.")
        case Effect.DODGE:
            me.dodging = True
        case Effect.HOLD:
            start_hold(arena, me, target)
        case Effect.TELEPORT:
            blink(arena, me, target, range_of(action, power))
        case Effect.SMOKE if arena.rules.full:
            throw_smoke(arena, me)
        case Effect.BOON if any_custom(arena):
            take_boon(arena, me, power)


@rule
def resolve(arena: Arena, me: Fighter, target: Fighter, power: int, now: Moment) -> int:
    """Returns the HP that it took."""
    action, taken = arena.rules.actions[power], 0
    if on_field(arena) and creature_serves(arena, me):
        attacks = action.targeted and action.effect != Effect.READ
        me.engaged = target.seat if attacks and are_foes(arena, me, target) else me.engaged
    if takes_effect(arena, me, target, action, now):
        if action.effect == Effect.DAMAGE:
            taken = deal_damage(arena, me, target, power, now)
        else:
            _harmless_effect(arena, me, target, power)
        if any_custom(arena) and action.lasts and action.targeted and target.hp > 0:
            lay_bane(arena, me, target, power)
    return taken
