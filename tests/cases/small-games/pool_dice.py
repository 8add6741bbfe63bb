from simlab import decision, roll, rule


@decision
def reroll(me):
    yield True
    yield False


@rule
def successes(me, dice, rules):
    total = 0
    while dice > 0:
        face = roll(10)
        if face >= rules.difficulty:
            total += 1
        elif face == 1 and rules.botches:
            total -= 1
        if not (face == 10 and me.lucky):
            dice -= 1
    return total
