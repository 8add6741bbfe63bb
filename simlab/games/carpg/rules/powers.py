"""Use Power. Powers always work, and reach anyone."""

from simlab.engine.journal import tell
from simlab.engine.rules import rule
from simlab.games.carpg.rules.harm import armour_against_powers, do_harm, do_mental_harm
from simlab.games.carpg.rules.state import HEALS, MENTAL, MOST_POWERS, ONCE, Fighter, Power, Scene


@rule
def _pay_for(arena: Scene, me: Fighter, power: Power) -> None:
    arena.fight.actions -= power.actions
    if power.cost:
        me.power -= power.cost
        tell(t"  It costs {power.cost} Power: {me.power} left.")
    if power.flags & ONCE:
        me.spent_powers |= 1 << power.number
    if not power.actions:
        arena.fight.used_powers |= 1 << power.number


@rule
def use_power(arena: Scene, me: Fighter, power: Power, target: Fighter) -> None:
    tell(t"{me} uses {me.seat * MOST_POWERS + power.number:power} on {target}.")
    _pay_for(arena, me, power)
    if power.flags & HEALS:
        target.hp = min(target.hp + power.amount, target.health)
        tell(t"  {target} is back at {target.hp} Health.")
    elif power.flags & MENTAL and target.rolls:
        do_mental_harm(arena, me, target, power.amount)
    else:
        do_harm(arena, me, target, power.amount, armour_against_powers(arena.rules.numbers, target))
