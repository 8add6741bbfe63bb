"""Choices outside its own actions: how much to Roll With the Punch, and when to take a Second Wind."""

from simlab.engine.lanes import (
    Ints,
    Reals,
    anywhere,
    highest,
    ints,
    lowest,
    nowhere,
    reals,
    rule,
    truncated,
    where,
    within,
)
from simlab.games.capes_vs_cloaks.play.actions import Action
from simlab.games.capes_vs_cloaks.play.auto.plan import PRICE_UNIT
from simlab.games.capes_vs_cloaks.play.auto.survey import power_cost
from simlab.games.capes_vs_cloaks.play.modifiers import fly_back, shield
from simlab.games.capes_vs_cloaks.play.numbers import Numbers
from simlab.games.capes_vs_cloaks.play.state import Arena, Fighter
from simlab.games.capes_vs_cloaks.play.style import Style


@rule
def _harm(numbers: Numbers, style: Style, me: Fighter, action: Action, dealt: Ints) -> Reals:
    total, soak = dealt + fly_back(numbers, ~nowhere(), action, me, dealt)[1], shield(action, me)
    hp_left = highest(me.hp - highest(total - soak, 0), 0)
    against = where(numbers.knockout_on_total, me.full_hp, me.hp) - hp_left
    rolls = (hp_left <= me.knockout_hp) & (hp_left < me.hp) & ~action.ignores_knockout
    falls = reals(where(hp_left == 0, numbers.roll_sides, where(rolls, against, 0))) * (1.0 / reals(numbers.roll_sides))
    return falls * (2.0 * style.roll_survival * me.full_hp) + lowest(total, me.hp + soak)


@rule
def best_roll(arena: Arena, me: Fighter, action: Action, damage: Ints, most: Ints) -> Ints:
    numbers, style = arena.rules.numbers, arena.rules.styles[me.style]
    price = where(me.energy_price < 0, style.roll_first_price, reals(me.energy_price) * (1 / PRICE_UNIT))
    best, least, spent = ints(0), _harm(numbers, style, me, action, damage), 1
    while anywhere(most >= spent):
        harm = _harm(numbers, style, me, action, damage - spent) + price * spent
        better = (most >= spent) & (harm < least)
        best, least, spent = where(better, spent, best), where(better, harm, least), spent + 1
    return best


@rule
def wind_threshold(arena: Arena, me: Fighter) -> Ints:
    """Take a Second Wind once none of it would be wasted, or when the coming turn would run short."""
    style, cost = arena.rules.styles[me.style], power_cost(me)
    turn = highest(style.wind, 1.0) * cost + where(
        me.attacks_made > 1, style.wind_when_cheap * (cost + arena.rules.numbers.push_cost), 0.0
    )
    short = lowest(truncated(within(turn, 1.0, 10_000.0)), highest(me.full_energy >> 1, lowest(cost, me.full_energy)))
    return highest(me.full_energy - me.wind_energy + 1, short)
