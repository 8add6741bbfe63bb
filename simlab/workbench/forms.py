"""Forms made from a game's models. They write into a table, and show its problems at their fields."""

import copy
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from nicegui import ui

from simlab.errors import Problem
from simlab.files import Model
from simlab.games.contract import Setting
from simlab.games.layers import SIDES
from simlab.workbench.controls import Control, control, icon_button
from simlab.workbench.fields import Field, fields_of, text_of
from simlab.workbench.tables import Place, Table, get, name_of, place_of, put

_OPEN_AT_FIRST = 4
_SEARCHED_FROM = 16
_LATER = {"words": 1, "table": 2, "list": 2}
SWITCH = r"add (\w+) = true"
_IN_A_FORM = {
    SWITCH: r"switch on “\1”",
    r"set (\w+) = true under \[(\w+)\]": r"switch on \1 among the \2",
    r"add an? \[\[[\w.]+\]\] table": "add one",
    r'add \w+ = (?=")': "give ",
    r", without quotes( or a decimal point)?": "",
    r"under \[(\w+)\]": r"among the \1",
}
"""Advice that is written for a file."""
_SINGULAR = {"heroes": "hero"}


def in_words(problem: Problem, place: Sequence[object] = ()) -> str:
    text = "; ".join(filter(None, [problem.cause, problem.fix]))
    for written, said in _IN_A_FORM.items():
        text = re.sub(written, said, text)
    text = ": ".join([*(str(part).replace("_", " ") for part in place), text])
    return text[:1].upper() + text[1:]


def one(field: Field) -> str:
    """What one entry of a list is called."""
    return _SINGULAR.get(field.key, field.short.lower().removesuffix("s"))


def folding(title: str, draw: Callable[[], object], is_open: bool = False) -> ui.expansion:
    """What it holds is drawn when it is first opened."""

    def fill() -> None:
        if fold.value and not fold.default_slot.children:
            with fold:
                draw()

    fold = ui.expansion(title, value=is_open, on_value_change=fill).props("dense dense-toggle").classes("fold")
    fill()
    return fold


class Form:
    def __init__(self, table: Table, changed: Callable[[], None], setting: Callable[[], Setting] | None = None) -> None:
        self.table, self.changed, self.setting = table, changed, setting
        self.below: Any = None
        """What a field that is left empty keeps, if not its default."""
        self.examples: Table = {}
        """A new entry of a list starts as the first one here."""
        self.on_remove: Callable[[Place], None] = lambda place: None
        self.import_into: Callable[[str], None] | None = None
        self._controls: dict[Place, Control] = {}
        self._notes: dict[Place, ui.label] = {}
        self._refreshers: list[tuple[ui.element, Callable[[], object]]] = []
        self._problems: Sequence[Problem] = ()
        self._played: Model | None = None

    def show(self, problems: Sequence[Problem] = (), played: Model | None = None) -> None:
        """Each problem goes to its field or, if that is folded away, to the nearest thing around it.

        `played` is the checked table, which knows what empty fields came to.
        """
        self._problems, self._played = problems, played
        self._controls = {place: each for place, each in self._controls.items() if not each.is_deleted}
        self._notes = {place: each for place, each in self._notes.items() if not each.is_deleted}
        self._refreshers = [each for each in self._refreshers if not each[0].is_deleted]
        said: dict[Place, list[str]] = {}
        for problem in problems:
            whole = place = place_of(problem)
            while place and place not in self._notes:
                place = place[:-1]
            within = [step for step in whole[len(place) :] if isinstance(step, str)]
            said.setdefault(place, []).append(in_words(problem, within))
        for place, note in self._notes.items():
            note.text = "\n".join(said.get(place, ()))
        for place, box in self._controls.items():
            if not isinstance(box, ui.switch) and bool(box.props.get("error")) != (place in said):
                box.props["error"] = place in said
            if isinstance(box, ui.input) and played and get(self.table, place) is None:
                box.props["placeholder"] = text_of(get(played, place))
        for _, refresh in self._refreshers:
            refresh()

    def _set(self, place: Place, value: Any) -> None:
        put(self.table, place, value)
        self.changed()

    def note(self, place: Place) -> None:
        self._notes[place] = ui.label().classes("problem").props("role=alert")

    def _fold(self, title: str, draw: Callable[[], object], is_open: bool = False) -> ui.expansion:
        def drawn() -> None:
            draw()
            if not is_open:
                self.show(self._problems, self._played)

        return folding(title, drawn, is_open)

    def _choices(self, field: Field, place: Place) -> Sequence[str]:
        if field.choices or not self.setting or not (seats := [k for k, step in enumerate(place) if step in SIDES]):
            return field.choices
        return self.setting().words_for(".".join(step for step in place[seats[-1] + 1 :] if isinstance(step, str)))

    def value(self, field: Field, place: Place, explained: bool = False) -> ui.element:
        """If it is `explained`, it takes a whole line, with its meaning."""
        is_new = place[0] not in SIDES and any(isinstance(step, int) for step in place)
        usual = None if is_new else get(self.below, place)
        usual = None if field.model else field.default if usual is None else usual
        limits = "" if field.most is None or field.least is None else f"{field.least:,} to {field.most:,}"
        with ui.element().classes(f"field {field.kind} {field.key if field.key == 'name' else ''}") as whole:
            if explained:
                whole.classes("explained")
                with ui.element():
                    ui.label(field.label).classes("strong")
                    meaning = field.meaning if field.meaning != field.label else ""
                    ui.label(f"{meaning} ({limits})" if meaning and limits else meaning or limits).classes("quiet")
            choices = self._choices(field, place)
            box = control(field, get(self.table, place), usual, choices, lambda value: self._set(place, value))
            label = box.props["aria-label"] = field.label if explained else field.short or field.label
            if not explained:
                setattr(box, "text" if isinstance(box, ui.switch) else "label", label)
                whole.props["title"] = " ".join(filter(None, [field.meaning or field.label, limits and f"({limits})"]))
            self._controls[place] = box
            self.note(place)
        return whole

    def fields(self, fields: Iterable[Field], place: Place = (), explained: bool = False) -> None:
        with ui.element().classes("fields"):
            for field in sorted(fields, key=lambda field: _LATER.get(field.kind, 0)):
                here = (*place, field.key)
                if field.kind == "table":
                    self._table(field, here, explained)
                elif field.kind == "list":
                    with ui.element().classes("group"):
                        self.entries(field, here, explained)
                else:
                    self.value(field, here, explained)

    def _table(self, field: Field, place: Place, explained: bool) -> None:
        assert field.model
        inner, given = list(fields_of(field.model).values()), get(self.table, place)

        @ui.refreshable
        def shorthand() -> None:
            self.value(field, place, explained)

        @ui.refreshable
        def details() -> None:
            self.many(inner, place, explained)

        was_table = isinstance(given, dict)

        def keep_in_step() -> None:
            """A word replaces the whole table, and a detail replaces the word."""
            nonlocal was_table
            if was_table != (was_table := isinstance(get(self.table, place), dict)):
                (shorthand if was_table else details).refresh()

        if field.has_shorthand:
            shorthand()
        with ui.element().classes("group") as group:
            is_open = was_table and bool(given) and len(inner) < _SEARCHED_FROM
            self._fold(f"{field.short} in detail" if field.has_shorthand else field.short, details, is_open)
            if field.has_shorthand:
                self._refreshers.append((group, keep_in_step))
            else:
                self.note(place)

    def many(self, fields: Sequence[Field], place: Place, explained: bool = True) -> None:
        """Of many fields, only those that are changed, and a box that finds any other by its words."""
        if len(fields) < _SEARCHED_FROM:
            self.fields(fields, place, explained)
            return
        shown: set[str] = set()

        def add(key: str | None) -> None:
            if key is not None and key not in shown:
                shown.add(key)
                with rows:
                    self.value(by_key[key], (*place, key), explained=True)
            finder.value = None

        by_key = {field.key: field for field in fields}
        options = {key: ": ".join(dict.fromkeys(filter(None, [f.label, f.meaning]))) for key, f in by_key.items()}
        finder = ui.select(options, label=f"Find one of {len(fields)} to change", with_input=True)
        finder.props("outlined dense options-dense").classes("finder").on_value_change(lambda event: add(event.value))
        rows = ui.element().classes("fields")
        for key in by_key:
            if get(self.table, (*place, key)) is not None:
                add(key)

    def entries(self, field: Field, place: Place, explained: bool = False) -> None:
        """A list, with buttons to add to it and take from it."""
        item, called = field.item, one(field)
        assert item

        def listed() -> list[Any]:
            return list(get(self.table, place) or [])

        def replace(entries: list[Any], opened: int | None = None) -> None:
            put(self.table, place, entries or None)
            draw(opened)
            self.changed()

        def add(entry: Any) -> None:
            replace([*listed(), copy.deepcopy(entry)], len(listed()))

        def remove(k: int) -> None:
            self.on_remove((*place, k))
            replace(listed()[:k] + listed()[k + 1 :])

        def draw(opened: int | None = None) -> None:
            with cards.clear():
                for k in range(len(listed())):
                    with ui.element().classes("entry").props("role=group") as card:
                        card.props["aria-label"] = f"{called.capitalize()} {k + 1}"
                        self._entry(
                            item, (*place, k), card.props["aria-label"], explained, k < _OPEN_AT_FIRST or k == opened
                        )
                        with ui.element().classes("entry-buttons"):
                            icon_button("content_copy", f"Copy {called} {k + 1}", lambda k=k: add(listed()[k]))  # type: ignore[misc]
                            icon_button("delete_outline", f"Remove {called} {k + 1}", lambda k=k: remove(k))  # type: ignore[misc]

        example = get(self.examples, (field.key, 0)) or {}
        new = {key: value for key, value in example.items() if key not in ("name", "count")} if item.model else []
        cards = ui.element().classes("stack")
        draw()
        self.note(place)
        with ui.element().classes("line"):
            ui.button(
                f"Add {'an' if called[0] in 'aeiou' else 'a'} {called}", icon="add", on_click=lambda: add(new)
            ).props("flat no-caps dense")
            if (import_into := self.import_into) and place in [(side,) for side in SIDES]:
                ui.button(
                    f"{field.label} from a roster", icon="upload_file", on_click=lambda: import_into(field.key)
                ).props("flat no-caps dense")

    def _entry(self, item: Field, place: Place, title: str, explained: bool, is_open: bool) -> None:
        if item.model is None:
            self.value(item._replace(label=title, short=title), place)
            return
        fields = list(fields_of(item.model).values())
        is_fighter = place[-2] in SIDES

        def body() -> None:
            entry, takes = get(self.table, place), self.setting().takes if self.setting else lambda *_: True
            usual = {"name", "count", "level", *(get(self.examples, (place[-2], 0)) or ())}
            usual |= {f.key for f in fields if f.kind == "number" and f.default}
            first = [f for f in fields if not is_fighter or f.key in entry or (f.key in usual and takes(entry, f.key))]
            self.fields(first, place, explained)
            if is_fighter:
                self.budgets(lambda: get(self.table, place))
            if rest := [field for field in fields if field not in first]:
                self._fold("More", lambda: self.fields(rest, place))

        fold = self._fold(name_of(get(self.table, place), title), body, is_open).classes("entry-fold")
        self._refreshers.append((fold, lambda: fold.set_text(name_of(get(self.table, place) or {}, title))))
        self.note(place)

    def budgets(self, entry: Callable[[], Table]) -> None:
        """What a fighter has left to spend."""

        def refresh() -> None:
            with line.clear():
                for label, (spent, allowed) in (self.setting().budgets(entry()) if self.setting else {}).items():
                    left = allowed - spent
                    state = "spent" if not left else "left" if left > 0 else "over"
                    ending = f", {abs(left):,} {state}" if left else ""
                    ui.label(f"{label}: {spent:,} of {allowed:,}{ending}").classes(f"budget {state}")

        line = ui.element().classes("line")
        self._refreshers.append((line, refresh))
        refresh()
