"""Keys in the table's words. A key's label and meaning are declared with it, as its field's title and description."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic.fields import FieldInfo

from simlab.errors import listed
from simlab.files import Model, models_in, to_inline
from simlab.games.contract import Game
from simlab.games.layers import SIDES

_CONTAINERS = ("builds", "set", "add", "rules", "rulings", "abilities")
_LONGEST_LABEL = 48
_SPELT = {"hp": "HP", "npc": "NPC", "npcs": "NPCs", "level": "Level", "levels": "Levels", "ac": "AC"}


def spelt_out(key: str) -> str:
    return " ".join(_SPELT.get(word, word) for word in re.split(r"[_ ]+", key.replace(".", " ").strip("_")))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def label_of(name: str, field: FieldInfo | None = None) -> str:
    """Its declared label; or else its meaning, if that is a short phrase; or else its name, spelt out."""
    if field and field.title:
        return field.title
    meaning = (field and field.description) or ""
    is_phrase = 0 < len(meaning) <= _LONGEST_LABEL and not re.search(r'[:;.`"_]|^(Its?|Whether)\b', meaning)
    return capital(meaning if is_phrase else spelt_out(name))


def field_at(game: Game, path: str) -> FieldInfo | None:
    """The declaration of a path such as `rules.round_limit`, `heroes.2.combat` or `villains.builds.level`."""
    models: list[type[Model]] = [game.scenario]
    field = None
    for step in path.lower().split("."):
        field = next((model.model_fields[step] for model in models if step in model.model_fields), None)
        models = [game.recipe] if step == "builds" else list(models_in(field.annotation)) if field else models
    return field


def in_a_sentence(label: str) -> str:
    """Without its capital, unless that may belong to a game's term."""
    if re.match("Heroes'|Villains'|Number of", label):
        return f"the {label[:1].lower()}{label[1:]}"
    ordinary = (
        r"(The|An?|How|What|Feet|Sides|Dice|Enemies|Damage|Range|Rounds|Starting|Extra|Bonus|Most|Least|Chance)\b"
    )
    return label[:1].lower() + label[1:] if re.match(ordinary, label) else label


def label(game: Game, path: str, names: Mapping[str, str] = {}) -> str:
    """Of a path, as in "Villains' Level". `names` says what to call a side or an entry, such as `heroes.2`."""
    side, *rest = steps = path.split(".")
    field = field_at(game, path)
    if side.lower() not in SIDES or not rest:
        return label_of(" ".join(step for step in steps if step not in _CONTAINERS) or path, field)
    side = side.lower()
    owner = names.get(side, side)
    if rest[1:] and rest[0].isdecimal():
        number = rest.pop(0)
        owner = names.get(f"{side}.{number}", f"{'hero' if side == 'heroes' else 'villain'} {number}")
    elif rest[1:] and rest[0].lower() not in _CONTAINERS and not field_at(game, f"{side}.{rest[0]}"):
        owner = rest.pop(0)
    if rest[-1].lower() == "count":
        return f"Number of {side}" if owner == side else f"Number of “{owner}”"
    key = " ".join(step for step in rest if step.lower() not in _CONTAINERS) or rest[-1]
    of_key = (
        label_of(key, field)
        if field and (field.title or 0 < len((field.description or "").split()) <= 3)
        else spelt_out(key)
    )
    return f"{capital(possessive(owner))} {in_a_sentence(of_key)}"


def possessive(owner: str) -> str:
    return owner + ("'" if owner.endswith("s") else "'s")


def value_in_words(value: Any) -> str:
    if isinstance(value, Mapping):
        parts = (
            spelt_out(key) + ("" if each is True else f" {value_in_words(each)}")
            for key, each in value.items()
            if each is not None
        )
        return ", ".join(parts) or "the usual"
    if isinstance(value, (list, tuple)):
        return listed(map(value_in_words, value)) or "none"
    return "none" if value is None else ("yes" if value else "no") if isinstance(value, bool) else str(value)


def statement(game: Game, path: str, value: Any) -> str:
    """What that value means, as a sentence with no full stop.

    A field may declare its `rule`, with {} for the value. A meaning may say what each value does: `true: ...`.
    """
    field = field_at(game, path)
    extra = field.json_schema_extra if field and isinstance(field.json_schema_extra, dict) else {}
    if extra.get("rule") and value is not None:
        text = str(extra["rule"]).replace("{}", value_in_words(value))
        return text.replace("(s)", "" if value == 1 else "s")
    said = re.search(
        rf'(?:^|\. ){re.escape(to_inline(value))}: (.+?)(?:\. (?:"|Or )|$)', (field and field.description) or ""
    )
    return capital(said[1]) if said else f"{label(game, path)}: {value_in_words(value)}"
