"""How the fight stands, and so what Energy, the fighter's own HP and a Dodge are worth, in HP of its target."""

from typing import NamedTuple

from simlab.engine.lanes import Reals, highest, ints, lowest, reals, rule, square_root, where, within
from simlab.games.capes_vs_cloaks.play.auto.odds import TINY, share, staying_power, supply
from simlab.games.capes_vs_cloaks.play.auto.survey import Survey, best_blow
from simlab.games.capes_vs_cloaks.play.state import UNAFFORDABLE, Arena, Fighter
from simlab.games.capes_vs_cloaks.play.style import Style


class Stakes(NamedTuple):
    energy: Reals
    hp: Reals
    exposure: Reals
    """The share of the foes' attacks that it expects."""
    dodge: Reals
    delay: Reals
    """Scales whatever only puts the end off: it fades when nobody gets hurt, and grows when a draw is the best hope."""
    rounds: Reals
    """How many more it expects to fight."""
    allies: Reals
    foes: Reals


@rule
def _saturating(number: Reals) -> Reals:
    return number / (number + 1.0)


@rule
def weigh_stakes(arena: Arena, style: Style, me: Fighter, target: Fighter, seen: Survey) -> Stakes:
    fight, threat, hero = arena.fight, seen.threat, me.seat < arena.heroes
    allies = reals(highest(where(hero, fight.heroes_up, fight.villains_up), 1))
    foes = reals(highest(where(hero, fight.villains_up, fight.heroes_up), 1))
    alone, last_foe, incoming = 1.0 / allies, 1.0 / foes, threat.damage + TINY
    exposure = alone + where(seen.weakest, 1.0 - alone, -alone * (1.0 - alone)) * share(style.exposure)
    side_hp, rounds_to_win = seen.side_hp + TINY, seen.actions_to_win * alone / reals(me.free_actions) + TINY
    rounds_to_lose, rounds_to_fall = side_hp / incoming, staying_power(style, me) / (incoming * exposure) + TINY
    outlook = rounds_to_lose / (rounds_to_lose + rounds_to_win) - 0.5

    energy, cost = supply(me), lowest(lowest(me.aimed_cost, me.saved_cost), 1_000)
    per_attack = 1.0 / reals(cost + 1)
    attacks = reals(energy) * per_attack
    plenty, doom = _saturating(attacks / rounds_to_win) - 0.5, _saturating(attacks / rounds_to_fall) - 0.5
    stamina = threat.stamina / incoming - 0.5
    price = (
        style.price + style.price_plenty * plenty + style.price_doom * doom
        + style.price_glut * highest(highest(plenty, doom), 0.0) + style.price_outlook * outlook
        + style.price_stamina * stamina + style.price_alone * alone + style.price_last_foe * last_foe
    )  # fmt: skip
    price = where(energy < cost, style.price_dregs, price)
    price = highest(price, TINY) * best_blow(arena, style, me, target, ints(UNAFFORDABLE - 1)) * per_attack

    # In a race, a point of HP on each side weighs by the ratio of their HP, or equally of their damage.
    hp_ratio, damage_ratio = seen.foes_hp / side_hp, seen.foes_hp / (rounds_to_win * incoming)
    caution = (
        style.caution + style.caution_plenty * plenty + style.caution_doom * doom + style.caution_outlook * outlook
        + style.caution_stamina * stamina + style.caution_alone * alone + style.caution_last_foe * last_foe
    )  # fmt: skip
    hp = highest(caution, TINY) * within(square_root(hp_ratio * damage_ratio), 0.05, 20.0)

    rounds_left = reals(fight.last_round - fight.round + 1)
    hopeless = highest(share((style.stall_outlook - outlook) * 8.0), share(1.0 - rounds_left / rounds_to_win))
    can_last = share(style.stall_margin * side_hp / ((incoming - threat.dodged) * rounds_left + TINY) - 0.5)
    delay = share(1.0 - highest(style.impatience, 0.05) * highest(fight.round - fight.last_hurt - 1, 0))
    delay += 4.0 * highest(style.stall, 0.0) * hopeless * can_last
    dodge = (
        style.dodge + style.dodge_outlook * outlook + style.dodge_stamina * stamina + style.dodge_plenty * plenty
        + where(energy < cost, style.dodge_spent, 0.0) + where(target.dodging, style.dodge_dodger, 0.0)
    )  # fmt: skip
    dodge = highest(dodge * (threat.dodged - threat.dodged_free) + style.dodge_free_attacks * threat.dodged_free, 0.0)
    rounds = lowest(lowest(rounds_to_win, rounds_to_fall), rounds_left)
    return Stakes(price, hp, exposure, dodge * hp * exposure * delay, delay, rounds, allies, foes)
