"""What exactly happened in one fight? The rules themselves tell it, as events, which are put into words here."""

from collections.abc import Iterator
from string.templatelib import Interpolation, convert
from typing import Any

lazy import pandas as pd

from simlab.engine.arena import DRAW
from simlab.engine.journal import Event, Faces, Seat, listening
from simlab.engine.matchups import MAX_FIGHTS
from simlab.engine.playthrough import Playthrough
from simlab.errors import printable, whole
from simlab.games.contract import Lineup
from simlab.games.loading import Source, load
from simlab.studies.runner import MAX_SEED


def _word(lineup: Lineup, part: Interpolation[Any]) -> str:
    """`{hit:misses|hits}` picks by a truth or a number, `{bonus:bonus}` gives "+2" or nothing, `{seat:name}` names a
    seat, and the game's vocabulary adds more."""
    value, form = convert(part.value, part.conversion), part.format_spec
    if isinstance(value, Seat) or form == "name":
        return lineup.names[int(value)]
    if isinstance(value, Faces):
        return str(list(value))
    if form in lineup.vocabulary:
        return lineup.vocabulary[form][int(value)]
    if "|" in form:
        return form.split("|")[int(value)]
    return (f"{value:+}" if value else "") if form == "bonus" else format(value, form)


def in_words(lineup: Lineup, event: Event) -> str:
    return printable("".join(part if isinstance(part, str) else _word(lineup, part) for part in event.told))


def playthrough(scenario: Source, fight: int = 0, *, seed: int = 0) -> Playthrough:
    """Fight number `fight` of the run with that seed, at its start: to stop at each choice, copy, and play on."""
    lineup, fight = load(scenario).lineup, whole("fight", fight, 0, MAX_FIGHTS - 1)
    return Playthrough(lineup.matchups, fight, whole("seed", seed, 0, MAX_SEED), names=tuple(lineup.names))


def lines_of(scenario: Source, fight: int, seed: int) -> Iterator[tuple[int, str]]:
    """Each line of that fight, with its round."""
    lineup = (scenario := load(scenario)).lineup  # type: ignore[assignment]
    played = playthrough(scenario, fight, seed=seed)
    yield from ((0, note) for note in lineup.notes)
    while not played.over:
        with listening() as events:
            played.step()
        yield from ((event.round, in_words(lineup, event)) for event in events)
    outcome, rounds = played.arena.fight.outcome, played.arena.fight.round
    winners = ("heroes", "villains", "")[outcome]
    yield rounds, f"A draw after {rounds} rounds." if outcome == DRAW else f"The {winners} win in round {rounds}."


def replay(scenario: Source, fight: int = 0, *, seed: int = 0) -> pd.DataFrame:
    """Fight number `fight`, counting from 0, of the run with that seed: a row for each line, with its round."""
    return pd.DataFrame(list(lines_of(scenario, fight, seed)), columns=["round", "text"])
