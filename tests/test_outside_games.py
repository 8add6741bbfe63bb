"""A designer's own game, found by an entry point or named by its file."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import icepool
import pytest

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "experiments" / "d20.py"
ONE_BLOW = """system = "d20"
rules = { round_limit = 1 }
heroes = [{ health = 1000 }]
villains = [{ health = 6 }]
"""


def simlab(*arguments, path=()):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (ROOT, *path)))}
    command = [sys.executable, "-m", "simlab", *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


@pytest.fixture
def scenario(tmp_path):
    (tmp_path / "blow.toml").write_text(ONE_BLOW)
    return tmp_path / "blow.toml"


def test_an_entry_point_is_found(tmp_path, scenario):
    shutil.copy(EXAMPLE, tmp_path / "my_game.py")
    installed = tmp_path / "my_game-1.0.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Metadata-Version: 2.1\nName: my-game\nVersion: 1.0\n")
    assert '"d20" is not a game' in simlab("replay", scenario, path=[tmp_path]).stderr
    (installed / "entry_points.txt").write_text("[simlab.games]\nd20 = my_game\n")
    assert "Hero rolls" in simlab("replay", scenario, path=[tmp_path]).stdout


def test_a_module_named_on_the_command_line_plays_by_its_rules(scenario):
    played = simlab("fight", scenario, "--module", EXAMPLE, "--fights", 200_000, "--threads", 1, "--json")
    damage = icepool.d20.map(lambda d20: 2 * icepool.d8 if d20 == 20 else icepool.d8 if d20 + 4 >= 14 else 0)
    wins = json.loads(played.stdout)["wins"]["heroes"] / 200_000
    assert wins == pytest.approx(float(damage.probability(">=", 6)), abs=0.004)
