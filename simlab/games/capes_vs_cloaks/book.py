"""From house rules, rulings and powers to the constants that the rules play with."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlab.engine.lanes import LARGEST
from simlab.engine.records import SERIES_LENGTH, Catalog, constants, layout
from simlab.games.capes_vs_cloaks.play import state
from simlab.games.capes_vs_cloaks.play.state import Action, Book, Effect, Numbers, Sheet
from simlab.games.capes_vs_cloaks.powers import DAMAGE_STEPS, Power

_POINTLESS_WHEN = {
    Effect.CONTROL: state.TARGET_CONTROLLED,
    Effect.READ: state.TARGET_READ,
    Effect.CREATURE: state.CREATURE_SERVING,
    Effect.BUFFER: state.BUFFER_UP,
    Effect.DODGE: state.NO_DODGE,
    Effect.HOLD: state.TARGET_IN_HOLD,
    Effect.TELEPORT: state.NOT_HELD,
}


def _action(power: Power) -> dict[str, int]:
    return {
        "effect": power.effect,
        "cost": LARGEST if power.effect == Effect.NOTHING else power.cost,
        "barred_by": _POINTLESS_WHEN.get(power.effect, 0) | state.IN_HOLD * power.attack,
        "dice": power.dice,
        "dice_per_upgrade": power.upgrade.dice,
        "sides": power.sides,
        "amount": power.amount,
        "amount_per_upgrade": power.upgrade.amount,
        "rounds": power.rounds,
        "aimed": power.roll == "aimed",
        "saved_against": power.roll == "save",
        **{f"ignores_{step}": step in power.ignores for step in DAMAGE_STEPS},
    }


def make_book(numbers: Mapping[str, Any], powers: Sequence[Power], sheets: NDArray[np.int16]) -> Book:
    actions = [_action(power) for power in powers]
    first = layout(Sheet).fields["actions"].word
    return Book(
        constants(Numbers, {**numbers, "knockout_on_total": numbers["knockout_damage"] == "total"}),
        Catalog(Action, len(actions), {name: [action[name] for action in actions] for name in actions[0]}),
        int(sheets[:, first : first + SERIES_LENGTH].any(axis=0).sum()),
    )
