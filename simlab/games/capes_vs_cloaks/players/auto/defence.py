"""Choices outside its own actions: how much to Roll With the Punch, and when to take a Second Wind."""

import math

from simlab.engine.rules import Real, rule
from simlab.games.capes_vs_cloaks.players.auto.odds import ONE, at_least, between, power_cost
from simlab.games.capes_vs_cloaks.players.auto.style import Style
from simlab.games.capes_vs_cloaks.players.sheet import Arena, Fighter
from simlab.games.capes_vs_cloaks.rules.actions import Action
from simlab.games.capes_vs_cloaks.rules.modifiers import fly_back, shield
from simlab.games.capes_vs_cloaks.rules.numbers import Numbers

PRICE_UNIT = 64


@rule
def _harm(numbers: Numbers, style: Style, me: Fighter, attack: Action, dealt: int) -> Real:
    total, soak = dealt + fly_back(numbers, attack, me, dealt)[1], shield(attack, me)
    hp_left = max(me.hp - max(total - soak, 0), 0)
    against = (me.full_hp if numbers.knockout_on_total else me.hp) - hp_left
    rolls = hp_left <= me.knockout_hp and hp_left < me.hp and not attack.ignores_knockout
    falls = (numbers.roll_sides if hp_left == 0 else against if rolls else 0) * (ONE / numbers.roll_sides)
    return falls * (2 * style.roll_survival * me.full_hp) + min(total, me.hp + soak)


@rule
def roll_with_punch(arena: Arena, me: Fighter, attack: Action, damage: int, most: int) -> int:
    numbers, style = arena.rules.numbers, arena.rules.styles[me.style]
    price = style.roll_first_price if me.energy_price < 0 else Real(me.energy_price) * (1 / PRICE_UNIT)
    best, least = 0, Real(math.inf)
    for spent in range(most + 1):
        harm = _harm(numbers, style, me, attack, damage - spent) + price * spent
        if harm < least:
            best, least = spent, harm
    return best


@rule
def second_wind(arena: Arena, me: Fighter) -> bool:
    """Once none of it would be wasted, or when the coming turn would run short."""
    style, cost = arena.rules.styles[me.style], power_cost(me)
    turn = at_least(style.wind, 1) * cost
    if me.attacks_made > 1:
        turn += style.wind_when_cheap * (cost + arena.rules.numbers.push_cost)
    short = min(int(between(turn, 1, 10_000)), max(me.full_energy // 2, min(cost, me.full_energy)))
    return me.energy < max(me.full_energy - me.wind_energy + 1, short)
