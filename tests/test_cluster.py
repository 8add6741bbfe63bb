"""A real scheduler and two workers, each a process, on loopback."""

import json
import socket
import subprocess
from contextlib import ExitStack, contextmanager

import pandas as pd
import pytest
from helpers.capes import fighter, scenario
from helpers.fights import numbers_of
from helpers.processes import TRIPLE_CRITICALS, copy_of_d20, start, wait_until

import simlab
from simlab import games
from simlab.engine import cluster
from simlab.engine.run import play
from simlab.errors import InputError
from simlab.studies.runner import Runner

distributed = pytest.importorskip("distributed")
DUEL = scenario(fighter("Blast", count=2), fighter("Blast", brawn=90))
# Without a dashboard, Dask still serves a few pages at its address.
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@contextmanager
def running(*arguments, **keys):
    with start("-m", "dask", *arguments, *LOOPBACK, output=subprocess.DEVNULL, **keys) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def scheduler_in(folder, **environment):
    file = folder / "scheduler.json"
    with running("scheduler", "--port", 0, "--scheduler-file", file, **environment) as process:
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        yield process, json.loads(file.read_text())["address"]


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    """The scheduler's address and the workers, which have their own edition of a game."""
    folder = tmp_path_factory.mktemp("cluster")
    copy_of_d20(folder, TRIPLE_CRITICALS, "disputed")
    simlab.fight(DUEL, 1, threads=1)  # compile once for all
    with scheduler_in(folder) as (_, address), ExitStack() as stack:
        options = "--nthreads", 1, "--no-nanny", "--local-directory", folder
        workers = [stack.enter_context(running("worker", address, *options, path=[folder])) for _ in range(2)]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


@pytest.mark.parametrize("fights", [1, 3, 20_001])
def test_a_fight_by_address(farm, fights):
    there, here = (simlab.fight(DUEL, fights, seed=5, **where) for where in ({"scheduler": farm[0]}, {"threads": 1}))
    assert numbers_of(there.counts) == numbers_of(here.counts)


@pytest.mark.parametrize(("count", "fights", "task_work"), [(1, 1, 2**24), (3, 50, 100), (40, 1, 50), (301, 9, 2_000)])
def test_matchups_by_client(farm, count, fights, task_work, monkeypatch):
    monkeypatch.setattr(cluster, "_TASK_WORK", task_work)
    sides = [simlab.builds(count, team=team, seed=team).assign(tactics="blaster") for team in (2, 1)]
    here = simlab.matchups(*sides, fights, setting={"distance": 0}, threads=1, store=False)
    with distributed.Client(farm[0], set_as_default=False) as client:
        pd.testing.assert_frame_equal(simlab.matchups(*sides, fights, setting={"distance": 0}, scheduler=client), here)
        assert client.status == "running"
    with pytest.raises(InputError, match="scheduler is running"):
        simlab.fight(DUEL, 1, scheduler=client)


@pytest.mark.parametrize(
    "keys",
    [{"kind": "henchmen", "teams": [1], "casual": False, "precision": 5}, {"kind": "best", "fights": 20_000, "top": 2}],
)
def test_a_study_and_a_search(farm, keys):
    keys = keys | {"distance": 0, "tactics": "blaster"}
    there, here = (simlab.study(keys["kind"], keys, store=False, **where) for where in ({"scheduler": farm[0]}, {}))
    pd.testing.assert_frame_equal(there, here)


@pytest.mark.parametrize("game", ["disputed", "unheard_of"])
def test_a_worker_with_other_rule_code_or_none_is_refused(farm, game, tmp_path, monkeypatch):
    monkeypatch.setattr(games, "_MODULES", dict(games._MODULES))
    monkeypatch.syspath_prepend(tmp_path)
    duel = {"system": games.register(copy_of_d20(tmp_path, name=game)), "heroes": [{}], "villains": [{}]}
    with pytest.raises(InputError, match=f"a worker's {game} is missing or differs"):
        simlab.fight(duel, 10, scheduler=farm[0])


def kill_at_first_progress(runner, process):
    advance = runner._advance
    runner._advance = lambda fights: (process.kill(), advance(fights))


def test_a_worker_killed_in_mid_run_changes_nothing(farm, monkeypatch):
    monkeypatch.setattr(cluster, "_TASK_WORK", 2**18)
    with Runner(scheduler=farm[0], store=False) as runner:
        kill_at_first_progress(runner, farm[1][0])
        counts = runner.play(simlab.load(DUEL).lineup.matchups, range(600_000), tallies=True)
    assert farm[1][0].wait(60) != 0 and runner.fights == 600_000
    assert numbers_of(counts) == numbers_of(play(simlab.load(DUEL).lineup.matchups, range(600_000), tallies=True))


DIES_WHILE_THERE_ARE_TICKETS = """
import os, pathlib
from simlab.engine import cluster

def play(*arguments, play=cluster.play, **keys):
    for ticket in pathlib.Path(__file__).parent.glob("*.ticket"):
        ticket.unlink()
        os._exit(1)
    return play(*arguments, **keys)

cluster.play = play
"""


def test_a_task_outlives_more_deaths_than_dask_allows_but_not_endless_ones(farm, tmp_path, monkeypatch):
    (tmp_path / "dies.py").write_text(DIES_WHILE_THERE_ARE_TICKETS)
    for death in range(5):
        (tmp_path / f"{death}.ticket").touch()
    monkeypatch.setattr(cluster, "_WORKER_SECONDS", 120)
    options = "--nthreads", 1, "--local-directory", tmp_path, "--preload", "dies"
    with (
        scheduler_in(tmp_path, DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES=0) as (_, address),
        running("worker", address, *options, path=[tmp_path]),
    ):
        there, here = (simlab.fight(DUEL, 500, **where) for where in ({"scheduler": address}, {"threads": 1}))
        assert numbers_of(there.counts) == numbers_of(here.counts) and not list(tmp_path.glob("*.ticket"))
        (tmp_path / "last.ticket").touch()
        monkeypatch.setattr(cluster, "_MOST_SENDINGS", 1)
        with pytest.raises(InputError, match="worker after worker died"):
            simlab.fight(DUEL, 500, scheduler=address)


def test_a_scenario_from_an_earlier_edition_of_a_game_is_refused(farm, tmp_path, monkeypatch):
    monkeypatch.setattr(games, "_MODULES", dict(games._MODULES))
    monkeypatch.syspath_prepend(tmp_path)
    file = copy_of_d20(tmp_path, TRIPLE_CRITICALS, "disputed")
    duel = {"system": games.register(file), "heroes": [{}], "villains": [{}]}
    earlier = simlab.load(duel)
    games.register(file)
    there, here = (simlab.fight(duel, 500, **where) for where in ({"scheduler": farm[0]}, {"threads": 1}))
    assert numbers_of(there.counts) == numbers_of(here.counts)
    with pytest.raises(InputError, match="load the scenario again"):
        simlab.fight(earlier, 10, scheduler=farm[0])


def test_a_scheduler_without_workers_and_then_one_that_dies(tmp_path, monkeypatch):
    with scheduler_in(tmp_path) as (scheduler, address):
        with monkeypatch.context() as patch, pytest.raises(InputError, match="no workers"):
            patch.setattr(cluster, "_WORKER_SECONDS", 0)
            simlab.fight(DUEL, 1, scheduler=address)
        monkeypatch.setattr(cluster, "_WORKER_SECONDS", 120)
        monkeypatch.setattr(cluster, "_TASK_WORK", 2**18)
        worker = running("worker", address, "--nthreads", 1, "--no-nanny", "--local-directory", tmp_path)
        with worker, Runner(scheduler=address, store=False) as runner:
            kill_at_first_progress(runner, scheduler)
            with pytest.raises(InputError, match="scheduler is running"):
                runner.play(simlab.load(DUEL).lineup.matchups, range(10**9))


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(InputError, match=f'nothing answers at "{address}"; start one'):
            simlab.fight(DUEL, 1, scheduler=address)


@pytest.mark.parametrize("scheduler", ["", " ", 8786, True])
def test_what_is_no_address_is_refused_before_connecting(scheduler, monkeypatch):
    monkeypatch.setattr(distributed.Client, "__init__", lambda *_, **__: pytest.fail("it tried to connect"))
    with pytest.raises(InputError, match="give tcp://HOST:PORT"):
        simlab.fight(DUEL, 1, scheduler=scheduler)
