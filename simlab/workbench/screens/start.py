"""The first screen: what the workbench is for, and what to start from."""

import itertools
import time
from functools import partial

from nicegui import ui

from simlab.errors import InputError
from simlab.games import find_game, systems
from simlab.workbench import uploads
from simlab.workbench.draft import Draft
from simlab.workbench.odds import heading
from simlab.workbench.runs import show_problems

_RECENT = 6
_MOST_LISTED = 200
_STEPS = (
    ("tune", "Fight", "Build both sides. The odds follow every change."),
    ("play_circle", "Watch", "See one fight turn by turn, with every roll."),
    ("help", "Ask", "How many Levels up is even? What should this hero pick?"),
    ("science", "House rules", "Change a number or invent a power, and compare."),
    ("ios_share", "Publish", "Download charts, a report, or the set-up itself."),
)


def _tile(title: str, text: str, action: partial[None]) -> None:
    with ui.element("button").classes("card tile").on("click", action, []):
        ui.label(title).classes("strong")
        ui.label(text).classes("quiet")


def _earlier(draft: Draft, most: int) -> None:
    saved = list(itertools.islice(Draft.saved(), most + 1))
    with ui.element().classes("stack") as place:
        if saved:
            heading("Or go on with earlier work", 2)
        with ui.element().classes("tiles"):
            for each in saved[:most]:
                when = time.strftime("%d %b, %H:%M", time.localtime(each.file.stat().st_mtime))
                _tile(each.summary() or "No fighters", f"{each.game.title}. {when}", partial(draft.resume, each.name))

        def more() -> None:
            with place.clear():
                _earlier(draft, most + _MOST_LISTED)

        if len(saved) > most:
            ui.button("Show older work", on_click=more).props("flat no-caps")


def show(draft: Draft) -> None:
    with ui.element().classes("stack roomy narrow"):
        heading("Is this fight fair?", 1)
        ui.label(
            "simlab plays your fight many thousands of times, and tells you who wins, how soon, and what would change "
            "that. It all runs on this computer, and what you type is kept."
        ).classes("lead")
        with ui.element().classes("steps"):
            for icon, title, text in _STEPS:
                with ui.element():
                    ui.icon(icon, size="sm", color="primary")
                    ui.label(title).classes("strong")
                    ui.label(text).classes("quiet")
        heading("Start from an example", 2)
        with ui.element().classes("tiles"):
            for system in systems():
                try:
                    game = find_game(system)
                except InputError as error:
                    show_problems(error)
                    continue
                example = Draft(parts={"scenario": game.starter_table() | {"system": game.system}})
                _tile(game.title, example.summary(), partial(draft.begin, example.scenario))
        uploads.opener(draft)
        _earlier(draft, _RECENT)
