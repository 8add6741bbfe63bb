"""Take things away: the set-up as a file, the fight's charts, or a whole report."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from nicegui import ui

import simlab
from simlab.errors import InputError
from simlab.files import to_toml
from simlab.games.loading import setting_keys
from simlab.plans.reading import read_plan
from simlab.report.fights import fight_charts
from simlab.report.page import PAGE
from simlab.report.publish import publish
from simlab.report.question import Question
from simlab.studies.runner import Where
from simlab.workbench import sections, uploads
from simlab.workbench.draft import Draft
from simlab.workbench.fields import Field
from simlab.workbench.forms import Form
from simlab.workbench.odds import heading
from simlab.workbench.questions import PRECISION, questions
from simlab.workbench.runs import Run, show_problems
from simlab.workbench.tables import Table, checked


def _download(label: str, content: str | bytes, name: str, look: str = "unelevated") -> None:
    ui.button(label, icon="download", on_click=lambda: ui.download.content(content, name)).props(f"{look} no-caps")


def _report_files(studies: list[Table], where: Where) -> Iterator[tuple[bytes, bytes]]:
    """Its page, and all its files as a zip. `write_report` would look for files with the fighters' names."""
    plans = [read_plan(study) for study in studies]
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "report")
        publish(plans, Question([plan.inputs for plan in plans]), out, **where)
        yield (out / PAGE).read_bytes(), Path(shutil.make_archive(str(out), "zip", out)).read_bytes()


def _offer_report(files: tuple[bytes, bytes]) -> None:
    with ui.element().classes("line"):
        _download("The report, as one page", files[0], "simlab-report.html")
        _download("With every chart and table", files[1], "simlab-report.zip", "outline")


def _report(draft: Draft) -> None:
    scenario, typed = draft.before(), draft.part("report")

    def compared() -> Table:
        checked(after := draft.after())
        return {"system": scenario["system"], "kind": "compare", "scenario": scenario, "other": after}

    parts: list[tuple[str, str, Callable[[], Table]]] = [
        ("fight", "This fight", lambda: scenario | {"precision": PRECISION})
    ]
    if draft.after() != scenario:
        parts.append(("trial", "Before and after the changes being tried", compared))
    parts += [(q.key, q.title, partial(q.study, scenario, draft.part(q.key))) for q in questions(draft.game, scenario)]
    parts.append(
        ("game", "The game's full study under these rules, which takes minutes", partial(setting_keys, scenario))
    )
    usual = {key: key in ("fight", "trial") for key, _, _ in parts}

    def changed() -> None:
        draft.save()
        run.clear()

    def write() -> None:
        title = {"title": typed["title"]} if "title" in typed else {}
        try:
            if not (studies := [study() | title for key, _, study in parts if typed.get(key, usual[key])]):
                raise InputError("the report would be empty", fix="switch on one of its parts")
        except InputError as error:
            with run.clear():
                show_problems(error)
        else:
            run.start(partial(_report_files, studies), _offer_report, "Writing the report")

    form = Form(typed, changed)
    form.value(Field("title", "The report's title", "", "text"), ("title",))
    with ui.element():
        for key, label, _ in parts:
            form.value(Field(key, label, "", "flag", usual[key]), (key,))
    with ui.element().classes("line"):
        ui.button("Write the report", on_click=write).props("unelevated no-caps")
    run = Run("The report")


def show(draft: Draft) -> None:
    scenario, titles = draft.before(), dict(draft.part("titles"))

    def chart(where: Where) -> Iterator[sections.Answer]:
        more = fight_charts(simlab.fight(scenario, **where))
        yield sections.prepared(simlab.sweep(scenario, precision=PRECISION, **where), titles, more)

    with ui.element().classes("split even"):
        with ui.element().classes("stack roomy"):
            with ui.element().classes("card"):
                heading("The set-up", 2)
                ui.label("A small text file to keep or share. The command line reads it too.").classes("quiet")
                with ui.element().classes("line"):
                    _download("Save the set-up", to_toml(scenario), "fight.toml")
                    if draft.after() != scenario:
                        _download("With the changes being tried", to_toml(draft.after()), "fight-after.toml", "outline")
                uploads.opener(draft)
            with ui.element().classes("card"):
                heading("A report", 2)
                _report(draft)
        with ui.element().classes("card"):
            heading("This fight's charts", 2)
            ui.label("Every chart under Ask and House rules has the same buttons.").classes("quiet")
            Run("This fight's charts").start(chart, partial(sections.show, draft), "Drawing")
