"""From a study file, a scenario file or a manifest to a checked plan that names no other file."""

import json
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field, create_model

from simlab.errors import InputError, advising, at, folded, listed, quoted
from simlab.files import Model, Name, entry_label, lower_keys, merged, read_toml, validate
from simlab.games import DEFAULT_GAME
from simlab.games.contract import Game, Setting
from simlab.games.layers import SIDES, entries_in, over
from simlab.games.loading import Source, game_of, load_setting, naming, read, setting_keys
from simlab.games.measures import Group, Population
from simlab.games.reference import rules
from simlab.games.rosters import Use, option_keys, read_roster, records
from simlab.games.rosters.options import in_place_of_path
from simlab.plans.kinds import kinds_of
from simlab.plans.parties import Parties, is_drawn
from simlab.sections.parts import Look
from simlab.studies.kinds import read_study
from simlab.studies.lab import ROUGH_FROM, Terms
from simlab.studies.level_gap import starting_level
from simlab.studies.sampler import Sampler
from simlab.studies.study import Study

MANIFEST_FORMAT = 1
_MAX_MANIFEST_BYTES = 200_000_000
_MAX_DEPTH = 20
_MAX_RANGE = 100_000


class _Player(Model):
    made_for: str
    network: str
    note: str


class _Head(Terms, Look):
    title: Name | None = None
    studies: list[dict[str, Any]] = Field(default_factory=list, max_length=200)
    before: dict[str, Any] | None = None
    """Another setting. With this, the result is how each row of the studies changes from it."""
    player: _Player | None = None
    """In a manifest: how `auto` played, if it practised."""
    notes: list[str] = Field(default_factory=list)
    """For the report. Reading a roster adds its own, so that a manifest keeps them."""


class Recorded(dict[str, Any]):
    """Inputs that were accepted once, such as a manifest's, so a key that does nothing is only remarked on."""


@dataclass(frozen=True)
class Plan:
    source: object
    inputs: dict[str, Any]
    """All that decides its results, as a study file would give it."""
    game: Game
    terms: Terms
    studies: list[Study]
    strict: bool = True
    """Whether `builds` that make no difference are refused. Otherwise they get a note."""
    recorded: bool = False
    """Whether it is a manifest's, so that `auto` must play as it did then."""


class _Reader(NamedTuple):
    """Reads the files and DataFrames that a study names into it."""

    table: Mapping[str, Any]
    setting: Setting
    folder: Path
    notes: list[str]

    def whole(self, value: Any, key: str = "", depth: int = 0) -> Any:
        if depth > _MAX_DEPTH:
            raise InputError("tables are nested too deeply here", fix="check the brackets", place=key)
        is_path = isinstance(value, (str, os.PathLike))
        if key in ("scenario", "other") and (is_path or isinstance(value, Mapping)):
            with at(key):
                return read(value, self.folder, self.notes, self.table)
        if key == "builds" and (is_path or hasattr(value, "to_dict")):
            with advising(partial(in_place_of_path, key, value if is_path else "...")):
                return self._with_rows({"roster": value}, "builds")
        if isinstance(value, Mapping):
            if "roster" in map(str.lower, map(str, value)) and key not in ("columns", "cells"):
                value = self._with_rows(lower_keys(value), "builds" if key == "builds" else "tournament")
            return {k: self.whole(v, str(k).lower().rpartition(".")[2], depth + 1) for k, v in value.items()}
        if isinstance(value, (list, tuple, range)):
            items = value[:_MAX_RANGE] if isinstance(value, range) else value
            return [self.whole(each, "", depth + 1) for each in items]
        if not isinstance(value := getattr(value, "tolist", lambda: value)(), (str, int, float, list, type(None))):
            raise InputError(f"got {quoted(value)}", fix="give text in quotes, a number, a list or a table", place=key)
        return value

    def _with_rows(self, table: dict[str, Any], use: Use) -> dict[str, Any]:
        roster, options = table["roster"], {key: table[key] for key in option_keys(table, self.setting)}
        is_file = isinstance(roster, (str, os.PathLike))
        if hasattr(roster, "to_dict") and not options and set(roster) <= {*self.setting.columns(), "weight"}:
            rows = records(roster)
        elif isinstance(roster, list) and not options and all(isinstance(row, Mapping) for row in roster):
            rows = roster
        else:
            rows, notes = read_roster({"roster": roster, **options}, self.setting, self.folder, use)
            self.notes.extend(notes)
            if use == "tournament" and len(rows) < 2:
                cause = f"it leaves only {rows[0].get('name', 'one character')} to play"
                raise InputError(cause, fix="a tournament takes two or more", place=roster if is_file else "roster")
        return {key: value for key, value in table.items() if key not in options} | {"roster": rows}


def _own_studies(game: Game) -> dict[str, Any]:
    """The game's study file or, without one, its starter, what its builds tell, and each house rule swept."""
    if game.study:
        return tomllib.loads(game.study.read_text("utf-8"))
    starter = {key: value for key, value in game.starter_table().items() if key not in game.setting.model_fields}
    studies: list[dict[str, Any]] = [{"kind": "claims"}] if game.claims else []
    studies.append({"kind": "sweep", "title": "The starter scenario", "scenario": starter})
    sampler = Sampler({"system": game.system}, 0, 32, {}, None)
    if starting_level(sampler) is not None:
        studies.append({"kind": "level-gap"})
    sides = {side: [Group()] for side in SIDES if side in starter}
    if sampler.setting({}).abilities() and not sampler.refusal(
        Population(sides.get("heroes", ()), sides.get("villains", ()))
    ):
        studies.append({"kind": "worth", **{side: [{}] for side in sides}})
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


def _lists_fighters(table: Mapping[str, Any]) -> bool:
    """Whether its sides are a scenario's, and not groups to generate."""
    entries = list(entries_in(table))
    return not any(map(is_drawn, entries)) and any(lower_keys(entry).keys() - {"count"} for entry in entries)


def _as_studies(table: dict[str, Any], game: Game) -> dict[str, Any]:
    """With its studies listed under `studies`, however the file gives them."""
    shared = {key: value for key, value in table.items() if key in (*game.setting.model_fields, *_Head.model_fields)}
    if "kind" in table and isinstance(shared.get("rulings"), bool):  # a study's switch, which the setting's table hid
        del shared["rulings"]
    particular = {key: value for key, value in table.items() if key not in shared}
    if "studies" in table:
        return table
    if particular.get("kind") == "worth" and _lists_fighters(particular):
        scenario = {key: particular.pop(key) for key in game.scenario.model_fields if key in particular}
        particular["scenario"] = {"system": game.system, **scenario}
    if "kind" in particular:
        return shared | {"studies": [particular]}
    if "heroes" in particular:
        study = {"kind": "sweep", "title": "The scenario", "scenario": {"system": game.system, **particular}}
        return shared | {"studies": [study]}
    return merged(_own_studies(game), table)


def _of_kind(table: dict[str, Any], kind: str) -> dict[str, Any]:
    """With only the studies of that kind. A file that lists none gives the keys of one."""
    studies = table.get("studies", [table])
    if not isinstance(studies, list) or not studies or not all(isinstance(study, Mapping) for study in studies):
        return table  # its check says what is wrong
    kinds = [str(lower_keys(study).get("kind", kind)) for study in studies]
    if not (
        kept := [study for study, its_kind in zip(studies, kinds, strict=True) if folded(its_kind) == folded(kind)]
    ):
        cause = f"it asks for {listed(dict.fromkeys(kinds))}, not {kind}"
        raise InputError(cause, fix="run it as a report, or give a file that holds only the setting")
    return table | ({"studies": kept} if "studies" in table else {"kind": kind})


def _for_speed(table: dict[str, Any], quick: bool) -> dict[str, Any]:
    studies = []
    for k, study in enumerate(map(lower_keys, table["studies"])):
        if not isinstance(changes := study.pop("quick", {}), Mapping) and changes is not False:
            raise InputError(
                "give false to leave it out, or { key = value }", place=f"{entry_label('studies', k)}, quick"
            )
        if not quick or changes is not False:
            studies.append(study | lower_keys(changes or {}) if quick else study)
    if not studies:
        raise InputError("there is none to run", fix="add a [[studies]] table", place="studies")
    rough = max(table.get("precision", 0), ROUGH_FROM)
    return table | {"studies": studies} | ({"precision": rough, "headline_precision": rough / 2} if quick else {})


def _read_studies(tables: list[dict[str, Any]], game: Game) -> list[Study]:
    studies = []
    for k, study in enumerate(tables):
        with at(entry_label("studies", k, study.get("kind")) if len(tables) > 1 else None):
            studies.append(read_study(study, kinds_of(game)))
    return studies


def unused_builds(keys: list[str]) -> InputError:
    fix = "take it out, or use a sweep over generated heroes and villains"
    return InputError(f"no study here makes use of {listed(keys)}", fix=fix, place="builds")


def _unused(terms: Terms, studies: list[Study]) -> list[str]:
    """The keys of `builds` that no study heeds, as far as can be told before any is run."""
    keys = set(lower_keys(terms.builds))
    for study in studies:
        keys = study.unused(keys)
    return sorted(keys)


def read_plan(source: Source, quick: bool = False, only_kind: str | None = None, **changes: Any) -> Plan:
    """`changes` that aren't None replace the file's keys, and `only_kind` is the one kind of study to read."""
    folder = Path() if isinstance(source, Mapping) else Path(source).parent
    table = source if isinstance(source, Mapping) else read_toml(Path(source))
    with naming(source):
        if not table and not only_kind and not isinstance(source, Mapping):
            raise InputError("it is empty", fix="add a [[studies]] table, or give no file to run the game's full study")
        table = over(table, {key: value for key, value in changes.items() if value is not None})
        table = _of_kind(table, only_kind) if only_kind else table
        game = game_of({"system": _system(table, folder)})
        table = _as_studies({**table, "system": game.system}, game)
        reader = _Reader(setting_keys(table), load_setting(setting_keys(table)), folder, [])
        table = reader.whole(Parties(game, *reader).read_into(table))
        # With the setting's keys, so that a misspelt one is matched against them too.
        fields: dict[str, Any] = {name: (field.annotation, field) for name, field in game.setting.model_fields.items()}
        validate(create_model("StudyFile", __base__=_Head, **fields), table)
        in_full = _read_studies(_for_speed(table, False)["studies"], game)
        if any(lower_keys(study).get("quick") for study in table["studies"]):  # its faults shouldn't wait for --quick
            _read_studies(_for_speed(table, True)["studies"], game)
        for key in ("precision", "headline_precision") if not isinstance(source, Recorded) else ():
            if table.get(key) is not None and not any(key in study.heeds for study in in_full):
                reader.notes.append(f"No study here makes use of the {key.replace('_', ' ')} that was asked for.")
        table = _for_speed(table, quick)
        studies = _read_studies(table["studies"], game) if quick else in_full
        terms = validate(Terms, {key: value for key, value in table.items() if key in Terms.model_fields})
        if (unused := _unused(terms, in_full)) and not isinstance(source, Recorded):
            raise unused_builds(unused)
        if reader.notes:
            table["notes"] = list(dict.fromkeys([*table.get("notes", []), *reader.notes]))
    recorded = isinstance(source, Recorded)
    return Plan(source, table, game, terms, studies, not quick and not recorded, recorded)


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
        return {**manifest, "inputs": list(map(Recorded, manifest["inputs"]))}
