"""What a reader meets: plain words, ties as ties, and charts that can be posted."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import simlab
from simlab.games import find_game
from simlab.games.labels import label, statement
from simlab.plans.kinds import section_of
from simlab.sections import plots, ranks, words
from simlab.sections.parts import caption

GAMES = "capes-vs-cloaks", "carpg", "powerframe", "cape-and-bureau"
SCRIPTS = {"distance": 0, "tactics": "blaster", "precision": 10, "headline_precision": 10}
STATS = {"combat": 60, "brawn": 50, "reflex": 40, "will": 40, "custom": True}
DUEL = {"heroes": [STATS | {"name": "Nova"}], "villains": [STATS | {"name": "Rust"}]}
A_KEY = re.compile(r"[a-z]_[a-z]|\b[a-z]+\.[a-z]+\b|[\[\]{}]| = |runs from")


def texts(svg):
    return " ".join(each.text for each in ElementTree.fromstring(svg).iterfind(".//{*}text"))


@pytest.fixture(scope="module")
def swept():
    return simlab.sweep(DUEL, vary={"heroes.1.combat": [20, 50, 90], "rules.blast_cost": [3, 4]}, **SCRIPTS)


@pytest.mark.parametrize("game", GAMES)
def test_every_rule_has_its_own_label_and_no_key_in_it(game):
    rules = simlab.rules(game)
    assert rules["label"].is_unique and rules["label"].str.len().max() <= 50
    assert not [text for text in rules["label"] if A_KEY.search(text)]
    for name, values in find_game(game).assumptions.items():
        assert not any(A_KEY.search(statement(find_game(game), f"rulings.{name}", value)) for value in values)


def test_a_value_is_stated_as_the_book_would():
    game = find_game(GAMES[0])
    assert statement(game, "rules.powers_per_hero", 1) == "A character picks 1 power"
    assert statement(game, "rulings.knockout_damage", "total") == "A knock-out roll is against all HP lost so far"
    assert statement(game, "rulings.dodge_with_push", False) == "Dodge and Push can't share a turn"
    assert label(game, "villains.builds.level") == "Villains' Level"
    assert label(game, "villains.count") == "Number of villains"


def test_a_sweep_names_its_fighters_and_no_key(swept):
    section = section_of(swept)
    [chart] = section.charts
    assert re.match(r"Nova's score rises from .+ as Nova's combat goes from 20 to 90", section.findings[0], re.I)
    assert (
        "Nova against Rust" in caption(chart, swept.attrs) and chart.name == "score-by-heroes-1-combat-and-blast-cost"
    )
    said = [section.title, *section.findings, texts(simlab.chart_file(swept)), *section.tables[0].cells]
    assert not [text for text in said if A_KEY.search(text)]


def test_a_curve_is_marked_where_it_crosses_even_and_lines_differ_without_colour(swept):
    ax = simlab.chart(swept).axes[0]
    expected = [np.interp(0.5, rows["score"], rows["heroes.1.combat"]) for _, rows in swept.groupby("rules.blast_cost")]
    assert list(ax.collections[-1].get_offsets()[:, 0]) == pytest.approx(sorted(expected))
    assert len({line.get_linestyle() for line in ax.lines}) == len({line.get_marker() for line in ax.lines}) == 2


def test_the_users_words_theme_and_size(swept):
    drawn = texts(simlab.chart_file(swept, title="Aim $high$", x_label="Skill", y_label="Odds"))
    assert all(text in drawn for text in ("Aim $high$", "Skill", "Odds"))
    picture = Image.open(io.BytesIO(simlab.chart_file(swept, kind="png", theme="dark", size="blog"))).convert("L")
    assert picture.width == 1_200 and picture.getpixel((0, 0)) < 40
    with pytest.raises(simlab.InputError, match="theme"):
        simlab.chart(swept, theme="sepia")


def test_a_study_files_own_words_reach_its_report_and_its_manifest(tmp_path):
    study = {"kind": "sweep", "scenario": DUEL, "vary": {"villains.level": [0, 2]}, "chart": {"title": "Mine"}}
    study |= {"labels": {"villains.level": "The threat"}}
    simlab.write_report(SCRIPTS | {"studies": [study, study | {"title": "Again"}], "theme": "dark"}, out=tmp_path / "a")
    simlab.write_report(tmp_path / "a" / "manifest.json", out=tmp_path / "b")
    titles = re.findall("<figure>\n<h3>(.*)</h3>", (tmp_path / "b" / "index.html").read_text("utf-8"))
    assert len(set(titles)) == 2 and all(title.endswith("Mine") for title in titles)
    svg = (tmp_path / "b" / "again-score-by-villains-level.svg").read_text("utf-8")
    assert "The threat" in svg and "#16181d" in svg


@pytest.mark.parametrize("size", ["page", "phone"])
def test_long_names_are_whole_and_stand_clear_of_each_other(size):
    names = [f"{letter} the very long-winded champion of the seven cities and the lands beyond" for letter in "ABCD"]
    roster = pd.DataFrame({"name": names, **STATS})
    figure = simlab.chart(simlab.tournament(roster, distance=0, tactics="blaster"), size=size)
    labels = figure.axes[0].get_yticklabels()
    assert {each.get_text().replace("\n", " ") for each in labels} == set(names)
    boxes = [each.get_window_extent() for each in labels]
    assert all(box.count_overlaps(boxes) == 1 and box.x0 >= 0 for box in boxes)


def test_a_verdict_has_one_colour_whatever_comes_first():
    def colours(*verdicts):
        table = pd.DataFrame({"verdict": verdicts})
        return {rows["verdict"].iloc[0]: look["color"] for rows, look in plots._series(table, "verdict")}

    assert colours("holds", "fails") == colours("fails", "holds") and len(set(colours("holds", "fails").values())) == 2


def test_overlapping_intervals_tie():
    gains = np.array([0.1, 0.269, 0.268, 0.2])
    table = pd.DataFrame({"name": list("DABC"), "gain": gains, "gain_low": gains - 0.02, "gain_high": gains + 0.02})
    assert ranks.lead(table, "name") == "A and B gain most, in a tie (+26.8 to +26.9)"
    assert ranks.lead(table, "name", "least", lowest=True) == "D gains least (+10.0)"
    assert list(ranks.ranked_table("", table, {}).cells["Rank"]) == ["1=", "1=", "3", "4"]


def test_a_small_mean_is_said_as_one_would():
    assert [words.about(mean) for mean in (0.000244, 1.19, 1234.5)] == ["almost none", "about 1.2", "about 1230"]


def test_a_comparison_draws_before_and_after():
    table = simlab.compare(
        DUEL, DUEL | {"rules": {"blast_dice": 3}, "heroes": [STATS | {"name": "Nova", "level": 2}]}, **SCRIPTS
    )
    drawn = [container.lines[0].get_xdata()[0] for container in simlab.chart(table).axes[0].containers]
    assert drawn == pytest.approx([100 * table["a"][0], 100 * table["b"][0]])
    assert simlab.findings(table)[0].startswith("Nova's score goes from")


def test_a_term_is_explained_once_where_it_first_appears(tmp_path):
    study = {"kind": "henchmen", "teams": [1], "per_hero": [2], "casual": False}
    page = simlab.write_report(SCRIPTS | {"studies": [study, study]}, out=tmp_path).page.read_text("utf-8")
    first, second = page.split("<section")[1:]
    assert "<dfn>Quick-start</dfn>" in first and "<dfn>" not in second and "<dfn>Open sky" not in page


def test_a_house_rule_is_a_sentence_and_its_before_is_the_games_own_report():
    setting = {"system": "cape-and-bureau", "precision": 8}
    target = {"kind": "sweep", "heroes": [{}], "between": [90, 100]}
    tuned = simlab.study("tune", setting, ranges={"full_drive": [5, 12]}, targets=[target], fights=200_000, proposals=1)
    assert re.search(r"Full Drive: \d+ \(was 5\)", simlab.findings(tuned)[0])
    claims = simlab.study("claims", setting).groupby("claim")
    expected = [f"{rows['verdict'].iloc[0]}: met in {rows['met'].sum()} of {len(rows)} cases" for _, rows in claims]
    assert list(tuned.query("proposal == 0 and part == 'claim'")["case"]) == expected
