"""What a result rests on, in words: a rate means nothing without its builds, tactics and rules."""

from collections.abc import Collection, Mapping
from typing import Any

from simlab.errors import listed
from simlab.files import lower_keys, to_inline, validate
from simlab.games import find_game
from simlab.games.contract import Setting
from simlab.games.labels import in_a_sentence, label, spelt_out, statement, value_in_words
from simlab.games.layers import SCENARIO, SIDES
from simlab.games.loading import setting_table
from simlab.games.measures import Measure
from simlab.sections.words import counted, some
from simlab.studies.lab import Lab
from simlab.studies.sampler import is_strong


def in_words(table: Mapping[str, Any]) -> str:
    """As a file has it, for a table's cells."""
    return ", ".join(f"{key} {value if isinstance(value, str) else to_inline(value)}" for key, value in table.items())


def plain_case(measure: Measure, only: Collection[str] = ()) -> str:
    """One row of a study. A label that is text explains itself, and a number goes with its name."""
    labels = {key: cell for key, cell in measure.labels.items() if key != "opposition" and (key in only or not only)}
    parts = (cell if isinstance(cell, str) else f"{spelt_out(key)} {cell}" for key, cell in labels.items())
    return measure.name or ", ".join(parts)


def tactics_in_words(lab: Lab) -> str:
    tactics = lab.game.default_tactics if lab.terms.tactics is None else lab.terms.tactics
    return tactics if isinstance(tactics, str) else f"a script ({value_in_words(tactics)})"


def builds_in_words(lab: Lab, source: Mapping[str, Any] | None, varied: Collection[str] = ()) -> str:
    """`varied` are keys to leave unsaid."""
    source = lab.terms.builds if source is None else source
    if len(rows := source.get("roster", [source])) > 1:
        return f"a roster of {len(rows)}"
    stated = {key: value for key, value in lower_keys(rows[0]).items() if key not in varied}
    if "roster" in source:
        return str(stated.get("name") or (value_in_words(stated) if stated else ""))
    kind = source["kind"] if is_strong(source) else getattr(validate(lab.game.recipe, source), "kind", "")
    stated.pop("kind", None)
    return f"{kind if kind and 'kind' not in varied else 'random'} builds" + (
        f" with {value_in_words(stated)}" if stated else ""
    )


def _is_numbers(value: Any) -> bool:
    return all(isinstance(each, int) for each in (value if isinstance(value, list) and value else [value]))


def rules_in_words(setting: Setting) -> str:
    """What differs from the book and from simlab's usual setting."""
    stated = setting.model_dump(exclude_defaults=True, include=set(setting_table(setting)) - {"system"})
    game, parts = find_game(setting.system), []
    for key, heading in ("rules", "House rules"), ("rulings", "Rulings"):
        if said := [statement(game, f"{key}.{name}", value) for name, value in stated.pop(key, {}).items()]:
            parts.append(f"{heading}: {'; '.join(map(in_a_sentence, said))}")
        elif key == "rules":
            parts.append("Printed rules")
    for key, value in stated.items():
        if _is_numbers(value):
            parts.append(f"{label(game, key)}: {listed(value, 'or') if isinstance(value, list) else value}")
        elif value:
            names = [each["name"] for each in value if isinstance(each, Mapping) and "name" in each]
            unnamed = "fitted tactics" if key == "auto" else f"own {spelt_out(key)}"
            parts.append(f"With {some(names) if names else unnamed}")
    return ". ".join(parts)


def names_in(scenario: Mapping[str, Any]) -> dict[str, str]:
    """What to call each named entry, such as `heroes.2`, and each side of a few who all have names."""
    names: dict[str, str] = {}
    for side in SIDES:
        entries = [lower_keys(entry) for entry in lower_keys(scenario).get(side) or []]
        names |= {f"{side}.{k}": str(entry["name"]) for k, entry in enumerate(entries, 1) if entry.get("name")}
        if 0 < len(entries) <= 3 and all(entry.get("name") and entry.get("count", 1) == 1 for entry in entries):
            names[side] = listed(entry["name"] for entry in entries)
    return names


def _side_in_words(scenario: Mapping[str, Any], side: str) -> str:
    entries = [lower_keys(entry) for entry in lower_keys(scenario).get(side) or []]
    counts = [(entry.get("name"), entry.get("count", 1)) for entry in entries]
    named = [str(name) if count == 1 else f"{name} ×{count}" for name, count in counts if name]
    rest = sum(count for name, count in counts if not name)
    others = counted(rest, "other") if named else counted(rest, "hero" if side == "heroes" else "villain", side)
    return some([*named, others] if rest else named, 5)


def about(lab: Lab, scenario: Mapping[str, Any] | None = None) -> dict[str, Any]:
    as_listed = "as the scenario lists them"
    setting = lab.sampler.setting({SCENARIO: scenario} if scenario else {})
    return {
        "system": lab.game.system,
        "game": lab.game.title,
        "builds": " against ".join(filter(None, (_side_in_words(scenario or {}, side) for side in SIDES)))
        or builds_in_words(lab, None),
        "names": names_in(scenario or {}),
        "tactics": as_listed if scenario and lab.terms.tactics is None else tactics_in_words(lab),
        "rules": rules_in_words(setting),
        "assumed": [name for name in lab.game.assumptions if name not in setting_table(setting).get("rulings", {})],
        "bands": lab.terms.bands.model_dump(),
        "seed": lab.terms.seed,
    }
