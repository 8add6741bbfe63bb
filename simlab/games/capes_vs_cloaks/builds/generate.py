"""Seeded, legal builds. Stats, powers and advances draw on separate dice, so changing one leaves the others."""

import functools
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from simlab.errors import InputError, folded
from simlab.games.capes_vs_cloaks.book.house_rules import HouseRules
from simlab.games.capes_vs_cloaks.book.powers import Power
from simlab.games.capes_vs_cloaks.builds.loadouts import STATS, STATS_ADVANCE, pick_names, read_advance, read_pick
from simlab.games.capes_vs_cloaks.builds.recipe import Recipe
from simlab.games.columns import Numbers
from simlab.games.distinct import distinct

Spans = list[tuple[int, int]]


def _uniform(count: int, rng: np.random.Generator, spans: Spans, total: int) -> Numbers:
    """Every way to reach `total` with equal chance: each stat is weighted by the ways to complete the build."""
    ways_below: list[Numbers] = []  # for each stat: in how many ways the later ones add up to less than each sum
    ways = (np.arange(total + 1) == 0).astype(np.int64)
    sums = np.arange(total + 1)
    for least, most in reversed(spans):
        below = np.concatenate([[0], ways.cumsum()])
        ways_below.insert(0, below)
        ways = below[np.maximum(sums - least + 1, 0)] - below[np.maximum(sums - most, 0)]
    if not ways[total]:
        raise InputError(f"no build within these stat ranges adds up to {total}", fix="widen them")
    draws, left, stats = rng.random((count, len(spans))), np.full(count, total), []
    for (least, most), below, draw in zip(spans, ways_below, draws.T, strict=True):
        low, high = below[np.maximum(left - most, 0)], below[left - least + 1]
        rest = np.searchsorted(below, low + (draw * (high - low)).astype(np.int64), side="right") - 1
        stats.append(left - rest)
        left = rest
    return np.stack(stats, axis=1)


def _quick_start(count: int, rng: np.random.Generator, spans: Spans, rules: HouseRules) -> Numbers:
    numbers = [getattr(rules, f"quick_start_{stat}") for stat in STATS]
    if sum(numbers) != rules.point_buy:
        raise InputError(
            f"the quick start adds up to {sum(numbers)}, not the point_buy of {rules.point_buy}",
            fix="set quick_start_combat and its three fellows, or use uniform builds",
            place="rules",
        )
    orders = np.array(sorted(set(itertools.permutations(numbers))))
    least, most = np.array(spans).T
    orders = orders[((orders >= least) & (orders <= most)).all(axis=1)]
    if not len(orders):
        raise InputError(
            f"no arrangement of {numbers} lies within these stat ranges", fix="widen them, or use uniform builds"
        )
    chosen: Numbers = orders[(rng.random(count) * len(orders)).astype(np.int64)]
    return chosen


def spans_of(recipe: Recipe, rules: HouseRules) -> Spans:
    spans = []
    for stat in STATS:
        least, most = getattr(recipe, stat) or (rules.stat_min, rules.stat_max)
        if max(least, rules.stat_min) > min(most, rules.stat_max):
            raise InputError(
                f"nothing from {least} to {most} is legal",
                fix=f"give [least, most] within {rules.stat_min} to {rules.stat_max}",
                place=stat,
            )
        spans.append((max(least, rules.stat_min), min(most, rules.stat_max)))
    return spans


def _matching(name: str, powers: Sequence[Power]) -> list[str]:
    """The picks that a name allows: all four for a bare Super-Stat."""
    picks = pick_names(powers)
    return [p for p in picks if folded(powers[picks[p][0]].name) == folded(name)] or [read_pick(name, powers)]


def _picks(count: int, rng: np.random.Generator, recipe: Recipe, powers: Sequence[Power], wanted: int) -> Numbers:
    """Each build's picks, as places in `pick_names`. Super-Stat is as likely as any other one power."""
    picks = pick_names(powers)
    places = {name: place for place, name in enumerate(picks)}
    fixed = [_matching(name, powers) for name in recipe.powers]
    taken = [picks[names[0]][0] for names in fixed]
    pool = list(picks) if recipe.pool is None else [p for name in recipe.pool for p in _matching(name, powers)]
    groups = [[p for p in picks if p in pool and picks[p][0] == k] for k in range(len(powers)) if k not in taken]
    groups = fixed + [group for group in groups if group]
    if len(set(taken)) < len(taken) or not len(fixed) <= wanted <= len(groups):
        raise InputError(
            f"a build has exactly {wanted} different powers", fix="change powers or pool to allow that", place="powers"
        )
    draws = rng.random((count, 2, len(powers)))[:, :, : len(groups)]
    draws[:, 0, : len(fixed)] = np.arange(-len(fixed), 0)
    options = np.zeros((count, len(groups)), np.int64)
    for k, group in enumerate(groups):
        options[:, k] = np.array([places[name] for name in group])[(draws[:, 1, k] * len(group)).astype(np.int64)]
    return np.take_along_axis(options, draws[:, 0].argsort(axis=1)[:, :wanted], axis=1)


def _advances(
    rng: np.random.Generator, recipe: Recipe, powers: Sequence[Power], owned: Numbers, cap: int | None
) -> Numbers:
    """How many advances each build spends on stats, then on Blast, then on each of its picks."""
    count, blast = len(owned), [power.name for power in powers].index("Blast")
    options = np.column_stack([np.zeros(count, np.int64), np.full(count, blast), owned])
    spent = np.zeros_like(options)
    pattern = [recipe.advances] if isinstance(recipe.advances, str) else recipe.advances
    if not pattern:
        raise InputError("the list is empty", fix='name at least one, or give "random"', place="advances")
    wanted = [None if folded(name) == "random" else read_advance(powers, name)[0] for name in pattern]
    for level, dice in enumerate(rng.spawn(recipe.level)):
        open_ = (spent < (np.inf if cap is None else cap)) | (options == 0)
        number = wanted[level % len(wanted)]
        merit = dice.random(options.shape) if number is None else options == number
        spent[np.arange(count), (merit * open_).argmax(axis=1)] += 1
    return spent


def _advance_texts(powers: Sequence[Power], owned: Numbers, spent: Numbers) -> pd.Categorical:
    firsts, group = distinct(*spent.T, *(owned * (spent[:, 2:] > 0)).T)
    texts: dict[str, int] = {}
    codes = []
    for picks, counts in zip(owned[firsts].tolist(), spent[firsts].tolist(), strict=True):
        names = [STATS_ADVANCE, "Blast", *(powers[k].name for k in picks)]
        text = ", ".join(sorted(name for name, count in zip(names, counts, strict=True) for _ in range(count)))
        codes.append(texts.setdefault(text, len(texts)))
    return _categories(np.array(codes)[group], tuple(texts))


@functools.lru_cache(64)
def _dtype(names: tuple[str, ...]) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(list(names))


def _categories(codes: Numbers, names: tuple[str, ...]) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, dtype=_dtype(names), validate=False)


def generate(
    count: int, seed: np.random.SeedSequence, recipe: Recipe, rules: HouseRules, powers: Sequence[Power]
) -> pd.DataFrame:
    if recipe.kind == "henchman":
        if given := sorted(recipe.model_fields_set - {"kind"}):
            raise InputError("henchmen are all alike", fix="leave it out", place=given[0])
        return pd.DataFrame({"kind": ["henchman"] * count})
    for_stats, for_powers, for_advances = np.random.default_rng(seed).spawn(3)
    spans = spans_of(recipe, rules)
    if recipe.kind == "uniform":
        stats = _uniform(count, for_stats, spans, rules.point_buy)
    else:
        stats = _quick_start(count, for_stats, spans, rules)
    names = pick_names(powers)
    picks = _picks(count, for_powers, recipe, powers, rules.powers_per_hero)
    owned = np.array([number for number, _ in names.values()])[picks]
    columns: dict[str, Any] = dict(zip(STATS, stats.T, strict=True))
    columns |= {f"power {k + 1}": _categories(codes, tuple(names)) for k, codes in enumerate(picks.T)}
    columns |= {"level": np.full(count, recipe.level), "advances": _categories(np.zeros(count, np.int64), ("",))}
    if not (isinstance(recipe.advances, str) and folded(recipe.advances) == "strong"):
        spent = _advances(for_advances, recipe, powers, owned, rules.max_upgrades_per_power)
        columns["advances"] = _advance_texts(powers, owned, spent)
    return pd.DataFrame(columns)
