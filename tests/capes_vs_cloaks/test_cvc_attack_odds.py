"""The table of attacks, against odds worked out from the book; and a GM's tables on the command line."""

import json

import icepool
import pandas as pd
import pytest

import simlab
from simlab.cli import main

SCENARIO = """
system = "capes-vs-cloaks"
heroes = [{ name="Ace", count=2, combat=60, brawn=50, reflex=40, will=40, powers=["Phantasm"], custom=true }]
[[villains]]
name = "Eel"
combat = 30
brawn = 50
reflex = 70
will = 25
level = 1
advances = ["Blast"]
custom = true
"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    (path := tmp_path_factory.mktemp("odds") / "fight.toml").write_text(SCENARIO)
    return path


def test_hits_and_damage_are_the_books(file):
    result, rules = simlab.fight(file, 10), simlab.load(file).rules
    attacks = result.attacks.set_index(["attacker", "attack"])
    assert set(attacks["target"]) == {"Eel", "Ace 1"}
    saves = (25 + rules.resolve_per_level) / 100
    exact = {("Ace 1", "Blast"): 0.6**2, ("Ace 1", "Phantasm"): 1 - saves, ("Eel", "Punch"): 0.3**2}
    assert {key: attacks.loc[key, "hit"] for key in exact} == pytest.approx(exact, abs=0.002)
    assert attacks.loc["Eel", "Grab"][["damage", "median"]].isna().all()

    def dealt(rolled):
        damage = max(rolled - rules.toughness_per_level, rules.min_damage)
        if damage >= rules.crash_threshold:
            return damage + rules.crash_damage
        return damage + (rules.fly_back_damage if damage >= rules.fly_back_threshold else 0)

    blast = (2 @ icepool.d8).map(dealt)
    spread = result.damage.query("attacker == 'Ace 1' and attack == 'Blast'").set_index("damage")["rate"]
    assert spread.to_dict() == pytest.approx({n: float(blast.probability(n)) for n in blast}, abs=0.003)
    row = attacks.loc["Ace 1", "Blast"]
    assert row["damage"] == pytest.approx(float(blast.mean()), abs=0.05)
    assert (row["least"], row["most"]) == (blast.min_outcome(), blast.max_outcome())


def test_the_terminal_json_and_csv_agree(file, tmp_path, capsys):
    main(["fight", str(file), "--fights", "500", "--json", "--csv", str(tmp_path / "out")])
    told = json.loads(capsys.readouterr().out)
    for table, column in {"downs": "rate", "downs_by_round": "rate", "after_win": "hp", "attacks": "hit"}.items():
        saved = pd.read_csv(tmp_path / "out" / f"{table.replace('_', '-')}.csv")
        assert saved[column].tolist() == pytest.approx([row[column] for row in told[table]])
    main(["fight", str(file), "--fights", "500"])
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["Any", "hero", f"{told['downs'][0]['rate']:.1%}"] in [line[:3] for line in lines]
    assert ["Ace", "1", "Blast", "Eel", "36%"] in [line[:5] for line in lines]
    with pytest.raises(SystemExit):
        main(["fight", str(file), "--csv", str(tmp_path / "out")])
    assert "exists already" in capsys.readouterr().err


def test_a_picked_replay_says_its_number(file, capsys):
    main(["replay", str(file), "--fight", "loss"])
    first, rest = capsys.readouterr().out.split("\n\n", 1)
    main(["replay", str(file), "--fight", first.split("number ")[1].split()[0]])
    assert rest == capsys.readouterr().out and "The villains win" in rest
