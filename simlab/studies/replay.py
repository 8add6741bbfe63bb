"""What exactly happened in one fight? The rules themselves tell it, as events, which are put into words here."""

import inspect
from collections.abc import Iterator
from string.templatelib import Interpolation, convert
from typing import Any, NamedTuple

lazy import pandas as pd

from simlab.engine.arena import DRAW, OUTCOMES
from simlab.engine.journal import Event, Faces, Seat, listening
from simlab.engine.matchups import MAX_FIGHTS
from simlab.engine.playthrough import Playthrough
from simlab.engine.records import Gauge, Record, field_of
from simlab.errors import printable, whole
from simlab.games.contract import Lineup, Scenario
from simlab.games.loading import Source
from simlab.studies.picks import pick_fight
from simlab.studies.practising import practised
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


def _number(scenario: Source | Scenario, fight: int | str, seed: int) -> int:
    if isinstance(fight, str):
        return pick_fight(scenario, fight, seed=seed)
    return whole("fight", fight, 0, MAX_FIGHTS - 1)


def playthrough(scenario: Source | Scenario, fight: int | str = 0, *, seed: int = 0) -> Playthrough:
    """That fight of the run with that seed, at its start: to stop at each choice, copy, and play on."""
    lineup, fight = (loaded := practised(scenario, seed=seed)).lineup, _number(loaded, fight, seed)
    return Playthrough(lineup.matchups, fight, whole("seed", seed, 0, MAX_SEED), names=tuple(lineup.names))


class Step(NamedTuple):
    round: int
    lines: list[str]
    fighters: list[dict[str, int]]
    """By seat, each pool and place once those lines have happened."""


class Replay(NamedTuple):
    fight: int
    outcome: str
    names: list[str]
    sides: list[str]
    pools: list[str]
    places: list[str]
    """The first is along the field."""
    steps: list[Step]


def _steps(lineup: Lineup, played: Playthrough) -> Iterator[list[tuple[int, str]]]:
    """Each step's lines with their rounds, as it is played. The first has the notes, and the last the ending."""
    lines = [(0, note) for note in lineup.notes]
    while not played.over:
        with listening() as events:
            played.step()
        lines += [(event.round, in_words(lineup, event)) for event in events]
        if played.over:
            outcome, rounds = played.arena.fight.outcome, played.arena.fight.round
            won = f"The {OUTCOMES[outcome]} win in round {rounds}."
            lines.append((rounds, f"A draw after {rounds} rounds." if outcome == DRAW else won))
        yield lines
        lines = []


def lines_of(scenario: Source | Scenario, fight: int | str, seed: int) -> Iterator[tuple[int, str]]:
    """Each line of that fight, with its round."""
    loaded = practised(scenario, seed=seed)
    for lines in _steps(loaded.lineup, playthrough(loaded, fight, seed=seed)):
        yield from lines


def replay(scenario: Source | Scenario, fight: int | str = 0, *, seed: int = 0) -> pd.DataFrame:
    """A fight of the run with that seed, by its number from 0 or one of `PICKS`: a row for each line."""
    return pd.DataFrame(list(lines_of(scenario, fight, seed)), columns=["round", "text"])


def _gauges(fighter: type[Record]) -> tuple[dict[str, Gauge], dict[str, Gauge]]:
    """The fields that are marked as gauges; and a user's other numbers, which are shown if they change."""
    marked: dict[str, Gauge] = {}
    unmarked: dict[str, Gauge] = {}
    for base in reversed(fighter.__mro__):
        for name, annotation in inspect.get_annotations(base, eval_str=True).items():
            if notes := [note for note in getattr(annotation, "__metadata__", ()) if isinstance(note, Gauge)]:
                marked[name] = notes[0]
            elif not base.__module__.startswith("simlab.") and field_of(fighter, name).kind is int:
                unmarked[name] = Gauge(name.replace("_", " ").capitalize())
    return marked, unmarked


def replay_steps(scenario: Source | Scenario, fight: int | str = 0, *, seed: int = 0) -> Replay:
    """The same fight as data: each step's lines, and every fighter's pools and place after them."""
    lineup, fight = (loaded := practised(scenario, seed=seed)).lineup, _number(loaded, fight, seed)
    played, steps = playthrough(loaded, fight, seed=seed), list[Step]()
    marked, unmarked = _gauges(lineup.matchups.ruleset.fighter)
    for lines in _steps(lineup, played):
        fighters = [{name: getattr(each, name) for name in marked | unmarked} for each in played.arena.fighters]
        if not steps or lines or fighters != steps[-1].fighters:
            now = lines[0][0] if lines else steps[-1].round if steps else 0
            steps.append(Step(now, [text for _, text in lines], fighters))
    seen = [(each, first) for step in steps for each, first in zip(step.fighters, steps[0].fighters, strict=True)]
    shown = {name: gauge for name, gauge in marked.items() if any(each[name] for each, _ in seen)}
    shown |= {name: gauge for name, gauge in unmarked.items() if any(each[name] != first[name] for each, first in seen)}
    for step in steps:
        step.fighters[:] = [{gauge.label: each[name] for name, gauge in shown.items()} for each in step.fighters]
    sides = [OUTCOMES[seat >= lineup.matchups.heroes] for seat in range(len(lineup.names))]
    pools, places = ([gauge.label for gauge in shown.values() if gauge.is_place == place] for place in (False, True))
    return Replay(fight, OUTCOMES[played.arena.fight.outcome], list(lineup.names), sides, pools, places, steps)
