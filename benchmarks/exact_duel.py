"""The exact value of a duel at close quarters when both play perfectly, by dynamic programming.

Written from the printed rules, apart from simlab's own, to judge `auto` by. It covers Level 0 fighters who have
Blast, Punch, Dodge, Push, Second Wind, and Roll With the Punch or Invulnerability. A stand-off counts as half.
"""

import itertools
from typing import NamedTuple

import numpy as np
from numba import njit

PUNCH, BLAST = range(2)
TURN, ACTED, DODGED = range(3)
"""Phases: a turn starts; its first action is over; and that action was a Dodge."""
COST, PUSH_COST = (0, 3), 5
FACES = np.zeros((2, 17))
FACES[PUNCH, 1:7] = 1 / 6
FACES[BLAST] = np.bincount([a + b for a, b in itertools.product(range(1, 9), repeat=2)]) / 64


class Duellist(NamedTuple):
    combat: int
    brawn: int
    reflex: int
    will: int
    armour: int


@njit(cache=True, inline="always")
def hit_chance(attacker, target, dodging):
    if target.reflex <= 30 and not dodging:
        return 1.0
    chance = min(attacker.combat, 99) / 100
    return chance**2 if dodging or target.reflex > attacker.combat else chance


@njit(cache=True, inline="always")
def hp_lost(target, damage):
    dealt = max(damage, 2)
    if target.brawn >= 60:
        return dealt + 4 * (dealt >= 12)
    return dealt + 4 * (dealt >= 8) + 4 * (dealt >= 12)


@njit(cache=True, inline="always")
def after_wound(values, target, hp, energy, lost):
    """`values` is the attacker's, by the target's HP and Energy."""
    if lost >= hp:
        return 1.0
    out = lost / 100 if 2 * (hp - lost) <= target.brawn else 0.0
    return out + (1 - out) * values[hp - lost, energy]


@njit(cache=True, fastmath=True)
def after_hit(values, target, hp, energy, attack):
    total = 0.0
    for face in range(1 + attack, 7 + 10 * attack):
        least = 1.0
        for spent in range(1 if target.armour else min(3, energy, max(face - 2, 0)) + 1):
            least = min(
                least, after_wound(values, target, hp, energy - spent, hp_lost(target, face - target.armour - spent))
            )
        total += FACES[attack, face] * least
    return total


@njit(cache=True, fastmath=True)
def _options(tables, me, foe, wind, foe_wind, hp, foe_hp, energy, foe_energy, known):
    """Fill `known` with all that doesn't lead back to this same state.

    For each of the foe's stances: the hit's part of a Punch; a Blast or a Second Wind; a Push; a Push after a Dodge.
    """
    own = tables[wind, foe_wind, hp]
    known[:] = 0.0
    for dodged in range(2):
        for attack in range(2):
            left = energy - PUSH_COST - COST[attack]
            if left >= 0:
                values = own[left, dodged, 3]
                hit = after_hit(values, foe, foe_hp, foe_energy, attack)
                for stance in range(2):
                    chance = hit_chance(me, foe, stance)
                    pushed = chance * hit + (1 - chance) * values[foe_hp, foe_energy]
                    known[stance, 2 + dodged] = max(known[stance, 2 + dodged], pushed)
    for stance in range(2):
        chance = hit_chance(me, foe, stance)
        if energy >= PUSH_COST:
            known[stance, 2] = max(known[stance, 2], own[energy - PUSH_COST, 1, 3, foe_hp, foe_energy])
        known[stance, 0] = chance * after_hit(own[energy, stance, ACTED], foe, foe_hp, foe_energy, PUNCH)
        if energy >= COST[BLAST]:
            values = own[energy - COST[BLAST], stance, ACTED]
            hit = after_hit(values, foe, foe_hp, foe_energy, BLAST)
            known[stance, 1] = chance * hit + (1 - chance) * values[foe_hp, foe_energy]
        if wind:
            refilled = me.will if me.will >= 60 else min(energy + 20, me.will)
            known[stance, 1] = max(
                known[stance, 1], tables[0, foe_wind, hp, refilled, stance, TURN, foe_hp, foe_energy]
            )


@njit(cache=True, fastmath=True, inline="always")
def _turn(known, stance, miss, ended, ended_dodging):
    acted, dodged = max(ended, known[stance, 2]), max(ended_dodging, known[stance, 3])
    return max(known[stance, 0] + miss * acted, known[stance, 1], dodged), acted, dodged


@njit(cache=True, fastmath=True)
def _solve(a, b, for_a, for_b):
    known_a, known_b = np.zeros((2, 4)), np.zeros((2, 4))
    miss_a = 1 - hit_chance(a, b, 0), 1 - hit_chance(a, b, 1)
    miss_b = 1 - hit_chance(b, a, 0), 1 - hit_chance(b, a, 1)
    for wa, wb, ha, ea in np.ndindex(2, 2, a.brawn, a.will + 1):
        for hb, eb in np.ndindex(b.brawn, b.will + 1):
            _options(for_a, a, b, wa, wb, ha + 1, hb + 1, ea, eb, known_a)
            _options(for_b, b, a, wb, wa, hb + 1, ha + 1, eb, ea, known_b)
            # Misses and Dodges come back to this state, so go round until it settles, starting from a stand-off.
            a0 = a1 = b0 = b1 = 0.5
            for _ in range(1_000):
                before = b0, b1
                a0, a1 = (
                    _turn(known_a, 0, miss_a[0], 1 - b0, 1 - b1)[0],
                    _turn(known_a, 1, miss_a[1], 1 - b0, 1 - b1)[0],
                )
                b0, b1 = (
                    _turn(known_b, 0, miss_b[0], 1 - a0, 1 - a1)[0],
                    _turn(known_b, 1, miss_b[1], 1 - a0, 1 - a1)[0],
                )
                if abs(b0 - before[0]) + abs(b1 - before[1]) < 2e-6:
                    break
            for stance in range(2):
                cell = for_a[wa, wb, ha + 1, ea, stance, :, hb + 1, eb]
                cell[0], cell[1], cell[2] = _turn(known_a, stance, miss_a[stance], 1 - b0, 1 - b1)
                cell[3] = 1 - (b1 if stance else b0)
                cell = for_b[wb, wa, hb + 1, eb, stance, :, ha + 1, ea]
                cell[0], cell[1], cell[2] = _turn(known_b, stance, miss_b[stance], 1 - a0, 1 - a1)
                cell[3] = 1 - (a1 if stance else a0)


def solve(a, b):
    """Each one's chances on its turn, by winds, its HP and Energy, stance, phase, and the foe's HP and Energy."""
    tables = [
        np.zeros((2, 2, me.brawn + 1, me.will + 1, 2, 4, foe.brawn + 1, foe.will + 1), np.float32)
        for me, foe in ((a, b), (b, a))
    ]
    _solve(a, b, *tables)
    return tables


def value(a, b, tables=None):
    """The first duellist's score."""
    for_a, for_b = tables or solve(a, b)
    lead = np.array([a.reflex - b.reflex + w + x - y - z for w, x, y, z in itertools.product(range(10), repeat=4)])
    first = np.mean(np.sign(lead) + 1) / 2
    a_starts, b_starts = for_a[1, 1, -1, -1, 0, TURN, -1, -1], for_b[1, 1, -1, -1, 0, TURN, -1, -1]
    return float(first * a_starts + (1 - first) * (1 - b_starts))
