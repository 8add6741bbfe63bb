"""Generated builds: points of ability spread at random, with a weapon and armour at given ratings."""

from typing import Annotated

import numpy as np
from pydantic import Field
lazy import pandas as pd

from simlab.errors import InputError
from simlab.files import Model, one_of
from simlab.games.contract import Entry
from simlab.games.powerframe.builds.entries import FAMILIES, Abilities, FamilyName, Rating
from simlab.games.powerframe.rules.state import MOST

FIGHTING_ABILITIES = ("melee", "avoid", "strength", "toughness", "hunting", "wits")


class Recipe(Model):
    kind: Annotated[str, one_of("suited", "any")] = "suited"
    """Points go to the weapon's two abilities, Avoid and Toughness; or to any fighting ability."""
    points: int = Field(6, ge=0, le=MOST * len(FIGHTING_ABILITIES))
    most: int | None = Field(None, ge=1, le=MOST)
    """In one ability. Without this, what the rules allow."""
    family: FamilyName | None = None
    damage: Rating = 1
    armour: int = Field(1, ge=0, le=MOST)


def _bought(recipe: Recipe, family: str) -> list[str]:
    suited = {"avoid", "toughness", *FAMILIES[family]}
    return [name for name in FIGHTING_ABILITIES if recipe.kind == "any" or name in suited]


def _families(recipe: Recipe) -> list[str]:
    return [recipe.family] if recipe.family else list(FAMILIES)


def _cap(recipe: Recipe, max_ability: int) -> int:
    if recipe.most and recipe.most > max_ability:
        raise InputError(
            f"got {recipe.most}", fix=f"give at most {max_ability}, or raise max_ability under [rules]", place="most"
        )
    most = recipe.most or max_ability
    room = most * min(len(_bought(recipe, family)) for family in _families(recipe))
    if recipe.points > room:
        raise InputError(
            f"got {recipe.points}", fix=f"give at most {room}, which is all that some builds can hold", place="points"
        )
    return most


def generated(count: int, rng: np.random.Generator, recipe: Recipe, max_ability: int) -> pd.DataFrame:
    """Each ability has a box for every point that it can hold, and the points tick boxes at random."""
    most, families = _cap(recipe, max_ability), _families(recipe)
    draws = rng.random((count, 1 + len(FIGHTING_ABILITIES) * most))
    family = (draws[:, 0] * len(families)).astype(int)
    barred = np.array([[name not in _bought(recipe, each) for name in FIGHTING_ABILITIES] for each in families])
    ticked = (draws[:, 1:] + barred[family].repeat(most, axis=1)).argsort(axis=1)[:, : recipe.points] // most
    ratings = {name: (ticked == k).sum(axis=1) for k, name in enumerate(FIGHTING_ABILITIES)}
    columns = {f"abilities.{name}": ratings.get(name, 0) for name in Abilities.model_fields}
    gear = {"armour": recipe.armour, "weapon.damage": recipe.damage, "weapon.family": np.array(families)[family]}
    return pd.DataFrame(columns | gear)


def neighbour_of(entry: Entry, rng: np.random.Generator, recipe: Recipe, max_ability: int) -> Entry:
    """With one point moved, or another weapon. Points that the new weapon has no use for move too."""
    most, abilities, family = _cap(recipe, max_ability), dict(entry["abilities"]), entry["weapon"]["family"]
    held = [name for name in FIGHTING_ABILITIES if abilities[name]]
    if held and (recipe.family or rng.random() < 0.75):
        abilities[str(rng.choice(held))] -= 1
    else:
        family = str(rng.choice(_families(recipe)))
    bought = _bought(recipe, family)
    abilities |= {name: 0 for name in FIGHTING_ABILITIES if name not in bought}
    for _ in range(recipe.points - sum(abilities[name] for name in bought)):
        abilities[str(rng.choice([name for name in bought if abilities[name] < most]))] += 1
    return {**entry, "abilities": abilities, "weapon": {**entry["weapon"], "family": family}}
