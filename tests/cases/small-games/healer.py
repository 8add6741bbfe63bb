"""A healer who picks a patient, poison that lasts, and initiative drawn each round."""

from enum import IntEnum

from simlab import Fighter, allies, decision, flag, foes, number, roll, round_number, rule, small_game, tell, weakest


class Act(IntEnum):
    STRIKE = 1
    HEAL = 2
    FIRE_BALL = 5


class Adventurer(Fighter):
    health = number(20, "Hit points", 1)
    spells = number(2, "Spells")
    venom = flag(True, "Poisons")
    poisoned = 0

    def hurt(self, amount):
        self.hp -= amount

    @property
    def bloodied(self):
        return self.hp * 2 < self.health


@decision
def act(me):
    for each in Act:
        if each == Act.STRIKE or me.spells:
            yield each


@decision
def patient(me):
    yield me
    yield from allies(me)


@rule
def most_hurt(me):
    best = me
    for ally in allies(me):
        if ally.hp < best.hp:
            best = ally
    return best


@rule
def deal(me, rules):
    me.initiative = 0
    if me.poisoned:
        me.poisoned -= 1
        me.hp -= 2
        tell(t"{me} suffers in round {round_number()}")


@rule
def turn(me, foe, rules):
    match act(me):
        case Act.HEAL:
            friend = patient(me)
            friend.hp = min(friend.hp + roll(8), friend.health)
            me.spells -= 1
        case Act.FIRE_BALL:
            me.spells -= 1
            for other in foes(me):
                other.hurt(roll(6))
        case _:
            damage = roll(6)
            weakest(foes(me)).hurt(damage)
            if me.venom:
                foe.poisoned = 3


GAME = small_game("healer", Adventurer, turn, each_round=deal, tactics={patient: most_hurt})
