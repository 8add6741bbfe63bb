"""Generated characters and enemies. The rules let players decide their abilities, so a recipe gives the range."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field, model_validator
lazy import pandas as pd

from simlab.errors import InputError, Problem
from simlab.files import Model, one_of, to_inline
from simlab.games.carpg.book.house_rules import LEVELS, HouseRules
from simlab.games.carpg.book.rulings import Rulings
from simlab.games.carpg.builds.advances import RANKS, Career
from simlab.games.carpg.builds.entries import GRADES, MAX_ABILITY, MAX_MERIT, MAX_MILESTONES
from simlab.games.carpg.rules.state import KINDS, WEIGHTS
from simlab.games.columns import Fields, Numbers
from simlab.games.tables import inline_column

_COMBAT_ABILITIES = ("accuracy", "brawn", "dexterity", "fighting", "willpower")
_ROLLS = ("attack", "defence")
_USES = (*_ROLLS, "weapon", "other")


class Recipe(Model):
    kind: Annotated[str, one_of("hero", "plain", "enemy")] = "hero"
    """A plain hero's Focuses, Traits and Merits are of no use in a fight."""
    least_ability: int = Field(default=2, ge=0, le=MAX_ABILITY)
    most_ability: int = Field(default=4, ge=0, le=MAX_ABILITY)
    milestones: int = Field(default=0, ge=0, le=MAX_MILESTONES)
    level: int | None = Field(default=None, ge=1, le=LEVELS)
    grade: Annotated[str, one_of(*GRADES)] | None = None

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        others = ("least_ability", "most_ability", "milestones") if self.kind == "enemy" else ("level", "grade")
        if misplaced := [key for key in others if getattr(self, key) != Recipe.model_fields[key].default]:
            raise InputError(*(Problem(f'kind = "{self.kind}" has none', "take it out", (key,)) for key in misplaced))
        if self.least_ability > self.most_ability:
            raise InputError(
                f"least_ability is {self.least_ability}", fix=f"give at most most_ability, {self.most_ability}"
            )
        return self


class _Dice:
    """Each throw has dice of its own, so more builds leave the first ones as they were."""

    def __init__(self, count: int, rng: np.random.Generator) -> None:
        self.count, self.rng = count, rng

    def below(self, sides: ArrayLike) -> Numbers:
        return np.asarray(self.rng.spawn(1)[0].random(self.count) * np.asarray(sides), np.int64)

    def pick(self, choices: Sequence[Any]) -> NDArray[Any]:
        return np.array(choices, object if isinstance(choices[0], str) else int)[self.below(len(choices))]


def _merits(dice: _Dice, points: int) -> NDArray[np.object_]:
    """All the points, with at most one Merit for each use in a fight. Any other use is three times as likely."""
    left, odds, merits = np.full(dice.count, points), np.tile([1, 1, 1, 3], (dice.count, 1)), []
    for _ in range(points):
        rating = np.minimum(1 + dice.below(np.minimum(left, MAX_MERIT)), left)
        use = (odds.cumsum(axis=1) > dice.below(odds.sum(axis=1))[:, None]).argmax(axis=1)
        merits.append(np.where(rating, use * MAX_MERIT + rating, 0))
        odds[np.arange(dice.count), use] *= use == _USES.index("other")
        left -= rating

    def written(codes: list[int]) -> list[dict[str, Any]]:
        return [{"rating": (code - 1) % MAX_MERIT + 1, "use": _USES[(code - 1) // MAX_MERIT]} for code in codes if code]

    return inline_column(np.sort(np.array(merits, np.int64).reshape(points, dice.count).T), written)


def _drawn(dice: _Dice, recipe: Recipe, rules: HouseRules) -> Fields:
    weapon = {"weapon.weight": dice.pick(WEIGHTS), "weapon.kind": dice.pick(KINDS)}
    if recipe.kind == "enemy":
        level, grade = dice.pick(range(1, LEVELS + 1)), dice.pick(GRADES)
        return {"level": recipe.level or level, "grade": recipe.grade or grade, **weapon}
    columns = {name: dice.pick(range(recipe.least_ability, recipe.most_ability + 1)) for name in _COMBAT_ABILITIES}
    weight, best = dice.below(len(WEIGHTS)), np.array([rules.named("best", weight, "armour") for weight in WEIGHTS])
    columns |= weapon | {
        "armour.weight": np.array(WEIGHTS, object)[weight],
        "armour.rating": dice.below(best[weight] + 1),
    }
    if recipe.kind == "plain":
        return columns
    columns |= {f"focus.{roll}": dice.below(2) for roll in _ROLLS}
    traits = dice.pick((2, 3, 4))  # half of them are of no use in a fight
    uses = np.array([np.where(k < traits, dice.below(2 * len(_ROLLS)), -1) for k in range(4)])
    columns |= {f"traits.{roll}": (uses == k).sum(axis=0) for k, roll in enumerate(_ROLLS)}
    return columns | {"merits": _merits(dice, rules.merit_points)}


def _advanced(
    builds: pd.DataFrame, rng: np.random.Generator, recipe: Recipe, rules: HouseRules, rulings: Rulings
) -> pd.DataFrame:
    """With their milestones, each spent at random on what bears on their fights."""

    def advances(row: dict[Any, Any]) -> str:
        career, milestones = Career({name: row.get(key, 0) for name, key in RANKS.items()}, 0, rules, rulings), []
        aim = "fighting" if row["weapon.kind"] == "melee" else "accuracy"
        useful = (aim, "brawn", "dexterity", "willpower", "health", "attack focus", "defence focus")
        for _ in range(recipe.milestones):
            career.pass_milestone()
            taken = []
            while allowed := [advance for advance in useful if not career.objection(advance)]:
                taken.append(allowed[int(rng.random() * len(allowed))])
                career.take(taken[-1])
            milestones.append(taken)
        return to_inline(milestones)

    return builds.assign(advances=list(map(advances, builds.to_dict("records")))) if recipe.milestones else builds


def generated(
    count: int, seed: np.random.SeedSequence, recipe: Recipe, rules: HouseRules, rulings: Rulings
) -> pd.DataFrame:
    rng = np.random.default_rng(seed.generate_state(4))  # spawning from the seed itself would use it up
    return _advanced(pd.DataFrame(_drawn(_Dice(count, rng), recipe, rules)), rng, recipe, rules, rulings)


def neighbours(
    builds: pd.DataFrame, seed: np.random.SeedSequence, recipe: Recipe, rules: HouseRules, rulings: Rulings
) -> pd.DataFrame:
    """With one key drawn again, and their advances too."""
    rng = np.random.default_rng(seed.generate_state(4))
    dice = _Dice(len(builds), rng)
    drawn = _drawn(dice, recipe, rules)
    changed = dice.pick(list(dict.fromkeys(column.partition(".")[0] for column in drawn)))
    columns = {name: np.where(changed == name.partition(".")[0], drawn[name], builds[name]) for name in drawn}
    return _advanced(builds.reset_index(drop=True).assign(**columns), rng, recipe, rules, rulings)
