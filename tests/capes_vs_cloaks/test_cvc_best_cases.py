"""No power is called weak before its best case is tried."""

import pandas as pd
import pytest

import simlab
from simlab.games.capes_vs_cloaks.studies.best_case import verdict


def test_flight_is_worthless_alone_and_good_with_phantasm_in_open_sky():
    table = simlab.best_case(picks=["flight", "Disguise"], precision=4)
    flight = table.iloc[0]
    assert (flight["verdict"], flight["partner"], flight["field"]) == ("sometimes good", "Phantasm", "open sky")
    assert abs(flight["usual"]) < 0.03 and flight["gain_low"] > 0.15
    assert "Flight is good when used" in simlab.findings(table)[1] and "not ranked" in simlab.findings(table)[-1]

    values = simlab.power_value(fields=["default field"], stat_points=False, precision=4)
    usual = values.query("power == 'Flight' and context != 'in the best build for it'")["gain"]
    assert flight["usual"] == pytest.approx(usual.mean()), "both sections give the same answer"


@pytest.mark.parametrize(
    ("usual", "best", "expected"),
    [
        ([6, 9, 20, 7], 30, "always good"),
        ([0, 9, 20, 7], 30, "usually good"),
        ([0, 0, 0, 0], 10, "sometimes good"),
        ([0, 0, 0, 6], 4, "sometimes good"),
        ([0, 0, 0, 0], 4, "too close to call"),
        ([0, 0, 0, 0], 2, "a trap"),
    ],
)
def test_a_trap_is_one_whose_best_case_is_clearly_poor(usual, best, expected):
    gains = pd.Series([*usual, best]) / 100
    rows = pd.DataFrame({"gain": gains, "gain_low": gains - 0.02, "gain_high": gains + 0.02})
    assert verdict(rows[:-1], rows.iloc[-1], 0.05) == expected


@pytest.mark.parametrize(("pick", "message"), [("Fligt", "did you mean Flight"), ("Disguise", "no combat rules")])
def test_a_pick_that_cannot_be_judged_is_refused(pick, message):
    with pytest.raises(simlab.InputError, match=message):
        simlab.best_case(picks=[pick])
