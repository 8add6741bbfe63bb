"""One fight, played by the rules as they stand in Python: for replays, debuggers and trying other choices."""

import copy
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from simlab.engine.arena import NO_SUCH_TALLY, AnyArena, Arena, seated, table
from simlab.engine.decisions import Decision, player_needed
from simlab.engine.dice import DIGIT_BITS, next_moment, start_luck, stream_keys
from simlab.engine.matchups import ROUNDS, SQUARED_ROUNDS, Counts, Matchups, check_ending
from simlab.engine.records import deciding, unpacked
from simlab.engine.rules import Place, RuleError, mistake, nearest
from simlab.errors import Problem

_SIMLAB = Path(__file__).parents[1]


class Choice(NamedTuple):
    """A decision that is waiting."""

    name: str
    seat: int
    """Of the fighter whose choice it is."""
    options: list[Any]
    preferred: Any
    """What that fighter's own player would choose."""


class _Waiting(BaseException):
    def __init__(self, choice: Choice) -> None:
        self.choice = choice


def _explained(error: Exception) -> RuleError:
    """At the last line that ran outside simlab's engine, and outside simlab if any did."""
    frames = traceback.extract_tb(error.__traceback__)
    frame = max(
        reversed(frames), key=lambda f: [not Path(f.filename).is_relative_to(_SIMLAB / p) for p in ("", "engine")]
    )
    place = Place(frame.filename, frame.lineno or 0, frame.line or "")
    if isinstance(error, RuleError):
        return RuleError(*(problem.at(place) for problem in error.problems))
    fix = (
        nearest(error.name, vars(error.obj))
        if isinstance(error, AttributeError) and hasattr(error.obj, "__dict__") and error.name
        else ""
    )
    return RuleError(Problem(str(error) or type(error).__name__, fix, (place,)))


class Playthrough:
    """Fight `number` of one matchup, just as compiled code plays it."""

    def __init__(self, matchups: Matchups, number: int, seed: int = 0, matchup: int = 0, names: tuple[str, ...] = ()):
        self.matchups, self.over, self._begun = matchups, False, False
        self.falls_from = matchups.falls_from
        self.tallies = np.zeros((matchups.seats.shape[1], len(matchups.tally_columns)), np.int64)
        fighter, fight = matchups.ruleset.records
        sheets = unpacked(matchups.ruleset.sheet, matchups.sheets[matchups.seats[matchup]])
        key = stream_keys(seed, matchups.streams[matchup : matchup + 1])[0].tolist()
        luck = {f"luck{k}": word ^ (number >> DIGIT_BITS * k) % (1 << DIGIT_BITS) for k, word in enumerate(key)}
        fighters = [
            fighter.of(sheet | {"seat": seat, "name": names[seat] if names else f"Fighter {seat + 1}"})
            for seat, sheet in enumerate(sheets)
        ]
        rules, learned = matchups.books
        self.arena: AnyArena = Arena(seated(fighters), fight.of(luck), rules, matchups.heroes, learned)
        self._dice: set[tuple[int, ...]] = set()
        self._answers: list[int] = []
        """To the decisions so far of the step that is under way: each as a place among its options."""
        self._asked, self._waits = 0, False

    def play(self) -> Self:
        """To the end, with each fighter's own player deciding from here on."""
        while not self.over:
            self.step()
        return self

    def next_choice(self) -> Choice | None:
        """Play on until somebody must decide, or the fight is over. `arena` shows the start of that step."""
        while not self.over:
            trial = self.copy()
            trial._waits = True
            try:
                trial.step()
            except _Waiting as waiting:
                return waiting.choice
            self.step()
        return None

    def choose(self, option: int) -> None:
        """Answer the waiting decision, with a place among its options."""
        self._answers.append(option)

    def copy(self) -> Self:
        """The same fight, with the same dice to come, to be played on separately."""
        twin, arena = copy.copy(self), self.arena
        twin.arena = arena._replace(fighters=seated(list(map(copy.copy, arena.fighters))), fight=copy.copy(arena.fight))
        twin.tallies, twin._answers, twin._dice = self.tallies.copy(), self._answers.copy(), self._dice.copy()
        return twin

    @contextmanager
    def _playing(self) -> Iterator[None]:
        with table.set(self):
            try:
                yield
            except Exception as error:
                raise _explained(error) from error

    def step(self) -> None:
        """Set the fight up, or play one step of it."""
        ruleset, fight = self.matchups.ruleset, self.arena.fight
        with self._playing():
            if self._begun:
                next_moment(fight)
                self.over = bool(ruleset.step(self.arena))
            else:
                start_luck(fight)
                ruleset.begin(self.arena)
        self._begun, self._answers, self._asked = True, [], 0
        if self.over:
            check_ending(self.matchups, fight.outcome, fight.round)

    def credit(self, seat: int, column: int, amount: int) -> None:
        if not (0 <= seat < len(self.tallies) and 0 <= column < self.tallies.shape[1]):
            raise mistake(*NO_SUCH_TALLY)
        self.tallies[seat, column] += amount

    def note_die(self, die: tuple[int, ...]) -> None:
        if die in self._dice:
            raise mistake("this die was rolled already, and would show the same face", "use roll, or another purpose")
        self._dice.add(die)

    def ask(self, decision: Decision[..., Any], arguments: tuple[Any, ...]) -> Any:
        players, chooser = self.matchups.ruleset.players, arguments[decision.chooser]
        if not players:
            raise player_needed(decision)
        with deciding.set(True):
            preferred = players[chooser.player if len(players) > 1 else 0].answer(decision)(*arguments)
        self._asked += 1
        if self._asked <= len(self._answers):
            return list(decision.options(*arguments))[self._answers[self._asked - 1]]
        if self._waits:
            raise _Waiting(Choice(decision.__name__, chooser.seat, list(decision.options(*arguments)), preferred))
        return preferred

    def announce(self, news: Callable[..., None], arguments: tuple[Any, ...]) -> None:
        for player in self.matchups.ruleset.players:
            if news in player.answers:
                with deciding.set(True):
                    player.answers[news](*arguments)


def interpret(matchups: Matchups, fights: range, seed: int = 0, *, tallies: bool = False) -> Counts:
    """The counts that `run.play` gives, slowly."""
    counts = matchups.no_counts(tallies)
    for matchup in range(len(matchups)):
        for number in fights:
            played = Playthrough(matchups, number, seed, matchup).play()
            outcome, rounds = played.arena.fight.outcome, played.arena.fight.round
            counts.by_matchup[matchup, [outcome, ROUNDS, SQUARED_ROUNDS]] += 1, rounds, rounds**2
            counts.lengths[rounds] += 1
            counts.tallies[matchup] += played.tallies[:, : counts.tallies.shape[2]]
    return counts
