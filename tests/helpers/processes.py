"""Python in a process of its own, and copies of the small d20 game to run there."""

import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
D20 = ROOT / "experiments" / "d20.py"
TRIPLE_CRITICALS = ("2 * damage", "3 * damage")
PRELUDE = """
import json, sys, simlab, simlab.games
duel = {"system": simlab.games.register(sys.argv[1]), "heroes": [{"count": 2}], "villains": [{"health": 45}]}
def show(result): print(json.dumps(result.counts.by_matchup.tolist() + [result.counts.lengths.tolist()]))
"""


def copy_of_d20(folder, edit=("", ""), name="skirmish"):
    source = D20.read_text("utf-8")
    assert edit[0] in source
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.py").write_text(source.replace('"d20"', f'"{name}"').replace(*edit), "utf-8")
    return folder / f"{name}.py"


def start(*arguments, path=(), output=subprocess.PIPE, **environment):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (ROOT, *path)))} | environment
    environment = {name: str(value) for name, value in environment.items()}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.Popen(command, env=environment, stdout=output, stderr=output, text=True)


def start_game(code, game=D20, **environment):
    """`code` finds a scenario in `duel`, and prints a result with `show`."""
    return start("-c", PRELUDE + code, game, **environment)


def finish(process):
    """What it printed, and its messages."""
    try:
        printed, messages = process.communicate(timeout=300)
    finally:
        process.kill()
    assert process.returncode == 0, messages
    return printed, messages


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found
