"""A small d20 game: roll to hit against armour class, then roll damage. An example that comes with simlab."""

from enum import IntEnum

from simlab import Fighter, Rules, decision, number, roll, rule, small_game, tell

Action = IntEnum("Action", "ATTACK DRINK")


class Warrior(Fighter):  # the keys of [[heroes]] and [[villains]]
    health = number(20, "Hit points", least=1, per_level=8, spread=4)
    attack = number(4, "Added to the d20", per_level=1)
    armour = number(14, "Armour class", per_level=0.5)
    damage_die = number(8, "Sides of the damage die", least=1, most=100, per_level=2)
    potions = number(0, "Healing potions, each drunk in place of an attack", most=10)


class HouseRules(Rules):  # the keys of [rules]
    critical_from = number(20, "A d20 this high always hits, for double damage", least=1, most=21)
    potion_dice = number(2, "A potion heals this many d6", least=1, most=20)


@decision
def action(me):  # what is allowed
    yield Action.ATTACK
    if me.potions > 0 and me.hp < me.health:
        yield Action.DRINK


@rule
def drink_when_bloodied(me):  # what a fighter does, unless its tactics say otherwise
    return Action.DRINK if 2 * me.hp <= me.health else Action.ATTACK


@rule
def turn(me, foe, rules):
    if action(me) == Action.DRINK:
        me.potions -= 1
        me.hp = min(me.hp + roll(6, rules.potion_dice), me.health)
        tell(t"{me} drinks a potion: {me.hp} HP.")
        return
    d20 = roll(20)
    critical = d20 >= rules.critical_from
    hit = critical or d20 + me.attack >= foe.armour
    tell(t"{me} rolls {d20} against {foe}, and {hit:misses|hits}.")
    if hit:
        damage = roll(me.damage_die)
        foe.hp = max(foe.hp - (2 * damage if critical else damage), 0)
        tell(t"  Damage {damage}{critical:|, doubled}: {foe.hp} HP left.")


GAME = small_game("d20", Warrior, turn, HouseRules, tactics={action: drink_when_bloodied}, title="A d20 skirmish")
