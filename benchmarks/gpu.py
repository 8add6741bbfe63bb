"""A GPU beside all the processor's cores, on the same fights. Run: python benchmarks/gpu.py"""

import time
import tomllib
from pathlib import Path

import numpy as np

import simlab

CASES = Path(__file__).parents[1] / "tests" / "cases" / "capes-vs-cloaks"


def timed(scenario, fights, **options):
    began = time.perf_counter()
    counts = simlab.fight(scenario, fights, store=False, **options).counts
    return fights / (time.perf_counter() - began), counts


def compare(name, scenario, tallies=False):
    """Whole calls of `simlab.fight`, once compiled, with as many fights as the card plays in about half a second."""
    for gpu in False, True:
        timed(scenario, 1_000, tallies=tallies, gpu=gpu)
    fights = int(timed(scenario, 2_000_000, tallies=tallies, gpu=True)[0] / 2)
    (card, there), (cores, here) = (timed(scenario, fights, tallies=tallies, gpu=gpu) for gpu in (True, False))
    same = all(
        np.array_equal(getattr(there, part), getattr(here, part)) for part in ("by_matchup", "lengths", "tallies")
    )
    print(f"{name:22} {card / 1e6:8.1f} {cores / 1e6:8.1f} {card / cores:6.1f} {fights:15,} {same}", flush=True)


if __name__ == "__main__":
    print("Millions of fights a second: card, cores, ratio; fights; whether every count is the same")
    for name in "duel", "boss", "henchmen", "mixed-13":
        compare(name, CASES / f"{name}.toml")
    compare("duel, with tallies", CASES / "duel.toml", tallies=True)
    for game in "capes-vs-cloaks", "carpg", "powerframe", "cape-and-bureau":
        compare(game, tomllib.loads(simlab.new(game)))
