"""Times every feature, through the API and the command line. Run: python benchmarks/speed.py [PART...]

Run it on an idle Linux or macOS machine. It works in a temporary folder, with a store of its own.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path
from unittest import mock

import yardstick

import simlab
from simlab.engine import compiler
from simlab.engine.compiler import target
from simlab.files import to_toml
from simlab.games.loading import load_setting
from simlab.games.rosters import read_rows
from simlab.plans import running
from simlab.plans.kinds import section_of
from simlab.plans.questions import plan_of
from simlab.plans.reading import read_plan
from simlab.report.drawing import images

ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests" / "cases"
DUEL = CASES / "capes-vs-cloaks" / "duel.toml"
GAMES = ("capes-vs-cloaks", "carpg", "powerframe", "cape-and-bureau")


def seconds(task):
    began = time.perf_counter()
    task()
    return time.perf_counter() - began


# A child's peak memory starts from its parent's, so a small process starts each command.
LAUNCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run([sys.executable, "-m", "simlab", *sys.argv[1:]], capture_output=True, check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def command(*arguments, repeats=1, **environment):
    """Prints the best time and the peak memory of a whole process."""
    line = [sys.executable, "-c", LAUNCHER, *map(str, arguments)]
    runs = (subprocess.check_output(line, env=os.environ | environment).split() for _ in range(repeats))
    took, memory = min((float(took), int(memory)) for took, memory in runs)
    words = " ".join(getattr(argument, "name", str(argument)) for argument in arguments)
    print(
        f"simlab {words:58} {took:7.2f} s {memory / (2**20 if sys.platform == 'darwin' else 2**10):5.0f} MB", flush=True
    )


def rate(scenario, threads=1, tallies=False):
    """Fights a second: the best of three runs of about half a second."""

    def playing(fights):
        return fights / simlab.fight(scenario, fights, threads=threads, tallies=tallies).counts.seconds

    fights = int(playing(5_000) / 2)
    return max(playing(fights) for _ in range(3))


def actions(scenario):
    """In the mean fight."""
    return simlab.fight(scenario, 20_000).fighters.filter(like="used ").drop(columns="used Push").sum(axis=None)


def starter(game):
    Path(f"{game}.toml").write_text(simlab.new(game), "utf-8")
    return Path(f"{game}.toml")


def on_auto(file):
    table = tomllib.loads(file.read_text())
    return table | {"distance": 30} | {s: [e | {"tactics": "auto"} for e in table[s]] for s in ("heroes", "villains")}


def scripted():
    yardstick.compare()
    if target.AVX512:
        print("With AVX2 alone:", flush=True)
        narrower = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx,+avx2"}
        subprocess.run([sys.executable, yardstick.__file__], env=os.environ | narrower, check=True)


def start():
    print("Compiling:")
    for file in DUEL, *map(starter, GAMES):
        command("fight", file, "--fights", 1, "--json", NUMBA_CACHE_DIR=tempfile.mkdtemp(dir="."))
    print("Compiled:")
    rate(DUEL)
    command("--help", repeats=5)
    command("replay", DUEL, repeats=3)
    for fights in 100_000, 1_000_000:
        command("fight", DUEL, "--fights", fights, repeats=3)
        command("fight", DUEL, "--fights", fights, "--json", repeats=3)


def engine():
    for name in "duel", "boss", "henchmen":
        file = DUEL.with_stem(name)
        on_field = tomllib.loads(file.read_text()) | {"distance": 30}
        speeds = [rate(scenario) * actions(scenario) / 1e6 for scenario in (file, on_field, on_auto(file))]
        print("{}: {:.1f}M actions/s scripted, {:.1f}M on the field, {:.1f}M on auto there".format(name, *speeds))
    for scenario in DUEL, on_auto(DUEL):
        print(f"Two threads: {rate(scenario, 2) / rate(scenario):.2f} times one")
        print(f"With tallies: {rate(scenario, tallies=True) / rate(scenario):.0%} of the speed")
    big = on_auto(DUEL)
    big |= {side: [big[side][0] | {"count": 30}] for side in ("heroes", "villains")}
    print(f"30 against 30 on auto: {1_000 / simlab.fight(big, 1_000, threads=1).counts.seconds:,.0f} fights/s")
    for file in *sorted(CASES.glob("*/case-*.toml")), *map(starter, GAMES):
        print(f"{'/'.join(file.parts[-2:])}: {rate(file):,.0f} fights/s")


def generated():
    """The builds only Blast or Punch, once a turn, so rounds count as actions do."""
    setting, tactics = {"distance": 0}, '{ actions = ["Blast"] }'

    def play(heroes, villains, fights):
        with kernel_clock() as kernels:
            began = time.perf_counter()
            results = simlab.matchups(heroes, villains, fights, setting=setting, threads=1, store=False)
        return (results["mean_rounds"] * fights).sum(), time.perf_counter() - began, sum(kernels)

    for count in 10_000, 100_000, 1_000_000:
        sides = [simlab.builds(count, seed=seed, kind="uniform").assign(tactics=tactics) for seed in (1, 2)]
        one_rounds, _, one_playing = play(sides[0][:1], sides[1][:1], 1_000_000)
        rounds, took, playing = play(*sides, 32)
        shares = (rounds / spent / (one_rounds / one_playing) for spent in (playing, took))
        print(
            "{:,} matchups × 32: {:.2f} s; {:.0%} of one's speed, or {:.0%} with packing".format(count, took, *shares)
        )


def rosters():
    setting = load_setting(None)
    for count in 1_000, 10_000, 100_000:
        simlab.write_csv(simlab.builds(count, kind="uniform", level=3), file := Path(f"long-{count}.csv"))
        took = min(seconds(lambda file=file: read_rows(file, setting)) for _ in range(3))
        print(f"Reading and checking {count:,} rows: {took:.2f} s")


@contextlib.contextmanager
def kernel_clock():
    spent, compiled_loop = [], compiler.compiled_loop

    def timed(*sample):
        loop = compiled_loop(*sample)

        def clocked(*arguments):
            began = time.thread_time()
            loop(*arguments)
            spent.append(time.thread_time() - began)

        return clocked

    with mock.patch.object(compiler, "compiled_loop", timed):
        yield spent


def party():
    return {key: value for key, value in tomllib.loads(simlab.new(GAMES[0])).items() if key != "villains"}


def share_in_kernels(name, plan):
    """Of the playing phase's processor time, on all cores and with an empty store."""
    with kernel_clock() as kernels, mock.patch.dict(os.environ, SIMLAB_STORE=tempfile.mkdtemp(dir=".")):
        began, processor = time.perf_counter(), time.process_time()
        tables = running.run(plan).tables
        took, share = time.perf_counter() - began, sum(kernels) / (time.process_time() - processor)
    drawing = [seconds(lambda c=chart: images(c, "")) for table in tables for chart in section_of(table).charts]
    print(
        f"{name:16} {took:5.1f} s, {share:.0%} of it in kernels; {sum(drawing):.1f} s to draw {len(drawing)}",
        flush=True,
    )


def studies():
    scenario, *others = map(starter, GAMES)
    for file in DUEL, scenario, *others:
        rate(file)
    kinds = "level-gap claims henchmen power-value power-pairs upgrade-value stat-value sensitivity best"
    sweep = {"scenario": scenario, "vary": {"villains.level": range(9), "rules.blast_cost": range(1, 7)}}
    with_keys = {"sweep": sweep, "even": {"scenario": party()}, "tactics": {"scenario": DUEL}}
    for kind, keys in ({kind: {} for kind in kinds.split()} | with_keys).items():
        share_in_kernels(kind, plan_of(kind, **keys))
    for game in GAMES[1:]:
        share_in_kernels(game, read_plan({"system": game}))


def commands():
    for game in GAMES:
        rate(starter(game))
    rate(DUEL)
    command("report", "--quick")
    for game in GAMES:
        command("report", "--game", game)
    print("From the store:")
    command("report")
    Path("party.toml").write_text(to_toml(party()), "utf-8")
    command("even", "party.toml")
    command("best")
    for count in 50, 158, 500:
        command("builds", count, "--out", f"roster-{count}.csv")
        command("tournament", f"roster-{count}.csv")


def long():
    rate(starter(GAMES[0]))
    share_in_kernels("metagame", plan_of("metagame"))
    share_in_kernels("tune", read_plan(ROOT / "experiments" / "balance-patch.toml"))
    for fights in 10**6, 10**8, 10**9:
        command("fight", DUEL, "--fights", fights, "--json")


def cluster():
    from distributed import Client

    scenario, fights = on_auto(DUEL), 5_000_000
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with Client(n_workers=2, threads_per_worker=1, **local) as client:
        times = []
        for where in {"threads": 2}, {"scheduler": client}:
            simlab.fight(scenario, fights // 5, tallies=False, **where)
            times.append(seconds(lambda where=where: simlab.fight(scenario, fights, tallies=False, **where)))
    print(f"Two one-thread workers: {times[0] / times[1]:.0%} of two threads")


PARTS = {
    part.__name__: part for part in (scripted, start, engine, generated, rosters, studies, commands, cluster, long)
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["SIMLAB_STORE"] = str(Path(folder, "store"))
        for name in sys.argv[1:] or PARTS:
            print(f"\n## {name}", flush=True)
            PARTS[name]()
