"""The kinds of study, by the names that study files give them. Each is imported only when it is used."""

import pkgutil
from collections.abc import Mapping
from typing import Any

from simlab.errors import InputError, at, choose
from simlab.files import lower_keys, validate
from simlab.games.contract import Game
from simlab.studies.study import Study

KINDS = {
    "claims": "simlab.studies.claims:Claims",
    "sweep": "simlab.studies.sweep:Sweep",
    "worth": "simlab.studies.worth:Worth",
    "compare": "simlab.studies.compare:Compare",
    "tournament": "simlab.studies.tournament:Tournament",
    "level-gap": "simlab.studies.capes_vs_cloaks.level_gap:LevelGap",
    "henchmen": "simlab.studies.capes_vs_cloaks.henchmen:Henchmen",
    "power-value": "simlab.studies.capes_vs_cloaks.power_value:PowerValue",
    "power-pairs": "simlab.studies.capes_vs_cloaks.power_value:PowerPairs",
    "upgrade-value": "simlab.studies.capes_vs_cloaks.power_value:UpgradeValue",
    "stat-value": "simlab.studies.capes_vs_cloaks.stat_value:StatValue",
    "sensitivity": "simlab.studies.capes_vs_cloaks.sensitivity:Sensitivity",
    "acts": "simlab.studies.cape_and_bureau.acts:Acts",
}


def read_study(
    table: Mapping[str, Any], game: Game, kinds: Mapping[str, str] = KINDS, as_target: bool = False
) -> tuple[str, Study]:
    table = lower_keys(table)
    if "kind" not in table:
        raise InputError(
            "kind is missing", fix=f"""add a line such as kind = "sweep". The kinds are {", ".join(kinds)}"""
        )
    with at("kind"):
        kind = choose(table.pop("kind"), kinds, "a kind of study")
    model: type[Study] = pkgutil.resolve_name(kinds[kind])
    if model.only_for not in (None, game.system):
        raise InputError(
            f"{kind} is a study of {model.only_for} alone", fix=f"for {game.system}, use a sweep", place="kind"
        )
    return kind, validate(model, model.as_target | table if as_target else table)
