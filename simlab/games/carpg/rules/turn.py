"""A round, turn by turn and action by action."""

from simlab.engine import turns
from simlab.engine.journal import tell
from simlab.engine.rules import rule
from simlab.games.carpg.rules import choices
from simlab.games.carpg.rules.attacks import attack
from simlab.games.carpg.rules.choices import ATTACK, MOVE, PASS, REVIVE, USE_POWER
from simlab.games.carpg.rules.initiative import declare, initiative
from simlab.games.carpg.rules.powers import use_power
from simlab.games.carpg.rules.state import NORMAL, Fighter, Scene, Skirmish


@rule
def begin(arena: Scene) -> None:
    turns.draw_lots(arena)
    for fighter in arena.fighters:
        fighter.hp, fighter.mind, fighter.power = fighter.health, fighter.mental_health, fighter.starting_power
        fighter.place = 0 if turns.is_hero(arena, fighter) else arena.rules.numbers.distance
        fighter.initiative, fighter.tie_break = initiative(arena, fighter, NORMAL), fighter.lot
    arena.fight.heroes_up, arena.fight.villains_up = arena.heroes, len(arena.fighters) - arena.heroes


@rule
def _move(arena: Scene, me: Fighter, place: int) -> None:
    distance = arena.rules.numbers.distance
    tell(t"{me} moves toward the {place > me.place:heroes|villains}' end, to place {place} of {distance}.")
    arena.fight.actions -= 1
    me.place = place


@rule
def _revive(arena: Scene, me: Fighter, ally: Fighter) -> None:
    health = arena.rules.numbers.revive_health
    arena.fight.actions -= 1
    ally.hp = min(health, ally.health)
    ally.mind = max(ally.mind, min(health, ally.mental_health))
    arena.fight.heroes_up += 1
    tell(t"{me} revives {ally}, at {ally.hp} Health.")


@rule
def _act(arena: Scene, me: Fighter) -> bool:
    """One action, or an extra attack. Returns whether the turn may go on."""
    fight = arena.fight
    kind, target, power = choices.action(arena, me)
    is_extra, fight.free_attack = fight.free_attack, False
    if kind == ATTACK:
        if not is_extra:
            fight.actions -= 1
            fight.attacks -= 1
            fight.bought_attacks = 0
        attack(arena, me, arena.fighters[target])
    elif kind == MOVE:
        _move(arena, me, target)
    elif kind == USE_POWER:
        use_power(arena, me, power, arena.fighters[target])
    elif kind == REVIVE:
        _revive(arena, me, arena.fighters[target])
    fight.beat += 1
    return kind != PASS or is_extra


@rule
def _both_sides_stand(fight: Skirmish) -> bool:
    return fight.heroes_up > 0 and fight.villains_up > 0


@rule
def _has_more_to_do(arena: Scene, me: Fighter) -> bool:
    return (
        arena.fight.actions > 0
        or arena.fight.free_attack
        or (me.has_free_power and any(True for _ in choices.usable_powers(arena, me)))
    )


@rule
def _take_turn(arena: Scene, me: Fighter) -> None:
    fight, numbers = arena.fight, arena.rules.numbers
    fight.actions, fight.used_powers = numbers.actions, 0
    fight.attacks = numbers.actions if numbers.every_action_may_attack else 1
    if me.lost_actions:
        tell(t"{me} loses {me.lost_actions} of its actions to a trick.")
        fight.actions -= me.lost_actions
        me.lost_actions = 0
    if me.power_per_turn:
        me.power = min(me.power + me.power_per_turn, me.most_power)
    goes_on = _has_more_to_do(arena, me)
    while goes_on:
        goes_on = _act(arena, me) and _both_sides_stand(fight) and _has_more_to_do(arena, me)


@rule
def step(arena: Scene) -> bool:
    """A whole round, so that fights which run side by side declare their attack types together."""
    fight = arena.fight
    fight.beat = -1
    declare(arena)
    turns.next_round(arena)
    this_round = fight.round
    while fight.round == this_round and _both_sides_stand(fight):
        _take_turn(arena, arena.fighters[turns.seat_of(fight.ticket)])
        turns.pass_turn(arena)
    over = turns.settle(fight, arena.rules.numbers.round_limit)
    fight.round = this_round
    if over:
        turns.credit_survivors(arena)
    return over
