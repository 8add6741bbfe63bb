"""What a new power is worth: against a copy of a printed one, and for one that `auto` misplays."""

import pytest

import simlab
from simlab.cli import main

SMALL = {"contexts": ["in a duel"], "fields": ["close quarters"], "precision": 4}
IGNORED = ["Invulnerability", "Roll With the Punch", "Fly Back", "Force Field"]
PHANTASM = {"name": "Copy", "cost": 3, "range": 60, "roll": "save", "dice": "2d8", "ignores": IGNORED}


@pytest.mark.parametrize(("key", "written", "printed"), [("cost", 8, "3"), ("dice", "4d8", "2d8")])
def test_a_changed_copy_of_a_printed_power_matches_it_at_the_printed_value(key, written, printed):
    table = simlab.new_power({"powers": [PHANTASM | {key: written}]}, like="phantasm", **SMALL)
    leads = table[table["changed"] == key].set_index("value")["lead"]
    assert leads[printed] == 0
    as_written = table.loc[table["changed"] == "nothing", "lead"].item()
    assert as_written < -0.04 if key == "cost" else as_written > 0.04
    assert any(printed in text and "matches Phantasm" in text for text in simlab.findings(table))
    assert len(simlab.charts(table)) == 2


def test_a_power_that_auto_misplays_is_never_worth_less_than_nothing():
    shockwave = {"name": "Shockwave", "dice": "2d6", "roll": "aimed", "cost": 5, "range": 40, "area": 10}
    keys = {"contexts": ["as the villain"], "fields": ["default field"], "precision": 4}
    table = simlab.new_power({"powers": [shockwave]}, **keys)
    row = table[table["part"] == "one fight"].iloc[0]
    assert (row["gain"], row["play"]) == (0, "never using it")
    assert "leaving it unused" in " ".join(simlab.findings(table))


def test_a_power_that_wins_any_duel_ranks_first():
    bane = {"name": "Doom", "roll": "none", "range": 60, "lasting": {"rounds": 9, "damage": 200}}
    table = simlab.new_power({"powers": [bane]}, **SMALL)
    row = table[table["part"] == "one fight"].iloc[0]
    assert row["score"] > 0.9 and row["play"] != "never using it"
    assert "the best of the rest" in simlab.findings(table)[0]


@pytest.mark.parametrize(
    ("powers", "options", "message"),
    [
        ("[]", [], "add a [[powers]] table"),
        ('[{name="A", healing=1}, {name="B", healing=2}]', [], "adds A and B"),
        ('[{name="A", healing=1}]', ["--like", "Fantasm"], "Phantasm"),
        ('[{name="A", healing="x"}]', [], "healing"),
    ],
)
def test_the_command_names_the_file_and_the_fix(tmp_path, capsys, powers, options, message):
    (file := tmp_path / "mine.toml").write_text(f"powers = {powers}")
    with pytest.raises(SystemExit):
        main(["power", str(file), "--out", str(tmp_path / "out"), *options])
    assert message in (said := capsys.readouterr().err) and "mine.toml" in said
