"""The battles of Risk, the board game by Albert Lamorisse. The hero attacks until one side has no armies left."""

from simlab import Fighter, Rules, decision, number, roll, rule, small_game, tell


class Force(Fighter):
    armies = number(5, "Armies in the battle, without the one that an attacker leaves behind", 1, 200, per_level=1)


class HouseRules(Rules):
    attacker_dice = number(3, "The most dice that the attacker may roll", 1, 3)
    defender_dice = number(2, "The most dice that the defender may roll", 1, 2)
    round_limit = number(400, "A battle still going after this many rolls is a draw", 1)


@decision
def dice(me, most):  # at most one for each army
    yield from range(1, min(me.hp, most) + 1)


@rule
def all_allowed(me, most):
    return min(me.hp, most)


@rule
def best_two(count):
    best = second = 0
    for _ in range(count):
        face = roll(6)
        best, second = max(best, face), max(second, min(best, face))
    return best, second


@rule
def compare(attacker, defender, attack, defence):
    if attack and defence:
        loser = defender if attack > defence else attacker  # the defender wins a tie
        loser.hp -= 1
        tell(t"{attack} against {defence}: {loser} loses an army, and has {loser.hp} left.")


@rule
def turn(me, foe, rules):
    if me.is_hero:
        attack = best_two(dice(me, rules.attacker_dice))
        defence = best_two(dice(foe, rules.defender_dice))
        compare(me, foe, attack[0], defence[0])
        compare(me, foe, attack[1], defence[1])


GAME = small_game("risk", Force, turn, HouseRules, tactics={dice: all_allowed}, hp="armies", symmetric=False)
