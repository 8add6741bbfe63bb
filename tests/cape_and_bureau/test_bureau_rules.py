"""Single adventures with loaded dice, the limits, and what is refused or noted."""

from unittest import mock

import pytest

import simlab
from simlab.cli import main
from simlab.engine.playthrough import interpret
from simlab.files import to_toml
from simlab.games.cape_and_bureau.rules import rolls, state


def adventure(*heroes, **keys):
    return {"system": "cape-and-bureau", "heroes": list(heroes), **keys}


def loaded(table, *faces):
    """The replay when each seat always rolls the same: its Action dice, and last its Intel die."""

    def die(seat, purpose, sides):
        *action, intel = faces[seat]
        by_purpose = {state.INTEL_DIE: intel, **dict(enumerate(action, state.ACTION_DIE))}
        return by_purpose.get(purpose, 1)

    with mock.patch.multiple(rolls, die=die, moment=lambda luck, round_number, seat, beat: seat):
        return simlab.replay(table)


def rounds_with(replay, words):
    return replay["round"][replay["text"].str.contains(words, regex=False)].tolist()


def test_the_books_example_of_working_together():
    together = {"team_up_percent": 100}
    table = adventure({"name": "A", "tactics": together}, {"name": "B", "tactics": together}, acts=1, rolls_per_act=1)
    assert loaded(table, (6, 4, 5, 8), (3, 3, 2, 2))["text"].tolist()[1:-2] == [
        "A earns 3 dice at Drive 5, and rolls [6, 4, 5]: 2 successes.",
        "  Intel die 8: no match.",
        "B earns 3 dice at Drive 5, and rolls [3, 3, 2]: 0 successes.",
        "  Intel die 2: a match, and Intel.",
        "  Drive falls to 4.",
        "2 heroes work together, and pool 2: a clean success.",
    ]


def test_drive_caps_the_dice_and_a_die_left_unrolled_gives_no_intel():
    replay = loaded(adventure({"dice": 4}), (1, 2, 3, 4, 4))
    assert [rounds_with(replay, dice) for dice in ("[1, 2, 3, 4]", "[1, 2, 3]", "[1]")] == [[1, 2], [3], [5]]
    assert rounds_with(replay, "a match") == [1, 2]


@pytest.mark.parametrize(("rolls_per_act", "ending"), [(4, "heroes win in round 4"), (5, "villains win in round 5")])
def test_running_out_on_the_very_last_roll_fails(rolls_per_act, ending):
    replay = loaded(adventure({"count": 2}, acts=1, rolls_per_act=rolls_per_act), (1, 9), (1, 9))
    assert ending in replay["text"].iloc[-1]


def test_a_hero_who_is_out_rolls_no_more_and_one_is_enough_to_last():
    replay = loaded(adventure({"name": "A"}, {"name": "B"}), (1, 9), (5, 9))
    assert rounds_with(replay, "A earns") == [1, 2, 3, 4, 5]
    assert rounds_with(replay, "has lasted") == [12]


@pytest.mark.parametrize(
    ("tactics", "rulings", "rests"),
    [
        ({}, {}, []),
        ("auto", {}, [5, 9]),
        ({"rest_at": 2}, {}, [4, 7, 10]),
        ({"rest_at": 2}, {"rests_within_acts": False}, [5, 9]),
        ({"rest_before_act": 2}, {}, [5]),
        ({"rest_at": 0}, {}, []),
    ],
)
def test_when_a_hero_who_always_fails_rests(tactics, rulings, rests):
    assert rounds_with(loaded(adventure({"tactics": tactics}, rulings=rulings), (1, 9)), "worsens") == rests


def test_nobody_rests_at_full_drive():
    assert not rounds_with(loaded(adventure({"tactics": {"rest_before_act": 2}}), (5, 9)), "worsens")


def test_the_largest_numbers_fit_16_bits():
    rules = {"full_drive": 100, "drive_lost": 100, "most_dice": 15, "action_die": 100, "success_from": 1}
    crowd = adventure(
        {"count": 120, "dice": [15] * 1_000, "tactics": "auto"},
        acts=1,
        rolls_per_act=[1] * 31 + [200],
        rules=rules,
        rulings={"rests_within_acts": False},
    )
    counts = interpret(simlab.load(crowd).lineup.matchups, range(1), tallies=True)
    assert counts.outcomes.tolist() == [[1, 0, 0]]
    longest = simlab.fight(adventure({"dice": 15}, acts=50, rolls_per_act=200, rules=rules), 64, threads=1)
    assert longest.counts.lengths[10_000] == 64
    assert longest.fighters.loc[0, ["extra", "act 50 extra", "act 50 drive"]].tolist() == [10_000, 200, 100]


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (adventure(), "add a [[heroes]] table"),
        (adventure({}, villains=[{}]), 'unknown key "villains"'),
        (adventure({"name": "A", "dice": 6}), "heroes #1 (A), dice: got 6; give at most 5"),
        (adventure({"dice": [3, 0]}), "dice: got 0; give a whole number from 1 to 5"),
        (adventure({"dice": True}), "dice: got true"),
        (adventure({"dice": []}), "dice: it lists 0 numbers"),
        (adventure({}, rolls_per_act="4"), 'rolls_per_act: got "4"'),
        (adventure({}, rolls_per_act=201), "from 1 to 200"),
        (adventure({}, rolls_per_act=[3] * 33), "give from 1 to 32"),
        (adventure({}, acts=51), "acts: got 51; give at most 50"),
        (adventure({"tactics": "autp"}), "did you mean auto?"),
        (adventure({"tactics": {"rest_at": 5}}), "rest_at: got 5; give less than full Drive"),
        (adventure({"tactics": {"rest_before_act": 4}}), "there is no act 4"),
        (adventure({}, rules={"success_from": 7}), "success_from is 7, and action_die only 6"),
        (adventure({}, rules={"clean_from": 4}), "clean_from is 4, and extra_from only 3"),
    ],
)
def test_refusals(table, words):
    with pytest.raises(simlab.InputError) as refusal:
        simlab.load(table)
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (adventure({"tactics": {"team_up_percent": 50}}, {}), "nobody works together"),
        (adventure({}, rulings={"whole_team_rests": False}), "whole_team_rests changes nothing"),
        (adventure({"count": 2, "tactics": "auto"}), "Each rest lets the situation worsen"),
    ],
)
def test_notes(table, words):
    (note,) = simlab.load(table).lineup.notes
    assert words in note


def test_a_fight_is_printed_act_by_act(tmp_path, capsys):
    file = tmp_path / "sure.toml"
    file.write_text(to_toml(adventure({"dice": 2}, acts=2, rules={"success_from": 1})))
    main(["fight", str(file), "--fights", "100", "--threads", "1"])
    header, _, last = (line.split() for line in capsys.readouterr().out.strip().splitlines()[-3:])
    assert last[:3] == ["Hero", "act", "2"]
    assert {"Clean": "4.00", "Bad": "0.00", "Drive": "5.00"}.items() < dict(
        zip(header[2:], last[3:], strict=True)
    ).items()
