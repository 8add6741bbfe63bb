"""No power is called weak before its best case is tried."""

import pandas as pd
import pytest

import simlab
from simlab.games.capes_vs_cloaks.studies.best_case import verdict

ROUGH = {"precision": 6}


@pytest.fixture(scope="module")
def cases():
    nothing = {"name": "Shrug", "cost": 900, "range": 5, "roll": "aimed", "dice": "1d2"}
    setting = {"powers": [nothing]}
    return simlab.study("best-case", setting, **{"powers": ["Flight", "Mind Push", "Shrug"]}, **ROUGH).set_index("power")
