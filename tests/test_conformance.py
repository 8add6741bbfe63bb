"""What every game must do. A game is tested as soon as it is registered.

After a change that is meant to alter a replay, record them again and read the difference:
    SIMLAB_RECORD=1 pytest tests/test_conformance.py -k recorded
"""

import json
import math
import os
import subprocess
import sys
import tomllib
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from helpers.fights import numbers_of

import simlab
from simlab import games
from simlab.cli import main
from simlab.engine.playthrough import interpret
from simlab.engine.run import play
from simlab.files import merged
from simlab.games.loading import load_setting, setting_keys
from simlab.games.measures import Bands
from simlab.games.rosters import records

TESTS = Path(__file__).parent
EXAMPLE = TESTS.parent / "experiments" / "d20.py"
REPLAYS = TESTS / "replays"


@pytest.fixture(scope="module", params=sorted({*games.systems(), "d20"}))
def game(request):
    with mock.patch.dict(games._MODULES):
        simlab.register(EXAMPLE)
        yield games.find_game(request.param)


@pytest.fixture
def starter(game):
    return game.starter_table()


@pytest.fixture
def setting(starter):
    return load_setting(setting_keys(starter))


def generated(game, setting, count, seed=0):
    return setting.generate(count, np.random.SeedSequence(seed), game.recipe())


def generates(game, setting):
    try:
        generated(game, setting, 1)
    except simlab.InputError as error:
        if "can't generate builds" in str(error):
            return False
        raise
    return True


def entries_of(setting, builds):
    return [setting.to_entry(row) for row in records(builds)]


@pytest.fixture
def scenarios(game, starter, setting):
    """The starter; and in its setting, generated heroes, the first of them on a script."""
    if not generates(game, setting):
        return [starter]
    heroes = entries_of(setting, generated(game, setting, 2))
    if game.scripts:
        scripts = game.scripts(heroes[0], simlab.load({**starter, "heroes": heroes}))
        heroes[0]["tactics"] = scripts[len(scripts) * 2 // 3]
    return [starter, {**starter, "heroes": heroes}]


def test_the_starter_plays(game, tmp_path, capsys):
    file = str(tmp_path / "starter.toml")
    main(["new", game.system, file])
    main(["fight", file, "--fights", "2000", "--threads", "1", "--json", "--tallies"])
    summary = json.loads(capsys.readouterr().out)
    assert sum(summary["wins"].values()) == 2_000
    assert summary["wins"]["heroes"] and summary["wins"]["villains"], "a starter should be able to go either way"
    assert summary["mean_rounds"] >= 1
    heroes = [fighter["survival"] for fighter in summary["fighters"] if fighter["side"] == "heroes"]
    assert 0 < max(heroes) < 1


def test_python_and_compiled_agree(scenarios):
    for scenario in scenarios:
        matchups = simlab.load(scenario).lineup.matchups
        fights = range(5, 75)  # more than there are lanes, so that some lanes start a second fight
        compiled = play(matchups, fights, 7, threads=1, tallies=True)
        assert numbers_of(interpret(matchups, fights, 7, tallies=True)) == numbers_of(compiled)


def test_threads_and_batches_change_nothing_and_the_seed_does(scenarios):
    for scenario in scenarios:
        matchups = simlab.load(scenario).lineup.matchups

        def numbers(seed, matchups=matchups, **how):
            return numbers_of(play(matchups, range(3_000), seed, tallies=True, **how))

        assert numbers(1, threads=1) == numbers(1, threads=3, batch_size=97) != numbers(2, threads=1)


def test_mirrors_are_even(game, scenarios):
    if not game.symmetric:
        pytest.skip("its sides play by different rules")
    for scenario in scenarios:
        mirror = simlab.load({**scenario, "villains": scenario["heroes"]})
        wins, losses, _ = play(mirror.lineup.matchups, range(40_000), threads=1).outcomes[0]
        assert wins + losses > 1_000
        assert abs(wins - losses) < 4 * math.sqrt(wins + losses)


def test_the_rules_that_are_listed_load_back_as_the_defaults(game, capsys):
    main(["rules", game.system])
    listed, bare = tomllib.loads(capsys.readouterr().out), {"system": game.system}
    defaults = load_setting(bare).model_dump()
    assert load_setting(bare | listed).model_dump() == defaults
    for section in {"rules", "rulings"} & defaults.keys():
        assert listed[section].keys() == {name for name, value in defaults[section].items() if value is not None}


def test_each_assumption_is_another_value_of_a_ruling(game):
    bare = {"system": game.system}
    others = [{ruling: value} for ruling, values in game.assumptions.items() for value in values]
    if not others:
        pytest.skip("it assumes nothing")
    for ruling in others:
        other = load_setting(bare | {"rulings": ruling})
        assert other.rulings != load_setting(bare).rulings
        assert game.claims is None or all(claim.cases for claim in game.claims(other, Bands()))


def test_generated_builds_are_seeded_legal_and_survive_a_scenario_file(game, starter, setting):
    if not generates(game, setting):
        assert not games.systems()[game.system].startswith("simlab."), "every built-in game generates builds"
        pytest.skip("it generates none")
    builds = generated(game, setting, 40)
    assert records(builds) == records(generated(game, setting, 60))[:40] != records(generated(game, setting, 40, 1))
    for table in builds, setting.neighbours(builds, np.random.SeedSequence(2), game.recipe()):
        assert set(table.columns) <= set(setting.columns())
        entries = entries_of(setting, table)
        assert [setting.to_entry(setting.to_row(entry)) for entry in entries] == entries
        foes = sum(entry.get("count", 1) for entry in starter.get("villains", [{}]))
        sheets = setting.sheets(table, villains=False, foes=np.full(len(table), foes))
        for sheet, entry in zip(sheets, entries, strict=True):
            matchups = simlab.load({**starter, "heroes": [entry]}).lineup.matchups
            assert matchups.sheets[matchups.seats[0, 0]].tolist() == sheet.tolist(), entry


def test_settings_with_the_same_creation_rules_generate_the_same_builds(game, starter, setting):
    if not generates(game, setting):
        pytest.skip("it generates none")
    varied = {"capes-vs-cloaks": [{"kind": "uniform", "level": 4}], "carpg": [{"milestones": 6}]}.get(game.system, [])
    recipes = [game.recipe(**keys) for keys in ({}, *varied)]

    def drawn(setting):
        return [records(setting.generate(12, np.random.SeedSequence(3), recipe)) for recipe in recipes]

    expected = drawn(setting)
    for rule in simlab.rules(game.system).query("section != 'scenario'").itertuples():
        for value in [not rule.default] if isinstance(rule.default, bool) else {rule.least, rule.most} - {None}:
            try:
                other = load_setting(merged(setting_keys(starter), {rule.section: {rule.name: value}}))
            except simlab.InputError:
                continue
            if other.creation_rules() == setting.creation_rules():
                assert drawn(other) == expected, rule.name


def test_the_recorded_replay_still_matches(game, starter):
    told = "".join(f"{line.round:>3}  {line.text}\n" for line in simlab.replay(starter).itertuples())
    recording = REPLAYS / f"{game.system}.txt"
    if os.environ.get("SIMLAB_RECORD"):
        recording.write_text(told, "utf-8")
    assert recording.exists(), "there is no recording yet; run this test with SIMLAB_RECORD=1"
    assert told == recording.read_text("utf-8"), "if the change is meant, run this test with SIMLAB_RECORD=1"


USE_ONE_GAME = """
import json, sys, tomllib
import simlab
from simlab import games

system, example = sys.argv[1:]
if system not in games.systems():
    games.register(example)
scenario = simlab.load(tomllib.loads(simlab.new(system)))
heavy = sorted({"numba", "pandas", "matplotlib"} & sys.modules.keys())
simlab.fight(scenario, 64, threads=1)
from simlab.engine import compiler

compiled = [identity == scenario.lineup.matchups.ruleset.identity for identity, _ in compiler._kernels]
imported = [other for other, module in games.systems().items() if module in sys.modules]
print(json.dumps([heavy, compiled, imported]))
"""


def test_using_a_game_imports_and_compiles_no_other(game):
    command = [sys.executable, "-c", USE_ONE_GAME, game.system, str(EXAMPLE)]
    heavy, compiled, imported = json.loads(subprocess.check_output(command, cwd=TESTS.parent))
    assert heavy == [], "loading a scenario should be quick"
    assert compiled == [True]
    assert imported == [game.system]


def level_field(system, entry):
    """With the same HP for all, so that whoever goes for the weakest meets a tie."""
    entry = {key: value for key, value in entry.items() if key != "count"}
    if system == "capes-vs-cloaks":
        return entry | {"custom": True, "brawn": 40}
    return entry if system == "cape-and-bureau" else entry | {"health": 9}


@pytest.mark.parametrize("scripted", [False, True])
def test_the_order_of_a_list_changes_nothing(game, starter, setting, scripted):
    if not generates(game, setting):
        pytest.skip("it generates no builds")
    builds = [level_field(game.system, entry) for entry in entries_of(setting, generated(game, setting, 6, seed=4))]
    builds = [entry | {"name": f"Fighter {k}"} for k, entry in enumerate(builds)]
    scenario = starter | {"heroes": builds[:3]} | ({"villains": builds[3:]} if "villains" in starter else {})
    if scripted and game.scripts:
        for entry in builds[:: 1 if game.symmetric else 6]:
            entry["tactics"] = game.scripts(entry, simlab.load(scenario))[0]

    def rates(order):
        sides = {side: [scenario[side][k] for k in order] for side in ("heroes", "villains") if side in scenario}
        result = simlab.fight(scenario | sides, 60_000, threads=1)
        return [*result.outcomes["rate"], *result.fighters.sort_values("name")["survival"]]

    listed = rates([0, 1, 2])
    for order in [2, 1, 0], [1, 2, 0]:
        assert rates(order) == pytest.approx(listed, abs=0.013)
