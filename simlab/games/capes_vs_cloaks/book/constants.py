"""From house rules, rulings and powers to the constants that the rules play with."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlab.engine.book import Catalog, Switch, Weights, constants
from simlab.engine.records import SERIES_LENGTH, layout, unpack
from simlab.games.capes_vs_cloaks.book.powers import DAMAGE_STEPS, Lasting, Power
from simlab.games.capes_vs_cloaks.players.auto.style import Style
from simlab.games.capes_vs_cloaks.players.sheet import AUTO, Sheet
from simlab.games.capes_vs_cloaks.rules import actions
from simlab.games.capes_vs_cloaks.rules.actions import Action, Effect
from simlab.games.capes_vs_cloaks.rules.creatures import ANY_NUMBER
from simlab.games.capes_vs_cloaks.rules.numbers import Numbers
from simlab.games.capes_vs_cloaks.rules.state import Book

_POINTLESS_WHEN = {
    Effect.CONTROL: actions.TARGET_CONTROLLED,
    Effect.READ: actions.TARGET_READ,
    Effect.CREATURE: actions.CREATURE_SERVING | actions.NO_CREATURES,
    Effect.BUFFER: actions.BUFFER_UP,
    Effect.DODGE: actions.NO_DODGE,
    Effect.HOLD: actions.TARGET_IN_HOLD,
    Effect.SMOKE: actions.NO_DODGE | actions.NO_USES,
    Effect.TELEPORT: actions.NOT_HELD,
    Effect.HEAL: actions.NOBODY_HURT,
    Effect.BANE: actions.TARGET_HAS_BANE,
    Effect.BOON: actions.HAS_BOON,
}


def _action(power: Power, reach: int) -> dict[str, int]:
    return {
        "effect": power.effect,
        "cost": actions.UNAFFORDABLE if power.effect == Effect.NOTHING else power.cost,
        "barred_by": _POINTLESS_WHEN.get(power.effect, 0) | actions.IN_HOLD * power.attack | actions.TURN_SPENT,
        "dice": power.dice,
        "dice_per_upgrade": power.upgrade.dice,
        "sides": power.sides,
        "amount": power.amount,
        "amount_per_upgrade": power.upgrade.amount,
        "rounds": power.rounds,
        "rounds_per_upgrade": power.upgrade.rounds,
        "area": power.area,
        "area_per_upgrade": power.upgrade.area,
        "lasts": power.lasting is not None,
        **{f"lasting_{name}": size for name, size in asdict(power.lasting or Lasting()).items()},
        "range": power.range if power.effect == Effect.TELEPORT else max(power.range, reach),
        "range_per_upgrade": power.upgrade.range,
        "targeted": power.roll != "none" or power.effect in (Effect.DAMAGE, Effect.BANE),
        "aimed": power.roll == "aimed",
        "saved_against": power.roll == "save",
        **{f"ignores_{step}": step in power.ignores for step in DAMAGE_STEPS},
    }


@functools.lru_cache(64)
def _actions(powers: tuple[Power, ...], reach: int) -> Catalog[Action]:
    rows = [_action(power, reach) for power in powers]
    return Catalog(Action, len(rows), {name: [row[name] for row in rows] for name in rows[0]})


@functools.lru_cache(64)
def _numbers(values: tuple[tuple[str, Any], ...], distances: tuple[int, ...]) -> Numbers:
    return constants(Numbers, {**dict(values), "distances": [distances + (0,) * (SERIES_LENGTH - len(distances))]})


def make_book(
    numbers: Mapping[str, Any],
    powers: Sequence[Power],
    sheets: NDArray[np.int16],
    styles: Sequence[Mapping[str, float]],
    distances: Sequence[int],
) -> Book:
    """`numbers` holds the setting, its house rules and its rulings. `distances` has one for each encounter."""
    numbers = {
        **numbers,
        "knockout_on_total": numbers["knockout_damage"] == "total",
        "creatures_at_hand": ANY_NUMBER if numbers["creatures_at_hand"] is None else numbers["creatures_at_hand"],
        "prone_move": numbers["move"] * (100 - numbers["stand_up_percent"]) // 100,
    }
    values = tuple((name, numbers[name]) for name in layout(Numbers).fields if name != "distances")
    on_field, any_auto = any(distances), bool((unpack(Sheet, sheets, "player") == AUTO).any())
    any_custom = any(power.area or power.lasting or power.effect == Effect.HEAL for power in powers)
    optional = (
        len(distances) > 1
        or numbers["disguise_gives_advantage"]
        or numbers["force_fields_start_raised"]
        or numbers["creatures_at_hand"] != ANY_NUMBER
        or numbers["utility_belt_smoke_bomb"]
        or (unpack(Sheet, sheets, "push_chance") < 100).any()
    )
    return Book(
        _numbers(values, tuple(distances)),
        _actions(tuple(powers), numbers["reach"]),
        len(distances),
        Switch(bool(on_field or any_auto or any_custom or optional)),
        on_field,
        any_custom,
        Weights(Style, styles),
        int(unpack(Sheet, sheets, "listed").max()),
        any_auto,
    )
