"""What each kind of action is worth, in HP of the target, judged from its record."""

from simlab.engine.rules import Real, rule, square_root
from simlab.games.capes_vs_cloaks.players.auto.odds import (
    ONE,
    TINY,
    ZERO,
    affordable_hit,
    affordable_saved_attack,
    at_least,
    at_least_minimum,
    at_most,
    best_blow,
    chance,
    fails_save,
    fly_back_adds,
    hits_a_dodger,
    range_in_force,
    share,
    supply,
    with_edge,
)
from simlab.games.capes_vs_cloaks.players.auto.stakes import Stakes, lean
from simlab.games.capes_vs_cloaks.players.auto.style import Style
from simlab.games.capes_vs_cloaks.players.auto.survey import Survey
from simlab.games.capes_vs_cloaks.players.sheet import AUTO, Arena, Fighter
from simlab.games.capes_vs_cloaks.rules.actions import Action, amount_of, dice_of
from simlab.games.capes_vs_cloaks.rules.holds import is_held
from simlab.games.capes_vs_cloaks.rules.modifiers import invulnerability, shield, toughness
from simlab.games.capes_vs_cloaks.rules.rolls import cannot_evade, creature_serves, hard_to_hit


@rule
def rolled_chance(arena: Arena, me: Fighter, target: Fighter) -> Real:
    advantage = creature_serves(arena, me) or me.read == target.seat or me.unsuspected
    return with_edge(chance(arena.rules.numbers, me.combat), advantage, hard_to_hit(me, target))


@rule
def chance_to_land(arena: Arena, style: Style, me: Fighter, target: Fighter, action: Action, stakes: Stakes) -> Real:
    numbers = arena.rules.numbers
    if action.saved_against:
        return fails_save(numbers, target, me) * lean(style.saved, stakes.now)
    return rolled_chance(arena, me, target) if action.aimed and not cannot_evade(numbers, target) else ONE


@rule
def mean_roll(action: Action, power: int) -> Real:
    return dice_of(action, power) * (Real(action.sides) + 1) * 0.5 + amount_of(action, power)


@rule
def damage_worth(
    arena: Arena, style: Style, me: Fighter, target: Fighter, power: int, kill_bonus: Real, stakes: Stakes
) -> Real:
    numbers, action = arena.rules.numbers, arena.rules.actions[power]
    mean = mean_roll(action, power) - (toughness(numbers, action, me, target) + invulnerability(action, target))
    added = ZERO if action.ignores_fly_back else fly_back_adds(numbers, mean, target)
    hit, soak = at_least_minimum(numbers, mean) + added, shield(action, target)
    steepness = 1 / (action.sides * square_root(Real(dice_of(action, power))) + 2 * added + 1)
    wound = at_least(hit - soak, 0)
    hp_left = target.hp - wound
    kills = share(0.5 + (0.5 - hp_left) * steepness)
    against = (target.full_hp - hp_left if numbers.knockout_on_total else wound) * (ONE / numbers.roll_sides)
    knocks_out = (
        ZERO if action.ignores_knockout else share(0.5 + (target.knockout_hp - hp_left) * steepness) * share(against)
    )
    worth = at_most(hit, target.hp + soak) + style.knockouts * knocks_out * at_least(hp_left, 0)
    worth += (kills + knocks_out * (1 - kills)) * kill_bonus
    return worth * chance_to_land(arena, style, me, target, action, stakes)


@rule
def advantage_worth(arena: Arena, attacker: Fighter, target: Fighter) -> Real:
    """What advantage adds to one of the attacker's attacks."""
    numbers = arena.rules.numbers
    if cannot_evade(numbers, target):
        return ZERO
    plain, hard = chance(numbers, attacker.combat), hard_to_hit(attacker, target)
    hit = affordable_hit(numbers, attacker, target, attacker.energy)
    other = affordable_saved_attack(numbers, attacker, target, attacker.energy)
    return max(hit * with_edge(plain, True, hard), other) - max(hit * with_edge(plain, False, hard), other)


@rule
def hold_worth(arena: Arena, style: Style, held: Fighter, threat: Real, stakes: Stakes) -> Real:
    """What the next round of a hold saves its side."""
    numbers = arena.rules.numbers
    stays = ONE if numbers.breaking_free_takes_action else 1 - chance(numbers, held.brawn)
    return stays * threat * stakes.hp * stakes.delay * (style.grab + style.grab_for_allies * (1 - 1 / stakes.allies))


@rule
def control_worth(style: Style, seen: Survey, stakes: Stakes) -> Real:
    return seen.puppet.merit * (
        style.control * stakes.hp * stakes.delay + (style.control_allies if stakes.foes > 1 else ZERO)
    )


@rule
def creature_worth(
    arena: Arena, style: Style, me: Fighter, target: Fighter, power: int, seen: Survey, stakes: Stakes
) -> Real:
    """Against foes that would strike the creatures down, no more than the actions that this costs them."""
    action = arena.rules.actions[power]
    helps = advantage_worth(arena, me, target) * at_most(stakes.rounds, action.rounds)
    decoy = style.creature_decoy * seen.target_threat * stakes.hp * amount_of(action, power)
    return lean(style.creature, stakes.now) * (min(helps, decoy) if target.player == AUTO else helps)


@rule
def creature_hunt_worth(arena: Arena, style: Style, me: Fighter, master: Fighter, seen: Survey, stakes: Stakes) -> Real:
    """No more than the action that it takes the master to enlist others."""
    rounds = at_most(stakes.rounds, max(master.creature_until - arena.fight.round, 0))
    saved = min(advantage_worth(arena, master, me) * rounds, seen.target_threat) * stakes.hp
    return style.creature_hunt * saved / (max(master.creatures, 1) * (1 + arena.rules.numbers.creature_hp // 4))


@rule
def buffer_worth(style: Style, me: Fighter, size: int, seen: Survey, stakes: Stakes) -> Real:
    soakable = seen.threat.aimed * stakes.exposure * (stakes.rounds + 1) * max(style.buffer_early, TINY)
    return lean(style.buffer, stakes.now) * stakes.hp * stakes.delay * (at_most(soakable, size) - me.buffer)


@rule
def cost_of_closing(arena: Arena, style: Style, me: Fighter, target: Fighter, seen: Survey, stakes: Stakes) -> Real:
    """What it risks by using its move to come near a target that it could attack from safety."""
    numbers = arena.rules.numbers
    mine, theirs = range_in_force(me, me.energy - numbers.flight_cost), range_in_force(target, supply(target))
    above = me.flight > 0 and target.flight == 0 and min(mine, numbers.ceiling) > theirs
    beyond = mine - max(numbers.move, target.flight) > theirs
    risk = style.cover * seen.target_threat * stakes.hp * stakes.exposure * stakes.delay
    return risk if mine > me.punch_range and (above or beyond) else ZERO


@rule
def free_dodge_cost(arena: Arena, style: Style, me: Fighter, target: Fighter) -> Real:
    """What the target's Dodge would take off the fighter's next attack."""
    if target.player != AUTO:
        return ZERO
    numbers, energy = arena.rules.numbers, supply(me)
    aimed = affordable_hit(numbers, me, target, energy) * hits_a_dodger(arena, me)
    dodged = max(aimed, affordable_saved_attack(numbers, me, target, energy))
    return style.free_dodge * (best_blow(arena, me, target, energy) - dodged)


@rule
def blink_worth(arena: Arena, style: Style, me: Fighter, brings_in_range: bool, attack: Real) -> Real:
    if is_held(me):
        return attack * (style.blink_free * (1 + (1 - chance(arena.rules.numbers, me.brawn))))
    return attack * style.blink_near if brings_in_range else -attack
