"""One fight's answer: who wins, how soon, and who goes down."""

from collections.abc import Iterator
from typing import NamedTuple

from nicegui import ui

import simlab
from simlab.games.contract import Scenario
from simlab.stats import interval, percent
from simlab.studies.fight import FightResult
from simlab.studies.runner import Where

_ROUGH_FIGHTS, _CLOSER_FIGHTS = (400, 4_000), 40_000
_OUTCOMES = {"heroes": "Heroes win", "draw": "Draw", "villains": "Villains win"}
_MOST_BARS = 30


class Odds(NamedTuple):
    result: FightResult
    before_practice: bool = False


def sharpening(scenario: Scenario, where: Where) -> Iterator[Odds]:
    """Ever more fights. The last result is that of `simlab fight`."""
    may_practise = bool(scenario.syllabus()) and scenario.is_new()
    for fights in _ROUGH_FIGHTS:
        yield Odds(simlab.fight(scenario, fights, **where | {"practice": 0}), may_practise)
    practised = simlab.practised(scenario, **where)
    for closer in _CLOSER_FIGHTS, None:
        yield Odds(simlab.fight(practised, closer, **where))


def bar(share: float, side: str) -> None:
    with ui.element().classes("track"):
        ui.element().classes(f"fill {side}").style(f"width: {share:.2%}")


def heading(text: str, level: int = 3) -> ui.label:
    return ui.label(text).classes(f"h{level}").props(f"role=heading aria-level={level}")


def _rates(result: FightResult) -> None:
    summary = result.summary()
    with ui.element().classes("headline"):
        ui.label(percent(summary["score"], 1)).classes("score")
        with ui.element():
            ui.label(summary["verdict"].capitalize()).classes("strong")
            ui.label(f"Heroes' score, {interval(summary['score_low'], summary['score_high'], 1)}").classes("quiet")
    with ui.element().classes("track tall"):
        for key in _OUTCOMES:
            ui.element().classes(f"fill {key}").style(f"width: {summary['wins'][key] / result.fights:.2%}")
    with ui.element().classes("rates"):
        for key, label in _OUTCOMES.items():
            low, high = summary["intervals_95"][key]
            ui.label(label).classes(f"key {key}")
            ui.label(percent(summary["wins"][key] / result.fights, 2)).classes(f"strong figure rate-{key}")
            ui.label(interval(low, high, 2)).classes("quiet figure")


def _lengths(result: FightResult) -> None:
    rounds, lengths = result.summary()["rounds_percentiles"], result.lengths
    heading("How long it lasts")
    ui.label(f"Half are over by round {rounds['50']}, and nine in ten by round {rounds['90']}.")
    last = int(lengths["rounds"][lengths["rate"].cumsum() >= 0.99].iloc[0])
    width = -(-max(last, 1) // _MOST_BARS)
    shares = lengths.groupby((lengths["rounds"].clip(lower=1) - 1) // width)["rate"].sum()
    count = -(-max(last, 1) // width)
    with ui.element().classes("histogram").props("aria-hidden=true"):
        for k in range(count):
            with ui.element() as column:
                ui.element().style(f"height: {56 * shares.get(k, 0) / shares.max():.1f}px")
                ui.label(str(k * width + 1) if k % -(-count // 10) == 0 else "")
            span = f"Round {k + 1}" if width == 1 else f"Rounds {k * width + 1} to {(k + 1) * width}"
            column.props["title"] = f"{span}: {percent(shares.get(k, 0), 1)}"


def _falls(result: FightResult) -> None:
    heading("Who goes down" if result.has_falls else "Who lasts")
    table, column = (result.downs, "rate") if result.has_falls else (result.fighters, "survival")
    with ui.element().classes("falls"):
        for row in table.to_dict("records"):
            ui.label(row["name"]).classes("cut strong" if row.get("anyone") else "cut")
            bar(row[column], row["side"])
            ui.label(percent(row[column], 1)).classes("figure")
            margin = max(row[f"{column}_high"] - row[column], row[column] - row[f"{column}_low"])
            ui.label(f"±{max(100 * margin, 0.1):.1f}").classes("quiet figure")


def show(odds: Odds) -> None:
    result = odds.result
    if odds.before_practice:
        ui.label("Before practice").classes("budget left")
    _rates(result)
    _lengths(result)
    _falls(result)
    basis = f"{result.fights:,} fights. Ranges are 95% intervals. The score is wins plus half the draws."
    for note in basis, *result.lineup.notes:
        ui.label(note).classes("quiet")
