"""Simple ways to play a fighter, for the search for better tactics to try."""

import itertools
from collections.abc import Mapping
from typing import Any

from simlab.errors import folded
from simlab.games.capes_vs_cloaks.builds.tactics import BEST_ATTACK
from simlab.games.capes_vs_cloaks.rules.actions import Effect
from simlab.games.capes_vs_cloaks.setting import Setting


def scripts(fighter: Mapping[str, Any], scenario: Setting) -> list[Any]:
    picks = {folded(name) for name in fighter.get("powers", [])}
    owned = [power for power in scenario.catalog if folded(power.name) in picks]
    helpers = [power.name for power in owned if power.is_action and power.effect != Effect.DAMAGE]
    attacks = [[BEST_ATTACK], *([power.name, BEST_ATTACK] for power in owned if power.effect == Effect.DAMAGE)]
    lists = [
        [*opening, *attack]
        for opening in ([], ["Dodge"], ["Grab"], *([name] for name in helpers))
        for attack in attacks
    ]
    places: list[dict[str, int]] = [{}]
    if scenario.distance:
        places += [{"keep_distance": scenario.rules.blast_range}]
        if any(power.effect == Effect.FLIGHT for power in owned):
            places += [{"keep_height": scenario.ceiling}]
    return [
        {"actions": actions, "push": push, "roll_with_punch": rolls, **place}
        for actions, push, rolls, place in itertools.product([*lists, ["Dodge"]], (False, True), (False, True), places)
    ]
