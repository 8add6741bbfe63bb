"""`auto`: scores every option by expected damage, threat and the worth of Energy. It plans as it picks a target."""

from simlab.engine.decisions import Player
from simlab.engine.dice import Moment
from simlab.engine.rules import rule
from simlab.games.capes_vs_cloaks.players import script
from simlab.games.capes_vs_cloaks.players.auto import defence, position
from simlab.games.capes_vs_cloaks.players.auto.choice import plan_action
from simlab.games.capes_vs_cloaks.players.auto.odds import at_least, between
from simlab.games.capes_vs_cloaks.players.auto.survey import best_ally_to_attack
from simlab.games.capes_vs_cloaks.players.sheet import AUTO, Arena, Fighter
from simlab.games.capes_vs_cloaks.rules import choices
from simlab.games.capes_vs_cloaks.rules.actions import NOTHING, Effect
from simlab.games.capes_vs_cloaks.rules.choices import Attempt
from simlab.games.capes_vs_cloaks.rules.field import Movement, gap_after_moving
from simlab.games.capes_vs_cloaks.rules.holds import in_hold
from simlab.games.capes_vs_cloaks.rules.options import energy_for_action, possible


@rule
def let_go(arena: Arena, me: Fighter) -> bool:
    return arena.fight.lets_go


@rule
def action(arena: Arena, me: Fighter, foe: Fighter, movement: Movement, pushing: bool) -> Attempt:
    plan = arena.fight
    if foe.seat != plan.target or (plan.lets_go and in_hold(me)):  # someone has overruled it, in a playthrough
        return script.action(arena, me, foe, movement, pushing)
    return Attempt(plan.power, plan.at_creature)


@rule
def forced_attack(arena: Arena, chooser: Fighter, me: Fighter, movement: Movement) -> tuple[int, int]:
    ally, power = arena.fighters[best_ally_to_attack(arena, me, movement)], script.plain_attack(arena, me)
    if ally is not me and possible(arena, power, me.energy, 0, gap_after_moving(me, movement, ally)):
        return ally.seat, power
    return me.seat, NOTHING


@rule
def push(arena: Arena, me: Fighter, now: Moment) -> bool:
    return arena.fight.wants_more and energy_for_action(arena, me, True) >= me.cheapest


@rule
def encounter_starts(arena: Arena) -> None:
    arena.fight.last_hurt = arena.fight.round
    for fighter in arena.fighters:
        fighter.attacks_made, fighter.turns_unmolested, fighter.energy_price = 1, 0, -1


@rule
def someone_was_hurt(arena: Arena) -> None:
    arena.fight.last_hurt = arena.fight.round


@rule
def acted(arena: Arena, me: Fighter, target: Fighter, power: int, free: bool, hp_taken: int) -> None:
    if not arena.rules.any_auto:
        return
    fight, attacked = arena.fight, arena.rules.actions[power].effect == Effect.DAMAGE
    me.attacks_made = (me.attacks_made if fight.beat else 0) + attacked
    me.turns_unmolested += fight.beat == 0
    if attacked:
        target.turns_unmolested = 0
    if not free:
        fight.wants_more = True
    elif me.player == AUTO:
        # The nearer that its action has brought the end, the more it needs its Energy to finish with.
        nearer = arena.rules.styles[me.style].roll_finishing * hp_taken / (at_least(fight.foes_hp - hp_taken, 0) + 8)
        me.energy_price = int(between(fight.roll_price * (1 + nearer) * defence.PRICE_UNIT, 0, 30_000))


PLAYER = Player(
    {
        choices.second_wind: defence.second_wind,
        choices.stay_aloft: script.always,
        choices.target: plan_action,
        choices.let_go: let_go,
        choices.action: action,
        choices.forced_attack: forced_attack,
        choices.move_before: position.move_before,
        choices.blink: position.blink,
        choices.roll_with_punch: defence.roll_with_punch,
        choices.push: push,
        choices.move_after: position.move_after,
        choices.encounter_starts: encounter_starts,
        choices.someone_was_hurt: someone_was_hurt,
        choices.acted: acted,
    }
)
