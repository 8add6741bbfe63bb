"""A small d20 game: roll to hit against armour class, then roll damage."""

from typing import NamedTuple

from simlab.engine import turns
from simlab.engine.arena import Ruleset
from simlab.engine.book import constants
from simlab.engine.dice import roll
from simlab.engine.journal import tell
from simlab.engine.records import Record
from simlab.engine.rules import rule
from simlab.files import Model
from simlab.games import kit


class Sheet(Record):
    health: int
    attack: int
    armour: int
    damage_die: int


class Fighter(turns.Combatant, Sheet):
    pass


class Numbers(Record):
    critical_from: int
    round_limit: int


class Book(NamedTuple):
    numbers: Numbers


@rule
def begin(arena):
    for fighter in arena.fighters:
        fighter.hp, fighter.initiative = fighter.health, roll(20)
    turns.start_turns(arena)


@rule
def step(arena):
    me = arena.fighters[turns.seat_of(arena.fight.ticket)]
    foe, d20 = turns.weakest_foe(arena, me), roll(20)
    critical = d20 >= arena.rules.numbers.critical_from
    hit = critical or d20 + me.attack >= foe.armour
    tell(t"{me} rolls {d20} against {foe}, and {hit:misses|hits}.")
    if hit:
        damage = roll(me.damage_die)
        foe.hp = max(foe.hp - (2 * damage if critical else damage), 0)
        tell(t"  Damage {damage}{critical:|, doubled}: {foe.hp} HP left.")
    turns.pass_turn(arena)
    over = turns.settle(arena.fight, arena.rules.numbers.round_limit)
    if over:
        turns.credit_survivors(arena)
    return over


class Entry(kit.Entry):  # the keys of [[heroes]] and [[villains]]
    health: int = kit.number(20, "Hit points", 1)
    attack: int = kit.number(4, "Added to the d20")
    armour: int = kit.number(14, "Armour class")
    damage_die: int = kit.number(8, "Sides of the damage die", 1, 100)


class HouseRules(Model):
    critical_from: int = kit.number(20, "A d20 this high always hits, for double damage", 1, 21)
    round_limit: int = kit.number(50, "A fight still going after this round is a draw", 1)


class Setting(kit.Setting):
    hero = villain = Entry
    ruleset = Ruleset(Sheet, Fighter, turns.Skirmish, begin, step)
    rules: HouseRules = HouseRules()

    def sheet(self, entry):
        return dict(entry)

    def book(self, sheets):
        return Book(constants(Numbers, dict(self.rules)))

    def longest(self):
        return self.rules.round_limit


STARTER = """system = "d20"

[[heroes]]
count = 2

[[villains]]
health = 45
damage_die = 12
"""
GAME = kit.simple_game("d20", "A d20 skirmish", "An example that comes with simlab.", Setting, STARTER)
