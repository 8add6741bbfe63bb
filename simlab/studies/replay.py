"""What exactly happened in one fight? The rules themselves tell it, running on NumPy."""

import string
from collections.abc import Callable
from typing import Any

lazy import pandas as pd

from simlab.engine.arena import DRAW
from simlab.engine.journal import listening
from simlab.engine.loop import MAX_FIGHTS
from simlab.engine.run import interpret
from simlab.errors import whole
from simlab.games.contract import Lineup
from simlab.games.loading import Source, load
from simlab.studies.runner import MAX_SEED


class Narrator(string.Formatter):
    """Fills the rules' templates.

    `{dice}` is the dice shown since it was last used. `{:name}` names a seat, `{:no|yes}` picks by a number or a
    mask, `{:bonus}` gives "+2" or nothing, and `{:round}` alone says which round it is. The game's vocabulary
    adds more.
    """

    def __init__(self, lineup: Lineup, say: Callable[[int, str], None]) -> None:
        self.words, self.say = {"name": lineup.names, **lineup.vocabulary}, say
        self.round = 0
        self.dice: list[str] = []

    def see_die(self, face: int) -> None:
        self.dice.append(str(face))

    def hear(self, template: str, values: list[float]) -> None:
        if template == "{:round}":
            self.round = int(values[0])
            return
        self.say(self.round, self.format(template, *values, dice=f"[{', '.join(self.dice)}]"))
        if "{dice}" in template:
            self.dice.clear()

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec in self.words:
            return self.words[format_spec][int(value)]
        if "|" in format_spec:
            return format_spec.split("|")[int(value)]
        if format_spec == "bonus":
            return f"{value:+}" if value else ""
        return format(value, format_spec)


def narrate(scenario: Source, fight: int, seed: int, say: Callable[[int, str], None]) -> None:
    """Call `say(round, line)` for each line of that fight, as it is played."""
    lineup, fight = load(scenario).lineup, whole("fight", fight, 0, MAX_FIGHTS - 1)
    for note in lineup.notes:
        say(0, note)
    narrator = Narrator(lineup, say)
    with listening(narrator):
        counts = interpret(lineup.matchups, range(fight, fight + 1), whole("seed", seed, 0, MAX_SEED))
    outcome, rounds = int(counts.outcomes[0].argmax()), int(counts.rounds[0])
    ending = (
        f"A draw after {rounds} rounds."
        if outcome == DRAW
        else f"The {('heroes', 'villains')[outcome]} win in round {rounds}."
    )
    say(narrator.round, ending)


def replay(scenario: Source, fight: int = 0, *, seed: int = 0) -> pd.DataFrame:
    """Fight number `fight`, counting from 0, of the run with that seed: a row for each line, with its round."""
    lines: list[tuple[int, str]] = []
    narrate(scenario, fight, seed, lambda round_number, text: lines.append((round_number, text)))
    return pd.DataFrame(lines, columns=["round", "text"])
