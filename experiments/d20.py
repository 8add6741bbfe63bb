"""A small d20 game: roll to hit against armour class, then roll damage."""

from typing import NamedTuple

from simlab.engine import turns
from simlab.engine.arena import Ruleset, luck
from simlab.engine.dice import moment, roll
from simlab.engine.journal import tell
from simlab.engine.lanes import Ints, highest, rule, where
from simlab.engine.records import Record
from simlab.engine.book import constants
from simlab.engine.sources import Sources
from simlab.files import Model
from simlab.games import kit


class Sheet(Record):  # what never changes in a fight
    health: Ints
    attack: Ints
    armour: Ints
    damage_die: Ints


class Fighter(turns.Combatant, Sheet):  # adds hp and initiative
    pass


class Numbers(Record):  # arguments of the compiled rules, so house rules never recompile
    critical_from: Ints
    round_limit: Ints


class Book(NamedTuple):
    numbers: Numbers


@rule
def begin(arena, fresh):  # each value holds 64 fights, so `where` takes the place of `if`
    for seat in range(len(arena.fighters)):
        fighter = arena.fighters[seat]
        fighter.hp = where(fresh, fighter.health, fighter.hp)
        fighter.initiative = roll(moment(luck(arena.fight), 0, seat, 0), 0, 20)
    turns.start_turns(arena, fresh)


@rule
def step(arena, live):
    numbers, dice = arena.rules.numbers, turns.turn_dice(arena.fight, live)
    me = arena.fighters[turns.seat_of(arena.fight.ticket)]
    foe = arena.fighters[turns.weakest_foe(arena, me.seat)]
    d20, damage = roll(dice, 0, 20), roll(dice, 1, me.damage_die)  # each die has a purpose of its own
    critical = d20 >= numbers.critical_from
    hit = live & (critical | (d20 + me.attack >= foe.armour))
    foe.hp = where(hit, highest(foe.hp - where(critical, 2 * damage, damage), 0), foe.hp)
    tell(live, "{:name} rolls {} against {:name}, and {:misses|hits}.", me.seat, d20, foe.seat, hit)
    tell(hit, "  Damage {}{:|, doubled}: {} HP left.", damage, critical, foe.hp)
    turns.pass_turn(arena, live)
    return turns.settle(arena.fight, live, numbers.round_limit)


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
    sheet_record = Sheet
    ruleset = Ruleset(Fighter, turns.Skirmish, begin, step, turns.tally_survivors, Sources(__name__))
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
