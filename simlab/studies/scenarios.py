"""A scenario inside a study: it lies below the study's setting, and the report says what that changed."""

from collections.abc import Mapping
from typing import Any

from simlab.errors import InputError
from simlab.games.contract import Scenario
from simlab.games.labels import field_at, label, value_in_words
from simlab.games.layers import SCENARIO, SIDES, entries_in, layered, replaced, with_tactics
from simlab.games.loading import game_of, load
from simlab.studies.lab import Lab


def in_study(lab: Lab, scenario: Mapping[str, Any]) -> dict[str, Any]:
    """With the study's tactics. Its setting is left as it is, since a comparison plays it under two."""
    if game_of({"system": lab.game.system, **scenario}) is not lab.game:
        raise InputError(f"it is for {scenario['system']}, and the study for {lab.game.system}", fix="use one game")
    note_replaced(lab, scenario)
    lab.sampler.note_own_tactics(entries_in(scenario))
    return with_tactics(scenario, lab.terms.tactics)


def note_replaced(lab: Lab, scenario: Mapping[str, Any], where: str = "") -> None:
    for key, stated, played in replaced(scenario, lab.table):
        paths = (f"{section}{key}" for section in ("rules.", "rulings."))
        name = label(lab.game, next((path for path in paths if field_at(lab.game, path)), key))
        lab.notes.add(f"{name}: the scenario's {value_in_words(stated)} gives way to {value_in_words(played)}{where}.")


def for_search(lab: Lab, scenario: Mapping[str, Any]) -> dict[str, Any]:
    """Its own keys, as they are played. A search has one setting, so it can be settled beforehand."""
    table = layered(lab.table, {SCENARIO: in_study(lab, scenario)})
    lab.notes.update(_remarks(lab, table))
    return {key: table[key] for key in scenario}


def _remarks(lab: Lab, table: Mapping[str, Any]) -> set[str]:
    """The lineup's notes. The starter stands in for a side that is still to be found."""
    starter = {side: entries for side, entries in lab.game.starter_table().items() if side in SIDES}
    stand_ins = {side: entries for side, entries in starter.items() if not table.get(side)}
    try:
        notes = set(load({**table, **stand_ins}).lineup.notes)
        return notes - set(load({**table, **starter}).lineup.notes) if stand_ins else notes
    except InputError:  # the search refuses what it can't use, in its own words
        return set()


def check(lab: Lab, changes: Mapping[str, Any]) -> None:
    """Refuse a population's changes if they make no game, and pass on what its lineup remarks."""
    if isinstance(setting := lab.sampler.setting(changes), Scenario):
        lab.notes.update(setting.lineup.notes)
