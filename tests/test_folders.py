"""A run replaces the results of the same question, and nothing else."""

import json
import shutil
from pathlib import Path

import pytest

import simlab
from simlab.cli import main
from simlab.report import page, publish
from simlab.report.drawing import Images

STUDY = """distance = 0
tactics = "blaster"
precision = 10
kind = "henchmen"
teams = [1]
casual = false
per_hero = [{}]
"""
PARTY = 'system = "capes-vs-cloaks"\nheroes = [{ combat = 60, brawn = 50, reflex = 40, will = 40, custom = true }]\n'
RELEASED = Path(__file__).parent / "cases" / "report-0.1.0"


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(page, "images", lambda chart, caption, look: Images(*[chart.title.encode()] * 4))
    yield
    assert not list(tmp_path.rglob(".simlab-staging-*"))


def study(name, henchmen):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(STUDY.format(henchmen))
    return name


def contents(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir() if file.is_file()}


def folders():
    return sorted(str(file.parent) for file in Path().rglob("manifest.json"))


@pytest.fixture
def small_full_study(monkeypatch):
    """Whatever is asked for, one small study is played."""
    run, plan = publish.run, publish.read_plan(study("small.toml", 2))
    monkeypatch.setattr(publish, "run", lambda asked: type(done := run(plan))(**vars(done) | {"inputs": asked.inputs}))


def test_each_study_has_its_own_folder_even_if_their_names_are_alike():
    for name, henchmen in ("a.toml", 2), ("b.toml", 3), ("other/a.toml", 4), ("a.toml", 2), ("other/a.toml", 4):
        main(["report", study(name, henchmen)])
    assert folders() == ["simlab-report-a", "simlab-report-a-2", "simlab-report-b"]


def test_each_dict_has_its_own_folder():
    keys = {"distance": 0, "tactics": "blaster", "precision": 10, "kind": "henchmen", "teams": [1], "casual": False}
    pages = [simlab.write_report(keys | {"per_hero": [count]}).page for count in (2, 3, 2)]
    assert pages[0] == pages[2] == Path("simlab-report-henchmen/index.html") != pages[1]


def test_another_seed_or_precision_is_the_same_question():
    simlab.write_report(study("a.toml", 2))
    before = contents("simlab-report-a")
    Path("simlab-report-a/notes.txt").write_text("mine")
    simlab.write_report("a.toml", seed=1, quick=True)
    after = contents("simlab-report-a")
    assert folders() == ["simlab-report-a"] and after["henchmen.csv"] != before["henchmen.csv"]
    assert after.keys() == {*before, "notes.txt"}


@pytest.mark.parametrize("out", [None, "mine"])
def test_an_edited_study_keeps_its_folder_and_its_earlier_results(out):
    folder = simlab.write_report(study("a.toml", 2), out=out).page.parent
    before = contents(folder)
    report = simlab.write_report(study("a.toml", 3), out=out)
    assert report.page.parent == folder and contents(folder) != before == contents(report.earlier)
    for henchmen in 2, 3, 2:
        simlab.write_report(study("a.toml", henchmen), out=out)
    assert folders() == [str(folder), str(folder / "earlier"), str(folder / "earlier-2")]


def test_a_folder_named_for_another_question_is_refused():
    simlab.write_report(study("a.toml", 2), out="mine")
    before = contents("mine")
    with pytest.raises(simlab.InputError, match="another question"):
        simlab.write_report(study("b.toml", 3), out="mine")
    assert contents("mine") == before


def test_another_wanted_score_is_another_question():
    Path("party.toml").write_text(PARTY)
    for score in "60", "20", "60":
        main(["even", "party.toml", "--score", score, "--fights", "2000", "--within", "15"])
    wanted = [json.loads(Path(each, "manifest.json").read_bytes())["inputs"][0]["studies"][0] for each in folders()]
    assert folders() == ["simlab-even-party", "simlab-even-party-2"] and [w["score"] for w in wanted] == [60, 20]


def test_a_run_never_replaces_its_own_input(capsys):
    Path("a.toml").write_text('kind = "best"\nfights = 5000\ntop = 2')
    main(["report", "a.toml"])
    before = contents(folder := "simlab-report-a")
    with pytest.raises(SystemExit, match="2"):
        main(["tournament", f"{folder}/best-roster.csv", "--out", folder])
    assert "best-roster.csv: this run reads it" in capsys.readouterr().err
    Path("a.toml").write_text(f'kind = "tournament"\nroster = "{folder}/best-roster.csv"')
    with pytest.raises(simlab.InputError, match="this run reads it"):
        simlab.write_report("a.toml", out=folder)
    with pytest.raises(simlab.InputError, match="this run reads it"):
        simlab.write_report(f"{folder}/manifest.json", out=folder, seed=1)
    main(["report", "a.toml"])
    main(["report", f"{folder}/manifest.json"])
    assert contents(folder) == before == contents(f"{folder}-again")


@pytest.mark.usefixtures("small_full_study")
def test_the_full_study_always_goes_to_simlab_report():
    shutil.copytree(RELEASED, "simlab-report")
    for quick in True, False, True:
        assert simlab.write_report(quick=quick).page == Path("simlab-report/index.html")
    assert contents("simlab-report/earlier") == contents(RELEASED)
    assert simlab.write_report(game="carpg").page == Path("simlab-report-carpg/index.html")


def test_a_released_folder_runs_again_and_is_replaced_by_its_own_question_alone():
    shutil.copytree(RELEASED, "old")
    with pytest.raises(simlab.InputError, match="another question"):
        simlab.write_report(game="carpg", out="old")
    simlab.write_report("old/manifest.json")
    assert (
        contents("old") == contents(RELEASED) and contents("simlab-report-old-again").keys() == contents("old").keys()
    )
    simlab.write_report(study("a.toml", 2), out="old")
    assert folders() == ["old", "simlab-report-old-again"] and "asked" in Path("old/manifest.json").read_text()
