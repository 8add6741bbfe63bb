"""The player that learns: a network scores each option on offer, leaning toward what the game's own player advises.

A game says only what can be seen, in a `Syllabus`. Others are seen as sums over allies and over foes, so any number of
them can be, and their order can't matter.
"""

import functools
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from simlab.engine.arena import AnyArena, Ruleset, credit, this_arena
from simlab.engine.decisions import Decision
from simlab.engine.dice import roll, scramble
from simlab.engine.matchups import Matchups
from simlab.engine.network import BLANK, SUM_ONE, Network, score, weigh
from simlab.engine.records import Record, layout
from simlab.engine.rules import LARGEST, LEAST, rule, within
from simlab.engine.turns import is_hero

type Seen = tuple[int, ...]
LEANING = 2
"""What being advised adds to an option's score."""
LESSON, OPTIONS, CHOSEN, HERO, NOTES = range(5)
"""The tallies of a trial, after the game's own. Notes are what was seen, or else how often and how much."""
_HALF = LARGEST // 2


@rule
def always(*arguments: Any) -> bool:
    return True


@rule
def nothing(*arguments: Any) -> Seen:
    return ()


class Lesson(NamedTuple):
    """One decision. Each rule gets its arguments, after any that are named here."""

    decision: Decision[..., Any]
    option: Callable[..., Seen]
    """What can be seen of an option."""
    situation: Callable[..., Seen] = nothing
    """What can be seen besides the fighters."""
    is_open: Callable[..., bool] = always
    """Whether the choice is left to `auto`."""
    advised: bool = True
    """False if the game's own player only guesses."""
    overruled: Callable[..., object] = nothing
    """Gets the advice and the choice, to put its tallies or its memory right."""


class Syllabus(NamedTuple):
    fighter: Callable[[Any], Seen]
    """What anyone can see of a fighter. No seats: those depend on the order of a list."""
    lessons: tuple[Lesson, ...]
    practice: int
    """Millions of turns: about as many as two cores play in half a minute."""
    is_new: Callable[[Matchups], bool] = always
    """Whether these hold what the game's own player wasn't made for. Practice favours those."""


class Learned(NamedTuple):
    for_heroes: bool
    for_villains: bool
    first_tally: int
    network: Network
    """Two layers for each lesson: the situation's, and an option's. It comes last, since its size varies."""


class Trial(Record):
    """On the first sheet, in practice: a fight that has the dice of its story up to one choice, and then its own."""

    trial_story: int
    trial_volume: int
    """Together they number the story. An ordinary fight has 0 for both."""
    trial_choice: int
    """Counted from 1, among those with two options or more."""
    trial_option: int
    """What is taken there."""


class Progress(Record, memory=True):
    choices_made: int
    own_luck0: int
    own_luck1: int
    own_luck2: int
    own_luck3: int


@rule
def _begin(begin: Callable[[AnyArena], None], arena: AnyArena) -> None:
    fight, trial = arena.fight, arena.fighters[0]
    if trial.trial_volume:
        fight.own_luck0, fight.own_luck1 = fight.luck0, fight.luck1
        fight.own_luck2, fight.own_luck3 = fight.luck2, fight.luck3
        fight.luck0, fight.luck1, fight.luck2, fight.luck3 = scramble((trial.trial_story, trial.trial_volume, 0, 0))
    begin(arena)


@rule
def _side(view: Callable[[Any], Seen], me: Any, own: bool, mine: Seen) -> Seen:
    arena, total = this_arena(), tuple(0 for _ in (1, *mine))
    for other in arena.fighters:
        if other.hp > 0 and other is not me and (is_hero(arena, other) == is_hero(arena, me)) == own:
            seen = tuple(within(number, -_HALF, _HALF) for number in (1, *view(other)))
            total = tuple(within(a + b, -_HALF, _HALF) for a, b in zip(total, seen, strict=True))
    return total


@rule
def _situation(view: Callable[[Any], Seen], lesson: Lesson, *arguments: Any) -> Seen:
    arena, me = this_arena(), arguments[lesson.decision.chooser]
    mine, more = view(me), lesson.situation(*arguments)
    return is_hero(arena, me), *mine, *_side(view, me, True, mine), *_side(view, me, False, mine), *more


@rule
def _offers(lesson: Lesson, advice: Any, *arguments: Any) -> Iterator[tuple[Any, Seen]]:
    for option in lesson.decision.options(*arguments):
        yield option, (lesson.advised and option == advice, *lesson.option(option, *arguments))


@rule
def _best(number: int, lesson: Lesson, situation: Seen, advice: Any, *arguments: Any) -> Any:
    network = this_arena().learned.network
    context, chosen, best, equals = weigh(network, 2 * number, situation), advice, LEAST, 0
    for option, seen in _offers(lesson, advice, *arguments):
        merit = score(network, 2 * number + 1, context, weigh(network, 2 * number + 1, seen))
        merit = within(merit, -_HALF, _HALF) + (LEANING * SUM_ONE if seen[0] else 0)
        equals = 1 if merit > best else equals + (merit == best)
        if merit > best or (merit == best and roll(equals, shown=False) == 1):
            chosen, best = option, merit
    return chosen


@rule
def _note(first: int, numbers: Seen) -> None:
    for place in range(len(numbers)):
        credit(0, this_arena().learned.first_tally + first + place, numbers[place])


@rule
def _on_trial(number: int, lesson: Lesson, situation: Seen, advice: Any, chosen: Any, *arguments: Any) -> Any:
    arena, taken = this_arena(), chosen
    fight, trial, first = arena.fight, arena.fighters[0], arena.learned.first_tally
    fight.choices_made = min(fight.choices_made, LARGEST - 1) + 1
    if trial.trial_choice == 0:
        _note(NOTES + 3 * number, (1, len(situation), 1 + len(lesson.option(chosen, *arguments))))
    elif trial.trial_choice == fight.choices_made:
        for place, (option, seen) in enumerate(_offers(lesson, advice, *arguments)):
            if place == trial.trial_option:
                taken = option
                if first:
                    _note(NOTES, (*situation, *seen))
            credit(0, first + OPTIONS)
            credit(0, first + CHOSEN, place if option == chosen else 0)
        credit(0, first + LESSON, number)
        credit(0, first + HERO, situation[0])
        fight.luck0, fight.luck1 = fight.own_luck0, fight.own_luck1
        fight.luck2, fight.luck3 = fight.own_luck2, fight.own_luck3
    return taken


@rule
def _answer(view: Callable[[Any], Seen], number: int, lesson: Lesson, adviser: Any, *arguments: Any) -> Any:
    arena, advice = this_arena(), adviser(*arguments)
    if not lesson.is_open(*arguments) or sum(1 for _ in lesson.decision.options(*arguments)) < 2:
        return advice
    situation, chosen = _situation(view, lesson, *arguments), advice
    if arena.learned.for_heroes if situation[0] else arena.learned.for_villains:
        chosen = _best(number, lesson, situation, advice, *arguments)
    if arena.fighters[0].trial_volume:
        chosen = _on_trial(number, lesson, situation, advice, chosen, *arguments)
    if chosen != advice:
        lesson.overruled(advice, chosen, *arguments)
    return chosen


@functools.lru_cache(16)
def _learning(ruleset: Ruleset) -> Ruleset:
    """Its last player is the one that a file calls `auto`."""
    *scripts, auto = ruleset.players
    answers = {
        lesson.decision: functools.partial(_answer, ruleset.syllabus.fighter, k, lesson, auto.answer(lesson.decision))
        for k, lesson in enumerate(ruleset.syllabus.lessons)
    }

    def joined(*bases: type) -> Any:
        return type(bases[0].__name__, bases, {"__module__": ruleset.home})

    sheet = joined(Trial, ruleset.sheet)
    fighter = sheet if ruleset.fighter is ruleset.sheet else joined(ruleset.fighter, sheet)
    players = *scripts, replace(auto, answers={**auto.answers, **answers})
    begin = functools.partial(_begin, ruleset.begin)
    return Ruleset(sheet, fighter, joined(Progress, ruleset.fight), begin, ruleset.step, players, ruleset.syllabus)


def untaught(syllabus: Syllabus) -> Network:
    return Network([BLANK] * 2 * len(syllabus.lessons))


def taught(matchups: Matchups, network: Network, for_heroes: bool = True, for_villains: bool = True) -> Matchups:
    """The same matchups, with `auto` playing by that network on those sides."""
    if matchups.ruleset.syllabus is None:
        return matchups
    learned = Learned(for_heroes, for_villains, 0, network)
    sheets = np.pad(matchups.sheets, ((0, 0), (0, layout(Trial).words)))
    return replace(matchups, ruleset=_learning(matchups.ruleset), sheets=sheets, learned=learned)
