"""Work in the background: it shows its progress, can be cancelled, and gives way to newer work."""

import asyncio
import logging
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from typing import Any

from nicegui import ui

from simlab.errors import InputError
from simlab.studies.runner import Cancelled, Where, check_cancel
from simlab.workbench.forms import in_words

_SECONDS_BETWEEN_TICKS = 0.15
_MOST_PROBLEMS = 8
_running: dict[threading.Thread, Callable[[str], None]] = {}
"""Each with the way to say what it is doing."""
_held_up: dict[threading.Thread, str] = {}
"""The notice of each that has made no progress since."""
_stopping = threading.Event()


class Notices(logging.Handler):
    """What simlab logs, such as that it is compiling, holds up every run, so each of them says it."""

    def emit(self, record: logging.LogRecord) -> None:
        notice = record.getMessage().partition(". ")[0]  # the rest is advice for the command line
        if threading.current_thread() in _running:
            _held_up[threading.current_thread()] = notice
        for say in list(_running.values()):
            say(notice)


def stop_all() -> None:
    _stopping.set()
    for thread in list(_running):
        thread.join(1)


def show_problems(error: InputError, heading: str = "") -> None:
    with ui.element().classes("notice").props("role=alert"):
        if heading:
            ui.label(heading).classes("strong")
        for problem in error.problems[:_MOST_PROBLEMS]:
            ui.label(in_words(problem, problem.place))
        if (more := len(error.problems) - _MOST_PROBLEMS) > 0:
            ui.label(f"… and {more:,} more.")


class Run:
    """A place for one answer. Whatever is drawn in it is of the newest work, or else is greyed out."""

    def __init__(self, name: str) -> None:
        with ui.element("section").classes("run") as self.element:
            with ui.element().classes("status") as self._status:
                self._bar = ui.linear_progress(show_value=False, size="3px")
                self._doing = ui.label().classes("quiet").props("role=status")
                self._cancel = ui.button("Cancel", on_click=self.cancel).props("flat dense no-caps")
                self._again = ui.button("Run again", on_click=lambda: self._restart()).props("flat dense no-caps")
            self.body = ui.element().classes("stack answer")
        self.element.props["aria-label"] = name
        self._newest: object = None
        self._restart: Callable[[], None] = lambda: None
        self._is_outdated = False
        self._set("idle")

    def _set(self, state: str, doing: str = "", share: float | None = None) -> None:
        self.element.props["data-state"], self._doing.text = state, doing
        self._status.visible = state != "idle"
        self._cancel.visible = self._bar.visible = state == "running"
        self._again.visible = state == "cancelled"
        self._bar.props["indeterminate"], self._bar.value = share is None, share or 0

    def _outdated(self, is_outdated: bool) -> None:
        self._is_outdated = is_outdated
        self.body.classes(replace="stack answer outdated" if is_outdated else "stack answer")
        self.body.props["inert"] = is_outdated

    def clear(self) -> ui.element:
        """Drop any work and its answer. Returns the empty place."""
        self._newest = None
        self._set("idle")
        self._outdated(False)
        return self.body.clear()

    def cancel(self) -> None:
        self._newest = None
        if self._is_outdated:
            self.clear()
        self._set("cancelled", "Cancelled.")

    def start[T](self, work: Callable[[Where], Iterable[T]], show: Callable[[T], object], doing: str) -> None:
        """`work` runs on a thread, and gives ever better answers. `show` draws each in place of the last."""
        loop, mine, last_tick = asyncio.get_running_loop(), object(), 0.0
        self._newest, self._restart = mine, lambda: self.start(work, show, doing)
        self._set("running", next(iter(list(_held_up.values())), doing))
        self._outdated(True)

        def is_dropped() -> bool:
            return self._newest is not mine or self.element.is_deleted or _stopping.is_set()

        def on_page(action: Callable[..., object], *arguments: Any) -> None:
            if not is_dropped():
                loop.call_soon_threadsafe(lambda: is_dropped() or action(*arguments))

        def progress(label: str, done: int, total: int | None) -> None:
            nonlocal last_tick
            _held_up.pop(worker, None)
            if time.monotonic() > last_tick + _SECONDS_BETWEEN_TICKS:
                last_tick = time.monotonic()
                on_page(self._set, "running", f"{label}: {done:,} fights", done / total if total else None)

        def draw(drawing: Callable[[Any], object], answer: Any) -> None:
            self._outdated(False)
            with self.body.clear():
                drawing(answer)

        def thread() -> None:
            _running[worker] = lambda notice: on_page(self._set, "running", notice)
            try:
                for answer in work({"progress": progress, "cancel": is_dropped}):
                    on_page(draw, show, answer)
                    check_cancel(is_dropped)
                on_page(self._set, "done")
            except Cancelled:
                pass
            except Exception as error:
                if not isinstance(error, InputError):
                    traceback.print_exc()
                    error = InputError(f"simlab failed here: {error!r}", fix="the terminal has the details")
                on_page(draw, show_problems, error)
                on_page(self._set, "idle")
            finally:
                del _running[worker]
                _held_up.pop(worker, None)

        worker = threading.Thread(target=thread, daemon=True)
        # Of a burst of keys, only the last starts a thread.
        loop.call_later(0.05, on_page, worker.start)
