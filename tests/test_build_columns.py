"""Builds in columns: a table and a scenario give the same sheets and refusals, whatever form the cells have."""

import numpy as np
import pandas as pd
import pytest
from helpers.capes import scenario
from pydantic import field_validator

import simlab
from simlab.engine.records import Record, unpack
from simlab.errors import InputError
from simlab.files import Model
from simlab.games import kit
from simlab.games.loading import load_setting
from simlab.games.tables import records

NOVA = {"combat": 60, "brawn": 50, "reflex": 40, "will": 40, "powers": ["Flight", "Blink"]}


def packed(setting, table):
    table = pd.DataFrame(table)
    return setting.sheets(table, villains=False, foes=np.ones(len(table), np.int64))


def refusals(setting, table):
    with pytest.raises(InputError) as error:
        packed(setting, table)
    return list(map(str, error.value.problems))


@pytest.mark.parametrize(
    ("system", "recipe"),
    [
        ("capes-vs-cloaks", {"kind": "uniform", "level": 3}),
        ("carpg", {"milestones": 4}),
        ("carpg", {"kind": "enemy"}),
        ("powerframe", {"kind": "any", "points": 14}),
        ("cape-and-bureau", {"dice": [1, 3, 5]}),
    ],
)
def test_a_sheet_is_the_same_alone_in_a_scenario_and_in_any_kind_of_column(system, recipe):
    setting = load_setting({"system": system})
    builds = simlab.builds(40, setting=setting, **recipe).reset_index(drop=True)
    together, entries = packed(setting, builds), list(map(setting.to_entry, records(builds)))
    assert len(np.unique(together, axis=0)) > 10
    assert (together == np.vstack([packed(setting, builds[k : k + 1]) for k in range(40)])).all()
    for kind in object, str, "category":
        assert (packed(setting, builds.astype(kind)) == together).all(), kind
    assert (packed(setting, builds.convert_dtypes().rename(columns=str.upper)) == together).all()
    sides = {"heroes": entries} | ({"villains": entries[:1]} if setting.villain else {})
    assert (simlab.load({"system": system, **sides}).lineup.matchups.sheets[:40] == together).all()


class Sheet(Record):
    health: int
    brave: bool


class Gear(Model):
    damage: int = kit.number(1, "Damage", 1, 9)


class Entry(kit.Entry):
    health: int = kit.number(5, "Health", 1, 20)
    brave: bool = False
    gear: Gear = Gear()
    marks: list[int] = []  # noqa: RUF012

    @property
    def might(self):
        return self.health * self.gear.damage


class ByName(kit.Setting):
    hero = villain = Entry
    ruleset = type("Ruleset", (), {"sheet": Sheet})
    book = longest = lambda self: None


class ByEntry(ByName):
    def sheet(self, entry):
        if entry.gear.damage > entry.health:
            raise InputError(f"got {entry.gear.damage}", fix=f"give at most {entry.health}", place="gear")
        return dict(entry) | {"health": entry.health + entry.gear.damage}


class ByColumns(ByName):
    def sheet_columns(self, builds):
        health, damage = builds["health"], builds["gear.damage"]
        builds.refuse(damage > health, t"got {damage}", t"give at most {health}", "gear")
        return {"health": health + damage, "brave": builds["brave"]}


def test_without_arithmetic_a_field_is_the_key_of_its_name():
    sheets = packed(ByName(system="x"), [{"health": 7}, {"brave": True}])
    assert unpack(Sheet, sheets, "health").tolist() == [7, 5] and unpack(Sheet, sheets, "brave").tolist() == [0, 1]


@pytest.mark.parametrize("setting", [ByEntry(system="x"), ByColumns(system="x")], ids=["by entry", "by columns"])
def test_both_ways_to_state_a_sheet(setting):
    rows = [{"health": 7, "marks": "[1]"}, {"gear.damage": 3, "marks": "[1, 2]"}, {"gear": "{ damage = 4 }"}]
    assert unpack(Sheet, packed(setting, rows), "health").tolist() == [8, 8, 9]
    assert unpack(Sheet, packed(setting, rows[:2]), "health").tolist() == [8, 8]
    assert refusals(setting, [{}, {"name": "Ann", "gear.damage": 6}, {"health": 2, "gear.damage": 3}]) == [
        "row 2 (Ann), gear: got 6; give at most 5",
        "row 3, gear: got 3; give at most 2",
    ]
    assert refusals(setting, [{"health": 1}, {"health": True, "gear.damage": 10}, {"health": 21}]) == [
        "row 2, health: got true; give a whole number, without quotes or a decimal point",
        "row 2, gear, damage: got 10; give at most 9",
        "row 3, health: got 21; give at most 20",
    ]
    assert refusals(setting, [{"helth": 3}]) == ['unknown column "helth"; did you mean health?']
    assert "did you mean damage?" in refusals(setting, [{"gear.damge": 3}])[0]
    assert refusals(setting, {"health": [-(2**63), 2**63 - 1]})[1].endswith("give at most 20")


def test_a_whole_table_and_a_property_have_each_rows_values():
    class Setting(ByName):
        def sheet_columns(self, builds):
            return {
                "health": builds["might"] + builds.map(lambda gear: gear.damage, "gear"),
                "brave": builds.given("gear"),
            }

    sheets = packed(Setting(system="x"), [{"health": 7}, {"gear.damage": 3}])
    assert unpack(Sheet, sheets, "health").tolist() == [8, 18] and unpack(Sheet, sheets, "brave").tolist() == [0, 1]


def test_an_entrys_own_validators_hold_for_a_table():
    class Even(Entry):
        @field_validator("health")
        @classmethod
        def _even(cls, health):
            if health % 2:
                raise InputError("it is odd")
            return health

    class Setting(ByName):
        hero = Even

    assert refusals(Setting(system="x"), {"health": [2, 3, 4]}) == ["row 2, health: it is odd"]


def test_a_category_that_no_row_has_is_not_looked_at():
    builds = pd.DataFrame({"weapon.weight": pd.Categorical(["light"], ["hevy", "light"])})
    setting = load_setting({"system": "carpg"})
    assert (packed(setting, builds) == packed(setting, builds.astype(str))).all()


def sheet_of(hero, **keys):
    return simlab.load(scenario(hero, NOVA, **keys)).lineup.matchups.sheets[0].tolist()


def test_all_of_one_advance_stops_at_the_cap_in_a_scenario_as_in_a_table():
    rules, row = {"max_upgrades_per_power": 1}, {"level": 3, "advances": "all Blast"}
    setting = load_setting({"rules": rules})
    listed = sheet_of(NOVA | {"level": 3, "advances": ["Blast", "stats", "stats"]}, rules=rules)
    assert sheet_of(NOVA | setting.to_entry(row), rules=rules) == listed
    assert packed(setting, [setting.to_row(NOVA) | row])[0].tolist() == listed


def test_a_power_whose_name_starts_with_all_is_that_power():
    def with_power(name):
        power = {"name": name, "dice": "1d6", "roll": "aimed", "upgrade": {"dice": 1}}
        return sheet_of(NOVA | {"powers": [name, "Blink"], "level": 1, "advances": [name]}, powers=[power])

    assert with_power("All Blast") == with_power("Zap")
