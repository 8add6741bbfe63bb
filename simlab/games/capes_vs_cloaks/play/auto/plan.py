"""What `auto` has decided for this step, and what it carries to later ones."""

from typing import NamedTuple

from simlab.engine.lanes import Ints, Mask, Reals, highest, ints, nowhere, one_if, reals, rule, truncated, where, within
from simlab.games.capes_vs_cloaks.play.actions import DAMAGE, NOTHING
from simlab.games.capes_vs_cloaks.play.state import NOBODY, Arena, Fighter

PRICE_UNIT = 64


class Plan(NamedTuple):
    picked_target: Mask
    """Where `auto` picked the target: for its own fighter, or for one that it controls."""
    free_will: Mask
    """Where it picked the action too."""
    target: Ints
    action: Ints
    at_creature: Mask
    wants_more: Mask
    """Whether a Push looks worth its cost."""
    next_range: Ints
    energy_worth: Reals
    roll_price: Reals
    foes_hp: Reals
    hp_worth: Reals
    exposure: Reals
    free_dodge: Reals
    """What it loses by leaving its foes nothing better to do than Dodge."""


@rule
def no_plan() -> Plan:
    no, zero = nowhere(), reals(0.0)
    return Plan(no, no, ints(NOBODY), ints(NOTHING), no, ~no, ints(0), zero, zero, zero, zero, zero, zero)


@rule
def remember(arena: Arena, live: Mask, me: Fighter, target: Fighter, own: Ints, plan: Plan) -> None:
    """Keep what later choices need: what anyone saw this fighter do, and its own price for Energy."""
    fight = arena.fight
    attacked = arena.rules.actions[own].effect == DAMAGE
    me.attacks_made = where(live & (fight.beat == 0), 0, me.attacks_made) + one_if(attacked)
    # The nearer that its action has brought the end, the more it needs its Energy to finish with.
    nearer = (
        arena.rules.styles[me.style].roll_finishing
        * fight.hp_taken
        / (highest(plan.foes_hp - fight.hp_taken, 0.0) + 8.0)
    )
    price = truncated(within(plan.roll_price * (1.0 + nearer) * PRICE_UNIT, 0.0, 30_000.0))
    me.energy_price = where(plan.free_will, price, me.energy_price)
    fight.last_hurt = where((fight.hp_taken > 0) | (fight.lasting_took > 0), fight.round, fight.last_hurt)
    me.turns_unmolested += one_if(live & (fight.beat == 0))
    target.turns_unmolested = where(attacked, 0, target.turns_unmolested)
