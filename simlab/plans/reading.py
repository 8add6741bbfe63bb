"""From a study file, a scenario file or a manifest to a checked plan that names no other file."""

import json
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field, create_model

from simlab.errors import InputError, at, quoted
from simlab.files import Model, Name, entry_label, lower_keys, merged, read_toml, validate
from simlab.games import DEFAULT_GAME
from simlab.games.contract import Game, Setting
from simlab.games.loading import Source, game_of, load_setting, naming, read, setting_keys
from simlab.games.reference import rules
from simlab.games.rosters import read_rows, records
from simlab.studies import kinds
from simlab.studies.lab import ROUGH_FROM, Terms
from simlab.studies.study import Study

KINDS = kinds.KINDS | {
    "best": "simlab.search.best:Best",
    "metagame": "simlab.search.metagame:Metagame",
    "even": "simlab.search.even:Even",
    "tune": "simlab.search.tune:Tune",
    "tactics": "simlab.search.tactics:Tactics",
}
MANIFEST_FORMAT = 1
_MAX_MANIFEST_BYTES = 200_000_000
_MAX_DEPTH = 20


class _Head(Terms):
    title: Name | None = None
    studies: list[dict[str, Any]] = Field(default_factory=list, max_length=200)
    before: dict[str, Any] | None = None
    """Another setting. With this, the result is how each row of the studies changes from it."""


@dataclass(frozen=True)
class Plan:
    source: object
    inputs: dict[str, Any]
    """All that decides its results, as a study file would give it."""
    game: Game
    terms: Terms
    studies: list[tuple[str, Study]]


def _whole(value: Any, key: str, setting: Setting, folder: Path, depth: int = 0) -> Any:
    """`value` with the files and DataFrames that it names read into it."""
    if depth > _MAX_DEPTH:
        raise InputError("tables are nested too deeply here", fix="check the brackets", place=key)
    is_path, is_frame = isinstance(value, (str, os.PathLike)), hasattr(value, "to_dict")
    if key in ("scenario", "other") and (is_path or isinstance(value, Mapping)):
        with at(key):
            return read(value, folder)
    if key == "builds" and (is_path or is_frame):
        value = {"roster": value}
    elif key == "roster" and (is_path or is_frame):
        return records(value) if is_frame else read_rows(value, setting, folder)
    if isinstance(value, Mapping):
        return {k: _whole(v, str(k).lower(), setting, folder, depth + 1) for k, v in value.items()}
    if isinstance(value, (list, tuple, range)):
        return [_whole(each, "", setting, folder, depth + 1) for each in value]
    if not isinstance(value := getattr(value, "tolist", lambda: value)(), (str, int, float, list, type(None))):
        raise InputError(f"got {quoted(value)}", fix="give text in quotes, a number, a list or a table", place=key)
    return value


def _own_studies(game: Game) -> dict[str, Any]:
    """The game's study file or, without one, its starter with each house rule swept."""
    if game.study:
        return tomllib.loads(game.study.read_text("utf-8"))
    starter = {key: value for key, value in game.starter_table().items() if key not in game.setting.model_fields}
    studies: list[dict[str, Any]] = [{"kind": "claims"}] * bool(game.claims)
    studies.append({"kind": "sweep", "title": "The starter scenario", "scenario": starter})
    for row in rules(game.system).query("section == 'rules' and most.notna() and default.notna()").to_dict("records"):
        step = max(1, row["default"] // 8)
        values = [v for k in range(-3, 4) if row["least"] <= (v := row["default"] + k * step) <= row["most"]]
        studies.append({"kind": "sweep", "scenario": starter, "vary": {f"rules.{row['name']}": values}})
    return {"studies": studies}


def _system(table: Mapping[str, Any], folder: Path) -> Any:
    """That of its first scenario, if it states none."""
    studies = table.get("studies")
    for each in table, *(studies if isinstance(studies, list) else ()):
        each = lower_keys(each) if isinstance(each, Mapping) else {}
        if "system" in each:
            return each["system"]
        if isinstance(scenario := each.get("scenario"), (str, os.PathLike, Mapping)):
            named = lower_keys(scenario if isinstance(scenario, Mapping) else read_toml(folder / scenario))
            return named.get("system", DEFAULT_GAME)
    return DEFAULT_GAME


def _as_studies(table: dict[str, Any], game: Game) -> dict[str, Any]:
    """With its studies listed under `studies`, however the file gives them."""
    shared = {key: value for key, value in table.items() if key in (*game.setting.model_fields, *_Head.model_fields)}
    own = {key: value for key, value in table.items() if key not in shared}
    if "studies" in table:
        return table
    if "kind" in own:
        return shared | {"studies": [own]}
    if "heroes" in own:
        return shared | {
            "studies": [{"kind": "sweep", "title": "The scenario", "scenario": {"system": game.system, **own}}]
        }
    return merged(_own_studies(game), table)


def _for_speed(table: dict[str, Any], quick: bool) -> dict[str, Any]:
    studies = []
    for k, study in enumerate(map(lower_keys, table["studies"])):
        if not isinstance(changes := study.pop("quick", {}), Mapping) and changes is not False:
            raise InputError(
                "give false to leave it out, or { key = value }", place=f"{entry_label('studies', k)}, quick"
            )
        studies += [study | lower_keys(changes or {}) if quick else study] * (not quick or changes is not False)
    if not studies:
        raise InputError("there is none to run", fix="add a [[studies]] table", place="studies")
    rough = max(table.get("precision", 0), ROUGH_FROM)
    return table | {"studies": studies} | ({"precision": rough, "headline_precision": rough / 2} if quick else {})


def read_plan(source: Source, quick: bool = False, defaults: Mapping[str, Any] = {}, **changes: Any) -> Plan:
    """`changes` that aren't None replace the file's keys, and `defaults` fill in for those that it lacks."""
    folder = Path() if isinstance(source, Mapping) else Path(source).parent
    table = source if isinstance(source, Mapping) else read_toml(Path(source))
    with naming(source):
        table = lower_keys(table)
        table = merged(
            table if "studies" in table else {**defaults, **table}, {k: v for k, v in changes.items() if v is not None}
        )
        game = game_of({"system": _system(table, folder)})
        table = _as_studies({**table, "system": game.system}, game)
        table = _whole(table, "", load_setting(setting_keys(table)), folder)
        validate(create_model("StudyFile", __base__=(_Head, *_fields_of(game))), table)
        table, studies = _for_speed(table, quick), []
        for k, study in enumerate(table["studies"]):
            with at(entry_label("studies", k, study.get("kind")) if len(table["studies"]) > 1 else None):
                studies.append(kinds.read_study(study, game, KINDS))
        terms = validate(Terms, {key: value for key, value in table.items() if key in Terms.model_fields})
    return Plan(source, table, game, terms, studies)


def _fields_of(game: Game) -> tuple[type[Model]]:
    """The setting's keys, so that a misspelt one is matched against them too."""
    fields: dict[str, Any] = {name: (field.annotation, field) for name, field in game.setting.model_fields.items()}
    return (create_model("SettingKeys", __base__=Model, **fields),)


def read_manifest(path: Path) -> dict[str, Any]:
    with at(path):
        try:
            with path.open("rb") as file:
                manifest = json.loads(file.read(_MAX_MANIFEST_BYTES))
        except OSError as error:
            raise InputError(f"can't read it ({error.strerror})", fix="check the path") from None
        except ValueError, RecursionError:
            manifest = None
        shapes = {"inputs": list, "files": dict, "versions": dict, "simlab_manifest": int}
        whole = isinstance(manifest, dict) and all(isinstance(manifest.get(key), kind) for key, kind in shapes.items())
        if not whole or not all(isinstance(each, dict) for each in manifest["inputs"]):
            raise InputError(
                "it is not a manifest that simlab wrote", fix="give a report's manifest.json, or a TOML file"
            )
        if manifest["simlab_manifest"] > MANIFEST_FORMAT:
            raise InputError("a newer simlab wrote it", fix="upgrade simlab")
        return dict(manifest)
