"""What a study varies and measures, in the table's words."""

import re
from collections.abc import Mapping
from typing import Any

from simlab.files import from_inline
from simlab.games import find_game
from simlab.games.labels import capital, field_at, in_a_sentence, label, possessive, spelt_out, value_in_words
from simlab.sections.words import counted

_TALLIES = {"survived": "share still standing"}


class Axes:
    """`about` is a table's `attrs`."""

    def __init__(self, about: Mapping[Any, Any]) -> None:
        self.game, self.names, self.relabelled = (
            find_game(about["system"]),
            about.get("names", {}),
            about.get("labels", {}),
        )

        self.phrases = about.get("phrases", {})

    def label(self, path: str) -> str:
        return self.relabelled.get(path) or label(self.game, path, self.names)

    def _is_switch(self, path: str) -> bool:
        field = field_at(self.game, path)
        return bool(field and field.annotation is bool and path.lower().startswith(("rules.", "rulings.")))

    def name(self, path: str) -> str:
        """Its label, inside a sentence."""
        if self._is_switch(path):
            return f"the rule “{self.label(path)}”"
        is_users = path not in self.relabelled and "." not in path and not field_at(self.game, path)
        return spelt_out(path) if is_users else in_a_sentence(self.label(path))

    def value(self, cell: Any) -> Any:
        """A number stays one."""
        if not isinstance(cell, str):
            return cell
        return (
            self.relabelled.get(cell)
            or {"true": "yes", "false": "no"}.get(cell)
            or value_in_words(
                from_inline(cell) if re.fullmatch(r'\[(|".*"|[\d, ]+|\{.*\})\]|\{\}|\{.*=.*\}', cell) else cell
            )
        )

    def case(self, path: str, cell: Any) -> str:
        """One value of a path, to follow "with"."""
        value = self.value(cell)
        if path in self.phrases:
            return str(self.phrases[path]).replace("{}", value if isinstance(value, str) else f"{value:g}")
        if self._is_switch(path):
            return f"{self.name(path)} {'on' if cell == 'true' else 'off'}"
        if isinstance(value, str):
            return f"{self.name(path)} set to “{value}”"
        whole = re.fullmatch(r"(heroes|villains)\.(?:builds\.|set\.)?(count|level)", path.lower())
        if not whole or path in self.relabelled:
            return f"{self.name(path)} at {value:g}"
        side, key = whole.groups()
        if key == "count":
            return counted(int(value), "hero" if side == "heroes" else "villain", side)
        return f"{self.names.get(side, f'the {side}')} at Level {value:g}"

    def measure(self, text: str) -> str:
        """A sweep's `measure`, as a label."""
        if text in self.relabelled:
            return str(self.relabelled[text])
        if text == "score":
            return f"{capital(possessive(self.names.get('heroes', 'heroes')))} score"
        side, rest = re.findall(r"(?s)^(?:(villains|heroes):)?(.*)", re.sub("[{}]", "", text))[0]
        what, *per = (_TALLIES.get(part.strip()) or spelt_out(part.strip()) for part in rest.split(" / "))
        what = re.sub("^used ", "uses of ", what)
        each = "villain" if side == "villains" else "hero"
        return capital(f"{side or 'heroes'}' ratio of {what} to {per[0]}" if per else f"{what} per {each}")
