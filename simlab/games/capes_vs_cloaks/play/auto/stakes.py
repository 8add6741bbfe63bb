"""How the fight stands, and so what Energy, the fighter's own HP and a Dodge are worth, in HP of its target."""

from typing import NamedTuple

from simlab.engine.lanes import Mask, Reals, anywhere, highest, ints, lowest, reals, rule, square_root, where, within
from simlab.games.capes_vs_cloaks.play.actions import UNAFFORDABLE
from simlab.games.capes_vs_cloaks.play.auto.odds import TINY, best_blow, chance, share, supply
from simlab.games.capes_vs_cloaks.play.auto.survey import Survey, power_cost
from simlab.games.capes_vs_cloaks.play.state import Arena, Fighter
from simlab.games.capes_vs_cloaks.play.style import Leaning, Style


class Standing(NamedTuple):
    """Measures of the fight. Each lies about 0; `allies` and `foes` are 0 in a duel."""

    plenty: Reals
    """The attacks that it can pay for, against those that winning takes."""
    outlook: Reals
    """The rounds that its side can last, against those that winning takes."""
    foe_energy: Reals
    foe_plenty: Reals
    dodgeable: Reals
    safety: Reals
    """The rounds that it can last itself."""
    foe_spent: Reals
    pressure: Reals
    """How much the foes attacked on their last turns."""
    target_dodging: Reals
    can_roll: Reals
    target_can_roll: Reals
    energy: Reals
    allies: Reals
    foes: Reals
    fallback: Reals
    """What it does with no Energy, against its best attack."""
    accuracy: Reals
    health: Reals
    target_health: Reals
    shields: Reals
    target_shields: Reals
    has_saved: Reals
    """Whether it has an attack that allows a save."""


class Stakes(NamedTuple):
    energy: Reals
    push: Reals
    roll: Reals
    """A point of Energy when Rolling With the Punch, in its own HP."""
    hp: Reals
    exposure: Reals
    """The share of the foes' attacks that it expects."""
    dodge: Reals
    delay: Reals
    """Scales what only puts the end off: it fades when nobody gets hurt, and grows when a draw is the best hope."""
    rounds: Reals
    """How many more it expects to fight."""
    allies: Reals
    foes: Reals
    now: Standing


@rule
def _against(number: Reals, other: Reals | float) -> Reals:
    return number / (number + other) - 0.5


@rule
def _whether(mask: Mask) -> Reals:
    return where(mask, 0.25, -0.25)


@rule
def _health(fighter: Fighter) -> Reals:
    return reals(fighter.hp) / reals(highest(fighter.full_hp, 1)) - 0.6


@rule
def lean(by: Leaning, now: Standing) -> Reals:
    total = (
        by.plenty * now.plenty + by.outlook * now.outlook + by.foe_energy * now.foe_energy
        + by.foe_plenty * now.foe_plenty + by.dodgeable * now.dodgeable + by.safety * now.safety
        + by.foe_spent * now.foe_spent + by.pressure * now.pressure + by.target_dodging * now.target_dodging
        + by.can_roll * now.can_roll + by.target_can_roll * now.target_can_roll + by.energy * now.energy
        + by.allies * now.allies + by.foes * now.foes + by.fallback * now.fallback + by.accuracy * now.accuracy
        + by.health * now.health + by.target_health * now.target_health + by.shields * now.shields
        + by.target_shields * now.target_shields + by.has_saved * now.has_saved
    )  # fmt: skip
    root = highest(by.base + total, 0.05)
    return root * root


@rule
def _delay(arena: Arena, style: Style, seen: Survey, outlook: Reals, rounds_to_win: Reals, rounds_left: Reals) -> Reals:
    fight = arena.fight
    delay = share(1.0 - highest(style.impatience, 0.05) * highest(fight.round - fight.last_hurt - 1, 0))
    lasts = style.stall_margin * seen.side_hp / ((seen.threat.damage - seen.threat.dodged) * rounds_left + TINY) - 0.5
    if anywhere(lasts > 0.0):
        hopeless = share(highest((style.stall_outlook - outlook) * 8.0, 1.0 - rounds_left / rounds_to_win))
        delay += 4.0 * highest(style.stall, 0.0) * hopeless * share(lasts)
    return delay


@rule
def weigh_stakes(arena: Arena, style: Style, me: Fighter, target: Fighter, seen: Survey) -> Stakes:
    numbers, fight, threat, hero = arena.rules.numbers, arena.fight, seen.threat, me.seat < arena.heroes
    allies = reals(highest(where(hero, fight.heroes_up, fight.villains_up), 1))
    foes = reals(highest(where(hero, fight.villains_up, fight.heroes_up), 1))
    alone, per_damage = 1.0 / allies, 1.0 / (threat.damage + TINY)
    exposure = alone + where(seen.weakest, 1.0 - alone, -alone * (1.0 - alone)) * share(style.exposure)
    rounds_to_win = seen.actions_to_win * alone / reals(me.free_actions) + TINY
    rounds_to_fall = per_damage * (me.hp + me.buffer) / exposure + TINY
    per_attack = 1.0 / reals(power_cost(me) + 1)
    attacks, foe_attacks = per_attack * supply(me), threat.attacks_left * per_damage
    blow = best_blow(arena, me, target, ints(UNAFFORDABLE - 1))
    now = Standing(
        _against(attacks, rounds_to_win),
        _against(seen.side_hp * per_damage, rounds_to_win),
        lowest(foe_attacks * (1 / 7.5), 1.0) - 0.5,
        _against(foe_attacks, rounds_to_fall),
        threat.dodged * per_damage - 0.5,
        _against(rounds_to_fall, 3.0),
        threat.spent * per_damage * 0.5 - 0.25,
        threat.attacks_made * per_damage * 0.5 - 0.5,
        _whether(target.dodging),
        _whether(me.rolls_with_punch),
        _whether(target.rolls_with_punch & (target.full_energy > 0)),
        _against(attacks, 3.0),
        0.5 - 0.5 * alone,
        0.5 - 0.5 / foes,
        best_blow(arena, me, target, ints(0)) / blow - 0.4,
        where(target.reflex <= numbers.auto_hit_reflex, 1.0, 2.0 * chance(numbers, me.combat) - 1.0),
        _health(me),
        _health(target),
        where(me.shields, 0.5, 0.0),
        where(target.shields, 0.5, 0.0),
        where(me.saved_damage > 0, 0.5, 0.0),
    )
    price = lean(style.price, now) * blow * per_attack * seen.foes_hp / (seen.foes_hp + blow)

    # In a race, a point of HP on each side weighs by the ratio of their HP, or equally of their damage.
    dealt = seen.foes_hp / rounds_to_win
    ratio = square_root((seen.foes_hp + dealt) / (seen.side_hp + threat.damage + TINY) * dealt * per_damage)
    caution = style.caution + 2.0 * (style.caution_allies * now.allies + style.caution_foes * now.foes)
    hp = highest(caution, TINY) * within(ratio, 0.05, 20.0)

    rounds_left = reals(fight.last_round - fight.round + 1)
    delay = _delay(arena, style, seen, now.outlook, rounds_to_win, highest(rounds_left, 1.0))
    wariness = share(2.0 - highest(style.off_guard, 0.05) * allies * me.turns_unmolested)
    dodge = lean(style.dodge, now) * threat.dodged * hp * exposure * delay * wariness
    push, roll = lean(style.push, now) * 2.0 * price, lean(style.roll, now) * 2.0 * price / hp
    rounds = lowest(lowest(rounds_to_win, rounds_to_fall), rounds_left)
    return Stakes(price, push, roll, hp, exposure, dodge, delay, rounds, allies, foes, now)
