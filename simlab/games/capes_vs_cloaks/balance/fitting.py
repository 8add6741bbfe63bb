"""The game's side of the searches for better play: see `contract.WeightFitting`."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlab.engine.book import WEIGHT_ROWS, Weights
from simlab.engine.matchups import Matchups
from simlab.engine.records import unpack
from simlab.errors import InputError
from simlab.files import to_inline
from simlab.games.capes_vs_cloaks.book.house_rules import MAX_POOL
from simlab.games.capes_vs_cloaks.builds.recipe import Recipe
from simlab.games.capes_vs_cloaks.builds.tactics import BEST_ATTACK, fitted_weights
from simlab.games.capes_vs_cloaks.players.auto.style import Style
from simlab.games.capes_vs_cloaks.players.sheet import Sheet
from simlab.games.capes_vs_cloaks.rules.actions import Effect
from simlab.games.capes_vs_cloaks.setting import Setting
from simlab.games.contract import TrainingSet


def weights(setting: Setting) -> dict[str, float]:
    return {**fitted_weights(), **setting.auto}


class trials:
    """Each candidate gets a copy of the sheets, pointing at a row of weights of its own."""

    def __init__(self, matchups: Matchups, villains_learn: NDArray[np.bool_]) -> None:
        self.matchups, self.styles = matchups, list(matchups.rules.styles.rows)
        self.capacity = WEIGHT_ROWS - len(self.styles)
        if not self.capacity:
            raise InputError(
                "there are too many different sets of weights to try another",
                fix="let some fighters share",
                place="tactics",
            )
        used, seats = np.unique(matchups.seats, return_inverse=True)
        learns = (np.arange(matchups.seats.shape[1]) >= matchups.heroes) == villains_learn[:, None]
        self.sheets = np.tile(matchups.sheets[used], (self.capacity + 1, 1))
        unpack(Sheet, self.sheets, "style")[len(used) :] = np.arange(len(self.styles), WEIGHT_ROWS).repeat(len(used))
        self.seats = np.concatenate([seats + learns * len(used) * (k + 1) for k in range(self.capacity)]).astype(
            np.int32
        )

    def __call__(
        self, candidates: Sequence[Mapping[str, float]], incumbent: Mapping[str, float] | None = None
    ) -> Matchups:
        styles = Weights(Style, [incumbent or self.styles[0], *self.styles[1:], *candidates])
        return replace(
            self.matchups,
            rules=self.matchups.rules._replace(styles=styles),
            sheets=self.sheets,
            seats=self.seats[: len(self.matchups) * len(candidates)],
            streams=np.tile(self.matchups.streams, len(candidates)),
        )


def _random_script(rng: np.random.Generator, setting: Setting) -> str:
    helpers = [power.name for power in setting.catalog if power.is_action and power.held_by == "pick"]
    helpers += [name for name in ("Dodge", "Grab") if rng.random() < 0.25]
    actions = [*rng.permutation(helpers).tolist(), "Blast"] if rng.random() < 0.7 else [BEST_ATTACK]
    keys = {"actions": actions, "target": rng.choice(["weakest", "first", "random"]).item()}
    keys |= {"push": rng.random() < 0.6, "roll_with_punch": rng.random() < 0.5}
    return to_inline(keys)


class _Kind(NamedTuple):
    share: float
    heroes: int
    villains: int
    levels: tuple[int, ...] = (0,)
    henchmen: int = 0
    plain: bool = False
    """No powers but passive ones, at close quarters, and time to finish: where Energy and Dodges decide all."""


_KINDS = (
    _Kind(0.22, 1, 1, plain=True),
    _Kind(0.32, 1, 1, (0, 0, 1)),
    _Kind(0.04, 1, 2),
    _Kind(0.08, 2, 2),
    _Kind(0.09, 2, 1, (1, 2, 3)),
    _Kind(0.10, 4, 1, (3, 4, 5, 6)),
    _Kind(0.03, 3, 3),
    _Kind(0.06, 1, 0, henchmen=6),
    _Kind(0.06, 2, 1, (0, 1), 3),
)
_SCRIPTED_SHARE = 0.25


def training(setting: Setting, count: int, seed: int) -> Iterator[TrainingSet]:
    rng = np.random.default_rng(seed)
    scripted = [
        "casual",
        "blaster",
        to_inline({"actions": ["Dodge"]}),
        *(_random_script(rng, setting) for _ in range(14)),
    ]
    passive = [p.name for p in setting.catalog if p.effect in (Effect.NO_COMBAT_RULES, Effect.ARMOUR, Effect.STAT)]

    def side(matchups: int, named: int, levels: Sequence[int], henchmen: int, plain: bool) -> pd.DataFrame:
        pool = passive if plain and len(passive) >= setting.rules.powers_per_hero else None
        tables = [
            setting.generate(
                matchups * max(named, 1),
                np.random.SeedSequence(int(rng.integers(2**63))),
                Recipe(kind=kind, level=0 if plain else level, advances=advances, pool=pool),
            )
            for kind, level, advances in itertools.product(("quick-start", "uniform"), levels, ("random", "strong"))
        ]
        builds = pd.concat(tables).sample(matchups * named, random_state=rng)
        helpers = pd.DataFrame({"kind": "henchman"}, index=np.arange(matchups).repeat(henchmen))
        return pd.concat([builds.set_axis(np.arange(matchups).repeat(named)), helpers])

    near = setting.distance or 30
    far = {"distance": 3 * near, "ceiling": 1_000}
    places = [({"distance": 0}, 0.36), ({"distance": near}, 0.4), ({"distance": near, "ceiling": 1_000}, 0.12)]
    places += [(far if 3 * near <= MAX_POOL else {}, 0.12)]
    for kind in _KINDS:
        for place, part in [({"distance": 0, "round_limit": 300}, 1.0)] if kind.plain else places:
            matchups = max(1, round(count * kind.share * part))
            heroes = side(matchups, kind.heroes, (0, 0, 1), 0, kind.plain)
            villains = side(matchups, kind.villains, kind.levels, kind.henchmen, kind.plain)
            villains_learn = rng.random(matchups) < 0.5
            opposition = np.where(rng.random(matchups) < _SCRIPTED_SHARE, rng.choice(scripted, matchups), "auto")
            for team, learns in (heroes, ~villains_learn), (villains, villains_learn):
                team["tactics"] = np.where(learns, "auto", opposition)[team.index]
            length = max(setting.length, place.get("distance", 0))
            yield TrainingSet(setting.model_copy(update={**place, "length": length}), heroes, villains, villains_learn)
