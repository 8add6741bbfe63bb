"""What areas, healing and lasting effects are worth, in HP of the target, judged from their records."""

from simlab.engine.lanes import Ints, Mask, Reals, anywhere, highest, ints, lowest, reals, rule, where
from simlab.games.capes_vs_cloaks.play.actions import BOON, HEAL, NOTHING, rounds_of
from simlab.games.capes_vs_cloaks.play.area import would_catch
from simlab.games.capes_vs_cloaks.play.auto.odds import best_blow, supply
from simlab.games.capes_vs_cloaks.play.auto.stakes import Stakes
from simlab.games.capes_vs_cloaks.play.auto.survey import Survey
from simlab.games.capes_vs_cloaks.play.auto.worth import chance_to_land, mean_roll
from simlab.games.capes_vs_cloaks.play.field import legs_of
from simlab.games.capes_vs_cloaks.play.healing import most_hurt
from simlab.games.capes_vs_cloaks.play.holds import in_hold
from simlab.games.capes_vs_cloaks.play.lasting import swap_changes
from simlab.games.capes_vs_cloaks.play.state import Arena, Fighter
from simlab.games.capes_vs_cloaks.play.style import Style


@rule
def _swap(arena: Arena, on_self: Mask, me: Fighter, target: Fighter, old: Ints, new: Ints) -> None:
    swap_changes(arena, me, where(on_self, old, NOTHING), where(on_self, new, NOTHING))
    swap_changes(arena, target, where(on_self, NOTHING, old), where(on_self, NOTHING, new))


@rule
def _lasting_worth(
    arena: Arena, style: Style, me: Fighter, target: Fighter, own: Ints, seen: Survey, stakes: Stakes
) -> Reals:
    """Try the changes on the bearer's sheet, and compare the blows that the two would trade with and without them."""
    action = arena.rules.actions[own]
    on_self = action.effect == BOON
    borne = where(own == NOTHING, NOTHING, where(on_self, me.boon, target.bane))
    old, new = borne, ints(NOTHING)
    dealt = taken = dealt_before = taken_before = reals(0.0)
    for _ in range(2):
        _swap(arena, on_self, me, target, old, new)
        dealt_before, taken_before, old, new = dealt, taken, new, own
        dealt = best_blow(arena, me, target, supply(me))
        taken = best_blow(arena, target, me, supply(target))
    _swap(arena, on_self, me, target, own, borne)

    threat = where(on_self, seen.threat.damage * stakes.exposure, seen.target_threat)
    guard = (1.0 - taken / taken_before) * threat * stakes.hp * stakes.delay
    edge = (dealt - dealt_before) * where(on_self, 1.0, stakes.allies)
    covered = where(borne == NOTHING, 0, where(on_self, me.boon_turns, target.bane_turns))
    turns = highest(lowest(reals(rounds_of(action, own)), stakes.rounds) - covered, 0.0)
    damage = turns * action.lasting_damage
    return style.lasting * turns * (guard + edge) + where(
        on_self, -damage * stakes.hp, lowest(damage, reals(target.hp))
    )


@rule
def with_custom_worth(
    arena: Arena, style: Style, me: Fighter, target: Fighter, own: Ints, seen: Survey, stakes: Stakes, worth: Reals
) -> Reals:
    """`worth` is that of the action's damage to its target. Others in its area count as much as the target."""
    action = arena.rules.actions[own]
    if anywhere(action.lasts):
        lasting = _lasting_worth(arena, style, me, target, where(action.lasts, own, NOTHING), seen, stakes)
        worth = where(action.lasts, worth + lasting * chance_to_land(arena, style, me, target, action, stakes), worth)
    if anywhere(action.effect == HEAL):
        lacking = most_hurt(arena, me, legs_of(arena, me, in_hold(me)), own)[1]
        gained = lowest(mean_roll(action, own), reals(lacking))
        worth = where(action.effect == HEAL, style.healing * stakes.hp * stakes.delay * highest(gained, 0.0), worth)
    return worth * (would_catch(arena, target, own) + 1)
