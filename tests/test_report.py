"""A report's files: repeatable, safe to write, and with users' text kept as text."""

import csv
import tomllib
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import simlab
from simlab.cli import main
from simlab.games import find_game
from simlab.report import page

SCRIPTS = {"system": "capes-vs-cloaks", "distance": 0, "tactics": "blaster", "precision": 8}
STUDY = SCRIPTS | {"kind": "henchmen", "teams": [1], "per_hero": [2, 4], "casual": False}
NAMES = ["<b>", "$x$", "=1+1", "影 Zoë", "_a|b"]


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(file.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture
def folder(tmp_path):
    simlab.write_report(STUDY, out=tmp_path / "report")
    return tmp_path / "report"


def test_the_same_seed_gives_the_same_bytes_and_so_does_the_manifest(folder, tmp_path):
    simlab.write_report(STUDY, out=tmp_path / "again", threads=1, store=False)
    simlab.write_report(folder / "manifest.json", out=tmp_path / "manifest")
    simlab.write_report(STUDY, out=tmp_path / "other", seed=1)
    assert contents(folder) == contents(tmp_path / "again") == contents(tmp_path / "manifest")
    assert contents(folder)["henchmen.csv"] != contents(tmp_path / "other")["henchmen.csv"]


def test_a_manifest_needs_none_of_the_files_that_the_study_named(tmp_path):
    simlab.write_csv(simlab.builds(4), tmp_path / "party.csv")
    (tmp_path / "study.toml").write_text('kind = "tournament"\nroster = "party.csv"\ndistance = 0\ntactics = "blaster"')
    first = simlab.write_report(tmp_path / "study.toml", out=tmp_path / "report")
    (tmp_path / "party.csv").unlink()
    again = simlab.write_report(tmp_path / "report" / "manifest.json", out=tmp_path / "again")
    pd.testing.assert_frame_equal(first.tables[0], again.tables[0])
    assert str(tmp_path) not in (tmp_path / "report" / "manifest.json").read_text("utf-8")


@pytest.mark.parametrize("name", ["index.html", "henchmen.csv", "manifest.json"])
def test_an_edited_file_is_never_overwritten(folder, name):
    (folder / name).write_text("mine")
    before = contents(folder)
    with pytest.raises(simlab.InputError, match="simlab didn't write it"):
        simlab.write_report(STUDY, out=folder, seed=1)
    assert contents(folder) == before


@pytest.mark.parametrize("failing", [(page, "images"), (Path, "write_bytes")])
def test_a_failed_run_leaves_the_last_report_whole(folder, monkeypatch, failing):
    def fail(*arguments):
        raise OSError(28, "No space left on device")

    before = contents(folder)
    monkeypatch.setattr(*failing, fail)
    with pytest.raises(OSError, match="No space"):
        simlab.write_report(STUDY, out=folder, seed=1)
    assert contents(folder) == before


def test_names_stay_text(tmp_path):
    roster = simlab.builds(len(NAMES)).assign(name=NAMES)
    simlab.write_report(SCRIPTS | {"kind": "tournament", "roster": roster, "title": "<i>x"}, out=tmp_path)
    shown = Page(tmp_path / "index.html")
    assert {*NAMES, "<i>x"} <= set(shown.texts) and not {"b", "i"} & {tag for tag, _ in shown.tags}
    assert set(NAMES) <= set(ElementTree.parse(tmp_path / "ranking.svg").getroot().itertext())
    with (tmp_path / "ranking.csv").open(encoding="utf-8-sig") as file:
        assert {row["name"] for row in csv.DictReader(file)} == {*NAMES, "'=1+1"} - {"=1+1"}
    summary = (tmp_path / "summary.md").read_text("utf-8")
    assert r"\$x\$" in summary and r"\_a\|b" in summary and "<b>" not in summary


def test_a_matrix_shows_each_score_under_its_own_names_in_order_of_rank():
    roster = pd.DataFrame({"name": list("ABC"), "combat": [30, 90, 60], "brawn": 50, "reflex": 40, "will": 40})
    table = simlab.tournament(roster.assign(custom=True), **SCRIPTS)
    ax = simlab.chart(table, "matrix").axes[0]
    rows, columns = ([label.get_text() for label in axis.get_ticklabels()] for axis in (ax.yaxis, ax.xaxis))
    assert rows == columns == list("BCA")
    for name, foe, score in table[["name", "foe", "score"]].itertuples(index=False):
        assert ax.images[0].get_array()[rows.index(name), columns.index(foe)] == pytest.approx(100 * score)


def test_every_chart_of_the_full_study_is_drawn_captioned_and_saved(tmp_path):
    studies = tomllib.loads(find_game("capes-vs-cloaks").study.read_text("utf-8"))["studies"]
    studies = [study | {"picks": ["Force Field"]} if study["kind"] == "best-case" else study for study in studies]
    report = simlab.write_report(
        SCRIPTS | {"precision": 25, "headline_precision": 25, "studies": studies}, out=tmp_path
    )
    shown = Page(tmp_path / "index.html")
    images = [attributes for tag, attributes in shown.tags if tag == "img"]
    charts = [chart.name for section in report.sections for chart in section.charts]
    assert len(report.sections) == 9 and len(images) == len(charts) >= 14
    assert all(image["alt"] and image["src"].startswith("data:") for image in images)
    assert all((tmp_path / f"{name}.{kind}").stat().st_size for name in charts for kind in ("svg", "png", "csv"))
    assert sum("Tactics: blaster" in text and " fights, seed 0" in text for text in shown.texts) == len(charts)
    assert f"{report.fights:,} simulated fights" in "".join(shown.texts)


def test_the_shipped_strong_builds_are_used_under_the_printed_rules_alone():
    keys = {"teams": [1], "gaps": [0], "hero_levels": [0], "variants": ["strong builds"], "precision": 10}
    assert "strong builds" in set(simlab.level_gap(**keys)["variant"])
    changed = simlab.level_gap({"rules": {"blast_cost": 4}}, **keys)
    assert "strong builds" not in set(changed["variant"]) and "--deep" in changed.attrs["notes"][0]


@pytest.mark.parametrize(
    ("command", "text", "message"),
    [
        ("report", "precison = 1", "did you mean precision?"),
        ("report", "[[studies]]\nteams = [1]", "kind is missing"),
        ("report", "title = ", "line 1"),
        ("tune", "[ranges]\nblast_cost = [1, 5]", "targets"),
        ("even", "heroes = []", "heroes"),
        ("fight", 'system = "capes-vs-cloak"', "did you mean capes-vs-cloaks?"),
    ],
)
def test_a_bad_file_is_named_and_nothing_is_written(command, text, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("mine.toml").write_text(text + "\n")
    with pytest.raises(SystemExit, match="2"):
        main([command, "mine.toml"])
    assert "mine.toml" in (said := capsys.readouterr().err) and message in said
    assert [file.name for file in tmp_path.iterdir()] == ["mine.toml"]
