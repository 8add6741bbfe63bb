"""Opposed rolls, and spending Fortune to roll again."""

from simlab.engine.arena import credit
from simlab.engine.dice import Moment
from simlab.engine.journal import shown, tell
from simlab.engine.rules import rule
from simlab.games.powerframe.rules import choices, tallies
from simlab.games.powerframe.rules.rolls import open_ended
from simlab.games.powerframe.rules.state import (
    ATTACK_ROLL,
    AVOID_ROLL,
    DAMAGE_ROLL,
    ROLL,
    TOUGHNESS_ROLL,
    Arena,
    Blow,
    Contest,
    Numbers,
)


@rule
def standing_roll(old: int, new: int, numbers: Numbers) -> int:
    return max(old, new) if numbers.reroll_keeps_better else new


@rule
def _after_rerolls(arena: Arena, now: Moment, blow: Blow, purpose: int, margin: int, rolled: int) -> int:
    """The margin, once the fighter whose roll it is has re-rolled as it wishes."""
    numbers, to_hit, attacking = arena.rules.numbers, purpose < DAMAGE_ROLL, purpose in (ATTACK_ROLL, DAMAGE_ROLL)
    roller = blow.me if attacking else blow.foe
    for attempt in range(1, arena.rules.rerolls_per_roll + 1):
        contest = Contest(blow, to_hit, attacking, margin, rolled)
        if roller.fortune_left == 0 or not choices.spend_fortune(arena, roller, contest):
            break
        roller.fortune_left -= 1
        credit(roller.seat, tallies.FORTUNE)
        kept = standing_roll(rolled, open_ended(now, purpose + attempt * ROLL, numbers), numbers)
        margin += kept - rolled if attacking else rolled - kept
        rolled = kept
        tell(t"  {roller} spends Fortune ({roller.fortune_left} left) and re-rolls {shown()}: margin {margin}.")
    return margin


@rule
def opposed(arena: Arena, now: Moment, blow: Blow, to_hit: bool, bonus: int, denied: bool) -> tuple[int, int]:
    """The margin of an attack or damage roll: before the defender's re-rolls, and after. `denied`, it has no die."""
    if to_hit:
        mine, theirs, my_roll, their_roll = blow.attack, blow.avoid, ATTACK_ROLL, AVOID_ROLL
    else:
        mine, theirs, my_roll, their_roll = blow.damage, blow.toughness, DAMAGE_ROLL, TOUGHNESS_ROLL
    my_die, their_die = open_ended(now, my_roll, arena.rules.numbers), 0
    tell(t"  {to_hit:Damage|Attack} {mine}{bonus:bonus} + {shown()} = {mine + bonus + my_die}.")
    margin = mine + bonus + my_die - theirs
    if denied:
        tell(t"  {to_hit:Resistance|Avoid} {theirs}, with no roll: margin {margin}.")
    else:
        their_die = open_ended(now, their_roll, arena.rules.numbers)
        margin -= their_die
        tell(t"  {to_hit:Resistance|Avoid} {theirs} + {shown()} = {theirs + their_die}: margin {margin}.")
    margin = _after_rerolls(arena, now, blow, my_roll, margin, my_die)
    return margin, margin if denied else _after_rerolls(arena, now, blow, their_roll, margin, their_die)
