"""What a result rests on, in words: a rate means nothing without its builds, tactics and rules."""

from collections.abc import Mapping
from typing import Any

from simlab.files import to_inline, validate
from simlab.games.contract import Setting
from simlab.games.layers import SCENARIO
from simlab.games.loading import setting_table
from simlab.studies.lab import Lab
from simlab.studies.sampler import is_strong


def in_words(table: Mapping[str, Any]) -> str:
    return ", ".join(f"{key} {value if isinstance(value, str) else to_inline(value)}" for key, value in table.items())


def tactics_in_words(lab: Lab) -> str:
    return in_words({"": lab.game.default_tactics if lab.terms.tactics is None else lab.terms.tactics}).strip()


def builds_in_words(lab: Lab, source: Mapping[str, Any] | None) -> str:
    source = lab.terms.builds if source is None else source
    if "roster" in source:
        rows = source["roster"]
        return f"[{in_words(rows[0])}]" if len(rows) == 1 else f"a roster of {len(rows)}"
    recipe = source if is_strong(source) else validate(lab.game.recipe, source).model_dump(exclude_none=True)
    return (
        in_words({k: v for k, v in recipe.items() if k == "kind" or k in source}).removeprefix("kind ") or "generated"
    )


def _is_numbers(value: Any) -> bool:
    return all(isinstance(each, int) for each in (value if isinstance(value, list) and value else [value]))


def rules_in_words(setting: Setting) -> str:
    stated = setting.model_dump(exclude_defaults=True, include=set(setting_table(setting)) - {"system"})
    plain = {key: value for key, value in setting if _is_numbers(value)}
    parts = [f"House rules: {in_words(stated['rules'])}" if stated.get("rules") else "Printed rules"]
    parts += [f"rulings: {in_words(stated['rulings'])}" if stated.get("rulings") else "default rulings"]
    parts += [f"own {key}" for key, value in stated.items() if value and key not in ("rules", "rulings", *plain)]
    return "; ".join(filter(None, [*parts, in_words(plain)]))


def about(lab: Lab, scenario: Mapping[str, Any] | None = None) -> dict[str, Any]:
    as_listed = "as the scenario lists them"
    setting = lab.sampler.setting({SCENARIO: scenario} if scenario else {})
    return {
        "system": lab.game.system,
        "game": lab.game.title,
        "builds": as_listed if scenario else builds_in_words(lab, None),
        "tactics": as_listed if scenario and lab.terms.tactics is None else tactics_in_words(lab),
        "rules": rules_in_words(setting),
        "assumed": [name for name in lab.game.assumptions if name not in setting_table(setting).get("rulings", {})],
        "bands": lab.terms.bands.model_dump(),
        "seed": lab.terms.seed,
    }
