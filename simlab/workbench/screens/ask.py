"""Ask the three questions."""

import tomllib
from collections.abc import Iterator
from functools import partial

from nicegui import ui

import simlab
from simlab.errors import InputError
from simlab.studies.runner import Where
from simlab.workbench import sections
from simlab.workbench.draft import Draft
from simlab.workbench.forms import Form
from simlab.workbench.odds import heading
from simlab.workbench.questions import Question, questions
from simlab.workbench.runs import Run


def _show(draft: Draft, answer: sections.Answer) -> None:
    sections.show(draft, answer)
    if {"opposition", "scenario"} <= set(answer.table):
        with ui.element().classes("line"):
            for row in answer.table.to_dict("records"):
                use = partial(draft.begin_with, "villains", tomllib.loads(row["scenario"])["villains"])
                ui.button(f"Fight {row['opposition']}", on_click=use).props("outline no-caps")


def _card(draft: Draft, question: Question) -> None:
    typed = draft.part(question.key)

    def changed() -> None:
        draft.save()
        form.show()
        run.clear()

    def ask() -> None:
        try:
            study, titles = question.study(draft.before(), typed), dict(draft.part("titles"))
        except InputError as error:
            form.show(error.problems)
            return

        def work(where: Where) -> Iterator[sections.Answer]:
            yield sections.prepared(simlab.study(study["kind"], study, **where), titles)

        run.start(work, partial(_show, draft), "Getting ready")

    form = Form(typed, changed)
    with ui.element().classes("card").props("role=group") as card:
        card.props["aria-label"] = heading(question.title, 2).text
        ui.label(question.about).classes("quiet")
        with ui.element().classes("line asking"):
            form.value(question.field, ("way",))
            ui.button("Find out", on_click=ask).props("unelevated no-caps")
        run = Run(question.title)


def show(draft: Draft) -> None:
    with ui.element().classes("stack roomy narrow"):
        for question in questions(draft.game, draft.before()):
            _card(draft, question)
