"""What is printed and drawn says no more than the fights did."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import simlab
from simlab import stats
from simlab.cli import main
from simlab.cli.printing import print_table
from simlab.plans.kinds import section_of
from simlab.search.metagame import gain_on
from simlab.sections import plots, words
from simlab.studies.fight import rounded_table
from simlab.studies.lab import Lab, Terms
from simlab.studies.runner import Runner

CASES = Path(__file__).parent / "cases" / "figures"
TIES = {"system": "powerframe", "rulings": {"heroes_win_ties": True}}


def test_a_side_that_lost_some_fights_is_not_certain(capsys):
    result = simlab.fight(CASES / "surer.toml", 400_000)
    assert 0 < result.outcomes["count"][1] < 20
    main(["fight", str(CASES / "surer.toml"), "--fights", "400000"])
    heroes, villains = (line for line in capsys.readouterr().out.splitlines() if " win " in line)
    assert "over 99.99%" in heroes and "100.00%" not in heroes
    assert "under 0.01%" in villains and " 0.00%" not in villains
    assert all(0 < float(cell) < 1 for line in repr(result).splitlines()[1:3] for cell in line.split()[2:])


@pytest.mark.parametrize("near", [1e-3, 1e-5, 1e-9])
def test_no_rate_is_rounded_to_a_certainty(near):
    row = {"score": 1 - near / 4, "score_low": near / 4, "score_high": 1}
    low = {1e-3: "0.03", 1e-5: "0.0003", 1e-9: "0.00000003"}[near]
    assert words.rate(row) == f"over 99.9% ({low}% to 100.0%)"
    assert float(words.number(1 - near)) < 1
    table = rounded_table(pd.DataFrame({"rate": [0, near, 1 - near, 1, np.nan, 1 / 3]}), 2)
    assert list(table["rate"].between(0, 1, "neither")) == [False, True, True, False, False, True]


def test_a_heat_map_writes_100_only_for_every_fight():
    table = pd.DataFrame({"row": "a", "column": range(5), "score": [0, 0.003, 0.5, 0.997, 1]})
    plots.heat_map(ax := Figure().subplots(), table, "row", "column", "score")
    assert [text.get_text() for text in ax.texts] == ["0", "<1", "50", ">99", "100"]


def test_nothing_tells_clones_apart_and_their_fights_add_up():
    table = simlab.tournament(CASES / "clones.csv")
    section = section_of(table)
    assert section.findings[0].startswith("Nothing tells these 8 characters apart") and len(section.findings) == 1
    ranks, pairs = (chart.data for chart in section.charts)
    assert set(ranks["fights"]) == {7 * 200} and (pairs["fights"] == pairs.eval("wins + losses + draws")).all()
    assert [chart.fights for chart in section.charts] == [28 * 200] * 2 == [table.attrs["total_fights"]] * 2


def test_a_tournament_of_unlike_characters_counts_only_the_clear_pairings():
    roster = pd.DataFrame({"name": list("ABC"), "combat": [60, 60, 20], "brawn": 50, "reflex": 40, "will": 40})
    table = simlab.tournament(roster.assign(custom=True), distance=0, tactics="blaster", fights=5_001)
    assert "Of 3 pairings, 1 is clearly even and 2 clearly not." in simlab.findings(table)[-1]
    assert set(table["fights"]) == {5_002}


def test_the_side_that_wins_ties_gives_no_build_an_advantage():
    table = simlab.tournament(CASES / "pf-same.csv", **TIES, fights=100_000)
    assert list(simlab.ranking(table)["score"]) == pytest.approx([0.5] * 4, abs=0.003)
    sword = {"weapon.family": "sword", "weapon.damage": 5}
    gain = gain_on([sword | {"weight": 1}], sword, Lab(Runner(), TIES, Terms()), 1, 200_000)
    assert gain.value == pytest.approx(0, abs=0.004)


def test_a_percentage_of_all_is_100():
    assert stats.percent(sum([0.1] * 10)) == "100%"


def test_a_piped_table_keeps_each_row_whole_and_its_text_as_it_is(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    print_table(("Name", "[b]N"), [("[red]x :smile: \x1b", 1), ("影", 22), ("long " * 60 + "end", 333)], right=[1])
    header, marked, wide, long = capsys.readouterr().out.splitlines()
    assert header.endswith(" [b]N") and marked.startswith(r"[red]x :smile: \x1b ")
    assert long == "long " * 60 + "end   333" and len(marked) == len(wide) + 1 == len(long)


def test_a_table_wraps_between_words_in_a_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setattr("sys.stdout", screen := type("Terminal", (io.StringIO,), {"isatty": lambda self: True})())
    print_table(("Name", "Score"), [("long " * 20, "50.0% (49.0% to 51.0%)")])
    assert max(map(len, screen.getvalue().splitlines())) <= 40
    assert screen.getvalue().split().count("long") == 20 and "(49.0%" in screen.getvalue()
