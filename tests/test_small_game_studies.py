"""What a small game from outside gets with nothing but its stats, and a study that it adds."""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
GAME = """
from simlab import Fighter, flag, number, roll, small_game
from simlab.games.measures import Group, Measure, Population
from simlab.sections import Section
from simlab.studies.study import Study


class Brawler(Fighter):
    level = number(1, "Level", 1, 4)
    health = number(10, "Hit points", 1, spread=0)
    armour = number(1, "Armour", 0, 3, spread=0)
    luck = number(0, "It does nothing", 0, 5, spread=0)
    fame = number(5, "As high as it goes", 0, 5, spread=0)
    club = flag(False, "Hits harder")


def turn(me, foe, rules):
    foe.hp -= max(roll(6) + me.club - foe.armour, 0)


class Crowds(Study):
    kind = "crowds"
    most: int = 2

    def measures(self, lab):
        return [Measure({"foes": n}, Population([Group()], [Group(count=n)])) for n in range(1, self.most + 1)]

    def section(table):
        return Section("Crowds", [f"{len(table)} crowds were tried."])


GAME = small_game("small", Brawler, turn, studies=[Crowds], build=BUILD)
"""
RUN = """
import json, simlab
from simlab.plans.reading import read_plan
simlab.register("small.py")
plan = read_plan({"system": "small"})
own = [study for study in plan.inputs["studies"] if study["kind"] != "sweep"]
file = {"system": "small", "precision": 4, "studies": [*own, {"kind": "crowds", "most": 3}]}
report = simlab.write_report(file, out="out")
fight = simlab.fight({"system": "small", "heroes": [{}], "villains": [{"level": 3}]}, 20_000)
print(json.dumps({"notes": report.notes, "two up": fight.score.value}))
"""


@pytest.fixture(scope="module", params=["None", "lambda rng, level: {'luck': 1}"])
def report(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    (folder / "small.py").write_text(GAME.replace("BUILD", request.param))
    code = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{RUN}"
    return folder / "out", json.loads(subprocess.check_output([sys.executable, "-c", code], cwd=folder))


def test_its_level_gap_runs_over_the_levels_that_it_has(report):
    table = pd.read_csv(report[0] / "level-gap.csv")
    assert (set(table["hero_level"]), set(table["gap"])) == ({1}, {0, 1, 2, 3})
    alone = table[table["team"] == 1].set_index("gap")["score"]
    assert [alone[0], alone[2]] == pytest.approx([0.5, report[1]["two up"]], abs=0.06)
    assert (report[0] / "level-gap-curves.png").exists()


def test_each_of_its_numbers_is_valued(report):
    gains = pd.read_csv(report[0] / "worth.csv").set_index("option")["gain"]
    assert list(gains.index) == ["Health +1", "Armour +1", "Luck +1", "Club"]
    assert gains["Luck +1"] == 0 and gains["Armour +1"] > gains["Health +1"] > 0 and gains["Club"] > 0.1
    assert any(note.startswith("Fame +1 is left out") for note in report[1]["notes"])


def test_its_own_study_has_a_table_and_a_section(report):
    scores = pd.read_csv(report[0] / "crowds.csv")["score"]
    assert scores[0] > scores[1] > scores[2]
    assert "3 crowds were tried." in (report[0] / "summary.md").read_text("utf-8")
