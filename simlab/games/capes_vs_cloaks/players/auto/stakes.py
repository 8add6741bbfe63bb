"""How the fight stands, and so what Energy, the fighter's own HP and a Dodge are worth, in HP of its target."""

from typing import NamedTuple

from simlab.engine.rules import Real, rule, square_root
from simlab.engine.turns import is_hero
from simlab.games.capes_vs_cloaks.players.auto.odds import (
    ONE,
    TINY,
    ZERO,
    at_least,
    at_most,
    best_blow,
    between,
    chance,
    power_cost,
    share,
    supply,
)
from simlab.games.capes_vs_cloaks.players.auto.style import Leaning, Style
from simlab.games.capes_vs_cloaks.players.auto.survey import Survey
from simlab.games.capes_vs_cloaks.players.sheet import Arena, Fighter
from simlab.games.capes_vs_cloaks.rules.actions import UNAFFORDABLE
from simlab.games.capes_vs_cloaks.rules.state import foes_standing


class Standing(NamedTuple):
    """Measures of the fight. Each lies about 0; `allies` and `foes` are 0 in a duel."""

    plenty: Real
    """The attacks that it can pay for, against those that winning takes."""
    outlook: Real
    """The rounds that its side can last, against those that winning takes."""
    foe_energy: Real
    foe_plenty: Real
    dodgeable: Real
    safety: Real
    """The rounds that it can last itself."""
    foe_spent: Real
    pressure: Real
    """How much the foes attacked on their last turns."""
    target_dodging: Real
    can_roll: Real
    target_can_roll: Real
    energy: Real
    allies: Real
    foes: Real
    fallback: Real
    """What it does with no Energy, against its best attack."""
    accuracy: Real
    health: Real
    target_health: Real
    shields: Real
    target_shields: Real
    has_saved: Real
    """Whether it has an attack that allows a save."""


class Stakes(NamedTuple):
    energy: Real
    push: Real
    roll: Real
    """A point of Energy when Rolling With the Punch, in its own HP."""
    hp: Real
    exposure: Real
    """The share of the foes' attacks that it expects."""
    dodge: Real
    delay: Real
    """Scales what only puts the end off: it fades when nobody gets hurt, and grows when a draw is the best hope."""
    rounds: Real
    """How many more it expects to fight."""
    allies: Real
    foes: Real
    now: Standing


@rule
def _against(number: Real, other: float) -> Real:
    return number / (number + other) - 0.5


@rule
def _whether(truth: bool) -> Real:
    return Real(0.25) if truth else Real(-0.25)


@rule
def _half_if(truth: bool) -> Real:
    return Real(0.5) if truth else ZERO


@rule
def _health(fighter: Fighter) -> Real:
    return Real(fighter.hp) / max(fighter.full_hp, 1) - 0.6


@rule
def lean(by: Leaning, now: Standing) -> Real:
    total = (
        by.plenty * now.plenty + by.outlook * now.outlook + by.foe_energy * now.foe_energy
        + by.foe_plenty * now.foe_plenty + by.dodgeable * now.dodgeable + by.safety * now.safety
        + by.foe_spent * now.foe_spent + by.pressure * now.pressure + by.target_dodging * now.target_dodging
        + by.can_roll * now.can_roll + by.target_can_roll * now.target_can_roll + by.energy * now.energy
        + by.allies * now.allies + by.foes * now.foes + by.fallback * now.fallback + by.accuracy * now.accuracy
        + by.health * now.health + by.target_health * now.target_health + by.shields * now.shields
        + by.target_shields * now.target_shields + by.has_saved * now.has_saved
    )  # fmt: skip
    root = at_least(by.base + total, 0.05)
    return root * root


@rule
def _delay(arena: Arena, style: Style, seen: Survey, outlook: Real, rounds_to_win: Real, rounds_left: Real) -> Real:
    fight = arena.fight
    delay = share(1 - at_least(style.impatience, 0.05) * max(fight.round - fight.last_hurt - 1, 0))
    lasts = style.stall_margin * seen.side_hp / ((seen.threat.damage - seen.threat.dodged) * rounds_left + TINY) - 0.5
    if lasts > 0:
        hopeless = share(max((style.stall_outlook - outlook) * 8, 1 - rounds_left / rounds_to_win))
        delay += 4 * at_least(style.stall, 0) * hopeless * share(lasts)
    return delay


@rule
def weigh_stakes(arena: Arena, style: Style, me: Fighter, target: Fighter, seen: Survey) -> Stakes:
    numbers, fight, threat = arena.rules.numbers, arena.fight, seen.threat
    allies = Real(max(fight.heroes_up if is_hero(arena, me) else fight.villains_up, 1))
    foes = Real(max(foes_standing(arena, me), 1))
    alone, per_damage = 1 / allies, 1 / (threat.damage + TINY)
    exposure = alone + (1 - alone if seen.weakest else -alone * (1 - alone)) * share(style.exposure)
    rounds_to_win = seen.actions_to_win * alone / me.free_actions + TINY
    rounds_to_fall = per_damage * (me.hp + me.buffer) / exposure + TINY
    per_attack = ONE / (power_cost(me) + 1)
    attacks, foe_attacks = per_attack * supply(me), threat.attacks_left * per_damage
    blow = best_blow(arena, me, target, UNAFFORDABLE - 1)
    now = Standing(
        _against(attacks, rounds_to_win),
        _against(seen.side_hp * per_damage, rounds_to_win),
        at_most(foe_attacks * (1 / 7.5), 1) - 0.5,
        _against(foe_attacks, rounds_to_fall),
        threat.dodged * per_damage - 0.5,
        _against(rounds_to_fall, 3),
        threat.spent * per_damage * 0.5 - 0.25,
        threat.attacks_made * per_damage * 0.5 - 0.5,
        _whether(target.dodging),
        _whether(me.rolls_with_punch),
        _whether(target.rolls_with_punch and target.full_energy > 0),
        _against(attacks, 3),
        0.5 - 0.5 * alone,
        0.5 - 0.5 / foes,
        best_blow(arena, me, target, 0) / blow - 0.4,
        ONE if target.reflex <= numbers.auto_hit_reflex else 2 * chance(numbers, me.combat) - 1,
        _health(me),
        _health(target),
        _half_if(me.shields),
        _half_if(target.shields),
        _half_if(me.saved_damage > 0),
    )
    price = lean(style.price, now) * blow * per_attack * seen.foes_hp / (seen.foes_hp + blow)
    # In a race, a point of HP on each side weighs by the ratio of their HP, or equally of their damage.
    dealt = seen.foes_hp / rounds_to_win
    ratio = square_root((seen.foes_hp + dealt) / (seen.side_hp + threat.damage + TINY) * dealt * per_damage)
    caution = style.caution + 2 * (style.caution_allies * now.allies + style.caution_foes * now.foes)
    hp = max(caution, TINY) * between(ratio, 0.05, 20)
    rounds_left = Real(fight.last_round - fight.round + 1)
    delay = _delay(arena, style, seen, now.outlook, rounds_to_win, max(rounds_left, ONE))
    wariness = share(2 - at_least(style.off_guard, 0.05) * allies * me.turns_unmolested)
    dodge = lean(style.dodge, now) * threat.dodged * hp * exposure * delay * wariness
    push, roll = lean(style.push, now) * 2 * price, lean(style.roll, now) * 2 * price / hp
    rounds = min(rounds_to_win, rounds_to_fall, rounds_left)
    return Stakes(price, push, roll, hp, exposure, dodge, delay, rounds, allies, foes, now)
