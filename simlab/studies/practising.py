"""Before a new question is answered, `auto` practises on it. docs/practice.md says when, and how."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Unpack

import numpy as np

from simlab.engine.fingerprint import fingerprint
from simlab.engine.matchups import Matchups
from simlab.engine.network import Network
from simlab.engine.store import key_of
from simlab.errors import InputError, whole
from simlab.games.contract import Scenario, Setting
from simlab.games.loading import Source, load
from simlab.players.learned import Syllabus, taught
from simlab.players.practice import METHOD, practise
from simlab.studies.memo import Memo
from simlab.studies.runner import Runner, Where

MOST_PRACTICE = 1_000_000
_MOST_TABLES = 12
_recent = Memo(64)


class Player(NamedTuple):
    """What practice came to, in a form that a manifest can hold."""

    made_for: str = ""
    """What its network was shown."""
    network: str = ""
    """Empty unless it proved better."""
    note: str = ""

    def fits(self, syllabus: Syllabus | None) -> bool:
        return not self.network or self.made_for == fingerprint(syllabus)

    def as_network(self, syllabus: Syllabus) -> Network | None:
        return Network.from_text(self.network, 2 * len(syllabus.lessons)) if self.network else None


def amount(runner: Runner, settings: Sequence[Setting]) -> int:
    """In millions of turns."""
    asked, syllabus = runner.practice, settings[0].syllabus()
    if asked is None and (usual := os.environ.get("SIMLAB_PRACTICE")):
        asked = whole("SIMLAB_PRACTICE", int(usual) if usual.isdecimal() else usual, 0, MOST_PRACTICE)
    elif asked and syllabus is None:
        raise InputError(f"auto can't practise {settings[0].system}", fix="leave this out", place="practice")
    if syllabus is None:
        return 0
    if asked is None:
        return syllabus.practice if any(setting.is_new() for setting in settings) else 0
    return whole("practice", asked, 0, MOST_PRACTICE)


def _sample(question: Sequence[Matchups], rng: np.random.Generator) -> list[Matchups]:
    """Tables with something new in them get at least half of the places."""
    tables = [question[k] for k in rng.permutation(len(question))]
    new, known = ([m for m in tables if m.ruleset.syllabus.is_new(m) == wanted] for wanted in (True, False))
    known = known[: min(len(new), _MOST_TABLES // 2) or _MOST_TABLES]
    return [*new[: _MOST_TABLES - len(known)], *known]


def player_for(question: Sequence[Matchups], millions: int, runner: Runner) -> Player:
    """One player for all of those matchups."""
    distinct = {key_of(each, runner.seed, False): each for each in question if each.ruleset.syllabus}
    if not distinct or not millions:
        return Player()
    keys = sorted(distinct)
    syllabus = distinct[keys[0]].ruleset.syllabus

    def announce() -> None:
        logging.getLogger("simlab").warning("auto is practising on this question first. --practice 0 turns that off.")

    def outcome() -> list[str]:
        with runner.aside("Practising"):
            tables = _sample([distinct[key] for key in keys], np.random.default_rng(runner.seed))
            result = practise(tables, millions * 10**6, runner.seed, runner.play_afresh, announce)
        if result is None:
            return list(Player())
        if result.network is None:
            return list(Player(note="auto practised on this question and found no better play, so it plays as usual."))
        gain = f"{100 * result.gain:.1f} ± {100 * result.margin:.1f} points"
        note = f"auto practised on this question. A side that plays as it learned gains {gain} on its usual play."
        return list(Player(fingerprint(syllabus), result.network.as_text(), note))

    key = fingerprint(keys, millions, syllabus, METHOD)
    return Player(*_recent.get(key, lambda: runner.store.kept(key, outcome) if runner.store else outcome()))


def as_practised(scenario: Scenario, runner: Runner) -> Scenario:
    if (lineup := scenario.lineup).practised:
        return scenario
    player = player_for([lineup.matchups], amount(runner, [scenario]), runner)
    network, copy = player.as_network(scenario.syllabus()), scenario.model_copy()
    matchups = taught(lineup.matchups, network) if network else lineup.matchups
    notes = [*lineup.notes, *filter(None, [player.note])]
    vars(copy)["lineup"] = replace(lineup, matchups=matchups, notes=notes, practised=True)
    return copy


def practised(scenario: Source | Scenario, *, seed: int = 0, **where: Unpack[Where]) -> Scenario:
    """The scenario with its `auto` as `fight` would have it with these options. Fights and replays take it as it is."""
    with Runner(seed, **where) as runner:
        return as_practised(load(scenario), runner)
