"""What a designer looks up about a game."""

from collections.abc import Iterator
from typing import Any

lazy import pandas as pd

from simlab.files import Model
from simlab.games import DEFAULT_GAME, find_game
from simlab.games.labels import label_of


def new(game: str = DEFAULT_GAME) -> str:
    """The text of a commented starter scenario."""
    return find_game(game).starter()


def _settings(model: type[Model], section: str) -> Iterator[dict[str, Any]]:
    for name, field in model.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, Model):
            yield from _settings(field.annotation, name)
        elif field.description:
            least, most = (
                next((getattr(m, key) for m in field.metadata if hasattr(m, key)), None) for key in ("ge", "le")
            )
            yield {"section": section, "name": name, "default": field.default, "least": least, "most": most,
                   "meaning": field.description, "label": label_of(name, field)}  # fmt: skip


def rules(game: str = DEFAULT_GAME) -> pd.DataFrame:
    """Every setting, house rule and ruling, with its default, its limits, its meaning and its label."""
    return pd.DataFrame(list(_settings(find_game(game).setting, "scenario")), dtype=object)
