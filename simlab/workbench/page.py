"""The page around the screens, and which draft a tab has."""

import json
from pathlib import Path

from nicegui import Client, ui

from simlab.errors import InputError
from simlab.workbench.controls import icon_button
from simlab.workbench.draft import Draft
from simlab.workbench.runs import show_problems
from simlab.workbench.screens import ask, fight, publish, start, trial, watch
from simlab.workbench.tables import checked

_SCREENS = {
    "start": ("Start", start.show),
    "fight": ("Fight", fight.show),
    "watch": ("Watch", watch.show),
    "ask": ("Ask", ask.show),
    "trial": ("House rules", trial.show),
    "publish": ("Publish", publish.show),
}
_STYLE = Path(__file__).with_name("style.css")
_drafts: dict[Client, Draft] = {}


class _Page:
    def __init__(self, draft: Draft, screen: str, theme: str) -> None:
        self.draft, self.client, self.address = draft, ui.context.client, ""
        self.dark = ui.dark_mode({"dark": True, "light": False}.get(theme))
        self.drawn: dict[str, ui.element] = {}
        """Screens stay, with their runs, until the set-up changes."""
        self.drawn_from = self._setup()
        with ui.element("header").classes("top"):
            ui.label("simlab").classes("brand")
            with ui.tabs().props("no-caps dense inline-label shrink") as self.tabs:
                self.tab = {name: ui.tab(name, label) for name, (label, _) in _SCREENS.items()}
            self.game = ui.label().classes("quiet game cut")
            icon_button("contrast", "Light or dark", self._switch_theme)
        self.main = ui.element().classes("screens")
        draft.go, draft.on_save, draft.is_shared = self._afresh, self._saved, self._is_shared
        _drafts[self.client] = draft
        self.client.on_delete(lambda: _drafts.pop(self.client, None))
        self.tabs.value = screen
        self.tabs.on_value_change(self._show)
        self._show()

    def _is_shared(self) -> bool:
        others = (
            draft for client, draft in _drafts.items() if client is not self.client and client.has_socket_connection
        )
        return any(other.name == self.draft.name for other in others)

    async def _switch_theme(self) -> None:
        self.dark.value = not await self.client.run_javascript("Quasar.Dark.isActive", timeout=10)
        self._keep_address()

    def _keep_address(self) -> None:
        """A reload then comes back to the same place."""
        theme = {True: "&theme=dark", False: "&theme=light", None: ""}[self.dark.value]
        if (address := f"?draft={self.draft.name}&screen={self.tabs.value}{theme}") != self.address:
            self.address = address
            self.client.run_javascript(f"history.replaceState(null, '', {json.dumps(address)})")

    def _drop(self, but: object = None) -> None:
        for name in [name for name in self.drawn if name != but]:
            self.drawn.pop(name).delete()

    def _saved(self) -> None:
        """A key may arrive just after its screen was left, so what changed tells which screen is up to date."""
        before, self.drawn_from = self.drawn_from, self._setup()
        if before != self.drawn_from:
            self._drop(but="fight" if before[0] != self.drawn_from[0] else "trial")
        elif self.tabs.value != "publish" and "publish" in self.drawn:
            self.drawn.pop("publish").delete()  # its report may answer a question that has been changed
        self._show()

    def _setup(self) -> tuple[str, str]:
        return json.dumps(self.draft.scenario), json.dumps(self.draft.trial)

    def _afresh(self, screen: str) -> None:
        self._drop()
        self.drawn_from = self._setup()
        self.tabs.value = screen
        self._show()

    def _draw(self, name: str) -> None:
        try:
            if name not in ("start", "fight"):
                checked(self.draft.scenario)
        except InputError as error:
            with ui.element().classes("card narrow"):
                show_problems(error, "The fight needs mending first.")
                ui.button("Back to the fight", on_click=lambda: self.tabs.set_value("fight")).props("flat no-caps")
            return
        _SCREENS[name][1](self.draft)

    def _show(self) -> None:
        if not self.draft.scenario or self.tabs.value not in _SCREENS:
            self.tabs.value = "start"
        name = str(self.tabs.value)
        for key, tab in self.tab.items():
            tab.enabled = key == "start" or bool(self.draft.scenario)
        self.game.text = self.draft.game.title if self.draft.scenario else ""
        if name not in self.drawn:
            with self.main, ui.element() as self.drawn[name]:
                self._draw(name)
        for key, screen in self.drawn.items():
            screen.visible = key == name
        self._keep_address()


async def show(draft: str = "", screen: str = "fight", theme: str = "") -> None:
    """Without a draft in its address, a tab goes on with the newest."""
    ui.add_css(_STYLE)
    ui.colors(primary="#3f5bd6")
    _Page(Draft.read(draft) or next(Draft.saved(), None) or Draft(), screen, theme)
