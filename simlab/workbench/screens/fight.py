"""Set up a fight, with its odds beside it."""

from functools import partial

from nicegui import ui

from simlab.errors import InputError
from simlab.games.layers import SIDES
from simlab.workbench import odds, uploads
from simlab.workbench.draft import Draft
from simlab.workbench.fields import fields_of
from simlab.workbench.forms import Form
from simlab.workbench.runs import Run, show_problems
from simlab.workbench.tables import Place, checked, get, setting_of


def show(draft: Draft) -> None:
    def answer() -> None:
        try:
            scenario = checked(draft.before())
        except InputError as error:
            form.show(error.problems)
            with run.clear():
                show_problems(error, "No odds until this is mended.")
        else:
            form.show(played=scenario)
            run.start(partial(odds.sharpening, scenario), odds.show, "Playing")

    def changed() -> None:
        draft.save()
        answer()

    def forget_trial(place: Place) -> None:
        if place[0] in SIDES and len(place) == 2 and get(draft.trial, place) is not None:
            del get(draft.trial, place[:1])[place[1]]

    form = Form(draft.scenario, changed, lambda: setting_of(draft.scenario))
    form.examples, form.on_remove = draft.game.starter_table(), forget_trial
    form.import_into = partial(uploads.roster_dialog, draft)
    fields = fields_of(draft.game.scenario)
    with ui.element().classes("split"):
        with ui.element().classes("stack roomy"):
            for side in filter(fields.__contains__, SIDES):
                with ui.element().classes(f"card side {side}"):
                    odds.heading(fields[side].label, 2)
                    form.entries(fields[side], (side,))
            with ui.element().classes("card"):
                odds.heading("The setting", 2)
                others = [field for key, field in fields.items() if key not in SIDES]
                form.fields(
                    [f for f in others if f.meaning or f.kind != "other" or f.key in draft.scenario], explained=True
                )
                form.note(())
        with ui.element("aside").classes("card beside"):
            odds.heading("The odds", 2)
            run = Run("The odds")
    answer()
