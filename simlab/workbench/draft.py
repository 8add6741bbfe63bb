"""All that one tab has typed. Every change is on disk before it is answered."""

import copy
import json
import os
import re
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Self

import platformdirs

from simlab.games.contract import Game
from simlab.games.layers import SIDES
from simlab.games.loading import game_of
from simlab.workbench.tables import Table, get, name_of, with_trial

FORMAT = 1


def folder() -> Path:
    return Path(os.environ.get("SIMLAB_WORKBENCH") or platformdirs.user_data_path("simlab", False) / "workbench")


class Draft:
    def __init__(self, name: str = "", parts: Table | None = None) -> None:
        self.name, self.parts = name, parts or {}
        self._seen = ""
        """Its file as last read or written here. If that has changed, another workbench has it open."""
        self.is_shared: Callable[[], bool] = lambda: False
        """Whether another tab shows this draft too. Then a change goes to a copy."""
        self.on_save: Callable[[], None] = lambda: None
        self.go: Callable[[str], None] = lambda screen: None
        """Draw everything afresh, and show that screen."""

    @classmethod
    def read(cls, name: str) -> Self | None:
        """None unless it is a whole draft, of a game that is registered now."""
        if not re.fullmatch("[0-9a-f]{32}", name):
            return None
        draft = cls(name)
        try:
            draft.parts = json.loads(text := draft.file.read_text("utf-8"))
            game_of(draft.parts["scenario"])
        except OSError, ValueError, KeyError, TypeError:
            return None
        draft._seen = text
        return draft if draft.parts.get("format") == FORMAT else None

    @classmethod
    def saved(cls) -> Iterator[Self]:
        """The newest first."""
        files = sorted(folder().glob("*.json"), key=lambda file: file.stat().st_mtime_ns, reverse=True)
        return filter(None, (cls.read(file.stem) for file in files))

    @property
    def file(self) -> Path:
        return folder() / f"{self.name}.json"

    def part(self, name: str) -> Table:
        table: Table = self.parts.setdefault(name, {})
        return table

    @property
    def scenario(self) -> Table:
        return self.part("scenario")

    @property
    def trial(self) -> Table:
        """The changes that are being tried, in the shape of a scenario."""
        return self.part("trial")

    @property
    def game(self) -> Game:
        return game_of(self.scenario)

    def before(self) -> Table:
        """A copy, which a run may read while typing goes on."""
        return copy.deepcopy(self.scenario)

    def after(self) -> Table:
        return copy.deepcopy(with_trial(self.scenario, self.trial))

    def summary(self) -> str:
        sides = ([name_of(entry, side.title()) for entry in get(self.scenario, (side,)) or []] for side in SIDES)
        return " against ".join(", ".join([*names[:3], "…"] if names[3:] else names) for names in sides if names)

    def save(self) -> None:
        if not self.file.is_file() or self.is_shared() or self.file.read_text("utf-8") != self._seen:
            self.name = uuid.uuid4().hex
        folder().mkdir(0o700, parents=True, exist_ok=True)
        partial = self.file.with_suffix(f".{os.getpid()}.part")
        self._seen = json.dumps(self.parts | {"format": FORMAT})
        partial.write_text(self._seen, "utf-8")
        partial.replace(self.file)
        self.on_save()

    def resume(self, name: str) -> None:
        if earlier := self.read(name):
            self.name, self.parts, self._seen = earlier.name, earlier.parts, earlier._seen
            self.go("fight")

    def begin(self, scenario: Table, **parts: Table) -> None:
        """Go on with that set-up. The present one stays among the earlier ones."""
        self.name, self.parts = "", {"scenario": scenario, **parts}
        self.save()
        self.go("fight")

    def begin_with(self, side: str, entries: list[Table]) -> None:
        """The same, but for one side."""
        trial = {key: value for key, value in self.trial.items() if key != side}
        self.begin(**self.parts_but("scenario", "trial"), scenario=self.scenario | {side: entries}, trial=trial)

    def parts_but(self, *names: str) -> dict[str, Table]:
        return {name: part for name, part in self.parts.items() if name not in (*names, "format")}
