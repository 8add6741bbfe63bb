"""Rosters, as spreadsheets save them and people type them."""

import csv
import io

import openpyxl
import pandas as pd
import pytest

import simlab
from simlab.errors import InputError
from simlab.games.loading import load_setting
from simlab.games.rosters import csv_bytes, read_rows, records

SETTING = load_setting(None)
HEADER = ["name", "combat", "brawn", "reflex", "will", "power 1", "power 2", "level", "advances"]
ROWS = [
    ["Zoë", 60, 50, 40, 40, "Flight", "Super-Stat (Combat)", 2, "Blast, stats"],
    ["Nova", 10, 60, 60, 60, "Phantasm", "Blink", "", ""],
]
NAMES = ["None", "NA", "nan", "007", "TRUE", "1.50", "=1+1", "'=1", "-", "@home", "影 Zoë", 'The "Ace", Jr.', "a+AOk-b"]


def characters(rows=ROWS, header=HEADER):
    return [{key: cell for key, cell in zip(header, row, strict=True) if cell != ""} for row in rows]


def named(*names):
    return [[name, *ROWS[1][1:]] for name in names]


def text(rows=(HEADER, *ROWS), **dialect):
    csv.writer(out := io.StringIO(), **dialect).writerows(rows)
    return out.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, name="party.csv", setting=SETTING):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_rows(name, setting, tmp_path)

    return read


def problems(read, *arguments):
    with pytest.raises(InputError) as refusal:
        read(*arguments)
    return [str(problem).split(": ", 1)[1] for problem in refusal.value.problems]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_separators_and_encodings(read, separator, encoding):
    assert read(text(delimiter=separator).encode(encoding)) == characters()


SAVINGS = {
    "LF": text(lineterminator="\n"),
    "CR": text(lineterminator="\r"),
    "no last newline": text().rstrip(),
    "all quoted": text(quoting=csv.QUOTE_ALL),
    "a sep line": "sep=;\r\n" + text(delimiter=";"),
    "header case and spaces": text([[f" {name.upper().replace(' ', '')} " for name in HEADER], *ROWS]),
    "underscores": text([[name.replace(" ", "_") for name in HEADER], *ROWS]),
    "empty rows": text([[], HEADER, [""] * 9, ROWS[0], [], [" "], ROWS[1], [""] * 9]),
    "title rows": text([["Our party; name, level"], ["Saved", "May"], [], HEADER, *ROWS]),
    "a repeated header": text([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "empty columns": text([["", *row, "", ""] for row in (HEADER, *ROWS)]),
    "short rows": text([HEADER, ROWS[0], ROWS[1][:7]]),
    "60.0": text().replace("60", "60.0").replace("40", "40.00"),
    "6.0E+01": text().replace("60", "6.0E+01"),
    "+60 (base)": text().replace("60", "+60 (base)"),
    "60,0": text(delimiter=";").replace("60", "60,0"),
    "spaces after commas": text().replace(",", ", "),
    "no-break spaces": text().replace("60", "60\xa0").replace("Stat (", "Stat\xa0("),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_ways_of_saving(read, saving, caplog):
    assert read(SAVINGS[saving]) == characters()
    assert "not played:" not in caplog.text


def test_a_workbook(read):
    rows = [["Our party"], [], ["", *HEADER], *(["", *row] for row in ROWS)]
    assert read(workbook([["Notes"], ["name", "level"]], rows), "party.XLSX") == characters()
    assert problems(read, workbook([[], HEADER, ["A", 60.5, *ROWS[0][2:]]]), "a.xlsx")[0].startswith(
        "row 3 (A), combat"
    )


def test_a_cell_merged_over_two_rows_counts_for_both(read):
    book = openpyxl.load_workbook(io.BytesIO(workbook([HEADER[:8], *(row[:8] for row in ROWS)])))
    book.worksheets[1].merge_cells("H2:H3")
    book.save(out := io.BytesIO())
    assert [row["level"] for row in read(out.getvalue(), "party.xlsx")] == [2, 2]


def test_two_sheets_of_characters_are_refused_even_if_one_has_more_columns(read):
    sheets = workbook([HEADER, *ROWS], [HEADER[:7], ROWS[1][:7]])
    assert "more than one sheet" in problems(read, sheets, "party.xlsx")[0]


@pytest.mark.parametrize(("heading", "called"), [("Notes", "Notes"), ("", "number 10")])
def test_another_column_is_left_out_and_mentioned(read, caplog, heading, called):
    assert read(text([[*HEADER, heading], [*ROWS[0], 'two\nlines; "odd", too'], [*ROWS[1], ""]])) == characters()
    assert f"not played: {called}" in caplog.text


@pytest.mark.parametrize("name", ["Zoë", "Señor", "Æon", "Éa", "Þór", "Ça", "Ñu", "Œil", "O\u2019Neil"])
def test_one_short_western_name(read, name):
    assert read(text([HEADER, *named(name)]).encode("cp1252"))[0]["name"] == name


@pytest.mark.parametrize(
    ("name", "encoding"), [("Иван", "cp1251"), ("Dvořák", "cp1250"), ("影", "cp932"), ("Zoë", "mac_roman")]
)
def test_another_code_page_is_never_misread_in_silence(read, caplog, name, encoding):
    found = read(text([HEADER, *named(name)]).encode(encoding))[0]["name"]
    assert found != name and "CSV UTF-8" in caplog.text


def test_names_stay_as_they_are(read):
    rows = named(*NAMES)
    assert read(csv_bytes(pd.DataFrame(rows, columns=HEADER))) == characters(rows)
    rows = named(*(name for name in NAMES if name != "'=1"))
    assert read(text([HEADER, *rows])) == read(workbook([HEADER, *rows]), "party.xlsx") == characters(rows)


def test_no_written_cell_is_a_formula():
    table = pd.DataFrame({"=foe": pd.Categorical(["=1+1", "+1", "-1", "@a"]), "gain": [-1.5, 0, 1, 2]})
    assert csv_bytes(table) == b"'=foe,gain\n'=1+1,-1.5\n'+1,0\n'-1,1\n'@a,2\n"


def test_all_bad_cells_are_named_at_once(read):
    rows = [
        ["Party"],
        [*HEADER, "never", "tactics"],
        ["A", "sixty", 50.5, 40, "", "Flite", "Disgiuse", -1, "Blats", "Grap", "atuo"],
        [],
        [*ROWS[0], "", ""],
        ["B", 65, *ROWS[1][2:]],
        ["C", *ROWS[1][1:], "", "", "extra"],
        ["D\nE", "TRUE", "1.000", "1e2", *ROWS[1][4:]],
    ]
    found = problems(read, text(rows))
    columns = "combat", "brawn", "will", "power 1", "power 2", "never", "tactics", "level", "advances"
    assert sorted(problem.split(":")[0] for problem in found) == sorted(
        [
            *(f"row 3 (A), {column}" for column in columns),
            "row 6 (B)",
            "row 7",
            *(f"row 8 (D\nE), {column}" for column in ("combat", "brawn", "reflex", "name")),
        ]
    )
    assert "did you mean Disguise?" in "".join(found[:9]) and "add up to 245, not 190" in found[9]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "no row names the columns"),
        (text(ROWS), "no row names the columns"),
        (text([HEADER]), "0 characters"),
        (text().replace("level", "levle"), 'columns = {levle = "level"}'),
        (text().replace("power 1", "powers"), 'columns = {powers = "power 1"}'),
        (text().replace("level", "Combat"), "two columns are called combat"),
        (text().replace("will", "mana"), 'no column for will, but "mana" may hold it'),
        (text().replace("power 1", "notes"), 'if "notes" is power 1'),
        (text([HEADER[:4], ROWS[0][:4]]), "there is no column will"),
        (text([[*HEADER, "notes"]]) + 'A,60,50,40,40,Flight,Blink,,,"oops\n' + text(ROWS[1:]), "row 2: a cell starts"),
        (workbook([HEADER, *ROWS]), "save it again as CSV UTF-8"),
    ],
    ids=lambda each: each[:30] if isinstance(each, str) else "xlsx",
)
def test_a_file_that_is_refused(read, content, words):
    assert words in "\n".join(problems(read, content))


def test_a_file_that_cant_be_opened(read, tmp_path):
    assert "not a workbook" in problems(read, text(), "party.xlsx")[0]
    for path in "missing.csv", "missing.xlsx", ".", "a\0b", 3:
        with pytest.raises(InputError, match=r"check the path|give a file in quotes"):
            read_rows(path, SETTING, tmp_path)


@pytest.mark.parametrize("recipe", [{}, {"kind": "uniform", "level": 4}, {"level": 2, "advances": "strong"}])
def test_generated_builds_read_back_unchanged(read, recipe):
    setting = load_setting({"powers": [{"name": "=Zap+|影", "dice": "2d6", "roll": "aimed"}]})
    builds = simlab.builds(200, setting=setting, **recipe)
    assert read(csv_bytes(builds), setting=setting) == records(builds)


def test_a_roster_is_a_side_of_a_scenario(tmp_path):
    (tmp_path / "party.csv").write_text(text(), "utf-8", newline="")
    zoe = {"name": "Zoë", "combat": 60, "brawn": 50, "reflex": 40, "will": 40, "level": 2}
    zoe |= {"powers": ["Flight", "Super-Stat (Combat)"], "advances": ["Blast", "stats"]}
    nova = {"name": "Nova", "combat": 10, "brawn": 60, "reflex": 60, "will": 60, "powers": ["Phantasm", "Blink"]}
    foes = [each | {"count": 2, "tactics": "casual"} for each in (zoe, nova)]
    for key, typed in ("villains", {"villains": foes}), ("encounters.villains", {"encounters": [{"villains": foes}]}):
        file = tmp_path / "fight.toml"
        file.write_text(
            'system = "capes-vs-cloaks"\nheroes = "party.csv"\n'
            + "[[encounters]]\n" * ("encounters" in typed)
            + f'[[{key}]]\nroster = "party.csv"\ncount = 2\ntactics = "casual"\n'
        )
        expected = simlab.load({"system": "capes-vs-cloaks", "heroes": [zoe, nova], **typed})
        assert simlab.load(file).model_dump() == expected.model_dump()


def test_a_bad_side_names_both_files(tmp_path):
    (tmp_path / "party.csv").write_text(text().replace("Blink", "Blonk"), "utf-8", newline="")
    (tmp_path / "fight.toml").write_text('system = "capes-vs-cloaks"\nheroes = "party.csv"')
    with pytest.raises(InputError, match=r"fight.toml: heroes: party.csv: row 3 \(Nova\), power 2"):
        simlab.load(tmp_path / "fight.toml")
