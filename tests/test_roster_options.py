"""Real monster lists are read as they are, and each error shows how."""

import io
import re
import shlex
import tomllib
import zipfile
from pathlib import Path
from unittest import mock

import openpyxl
import pandas as pd
import pytest

import simlab
from simlab import games
from simlab.cli import main
from simlab.games.loading import load_setting
from simlab.games.rosters import read_roster
from simlab.plans.reading import read_plan

CASES = Path(__file__).parent / "cases" / "inputs"
MONSTERS = """Monsters of the Marsh
ID,Name,Type,Armor Class,Hit Points,To hit,Weapon,Challenge,XP,Speed,Traits
1,Bog Rat,beast,12 (natural armor),7 (2d6),+4,d4,1/8,25,30 ft.,"Keen Smell. It has +2, or more."
2,Moss Ogre,giant,11,59 (7d10 + 21),\u22121,1d8,2,450,40 ft.,
3,Old Wyrm,dragon,22,"1,000",+17,d12,24,"62,000","40 ft., fly 80 ft.",Legendary
"""
COLUMNS = {"Armor Class": "armour", "Hit Points": "health", "To hit": "attack", "Weapon": "damage_die"}


@pytest.fixture
def d20(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("marsh.csv").write_text(MONSTERS.replace("\u22121", "+0"), "utf-8")
    with mock.patch.dict(games._MODULES):
        yield load_setting({"system": simlab.register(Path(__file__).parents[1] / "experiments" / "d20.py")})


def refusal(function, *arguments, **keys):
    with pytest.raises(simlab.InputError) as error:
        function(*arguments, **keys)
    return str(error.value)


def names(setting, **keys):
    return [row["name"] for row in read_roster({"roster": "marsh.csv", "columns": COLUMNS, **keys}, setting).rows]


def test_a_monster_list(d20):
    rows, notes = read_roster({"roster": "marsh.csv", "columns": COLUMNS}, d20)
    assert [list(row.values()) for row in rows] == [
        ["Bog Rat", 12, 7, 4, 4],
        ["Moss Ogre", 11, 59, 0, 8],
        ["Old Wyrm", 22, 1_000, 17, 12],
    ]
    assert "natural armor" in notes[0] and "not played: ID, Type, Challenge, XP, Speed and Traits" in notes[-1]


@pytest.mark.parametrize(
    ("keys", "picked"),
    [
        ({"rows": ["old wyrm", "Bog Rat"]}, ["Bog Rat", "Old Wyrm"]),
        ({"rows": 4}, ["Moss Ogre"]),
        ({"rows": ["3-4"], "skip": "Bog Rat"}, ["Moss Ogre"]),
        ({"skip": ["Challenge=1/8"]}, ["Moss Ogre", "Old Wyrm"]),
        ({"name": "Moss Ogre"}, ["Moss Ogre"]),
        ({"rows": ["Moss Ogre"], "name": "Grik"}, ["Grik"]),
    ],
)
def test_picking_rows(d20, keys, picked):
    assert names(d20, **keys) == picked


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"name": "Mos Ogre"}, "did you mean Moss Ogre?"),
        ({"skip": ["Type=undead"]}, 'no row is "Type=undead"'),
        ({"skip": ["1-9"]}, "0 characters"),
        ({"unplayed": ["Trait"]}, "did you mean Traits?"),
        ({"unplayed": ["Weapon"]}, "under columns too"),
        ({"sheet": "One"}, "only a workbook"),
        ({"columns": {"health": "Hit Points"}}, "put your heading first"),
        ({"columns": COLUMNS | {"XP": "health"}}, "two columns are called health"),
    ],
)
def test_an_option_that_does_nothing_is_refused(d20, keys, words):
    assert words in refusal(names, d20, **keys)


def test_the_options_work_wherever_a_roster_is_taken(d20):
    keys = {"columns": COLUMNS, "skip": ["Old Wyrm"]}
    table = {"roster": "marsh.csv", **keys}
    assert simlab.load({"system": "d20", "heroes": table, "villains": [table]}).villains[1].health == 59
    plan = read_plan(
        {"system": "d20", "kind": "sweep", "builds": table, "heroes": [{"builds": table}], "villains": [{}]}
    )
    assert plan.terms.builds == plan.studies[0].heroes[0].builds and len(plan.terms.builds["roster"]) == 2
    for roster in "marsh.csv", pd.read_csv("marsh.csv", skiprows=1):
        assert simlab.ranking(simlab.tournament(roster, system="d20", **keys))["name"].tolist() == [
            "Moss Ogre",
            "Bog Rat",
        ]


def test_the_advice_can_be_pasted_as_it_is(d20, capsys):
    file = str(CASES / "short-headings.csv")
    scenario = {"system": "d20", "heroes": file, "villains": [{}]}
    advice = re.search(r"write (heroes = .*?\} \})", refusal(simlab.load, scenario))[1]
    assert 'AC = "armour", HP = "health"' in advice
    assert 'put unplayed = ["CR"]' not in advice
    assert [each.health for each in simlab.load(scenario | tomllib.loads(advice)).heroes] == [7, 59]
    assert "pass columns={'AC': 'armour', 'HP': 'health'}" in refusal(simlab.tournament, file, system="d20")
    with pytest.raises(SystemExit):
        main(command := ["tournament", file, "--game", "d20"])
    main([*command, *shlex.split(re.search(r"add (--column.*)", capsys.readouterr().err)[1])])
    assert "Moss Ogre" in capsys.readouterr().out


def test_a_column_that_may_hold_a_default_is_a_question(d20):
    own = {"roster": CASES / "own-headings.csv"}
    assert '"AC", "To hit" or "Weapon" may hold one' in refusal(read_roster, own, d20)
    assert "the defaults stand: attack 4" in read_roster(own | {"unplayed": "others"}, d20).notes[0]
    level = {"roster": CASES / "hero-level.csv"}
    assert 'columns = {"Hero Level" = "level"}' in refusal(read_roster, level, load_setting(None))
    assert read_roster(level | {"columns": {"Hero Level": "level"}}, load_setting(None)).rows[0]["level"] == 3
    prose = {"roster": CASES / "prose-column.csv"}
    assert 'unplayed = ["Attacks"]' in refusal(read_roster, prose, d20)
    assert len(read_roster(prose | {"unplayed": ["Attacks"]}, d20).rows) == 2


def test_advice_fits_the_cell_and_like_errors_are_grouped(d20):
    table = {"roster": CASES / "notes-in-cells.csv"}
    assert 'row 2 (Bog Rat), damage_die: got "1d4+2", which is a roll of dice' in refusal(read_roster, table, d20)
    rat = {"name": "Bog Rat", "health": 7, "armour": 12, "damage_die": 8}
    assert read_roster(table | {"cells": {"1d4+2": 8}}, d20).rows[0] == rat
    Path("many.csv").write_text("name,health\n" + "".join(f"M{k},1/{k + 2}\n" for k in range(434)))
    message = refusal(read_roster, {"roster": "many.csv"}, d20)
    assert (
        "a fraction, and likewise in 433 more rows" in message and message.count("\n") < 4 and "quotes" not in message
    )


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("Beasts;\nRat;7", "nothing to play but a name"),
        ("Rat;7\nBat;2\nTotal;9", 'skip = ["Total"]'),
        ("Rat;1,200", "thousands or a fraction"),
        ("Rat;12 (15 with a shield), 14", "more than one number"),
        ("#N/A;7", "cell A2 holds the error #N/A"),
    ],
)
def test_what_is_no_character_never_plays(d20, rows, words):
    Path("odd.csv").write_text(f"name;health\n{rows}\n")
    assert words in refusal(read_roster, {"roster": "odd.csv"}, d20)


def test_name_picks_a_row_and_count_is_played():
    assert simlab.load(CASES / "pick.toml").model_dump() == simlab.load(CASES / "meant.toml").model_dump()
    assert simlab.load(CASES / "count.toml").lineup.names[1:] == [f"Thug {k}" for k in range(1, 7)]


def test_an_entrys_keys_lie_over_its_rows(tmp_path):
    (file := tmp_path / "a.csv").write_text("name,abilities.melee,abilities.avoid,weapon.family\nA,1,2,sword\n")
    side = [{"roster": file, "abilities": {"melee": 4}}]
    abilities = simlab.load({"system": "powerframe", "heroes": side, "villains": side}).heroes[0].abilities
    assert (abilities.melee, abilities.avoid) == (4, 2)
    file.write_text("name,abilities.melee\nA,1\n")
    side = [{"roster": file, "weapon": {"family": "axe"}}]
    assert simlab.load({"system": "powerframe", "heroes": side, "villains": side}).heroes[0].weapon.family == "axe"
    file.write_text("name,combat,brawn,reflex,will\nA,99,99,99,99\n")
    side = [{"roster": file, "custom": True}]
    assert simlab.load({"system": "capes-vs-cloaks", "heroes": side, "villains": side}).heroes[0].will == 99


@pytest.mark.parametrize(("weights", "played"), [((0.25, 0.75), [0.25, 0.75]), ((120, 900), [None, None])])
def test_only_shares_are_weights(tmp_path, weights, played):
    (file := tmp_path / "a.csv").write_text("kind,weight\n" + "".join(f"henchman,{each}\n" for each in weights))
    unplayed = {} if played[0] else {"unplayed": "weight"}
    rows = read_roster({"roster": file, **unplayed}, load_setting(None), use="builds").rows
    assert [row.get("weight") for row in rows] == played


@pytest.mark.parametrize(("file", "words"), [("error", "holds the error #REF!"), ("formula", "with no saved result")])
def test_a_cell_with_no_value_is_refused_by_its_address(file, words):
    message = refusal(read_roster, {"roster": CASES / f"level-{file}.xlsx"}, load_setting(None))
    assert re.search(r"level: cell H\d holds", message) and words in message


def test_a_formula_with_a_saved_result_is_played_even_if_that_is_empty(d20):
    book = openpyxl.Workbook()
    for row in ["name", "health", "attack"], ["Rat", "=3+4", '=""']:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile("a.xlsx", "w") as new:
        for name in old.namelist():
            part = re.sub(rb"(<f>3\+4</f>)<v ?/?>(</v>)?", rb"\1<v>7</v>", old.read(name))
            new.writestr(name, part.replace(b'<c r="C2"', b'<c r="C2" t="str"'))
    assert read_roster({"roster": "a.xlsx"}, d20).rows == [{"name": "Rat", "health": 7}]


def test_sheets(d20):
    assert read_roster({"roster": CASES / "hidden-sheet.xlsx"}, load_setting(None)).rows[0]["name"] == "Nova"
    book = openpyxl.Workbook()
    for title, state in ("Old", "hidden"), ("Marsh", "visible"), ("Hills", "visible"):
        sheet = book.create_sheet(title)
        sheet.sheet_state = state
        sheet.append(["name", "health"])
        sheet.append([title, 5])
    book.save("a.xlsx")
    assert '"Marsh" and "Hills"\n    to pick one, put sheet = "Marsh"' in refusal(
        read_roster, {"roster": "a.xlsx"}, d20
    )
    for title in "Hills", "Old":
        assert read_roster({"roster": "a.xlsx", "sheet": title.lower()}, d20).rows[0]["name"] == title


def test_a_word_under_a_tables_heading_is_shown_its_own_column(tmp_path):
    (file := tmp_path / "a.csv").write_text("Name,Weapon,Melee\nA,Sword,2\n")
    setting, columns = load_setting({"system": "powerframe"}), {"Melee": "abilities.melee"}
    assert 'columns = {Melee = "abilities.melee"}' in refusal(read_roster, {"roster": file}, setting)
    assert 'Weapon = "weapon.family"}' in refusal(read_roster, {"roster": file, "columns": columns}, setting)
    rows = read_roster({"roster": file, "columns": columns | {"Weapon": "weapon.family"}}, setting).rows
    assert rows == [{"name": "A", "weapon.family": "Sword", "abilities.melee": 2}]
