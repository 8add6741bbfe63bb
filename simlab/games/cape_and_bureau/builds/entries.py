"""The keys of `[[heroes]]`, and those of generated heroes."""

from typing import Annotated, Any

from pydantic import Field, PlainValidator

from simlab.engine.book import CATALOG_ROWS
from simlab.errors import InputError, quoted
from simlab.files import Model
from simlab.games import kit
from simlab.games.cape_and_bureau.book.house_rules import MAX_DICE, MAX_ROLLS, WORKED_EXAMPLES
from simlab.games.cape_and_bureau.builds.tactics import NamedTactics, Tactics


def choices_in(given: Any) -> list[Any]:
    return given if isinstance(given, list) else [given]


def _one_or_drawn(allowed: str, most: int, longest: int) -> PlainValidator:
    def check(given: Any) -> Any:
        choices = choices_in(given)
        if not 1 <= len(choices) <= longest:
            raise InputError(f"it lists {len(choices):,} numbers", fix=f"give from 1 to {longest:,}")
        for choice in choices:
            if type(choice) is not int or not 1 <= choice <= most:
                raise InputError(
                    f"got {quoted(choice)}", fix=f"give a whole number {allowed}, or a list such as [3, 4]"
                )
        return given

    return PlainValidator(check)


Dice = Annotated[int | list[int], _one_or_drawn("from 1 to 5 (or to rules.most_dice)", MAX_DICE, 1_000)]
Rolls = Annotated[int | list[int], _one_or_drawn(f"from 1 to {MAX_ROLLS}", MAX_ROLLS, CATALOG_ROWS)]


class Entry(kit.Entry):
    dice: Dice = 3
    tactics: NamedTactics = Tactics()


class Recipe(Model):
    dice: Dice = Field(default=list(WORKED_EXAMPLES))
    """What each of a generated hero's own four numbers is drawn from."""
