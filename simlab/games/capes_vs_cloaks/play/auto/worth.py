"""What each kind of action is worth, in HP of the target, judged from its record."""

from simlab.engine.lanes import Ints, Mask, Reals, anywhere, highest, lowest, nowhere, reals, rule, square_root, where
from simlab.games.capes_vs_cloaks.play.actions import Action, amount_of, dice_of
from simlab.games.capes_vs_cloaks.play.auto.odds import (
    TINY,
    affordable_hit,
    affordable_saved_attack,
    at_least_minimum,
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
from simlab.games.capes_vs_cloaks.play.auto.stakes import Stakes, lean
from simlab.games.capes_vs_cloaks.play.auto.survey import Survey
from simlab.games.capes_vs_cloaks.play.holds import is_held
from simlab.games.capes_vs_cloaks.play.modifiers import invulnerability, shield, toughness
from simlab.games.capes_vs_cloaks.play.rolls import cannot_evade, creature_serves, hard_to_hit
from simlab.games.capes_vs_cloaks.play.state import Arena, Fighter
from simlab.games.capes_vs_cloaks.play.style import Style


@rule
def rolled_chance(arena: Arena, me: Fighter, target: Fighter) -> Reals:
    advantage = creature_serves(arena, me) | (me.read == target.seat) | me.unsuspected
    return with_edge(chance(arena.rules.numbers, me.combat), advantage, hard_to_hit(me, target))


@rule
def chance_to_land(arena: Arena, style: Style, me: Fighter, target: Fighter, action: Action, stakes: Stakes) -> Reals:
    numbers = arena.rules.numbers
    lands = where(action.aimed & ~cannot_evade(numbers, target), rolled_chance(arena, me, target), 1.0)
    if anywhere(action.saved_against):
        lands = where(action.saved_against, fails_save(numbers, target, me) * lean(style.saved, stakes.now), lands)
    return lands


@rule
def mean_roll(action: Action, own: Ints) -> Reals:
    return reals(dice_of(action, own)) * (reals(action.sides) + 1.0) * 0.5 + amount_of(action, own)


@rule
def damage_worth(
    arena: Arena, style: Style, me: Fighter, target: Fighter, own: Ints, kill_bonus: Reals, stakes: Stakes
) -> Reals:
    numbers, action = arena.rules.numbers, arena.rules.actions[own]
    dice, sides = reals(dice_of(action, own)), reals(action.sides)
    mean = mean_roll(action, own) - (toughness(numbers, action, me, target) + invulnerability(action, target))
    added = where(action.ignores_fly_back, 0.0, fly_back_adds(numbers, mean, target))
    hit, soak = at_least_minimum(numbers, mean) + added, shield(action, target)
    steepness = 1.0 / (sides * square_root(dice) + 2.0 * added + 1.0)
    wound = highest(hit - soak, 0.0)
    hp_left = target.hp - wound
    kills = share(0.5 + (0.5 - hp_left) * steepness)
    against = where(numbers.knockout_on_total, target.full_hp - hp_left, wound) * (1.0 / reals(numbers.roll_sides))
    knocks_out = where(
        action.ignores_knockout, 0.0, share(0.5 + (target.knockout_hp - hp_left) * steepness) * share(against)
    )
    worth = lowest(hit, reals(target.hp + soak)) + style.knockouts * knocks_out * highest(hp_left, 0.0)
    worth += (kills + knocks_out * (1.0 - kills)) * kill_bonus
    return worth * chance_to_land(arena, style, me, target, action, stakes)


@rule
def advantage_worth(arena: Arena, attacker: Fighter, target: Fighter) -> Reals:
    """What advantage adds to one of the attacker's attacks."""
    numbers = arena.rules.numbers
    plain, hard = chance(numbers, attacker.combat), hard_to_hit(attacker, target)
    hit = affordable_hit(numbers, attacker, target, attacker.energy)
    other = affordable_saved_attack(numbers, attacker, target, attacker.energy)
    with_it, without = with_edge(plain, ~nowhere(), hard), with_edge(plain, nowhere(), hard)
    return where(cannot_evade(numbers, target), 0.0, highest(hit * with_it, other) - highest(hit * without, other))


@rule
def hold_worth(arena: Arena, style: Style, held: Fighter, threat: Reals, stakes: Stakes) -> Reals:
    """What the next round of a hold saves its side."""
    numbers = arena.rules.numbers
    stays = where(numbers.breaking_free_takes_action, 1.0, 1.0 - chance(numbers, held.brawn))
    return (
        stays * threat * stakes.hp * stakes.delay * (style.grab + style.grab_for_allies * (1.0 - 1.0 / stakes.allies))
    )


@rule
def control_worth(style: Style, seen: Survey, stakes: Stakes) -> Reals:
    return seen.puppet.merit * (
        style.control * stakes.hp * stakes.delay + where(stakes.foes > 1.0, style.control_allies, 0.0)
    )


@rule
def creature_worth(
    arena: Arena, style: Style, me: Fighter, target: Fighter, own: Ints, seen: Survey, stakes: Stakes
) -> Reals:
    """Against foes that would strike the creatures down, no more than the actions that this costs them."""
    action = arena.rules.actions[own]
    help_ = advantage_worth(arena, me, target) * lowest(stakes.rounds, reals(action.rounds))
    decoy = style.creature_decoy * seen.target_threat * stakes.hp * amount_of(action, own)
    return lean(style.creature, stakes.now) * where(target.auto, lowest(help_, decoy), help_)


@rule
def creature_hunt_worth(
    arena: Arena, style: Style, me: Fighter, master: Fighter, seen: Survey, stakes: Stakes
) -> Reals:
    """No more than the action that it takes the master to enlist others."""
    rounds = lowest(stakes.rounds, reals(highest(master.creature_until - arena.fight.round, 0)))
    saved = lowest(advantage_worth(arena, master, me) * rounds, seen.target_threat) * stakes.hp
    return (
        style.creature_hunt * saved / reals(highest(master.creatures, 1) * (1 + (arena.rules.numbers.creature_hp >> 2)))
    )


@rule
def buffer_worth(style: Style, me: Fighter, size: Ints, seen: Survey, stakes: Stakes) -> Reals:
    soakable = seen.threat.aimed * stakes.exposure * (stakes.rounds + 1.0) * highest(style.buffer_early, TINY)
    return lean(style.buffer, stakes.now) * stakes.hp * stakes.delay * (lowest(reals(size), soakable) - me.buffer)


@rule
def cost_of_closing(arena: Arena, style: Style, me: Fighter, target: Fighter, seen: Survey, stakes: Stakes) -> Reals:
    """What it risks by using its move to come near a target that it could attack from safety."""
    numbers = arena.rules.numbers
    mine, theirs = range_in_force(me, me.energy - numbers.flight_cost), range_in_force(target, supply(target))
    above = (me.flight > 0) & (target.flight == 0) & (lowest(mine, numbers.ceiling) > theirs)
    beyond = mine - highest(numbers.move, target.flight) > theirs
    risk = style.cover * seen.target_threat * stakes.hp * stakes.exposure * stakes.delay
    return where((mine > me.punch_range) & (above | beyond), risk, 0.0)


@rule
def free_dodge_cost(arena: Arena, style: Style, me: Fighter, target: Fighter) -> Reals:
    """What the target's Dodge would take off the fighter's next attack."""
    numbers, energy = arena.rules.numbers, supply(me)
    aimed = affordable_hit(numbers, me, target, energy) * hits_a_dodger(arena, me)
    dodged = highest(aimed, affordable_saved_attack(numbers, me, target, energy))
    return where(target.auto, style.free_dodge * (best_blow(arena, me, target, energy) - dodged), 0.0)


@rule
def blink_worth(arena: Arena, style: Style, me: Fighter, brings_in_range: Mask, attack: Reals) -> Reals:
    stays_held = 1.0 - chance(arena.rules.numbers, me.brawn)
    return attack * where(
        is_held(me), style.blink_free * (1.0 + stays_held), where(brings_in_range, style.blink_near, -1.0)
    )
