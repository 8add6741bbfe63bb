"""Scenario files: what is refused, in what words, and what is accepted."""

import pytest
from helpers.capes import fighter, scenario

import simlab
from simlab.cli import main
from simlab.errors import InputError
from simlab.files import to_toml

NOVA = {"name": "Nova", "combat": 60, "brawn": 50, "reflex": 40, "will": 40, "powers": ["Flight", "Blink"]}
DUEL = scenario(NOVA, {"kind": "henchman"})


def refusal(source):
    with pytest.raises(InputError) as error:
        simlab.load(source)
    return str(error.value)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"powers": ["Disgiuse", "Blink"]}, "did you mean Disguise?"),
        ({"combat": 65}, "the stats add up to 195, not 190"),
        ({"combat": 5, "brawn": 105}, "combat is 5; keep it from 10 to 100"),
        ({"combta": 1}, "did you mean combat?"),
        ({"combat": "60"}, 'combat: got "60"; give a whole number'),
        ({"combat": True}, "combat: got true; give a whole number"),
        ({"combat": None}, "combat is missing"),
        ({"powers": ["Flight", "flight"]}, "repeats a power"),
        ({"powers": ["Flight"]}, "pick exactly 2"),
        ({"powers": ["Flight", "Super-Stat"]}, "needs its stat"),
        ({"powers": "Flight"}, "a list in square brackets"),
        ({"level": 2, "advances": ["Blast"]}, "one for each Level"),
        ({"level": 1, "advances": ["Phantasm"]}, "it doesn't have Phantasm"),
        ({"level": 101}, "at most 100"),
        ({"count": 0}, "at least 1"),
        ({"count": 10**9}, "at most 120"),
        ({"custom": True, "brawn": 5_001}, "at most 5,000"),
        ({"never": ["Grap"]}, "did you mean Grab?"),
        ({"tactics": "atuo"}, "did you mean auto?"),
        ({"tactics": {"actions": ["Blats"]}}, "did you mean Blast?"),
        ({"tactics": {"target": "weakets"}}, "did you mean weakest?"),
        ({"tactics": ["Blast"]}, "give a table: a [heading], or { key = value }"),
        ({"push": True}, "it belongs under tactics"),
        ({"distance": 0}, "it belongs at the top of the file"),
        ({"kind": "henchman"}, "a henchman has no combat"),
    ],
)
def test_a_bad_fighter_is_named_with_the_fix(change, words):
    message = refusal(DUEL | {"heroes": [NOVA | change]})
    assert message.startswith("heroes #1 (Nova)") and words in message


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"system": "capes-v-cloaks"}, "did you mean capes-vs-cloaks?"),
        ({"rules": 3}, "rules: got 3; give a table"),
        ({"auto": "yes"}, 'auto: got "yes"; give a table'),
        ({"villains": []}, "villains: there are none"),
        ({"heroes": NOVA}, "double brackets"),
        ({"heroes": [NOVA | {"count": 120}]}, "there are 121 fighters"),
        ({"round_limit": 10_001}, "at most 10,000"),
        ({"distance": 121}, "raise length"),
        ({"rules": {"toughnes_per_level": 1}}, "did you mean toughness_per_level?"),
        ({"rules": {"knockout_damage": "hit"}}, "it belongs under rulings"),
        ({"rulings": {"hurl_ends_hold": 1}}, "give true or false"),
        ({"encounters": [{"villains": [NOVA]}]}, "list them under each one"),
        ({"rules": {"hp_per_level": 1_000}, "heroes": [NOVA | {"level": 10}]}, "the limit is 10,000"),
    ],
)
def test_a_bad_scenario(change, words):
    assert words in refusal(DUEL | change)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "system is missing"),
        ("system = “capes”".encode(), "straight quotes"),
        (to_toml(DUEL).encode("utf-16"), "save it again with the encoding UTF-8"),
        (b"a = " + b"[" * 100_000, "not valid TOML"),
        (b"#" * 1_000_001, "over 1,000,000 bytes"),
        (None, "check the path"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_the_command_refuses_a_bad_file_without_a_traceback(content, words, tmp_path, capsys):
    if content is not None:
        (tmp_path / "bad.toml").write_bytes(content)
    with pytest.raises(SystemExit) as stop:
        main(["fight", str(tmp_path / "bad.toml")])
    printed, message = capsys.readouterr()
    assert stop.value.code == 2 and not printed and "bad.toml: " in message and words in message


def test_a_bom_crlf_any_case_and_any_names_are_accepted(tmp_path):
    plain = scenario(fighter("Force Field", "Blast", powers=["Force Field"], count=2), fighter("Blast"))
    text = to_toml(plain).replace("Force Field", "FORCE field").replace("Blast", "blast").replace("combat", "Combat")
    text = text.replace("count = 2", 'count = 2\nname = "影 Zoë"').replace("\n", "\r\n")
    (tmp_path / "odd.toml").write_bytes(text.encode("utf-8-sig"))
    odd, usual = simlab.load(tmp_path / "odd.toml").lineup, simlab.load(plain).lineup
    assert odd.names == ["影 Zoë 1", "影 Zoë 2", "Villain"] and (odd.matchups.sheets == usual.matchups.sheets).all()
