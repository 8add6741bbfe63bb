"""Run a plan's studies. Each table carries, in its `attrs`, what its chart and sentences need."""

import copy
from dataclasses import dataclass
from typing import Any, Unpack

import pandas as pd

from simlab.errors import InputError, at, listed
from simlab.files import entry_label
from simlab.games.contract import Game
from simlab.games.loading import load_setting, naming, setting_keys, setting_table
from simlab.games.rosters import warn
from simlab.plans.practising import player_of
from simlab.plans.reading import Plan, unused_builds
from simlab.search import strong
from simlab.search.budget import Search
from simlab.sections.parts import Look
from simlab.studies import scenarios
from simlab.studies.about import about, rules_in_words
from simlab.studies.compare import before_and_after, compare_rules
from simlab.studies.lab import Lab
from simlab.studies.runner import Runner, Where

_MOST_NOTES = 100


@dataclass(frozen=True)
class Results:
    game: Game
    inputs: dict[str, Any]
    """The plan's, with any budget in seconds turned into its fights."""
    tables: list[pd.DataFrame]
    fights: int
    notes: list[str]
    strong_builds: pd.DataFrame | None
    """If they were searched for anew."""


def _lab(runner: Runner, plan: Plan, table: dict[str, Any], like: Lab | None = None) -> Lab:
    lab = like.under(table) if like else Lab(runner, table, plan.terms)
    runner.announce("Searching for strong builds" if plan.terms.deep else "Playing")
    lab.learn(strong.searched(lab) if plan.terms.deep else strong.shipped(lab))
    return lab


def _compared(plan: Plan, after: Lab) -> pd.DataFrame:
    with at("before"):
        before = _lab(after.runner, plan, setting_table(plan.inputs["before"]), after)
    after.runner.announce("Comparing")
    table = compare_rules(before, after, plan.studies)
    after.notes |= before.sampler.notes
    rules = before_and_after(rules_in_words(before.setting), rules_in_words(after.setting))
    table.attrs = about(after) | {"kind": "compare", "title": None, "rules": rules}
    return table


def _notes(plan: Plan, lab: Lab) -> list[str]:
    notes = lab.notes | lab.sampler.notes
    shown = sorted(notes)[:_MOST_NOTES]
    more = [f"There are {len(notes) - len(shown):,} more such notes."] if len(notes) > len(shown) else []
    return [*plan.inputs.get("notes", []), *shown, *more]


def run(plan: Plan, **where: Unpack[Where]) -> Results:
    inputs, tables = copy.deepcopy(plan.inputs), []
    with Runner(plan.terms.seed, **where) as runner, naming(plan.source):
        player, syllabus = player_of(plan, runner), load_setting(setting_keys(inputs)).syllabus()
        runner.network = player.as_network(syllabus)
        lab = _lab(runner, plan, setting_keys(inputs))
        inputs.pop("player", None)
        if player.note:
            inputs["player"] = player._asdict()
            lab.notes.add(player.note)
        if inputs.get("before") is not None:
            tables.append(_compared(plan, lab))
        for k, study in enumerate([] if tables else plan.studies):
            with at(entry_label("studies", k, study.kind) if len(plan.studies) > 1 else None):
                runner.announce(study.kind)
                if isinstance(study, Search):
                    if scenario := getattr(study, "scenario", None):
                        with at("scenario"):
                            study = study.model_copy(update={"scenario": scenarios.for_search(lab, scenario)})
                    if study.seconds is not None:
                        study = study.model_copy(update={"fights": study.fights_in_time(lab)})
                    inputs["studies"][k] = {key: v for key, v in inputs["studies"][k].items() if key != "seconds"}
                    inputs["studies"][k]["fights"] = study.fights
                    runner.announce(study.kind, runner.fights + study.fights)
                tables.append(table := study.run(lab))
                table.attrs = {}
                table.attrs.update(study.about(lab), **study.wording())
                table.attrs |= {"budget": study.fights} if isinstance(study, Search) else {}
        if unused := sorted(plan.terms.builds.keys() - lab.sampler.generated.heeded):
            if plan.strict:
                raise unused_builds(unused)
            lab.notes.add(f"No study here makes use of the builds' {listed(unused)}.")
    for table in tables:
        table.attrs["look"] = {key: inputs[key] for key in Look.model_fields if key in inputs}
    found = strong.as_table(lab.found) if plan.terms.deep else None
    return Results(plan.game, inputs, tables, lab.fights, _notes(plan, lab), found)


def only_table(results: Results) -> pd.DataFrame:
    if len(results.tables) > 1:
        raise InputError(f"the file lists {len(results.tables)} studies", fix="run it with write_report, or keep one")
    warn(results.inputs.get("notes", []))
    results.tables[0].attrs |= {"total_fights": results.fights, "notes": results.notes}
    return results.tables[0]
