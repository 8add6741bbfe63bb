"""Generated characters and enemies. The rules let players decide their abilities, so a recipe gives the range."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from simlab.errors import InputError, Problem
from simlab.files import Model, one_of, validate
from simlab.games.carpg.book.house_rules import LEVELS, HouseRules
from simlab.games.carpg.book.rulings import Rulings
from simlab.games.carpg.builds.advances import Career
from simlab.games.carpg.builds.entries import GRADES, MAX_ABILITY, MAX_MERIT, MAX_MILESTONES, Hero
from simlab.games.carpg.rules.state import KINDS, WEIGHTS
from simlab.games.contract import Entry

_COMBAT_ABILITIES = ("accuracy", "brawn", "dexterity", "fighting", "willpower")
_ROLLS = ("attack", "defence")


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


class Builder:
    def __init__(self, rng: np.random.Generator, recipe: Recipe, rules: HouseRules, rulings: Rulings) -> None:
        self.rng, self.recipe, self.rules, self.rulings = rng, recipe, rules, rulings

    def _pick[T](self, choices: Sequence[T]) -> T:
        return choices[int(self.rng.random() * len(choices))]

    def _parts(self) -> dict[str, Callable[[], Any]]:
        """How to draw each key."""
        recipe, pick = self.recipe, self._pick
        weapon = {"weapon": lambda: {"weight": pick(WEIGHTS), "kind": pick(KINDS)}}
        if recipe.kind == "enemy":
            levels = range(1, LEVELS + 1)
            return {
                "level": lambda: recipe.level or pick(levels),
                "grade": lambda: recipe.grade or pick(GRADES),
                **weapon,
            }
        ranks = range(recipe.least_ability, recipe.most_ability + 1)
        plain = {**dict.fromkeys(_COMBAT_ABILITIES, lambda: pick(ranks)), **weapon, "armour": self._armour}
        if recipe.kind == "plain":
            return plain
        focus = {"focus": lambda: {roll: pick((0, 1)) for roll in _ROLLS}}
        return {**plain, **focus, "traits": self._traits, "merits": self._merits}

    def _armour(self) -> dict[str, Any]:
        weight = self._pick(WEIGHTS)
        return {"weight": weight, "rating": self._pick(range(self.rules.named("best", weight, "armour") + 1))}

    def _traits(self) -> dict[str, int]:
        uses = [self._pick((*_ROLLS, "other", "other")) for _ in range(self._pick((2, 3, 4)))]
        return {roll: uses.count(roll) for roll in _ROLLS}

    def _merits(self) -> list[dict[str, Any]]:
        """All the points, with at most one Merit for each use in a fight."""
        merits, points, uses = [], self.rules.merit_points, [*_ROLLS, "weapon", "other", "other", "other"]
        while points:
            rating, use = self._pick(range(1, min(points, MAX_MERIT) + 1)), self._pick(uses)
            merits.append({"rating": rating, "use": use})
            points, uses = points - rating, [each for each in uses if each == "other" or each != use]
        return merits

    def _advanced(self, entry: Entry) -> Entry:
        """With its milestones, each spent at random on what bears on its fights."""
        if not self.recipe.milestones:
            return entry
        career, milestones = Career(validate(Hero, entry), self.rules, self.rulings), []
        aim = "fighting" if entry["weapon"]["kind"] == "melee" else "accuracy"
        useful = (aim, "brawn", "dexterity", "willpower", "health", "attack focus", "defence focus")
        for _ in range(self.recipe.milestones):
            career.pass_milestone()
            taken = []
            while allowed := [advance for advance in useful if not career.objection(advance)]:
                taken.append(self._pick(allowed))
                career.take(taken[-1])
            milestones.append(taken)
        return {**entry, "advances": milestones}

    def build(self) -> Entry:
        return self._advanced({key: draw() for key, draw in self._parts().items()})

    def neighbour(self, entry: Entry) -> Entry:
        """With one key drawn again, and its advances too."""
        key, draw = self._pick(list(self._parts().items()))
        kept = {name: value for name, value in entry.items() if name != "advances" or not self.recipe.milestones}
        return self._advanced({**kept, key: draw()})
