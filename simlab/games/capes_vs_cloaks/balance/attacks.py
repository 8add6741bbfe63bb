"""Each attack on each foe, tried by itself: a fight of one step, played by the rules that every fight uses."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from simlab.engine.arena import DRAW, HEROES_WIN, NOBODY
from simlab.engine.book import CATALOG_ROWS
from simlab.engine.decisions import Player
from simlab.engine.dice import moment
from simlab.engine.records import unpack
from simlab.engine.rules import LARGEST, rule
from simlab.games.capes_vs_cloaks.book.house_rules import MAX_POOL
from simlab.games.capes_vs_cloaks.rules import choices
from simlab.games.capes_vs_cloaks.rules.actions import Action, Effect
from simlab.games.capes_vs_cloaks.rules.damage import deal_damage
from simlab.games.capes_vs_cloaks.rules.rolls import takes_effect
from simlab.games.capes_vs_cloaks.rules.state import Arena, Fighter
from simlab.games.capes_vs_cloaks.scenario import Scenario
from simlab.games.measures import Attack


@rule
def _face_off(arena: Arena) -> None:
    for fighter in arena.fighters:
        fighter.hp, fighter.partner, fighter.read = LARGEST, NOBODY, NOBODY  # so that no blow is cut short
    arena.fight.round = 1


@rule
def _attack(arena: Arena) -> bool:
    me, foe, now = arena.fighters[0], arena.fighters[1], moment(arena.fight, 1, 0, 0)
    power, damage = me.powers[0], 0
    lands = takes_effect(arena, me, foe, arena.rules.actions[power], now)
    if lands and arena.rules.actions[power].effect == Effect.DAMAGE:
        damage = deal_damage(arena, me, foe, power, now)
    arena.fight.outcome, arena.fight.round = HEROES_WIN if lands else DRAW, damage
    return True


@rule
def _takes_it_all(arena: Arena, me: Fighter, attack: Action, damage: int, most: int) -> int:
    return 0


_PLAYER = Player({choices.roll_with_punch: _takes_it_all})


def attacks(scenario: Scenario, attacker: int, target: int) -> Iterator[Attack]:
    whole = scenario.lineup.matchups
    ruleset, pair = replace(whole.ruleset, begin=_face_off, step=_attack, players=(_PLAYER,)), whole.seats[0]
    duel = replace(whole, ruleset=ruleset, seats=np.array([[0, 1]], np.int32), heroes=1, longest=3 * MAX_POOL)
    for power in unpack(ruleset.sheet, whole.sheets, "powers")[pair[attacker]].tolist():
        printed = scenario.catalog[power % CATALOG_ROWS]
        if printed.effect in (Effect.DAMAGE, Effect.CONTROL, Effect.HOLD, Effect.BANE):
            sheets = whole.sheets[pair[[attacker, target]]]
            unpack(ruleset.sheet, sheets, "powers")[0, 0] = power
            yield Attack(printed.name, printed.effect == Effect.DAMAGE, replace(duel, sheets=sheets))
