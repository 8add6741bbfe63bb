"""Dice pools, with some rules in a helper file."""

import pool_dice

from simlab import Fighter, Rules, flag, number, roll, small_game, tell


class Hunter(Fighter):
    hp = number(7, "Health levels", 1)
    skill = number(6, "Dice in the attack pool", 1, 20)
    stamina = number(2, "Soak dice")
    initiative = number(0, "Added to initiative")
    lucky = flag(False, "Tens explode")
    willpower = number(1, "Rerolls")


class House(Rules):
    difficulty = number(6, "Target number", 2, 10)
    botches = flag(True, "Ones cancel")


def turn(me, foe, rules):
    hits = pool_dice.successes(me, me.skill, rules)
    if hits <= 0 and me.willpower and pool_dice.reroll(me):
        me.willpower -= 1
        hits = pool_dice.successes(me, me.skill, rules)
    soak = sum(roll(10) >= 6 for _ in range(foe.stamina))
    foe.hp -= max(0, hits - soak)
    tell(f"{me.name} gets {hits} on {foe}")


GAME = small_game("pools", Hunter, turn, House)
