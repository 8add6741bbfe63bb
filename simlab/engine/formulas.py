"""Dice as tables write them, such as 2d6+3, 1d8+1d6, 4d6kh3 and 2d6!: read into a `Series`, and thrown by a rule."""

import re

from simlab.engine.arena import this_arena
from simlab.engine.dice import roll
from simlab.engine.records import SERIES_LENGTH, Series
from simlab.engine.rules import LARGEST, rule
from simlab.errors import InputError, quoted

MOST_DICE, MOST_SIDES, MOST_TOTAL = 100, 1_000, 10_000
_TERM_WORDS = 3
"""The dice, negative if they are subtracted; their sides, negative if they explode; how many are kept, negative for the
lowest and 0 for all."""
_BONUS = SERIES_LENGTH - 1
MOST_TERMS = _BONUS // _TERM_WORDS
_TERM = re.compile(r" ?([+-]) ?(?:([0-9]{0,9})d([0-9]{1,9}|%) ?(?:(!)|k([hl]?)([0-9]{0,9}))?|([0-9]{1,9}))")
_EXAMPLES = 'write it as in "2d6+3", "1d8+1d6", "4d6kh3", "2d20kl1", "2d6!" or "5"'


def read_dice(text: str) -> Series:
    signed = " ".join(text.lower().replace("\u2212", "-").replace("\u2013", "-").split())
    signed = signed if signed.startswith(("+", "-")) else f"+{signed}"
    if _TERM.sub("", signed):
        raise InputError(f"{quoted(text)} is not a roll of dice", fix=_EXAMPLES)
    words, bonus, reach = list[int](), 0, 0
    for term in _TERM.finditer(signed):
        sign, dice, faces, explodes, which, kept, number = term.groups()
        if number:
            bonus += int(sign + number)
            continue
        count, sides, keep = int(dice or 1), int(faces.replace("%", "100")), 0 if kept is None else int(kept or 1)
        if not (1 <= count <= MOST_DICE and 1 + bool(explodes) <= sides <= MOST_SIDES):
            fix = f"give 1 to {MOST_DICE} dice of 1 to {MOST_SIDES:,} sides, and at least 2 sides if they explode"
            raise InputError(f"{quoted(text)} is out of bounds", fix=fix)
        if kept is not None and not 1 <= keep <= count:
            raise InputError(f"{quoted(text)} keeps {keep:,} of {count}", fix=f"keep from 1 to {count}")
        words += [int(f"{sign}{count}"), -sides if explodes else sides, -keep if which == "l" else keep]
        reach += count * sides
    if len(words) > _BONUS or reach + abs(bonus) > MOST_TOTAL:
        fix = f"give up to {MOST_TERMS} kinds of dice, whose highest faces and bonus come to {MOST_TOTAL:,} at most"
        raise InputError(f"{quoted(text)} is out of bounds", fix=fix)
    return Series([*words, *[0] * (_BONUS - len(words)), bonus])


@rule
def _exploding(sides: int) -> int:
    total = face = roll(sides)
    while face == sides:
        face = roll(sides)
        total += face
    return total


@rule
def _kept(count: int, sides: int, keep: int) -> int:
    """Rules have no lists, so the same dice are gone through again for each next best face."""
    fight, sign = this_arena().fight, 1 if keep > 0 else -1
    first, left, total, taken = fight.dice_rolled, abs(keep), 0, LARGEST
    roll(sides, count)  # for a replay to show
    while left > 0:
        fight.dice_rolled, best, alike = first, -LARGEST, 0
        for _ in range(count):
            face = sign * roll(sides, 1, False)
            if best <= face < taken:
                best, alike = face, alike + 1 if face == best else 1
        total, left, taken = total + abs(best) * min(alike, left), left - alike, best
    return total


@rule
def throw(dice: Series) -> int:
    """The total of a roll that `read_dice` has read. Each is of new dice."""
    total: int = dice[_BONUS]
    for at in range(0, _BONUS, _TERM_WORDS):
        count, sides, keep, part = abs(dice[at]), dice[at + 1], dice[at + 2], 0
        if keep:
            part = _kept(count, sides, keep)
        elif sides < 0:
            part = sum(_exploding(-sides) for _ in range(count))
        elif count:
            part = roll(sides, count)
        total += part if dice[at] > 0 else -part
    return total
