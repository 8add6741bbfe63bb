"""Files from the browser: a scenario to open, and a roster whose columns are matched to the game's."""

import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePath
from typing import Any, cast

from nicegui import events, ui

from simlab.errors import InputError
from simlab.files import MAX_FILE_BYTES, lower_keys, read_toml, validate
from simlab.games.contract import Column
from simlab.games.layers import SIDES
from simlab.games.loading import game_of
from simlab.games.measures import MAX_FIGHTERS
from simlab.games.rosters import Use, read_roster
from simlab.games.rosters.cells import text_in
from simlab.games.rosters.options import RosterOptions
from simlab.games.rosters.sheet import RosterSheet
from simlab.games.rosters.spreadsheets import MAX_BYTES, WORKBOOKS
from simlab.workbench.controls import boxed
from simlab.workbench.draft import Draft
from simlab.workbench.forms import SWITCH
from simlab.workbench.odds import heading
from simlab.workbench.runs import Run, show_problems
from simlab.workbench.tables import Table, name_of, setting_of

_UNPLAYED = "Not played"
_MOST_HEADINGS = 200


@contextmanager
def _on_disk(name: str, content: bytes) -> Iterator[Path]:
    """Under a name of our own. Errors give the user's."""
    suffix = PurePath(name).suffix.lower()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "roster" + (suffix if suffix in WORKBOOKS else ".csv"))
        path.write_bytes(content)
        try:
            yield path
        except InputError as error:
            places = (tuple(part for part in problem.place if part != path) for problem in error.problems)
            raise InputError(
                *(p._replace(place=place) for p, place in zip(error.problems, places, strict=True))
            ) from None


def _drop_zone(label: str, most: int, take: Callable[[str, bytes], Any]) -> ui.element:
    """Returns the place for what comes of it."""

    async def uploaded(event: events.UploadEventArguments) -> None:
        zone.reset()
        content = await event.file.read()
        with below.clear():
            try:
                take(event.file.name[:100], content)
            except InputError as error:
                show_problems(error, f"{event.file.name[:100]} can't be opened.")

    def rejected() -> None:
        with below.clear():
            show_problems(InputError(f"that file is over {most // 10**6} MB", fix="give a smaller one"))

    text = f"{label} Drop it here, or press +. Up to {most // 10**6} MB."
    zone = ui.upload(label=text, auto_upload=True, max_file_size=most, on_upload=uploaded, on_rejected=rejected)
    zone.props("flat color=transparent").classes("drop")
    below = ui.element().classes("stack")
    return below


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if not isinstance(value, dict):
        return value
    table = {key: _plain(each) for key, each in lower_keys(value).items()}
    if "roster" in table or any(isinstance(table.get(side), str) for side in SIDES):
        cause = "it names a roster file, and the workbench reads no file that you haven't dropped on it"
        raise InputError(cause, fix="take that line out, then add the roster on the Fight screen")
    return table


def scenario_in(content: bytes) -> Table:
    """Its builds may be illegal, since the forms can mend those. Its keys and their types must be right."""
    with _on_disk("", content) as path:
        written = read_toml(path)
    try:
        table: Table = _plain(written)
    except RecursionError:
        raise InputError("its tables are nested too deeply") from None
    table["system"] = (game := game_of(table)).system
    validate(game.scenario, table)
    return table


def opener(draft: Draft) -> None:
    _drop_zone("Open a scenario's TOML file.", MAX_FILE_BYTES, lambda _, content: draft.begin(scenario_in(content)))


class _Matching:
    """One roster, while its user says what its headings mean."""

    def __init__(self, draft: Draft, side: str, name: str, content: bytes, close: Callable[[], Any]) -> None:
        self.draft, self.side, self.name, self.content, self.close = draft, side, name, content, close
        self.setting = setting_of(draft.before())
        self.columns = {**self.setting.columns(), "count": Column("number")}
        self.options: Table = {}
        self.meanings: dict[str, str] = {}
        self.headings, self.result = Run("Headings"), Run("Roster")
        self._look()

    def _sheet(self) -> list[tuple[str, str, str]] | InputError:
        """Each heading with its first cells and its likely meaning."""
        try:
            with _on_disk(self.name, self.content) as path:
                sheet = RosterSheet(path, self.columns, RosterOptions(sheet=self.options.get("sheet")))
        except InputError as error:
            return error
        if len(sheet.titles) > _MOST_HEADINGS:
            return InputError(f"it has {len(sheet.titles):,} columns", fix=f"keep at most {_MOST_HEADINGS}")
        doubt = sheet.headings.question(sheet.others(), list(sheet.played.values()))
        guesses = doubt.ways[0].keys["columns"] if doubt else {}
        if "name" not in (*sheet.played.values(), *guesses.values()):
            wordy = (title for title, cells in sheet.others().items() if any(text_in(c)[:1].isalpha() for c in cells))
            guesses = dict.fromkeys(list(wordy)[:1], "name") | guesses
        rows = list(sheet.rows.values())[:3]
        return [
            (
                title,
                ", ".join(filter(None, (text_in(row[k]) for row in rows))),
                sheet.played.get(k) or guesses.get(title, _UNPLAYED),
            )
            for k, title in enumerate(sheet.titles)
        ]

    def _look(self) -> None:
        self.result.clear()
        self.headings.start(lambda _: [self._sheet()], self._show_headings, f"Reading {self.name}")

    def _show_headings(self, found: list[tuple[str, str, str]] | InputError) -> None:
        def choose(key: str, value: Any) -> None:
            self.options[key] = value or None
            (self._look if key == "sheet" else self._read)()

        if PurePath(self.name).suffix.lower() in WORKBOOKS:
            sheet = boxed(ui.input("Sheet, if it has several", value=self.options.get("sheet") or ""))
            sheet.on("change", lambda: choose("sheet", sheet.value), [])
        if isinstance(found, InputError):
            show_problems(found)
            return
        self.meanings = {title: meaning for title, _, meaning in found}
        labels = {key: key.replace("_", " ").replace(".", ": ").capitalize() for key in (_UNPLAYED, *self.columns)}
        ui.label("Check what each of your headings means.")
        with ui.element().classes("matching"):
            for title, cells, meaning in found:
                with ui.element():
                    box = ui.select(labels, label=title, value=meaning).props("options-dense")
                    boxed(box).on_value_change(lambda event, title=title: self._mean(title, event.value))
                    ui.label(cells).classes("quiet cut")
        rows = boxed(ui.input("Only these rows", placeholder="All, or such as: Goblin, 7, 10-19")).props("debounce=400")
        rows.on_value_change(lambda: choose("rows", [each.strip() for each in rows.value.split(",") if each.strip()]))
        self._read()

    def _mean(self, title: str, meaning: str) -> None:
        self.meanings[title] = meaning
        self._read()

    def _entries(self, keys: Table) -> tuple[list[Table], list[str]] | InputError:
        try:
            with _on_disk(self.name, self.content) as path:
                rows, notes = read_roster({"roster": path, **keys}, self.setting, use=cast(Use, self.side))
        except InputError as error:
            return error
        if len(rows) > MAX_FIGHTERS:
            return InputError(f"it has {len(rows):,} characters", fix=f"name at most {MAX_FIGHTERS} rows above")
        return [self.setting.to_entry(row) for row in rows], [note.replace(path.name, self.name, 1) for note in notes]

    def _read(self) -> None:
        keys = {key: value for key, value in self.options.items() if value} | {
            "columns": {title: meaning for title, meaning in self.meanings.items() if meaning != _UNPLAYED},
            "unplayed": [title for title, meaning in self.meanings.items() if meaning == _UNPLAYED],
        }
        self.result.start(lambda _: [self._entries(keys)], self._show_entries, "Checking the characters")

    def _show_entries(self, found: tuple[list[Table], list[str]] | InputError) -> None:
        def take(keys: Any) -> None:
            self.options |= keys
            self._read()

        def use(entries: list[Table]) -> None:
            self.close()
            self.draft.begin_with(self.side, entries)

        if isinstance(found, InputError):
            show_problems(found)
            if bad := sorted({str(problem.row.number) for problem in found.problems if problem.row}):
                skip = {"skip": [*self.options.get("skip", ()), *bad]}
                ui.button("Leave those rows out", on_click=lambda: take(skip)).props("outline no-caps")
            for key in {key for problem in found.problems for key in re.findall(SWITCH, problem.fix)} & {*self.columns}:
                ui.button(f"Switch on “{key}” for all", on_click=partial(take, {key: True})).props("outline no-caps")
            return
        entries, notes = found
        ui.label(", ".join(name_of(entry, "Unnamed") for entry in entries)).classes("strong")
        for note in notes:
            ui.label(note).classes("quiet")
        with ui.element().classes("line"):
            ui.button(f"Use as the {self.side}", on_click=lambda: use(entries)).props("unelevated no-caps")
            present = self.draft.before().get(self.side, [])
            ui.button(f"Add to the {self.side}", on_click=lambda: use(present + entries)).props("outline no-caps")


def roster_dialog(draft: Draft, side: str) -> None:
    with (
        ui.context.client.content,
        ui.dialog(value=True).props("no-backdrop-dismiss") as dialog,
        ui.card().classes("card wide"),
    ):
        heading(f"{side.title()} from a roster", 2)
        label = "A spreadsheet with one character a row: CSV, xlsx, xls or ods."
        _drop_zone(label, MAX_BYTES, lambda name, content: _Matching(draft, side, name, content, dialog.close))
        ui.button("Close", on_click=dialog.close).props("flat no-caps")
    dialog.on("hide", dialog.delete, [])
