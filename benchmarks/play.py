"""How well `auto` plays, on cases that nothing was fitted to. Run: python benchmarks/play.py [PART...]"""

import itertools
import json
import sys
import tomllib
from pathlib import Path

import exact_duel
import numpy as np
import pandas as pd

import simlab
from simlab.games.loading import load_setting
from simlab.games.rosters import records

CASES = Path(__file__).parents[1] / "tests" / "cases"
SYSTEM = {"system": "capes-vs-cloaks"}
SEARCH_FIGHTS = 200_000
SEED = 7_001
FIELDS = {"close quarters": 0, "open field": 30}


def score(scenario, fights=50_000):
    return 100 * simlab.fight(scenario, fights, tallies=False).score.value


def entries(count, seed, **recipe):
    return [load_setting(SYSTEM).to_entry(row) for row in records(simlab.builds(count, seed=seed, **recipe))]


def print_errors(name, errors):
    print(f"{name}: mean error {np.abs(errors).mean():.1f} points, worst {np.abs(errors).max():.1f}")
    print("  " + " ".join(f"{error:+.1f}" for error in errors))


def perfect():
    files = sorted((CASES / "perfect-play").glob("*.toml"))
    exact = [100 * json.loads(file.with_suffix(".json").read_text())["heroes"] for file in files]
    print_errors("Recorded perfect duels", [score(file) - value for file, value in zip(files, exact, strict=True)])


def solved(count=12):
    """Generated duels, solved here. Each takes up to 20 s and 2 GB."""
    errors, rng = [], np.random.default_rng(SEED)
    spans = {"combat": [30, 80], "brawn": [30, 70], "will": [20, 70]}
    builds = iter(entries(2 * count, SEED, kind="uniform", **spans))
    for pair in zip(builds, builds, strict=True):
        armoured = rng.random(2) < 0.3
        hero, villain = (
            build | {"powers": ["Invulnerability" if armour else "Utility Belt", "Disguise"], "never": ["Grab"]}
            for build, armour in zip(pair, armoured, strict=True)
        )
        duellists = (
            exact_duel.Duellist(build["combat"], build["brawn"], build["reflex"], build["will"], 2 * int(armour))
            for build, armour in zip(pair, armoured, strict=True)
        )
        duel = SYSTEM | {"distance": 0, "round_limit": 1_000, "heroes": [hero], "villains": [villain]}
        errors.append(score(duel) - 100 * exact_duel.value(*duellists))
    print_errors("Generated perfect duels", errors)


def scripts():
    gains = []
    for file in sorted((CASES / "capes-vs-cloaks").glob("mixed-*.toml")):
        scenario = tomllib.loads(file.read_text())
        on_auto = scenario | {"heroes": [hero | {"tactics": "auto"} for hero in scenario["heroes"]]}
        gains.append(score(on_auto, 20_000) - score(scenario, 20_000))
    print(f"Handing the heroes of {len(gains)} scripted cases to auto: {np.mean(gains):+.1f}, worst {min(gains):+.1f}")


def judge():
    mirror = simlab.tactics(CASES / "best-reply" / "mirror.toml", fights=SEARCH_FIGHTS)
    print(f"The search on the mirror: {mirror['score'][1]:.1%}, of an exact 70.3%")
    build = {"combat": 40, "brawn": 50, "reflex": 40, "will": 60}
    foe = {"combat": 60, "brawn": 50, "reflex": 40, "will": 40, "powers": ["Super-Stat (Combat)", "Disguise"]}
    blind_to = {"Force Field": {"buffer_base": 0}, "Phantasm": {"saved_base": 0}}
    for power, weights in blind_to.items():
        duel = SYSTEM | {"heroes": [build | {"powers": [power, "Disguise"]}], "villains": [foe]}
        search = simlab.tactics(duel | {"auto": weights}, fights=SEARCH_FIGHTS)
        full, (without, found) = score(duel), 100 * search["score"]
        print(f"  {power}: {full:.1f} with it, {without:.1f} ignoring it, {found:.1f} after the search")


def generated(count):
    """Duels, teams against a villain and a hero against henchmen, on both fields."""
    kinds = itertools.cycle(itertools.product(("duel", "team", "duel", "henchmen"), FIELDS))
    for number, (kind, field) in zip(range(count), kinds, strict=False):
        size, seed = 2 + number // 8 % 3, SEED + 2 * number
        heroes = entries(size if kind == "team" else 1, seed)
        villains = entries(1, seed + 1, level=size - 1 if kind == "team" else 0, advances="strong")
        villains = [{"kind": "henchman", "count": 3 + size}] if kind == "henchmen" else villains
        yield kind, field, SYSTEM | {"distance": FIELDS[field], "heroes": heroes, "villains": villains}


def replies(count=200):
    rows = []
    for number, (kind, field, scenario) in enumerate(generated(count)):
        side = "villains" if kind == "team" and number // 8 % 2 else "heroes"
        gain = simlab.tactics(scenario, side=side, fights=SEARCH_FIGHTS, store=False)["gain"][1]
        rows.append({"kind": kind, "field": field, "gain": 100 * gain})
    table = pd.DataFrame(rows)
    print(f"Best replies in {count} matchups: {table['gain'].mean():+.1f}, median {table['gain'].median():+.1f}")
    print(table.groupby(["kind", "field"])["gain"].agg(["mean", "median", "max"]).round(1))


def powers():
    values = simlab.power_value(stat_points=False, precision=1).query("played and power != 'Invulnerability'")
    print("The least that owning a power gains:")
    print(values.nsmallest(5, "gain")[["power", "context", "field", "gain", "gain_low", "gain_high"]].round(3))


PARTS = {part.__name__: part for part in (perfect, solved, scripts, judge, replies, powers)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
