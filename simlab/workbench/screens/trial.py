"""Try a house rule or a new power, and see the fight before and after."""

from collections.abc import Iterator
from functools import partial

from nicegui import ui

import simlab
from simlab.errors import InputError
from simlab.games.layers import SIDES
from simlab.studies.runner import Where
from simlab.workbench import odds, sections
from simlab.workbench.draft import Draft
from simlab.workbench.fields import fields_of
from simlab.workbench.forms import Form, one
from simlab.workbench.runs import Run, show_problems
from simlab.workbench.tables import Table, checked, get, name_of, setting_of


def _compared(before: Table, after: Table, titles: dict[str, str], where: Where) -> Iterator[sections.Answer]:
    yield sections.prepared(simlab.compare(before, after, **where), titles)


class _Trial:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.before = draft, checked(draft.before())
        self.form = Form(draft.trial, self._changed, lambda: setting_of(draft.after()))
        self.form.below = self.before
        self.offered: object = None
        with ui.element().classes("split even"):
            with ui.element().classes("stack roomy"):
                self._forms()
                self.takers = ui.element().classes("card")
            with ui.element().classes("stack roomy beside"):
                with ui.element().classes("pair"):
                    self.runs = [self._column(title) for title in ("Before", "After")]
                with ui.element().classes("card") as self.verdict:
                    odds.heading("The difference", 2)
                    self.difference = Run("The difference")
                    with ui.element().classes("line"):
                        self.keep = ui.button("Keep these changes", on_click=self._keep).props("unelevated no-caps")
                        ui.button("Drop them", on_click=self._drop).props("flat no-caps")
        self.runs[0].start(partial(odds.sharpening, self.before), odds.show, "Playing")
        self._answer()

    def _column(self, title: str) -> Run:
        with ui.element().classes("card compact"):
            odds.heading(title, 2)
            return Run(title)

    def _forms(self) -> None:
        fields = fields_of(self.draft.game.setting)
        for field in fields.values():
            if field.key in self.draft.game.rule_keys and field.model:
                if inner := list(fields_of(field.model).values()):
                    with ui.element().classes("card").props("role=group") as card:
                        card.props["aria-label"] = odds.heading(field.label, 2).text
                        self.form.many(inner, (field.key,))
                        self.form.note((field.key,))
            elif field.key in self.draft.game.rule_keys and field.item:
                with ui.element().classes("card"):
                    odds.heading(f"New {field.short.lower()}", 2)
                    self.form.entries(field, (field.key,), explained=True)
        rest = [f for key, f in fields.items() if key not in self.draft.game.rule_keys and (f.meaning or f.model)]
        with ui.element().classes("card") as card:
            odds.heading("The setting", 2)
            self.form.fields(rest, explained=True)
            self.form.note(())
        card.visible = bool(rest)

    def _offer(self) -> None:
        """Where the changes give fighters something new to choose, let each choose it."""
        after, fields = setting_of(self.draft.after()), fields_of(self.draft.game.scenario)
        keys = {}
        for side in filter(fields.__contains__, SIDES):
            item = fields[side].item
            assert item and item.model
            new = [f for key, f in fields_of(item.model).items() if after.words_for(key) != self.before.words_for(key)]
            stated = {key for entry in self.draft.trial.get(side, ()) for key in entry}
            keys[side] = [f for f in fields_of(item.model).values() if f in new[:1] or f.key in stated]
        offered = [(side, f.key, after.words_for(f.key)) for side, listed in keys.items() for f in listed]
        self.takers.visible = bool(offered)
        if offered == self.offered:
            return
        self.offered = offered
        with self.takers.clear():
            odds.heading("Who takes it", 2)
            for side, listed in keys.items():
                for k, entry in enumerate(get(self.draft.scenario, (side,)) or []):
                    title = name_of(entry, f"{one(fields[side]).title()} {k + 1}")
                    for field in listed:
                        if after.takes(entry, field.key):
                            self.form.value(field._replace(short=f"{title}: {field.short}"), (side, k, field.key))
                    self.form.note((side, k))

    def _changed(self) -> None:
        self.draft.save()
        self._answer()

    def _answer(self) -> None:
        before, after = self.draft.before(), self.draft.after()
        self._offer()
        self.difference.clear()
        self.verdict.visible, self.keep.enabled = before != after, False
        try:
            scenario = checked(after)
        except InputError as error:
            self.form.show(error.problems)
            with self.runs[1].clear():
                show_problems(error, "No odds until this is mended.")
            return
        self.form.show(played=scenario)
        if before == after:
            with self.runs[1].clear():
                ui.label("Change a rule, and the same fight is played under it here.").classes("quiet")
            return
        self.keep.enabled = True
        self.runs[1].start(partial(odds.sharpening, scenario), odds.show, "Playing")
        work = partial(_compared, before, after, dict(self.draft.part("titles")))
        self.difference.start(work, partial(sections.show, self.draft), "Comparing on the same dice")

    def _keep(self) -> None:
        self.draft.begin(self.draft.after(), **self.draft.parts_but("scenario", "trial"))

    def _drop(self) -> None:
        self.draft.begin(self.draft.before(), **self.draft.parts_but("scenario", "trial"))
        self.draft.go("trial")


def show(draft: Draft) -> None:
    _Trial(draft)
