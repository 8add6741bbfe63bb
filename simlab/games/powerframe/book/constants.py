"""A setting as the compiled rules take it."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlab.engine.book import CATALOG_ROWS, Catalog, constants
from simlab.engine.records import unpack
from simlab.games.powerframe.book.house_rules import Conditions
from simlab.games.powerframe.rules.state import LEAST_EDGE, ODDS_SCALE, SAMPLE_FACES, Book, Numbers, Odds, Sheet

_NEVER = 30_000
_CHAINS = 8


def _die(kind: str, sides: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Its totals in order, with their chances."""
    if kind == "closed":
        return np.arange(1, sides + 1), np.full(sides, 1 / sides)
    totals = np.arange(1, _CHAINS * sides)
    chances = (totals % sides > 0) / float(sides) ** (totals // sides + 1)
    if kind == "open":
        return totals, chances
    return np.r_[1 - totals[::-1], totals[1:]], np.r_[chances[::-1] / sides, chances[1:]]


@functools.cache
def odds(kind: str, sides: int) -> Catalog[Odds]:
    totals, chances = _die(kind, sides)
    margins = np.arange(CATALOG_ROWS)[:, None] + LEAST_EDGE + np.subtract.outer(totals, totals).ravel()
    pairs = np.outer(chances, chances).ravel()
    # The mean of each sixth of the die's rolls, from the lowest up.
    sums = np.interp(
        np.linspace(0, 1, SAMPLE_FACES + 1), np.r_[0, chances.cumsum()], np.r_[0, (totals * chances).cumsum()]
    )
    columns = {
        "wins": (margins > 0) @ pairs * ODDS_SCALE,
        "excess": margins.clip(0) @ pairs * ODDS_SCALE,
        "face": np.resize(np.diff(sums) * SAMPLE_FACES, CATALOG_ROWS),
    }
    return Catalog(Odds, CATALOG_ROWS, {name: values.round() for name, values in columns.items()})


def _numbers(setting: Conditions) -> dict[str, Any]:
    rules, rulings, grapple = setting.rules, setting.rulings, setting.grapple
    return {
        **dict(setting),
        **dict(rules),
        **dict(rulings),
        "open_upward": rulings.die != "closed",
        "open_downward": rulings.die == "both-ways",
        "basic_criticals": rules.criticals == "basic" or not rulings.detailed_replaces_basic,
        "grapple_penalty": grapple.penalty if grapple else 0,
        "grapple_turns": grapple.turns if grapple else 0,
        "immobilises_from": (grapple and grapple.immobilises_from) or _NEVER,
        "push_hexes": setting.push.hexes if setting.push else 0,
    }


def book_of(setting: Conditions, sheets: NDArray[np.int16]) -> Book:
    def anyone(name: str) -> bool:
        return bool(unpack(Sheet, sheets, name).any())

    detailed, grapples = setting.rules.criticals == "detailed", setting.grapple is not None
    return Book(
        numbers=constants(Numbers, _numbers(setting)),
        odds=odds(setting.rulings.die, setting.rules.die_sides),
        rerolls_per_roll=setting.rulings.rerolls_per_roll if anyone("fortune") else 0,
        order_each_round=setting.rulings.order_each_round,
        detailed=detailed,
        lasting=detailed or grapples or setting.has_field or anyone("subdues"),
        field=setting.has_field,
        grapples=grapples,
        pushes=setting.push is not None,
        any_hidden=anyone("hidden"),
        any_auto=anyone("player"),
    )
