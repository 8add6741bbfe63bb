"""One player for a whole plan, practised on the fights that a rough run of it asks for."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from simlab.engine.matchups import Counts, Matchups
from simlab.errors import InputError
from simlab.games.contract import Setting
from simlab.games.loading import load_setting, setting_keys, setting_table
from simlab.plans.reading import Plan
from simlab.search import strong
from simlab.search.budget import Search
from simlab.studies import scenarios
from simlab.studies.lab import Lab
from simlab.studies.practising import Player, amount, player_for
from simlab.studies.runner import Runner

_ROUGH = 25
_FIGHTS_A_STUDY = 400_000


class _Enough(Exception):
    pass


class _Scout(Runner):
    """Notes what it is asked to play. It has one thread, so that the same is always noted."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner.seed, 1, store=False, cancel=runner.cancel)
        self.asked: list[Matchups] = []

    def play(self, matchups: Matchups, fights: range, *, tallies: bool = False) -> Counts:
        self.asked.append(matchups)
        if self.fights + len(matchups) * len(fights) > _FIGHTS_A_STUDY:
            raise _Enough
        return super().play(matchups, fights, tallies=tallies)


def _tables(plan: Plan) -> list[dict[str, Any]]:
    before = plan.inputs.get("before")
    return [setting_keys(plan.inputs), *([] if before is None else [setting_table(before)])]


def _settings(plan: Plan) -> Iterator[Setting]:
    yield from map(load_setting, _tables(plan))
    for study in plan.inputs["studies"]:
        for scenario in filter(None, (study.get("scenario"), study.get("other"))):
            with suppress(InputError):  # the run itself says what is wrong, and where
                yield load_setting({"system": plan.game.system} | setting_keys(scenario))


def _question(plan: Plan, runner: Runner) -> list[Matchups]:
    terms = plan.terms.model_copy(update={"precision": _ROUGH, "headline_precision": _ROUGH})
    with _Scout(runner) as scout:
        for table in _tables(plan):
            lab = Lab(scout, table, terms)
            lab.learn(strong.shipped(lab))
            for study in plan.studies:
                scout.fights = 0
                with suppress(_Enough, InputError):
                    if isinstance(study, Search) and (scenario := getattr(study, "scenario", None)):
                        study = study.model_copy(update={"scenario": scenarios.for_search(lab, scenario)})
                    study.run(lab)
        return scout.asked


def player_of(plan: Plan, runner: Runner) -> Player:
    """A manifest's own, unless this simlab's `auto` sees fights otherwise."""
    settings = list(_settings(plan))
    saved = Player(**plan.inputs.get("player") or {})
    if runner.practice is None and (plan.recorded or saved.note) and saved.fits(settings[0].syllabus()):
        return saved
    millions = amount(runner, settings)
    return player_for(_question(plan, runner), millions, runner) if millions else Player()
