"""How do these builds fare against those? Whole tables of matchups, and what they say of a population."""

from collections.abc import Iterator
from typing import Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlab import stats
from simlab.engine.arena import OUTCOMES
from simlab.engine.matchups import MAX_FIGHTS, Matchups
from simlab.errors import InputError, whole
from simlab.files import validate
from simlab.games import find_game
from simlab.games.contract import Setting
from simlab.games.loading import SettingLike, load_setting
from simlab.games.measures import MAX_FIGHTERS
from simlab.studies.practising import amount, player_for
from simlab.studies.runner import MAX_SEED, Runner, Where
from simlab.studies.spread import spread

MAX_BUILDS = 10_000_000


def builds(count: int, *, team: int = 1, seed: int = 0, setting: SettingLike = None, **recipe: Any) -> pd.DataFrame:
    """`count` teams of generated builds, one build a row, with the team's number as its index.

    `recipe` holds the game's constraints, such as `level=3`: see its page in the manual.
    """
    setting, team = load_setting(setting), whole("team", team, 1, MAX_FIGHTERS - 1)
    count = whole("count", count, 1, MAX_BUILDS // team)
    constraints = validate(
        find_game(setting.system).recipe, {k: list(v) if isinstance(v, tuple) else v for k, v in recipe.items()}
    )
    table = setting.generate(count * team, np.random.SeedSequence(whole("seed", seed, 0, MAX_SEED)), constraints)
    return table.set_axis(pd.Index(np.arange(count).repeat(team), name="matchup"))


def _members(side: str, table: pd.DataFrame, labels: pd.Index) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
    """Each row's matchup, and each matchup's number of rows."""
    matchup = labels.get_indexer(table.index)
    sizes = np.bincount(matchup[matchup >= 0], minlength=len(labels))
    if (matchup < 0).any() or not sizes.all():
        label = table.index[int(matchup.argmin())] if (matchup < 0).any() else labels[int(sizes.argmin())]
        raise InputError(f"{side}: only one side has matchup {label}; give both tables the same index values")
    return matchup, sizes


def seat(setting: Setting, heroes: pd.DataFrame, villains: pd.DataFrame) -> Iterator[tuple[NDArray[np.intp], Matchups]]:
    """The matchups, grouped by the sizes of their sides. Each group comes with its places in the table."""
    if heroes.empty or villains.empty:
        raise InputError(f"{'heroes' if heroes.empty else 'villains'}: the table is empty; give at least one build")
    labels = heroes.index.unique()
    (hero_of, team), (villain_of, gang) = _members("heroes", heroes, labels), _members("villains", villains, labels)
    if (team + gang).max() > MAX_FIGHTERS:
        raise InputError(f"a matchup has {(team + gang).max()} fighters; rows with the same index fight together, "
                         f"and at most {MAX_FIGHTERS} can")  # fmt: skip
    packed = []
    for side, table, foes in ("heroes", heroes, gang[hero_of]), ("villains", villains, team[villain_of]):
        try:
            packed.append(setting.sheets(table, villains=side == "villains", foes=foes))
        except InputError as error:
            raise error.at(side) from None
    sheets, in_order = np.concatenate(packed), np.concatenate([hero_of, villain_of]).argsort(kind="stable")
    first, shape = (team + gang).cumsum() - team - gang, team * MAX_FIGHTERS + gang
    for size in np.unique(shape):
        rows, (hero_seats, villain_seats) = np.flatnonzero(shape == size), divmod(int(size), MAX_FIGHTERS)
        seats = in_order[first[rows, None] + np.arange(hero_seats + villain_seats)].astype(np.int32)
        yield rows, setting.matchups(sheets, seats, hero_seats, rows.astype(np.int64))


def matchups(
    heroes: pd.DataFrame,
    villains: pd.DataFrame,
    fights: int = 32,
    *,
    setting: SettingLike = None,
    seed: int = 0,
    **where: Unpack[Where],
) -> pd.DataFrame:
    """Play each matchup `fights` times. Builds with the same index value, on either side, are in one matchup.

    The n-th matchups of any two tables meet the same dice, so variants can be compared row by row.
    """
    labels, fights = heroes.index.unique(), whole("fights", fights, 1, MAX_FIGHTS)
    outcomes, rounds = np.zeros((len(labels), len(OUTCOMES)), np.int64), np.zeros(len(labels))
    with Runner(seed, **where) as runner:
        groups = list(seat(loaded := load_setting(setting), heroes, villains))
        player = player_for([group for _, group in groups], amount(runner, [loaded]), runner)
        runner.network = player.as_network(loaded.syllabus())
        runner.announce("Playing", len(labels) * fights)
        for rows, group in groups:
            counts = runner.play(group, range(fights))
            outcomes[rows], rounds[rows] = counts.outcomes, counts.rounds
    columns = {"fights": fights, **dict(zip(OUTCOMES, outcomes.T, strict=True)), **stats.score(outcomes).named("score")}
    return pd.DataFrame({**columns, "mean_rounds": rounds / fights}, index=labels)


def rates(outcomes: NDArray[np.int64]) -> dict[str, NDArray[np.float64]]:
    """Each matchup's own rates, for the heroes."""
    shares = outcomes / outcomes.sum(axis=1, keepdims=True)
    return {"win": shares[:, 0], "draw": shares[:, 2], "score": stats.score_of(outcomes)}


def population(results: pd.DataFrame) -> pd.DataFrame:
    """Sum up a result of `matchups` in one row: its rates, with intervals over matchups, and how far those spread."""
    if results.empty or not set(OUTCOMES) <= set(results):
        raise InputError("this is not a table of matchups; give what simlab.matchups returned, or some of its rows")
    outcomes = results[list(OUTCOMES)].to_numpy(np.int64)
    row: dict[str, Any] = {"matchups": len(outcomes), "fights": outcomes.sum()}
    for name, shares in rates(outcomes).items():
        row |= stats.mean_share(shares).named(name)
    return pd.DataFrame([row | spread(outcomes)])
