"""The d20 example's duel under perfect play, by value iteration. It shares no code with simlab."""

import numpy as np


def _blow(me, foe):
    hit = np.mean([face + me["attack"] >= foe["armour"] and face < 20 for face in range(1, 21)])
    chances = np.zeros(2 * me["damage_die"] + 1)
    chances[1 : me["damage_die"] + 1] += hit / me["damage_die"]
    chances[2::2] += 0.05 / me["damage_die"]
    chances[0] = 1 - chances.sum()
    return chances


def perfect_score(hero, villain, potion_dice):
    """Each is a table of health, attack, armour, damage_die and potions."""
    heals = np.array([1.0])
    for _ in range(potion_dice):
        heals = np.convolve(heals, [0, *[1 / 6] * 6])

    def turn(me, foe, theirs):
        """The mover's chance by its HP and potions, then its foe's; from the foe's chance when the foe is next."""
        after = 1 - theirs.transpose(2, 3, 0, 1)
        after[:, :, 0] = 1
        own, others = np.arange(me["health"] + 1), np.arange(foe["health"] + 1)
        best = sum(p * after[:, :, np.maximum(others - damage, 0)] for damage, p in enumerate(_blow(me, foe)))
        drinking = sum(p * after[np.minimum(own + gain, me["health"])] for gain, p in enumerate(heals))
        best[:-1, 1:] = np.maximum(best[:-1, 1:], drinking[:-1, :-1])
        return best

    villains = np.full((villain["health"] + 1, villain["potions"] + 1, hero["health"] + 1, hero["potions"] + 1), 0.5)
    for _ in range(120):
        villains = turn(villain, hero, heroes := turn(hero, villain, villains))
    return (heroes[-1, -1, -1, -1] + 1 - villains[-1, -1, -1, -1]) / 2
