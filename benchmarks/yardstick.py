"""Scripted fights on one core, beside the scalar C++ yardstick. Run: python benchmarks/yardstick.py [ITS_FOLDER]"""

import json
import statistics
import subprocess
import sys
from pathlib import Path

import simlab

ROOT = Path(__file__).parents[1]
USUAL_FOLDER = ROOT.parent / "shared" / "yardstick"
SECONDS, REPEATS = 0.25, 3


def own_seconds(case, fights):
    return simlab.fight(case, fights, threads=1, tallies=False).counts.seconds


def compare(folder=USUAL_FOLDER):
    if not (script := Path(folder) / "run.py").exists():
        print(f"There is no yardstick at {script}, so that comparison is left out.")
        return
    ratios = {}
    for case in sorted((ROOT / "tests" / "cases" / "capes-vs-cloaks").glob("*.toml")):
        fights = int(20_000 * SECONDS / own_seconds(case, 20_000))
        own, theirs = [], []
        for _ in range(REPEATS):
            own.append(fights / own_seconds(case, fights))
            played = json.loads(subprocess.check_output([sys.executable, script, case, str(fights // 3)]))
            theirs.append(played["fights"] / played["seconds"])
        ratios[case.stem] = max(own) / max(theirs)
        print(f"{case.stem:10} {max(own):12,.0f} fights/s, yardstick {max(theirs):10,.0f}: {ratios[case.stem]:.2f}×")
    print(f"Geometric mean {statistics.geometric_mean(ratios.values()):.2f}×, least {min(ratios.values()):.2f}×")


if __name__ == "__main__":
    compare(*sys.argv[1:])
