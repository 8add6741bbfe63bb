"""From a file's keys to the numbers that the rules play by, and generated heroes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
lazy import pandas as pd

from simlab.engine.book import Catalog, constants
from simlab.engine.records import SERIES_LENGTH, unpack
from simlab.errors import InputError
from simlab.games import contract, kit
from simlab.games.cape_and_bureau.book.house_rules import WORKED_EXAMPLES, HouseRules, Rulings
from simlab.games.cape_and_bureau.builds.entries import Entry, Recipe, Rolls, choices_in
from simlab.games.cape_and_bureau.builds.tactics import STYLES, Tactics
from simlab.games.cape_and_bureau.players import RULESET
from simlab.games.cape_and_bureau.rules.state import MAX_ACTS, Book, Numbers, Pace, Sheet
from simlab.games.cape_and_bureau.rules.tallies import tally_columns
from simlab.games.columns import Builds, Fields
from simlab.games.tables import inline_column

_RESULTS = ("a bad outcome", "a success at a cost", "a clean success", "a success with an extra effect")


class Setting(kit.Setting):
    hero, villain = Entry, None
    ruleset = RULESET

    acts: int = kit.number(3, "Acts in the adventure", 1, MAX_ACTS)
    rolls_per_act: Rolls = Field(default=4, description="Rolls for each hero in an act; a list draws one for each act")
    rules: HouseRules = HouseRules()
    rulings: Rulings = Rulings()

    def _earned(self, dice: int | list[int]) -> list[int]:
        if (most := max(choices_in(dice))) > self.rules.most_dice:
            fix = f"give at most {self.rules.most_dice}, or raise most_dice under [rules]"
            raise InputError(f"got {most}", fix=fix, place="dice")
        return choices_in(dice)

    def _habits(self, dice: int | list[int]) -> Fields:
        earned = self._earned(dice)
        return {"habits": len(earned), "habits_up_to": np.bincount(earned, minlength=SERIES_LENGTH).cumsum()}

    def sheet_columns(self, builds: Builds) -> Fields:
        tactics, full = {key: builds[f"tactics.{key}"] for key in Tactics.model_fields}, self.rules.full_drive
        drive, act, habits = tactics["rest_at"], tactics["rest_before_act"], builds.fields(self._habits, "dice")
        builds.refuse(drive >= full, t"got {drive}", f"give less than full Drive, which is {full}", "tactics.rest_at")
        fix = "name an earlier one, or raise acts"
        builds.refuse(act > self.acts, t"there is no act {act}", fix, "tactics.rest_before_act")
        return habits | tactics | {"rest_below": builds.get("tactics.rest_at", -1) + 1}

    def book(self, sheets: NDArray[np.int16]) -> Book:
        paces = choices_in(self.rolls_per_act)
        derived = {"paces": len(paces), "rolls_between_rests": 1 if self.rulings.rests_within_acts else max(paces)}
        numbers = constants(Numbers, dict(self.rules) | dict(self.rulings) | derived)

        def anyone(*fields: str) -> bool:
            return any(unpack(Sheet, sheets, field).any() for field in fields)

        tactics = anyone("team_up_percent"), anyone("rest_below", "rest_before_act", "rest_to_last")
        return Book(numbers, Catalog(Pace, len(paces), {"rolls": paces}), self.acts, self.rules.most_dice, *tactics)

    def longest(self) -> int:
        return self.acts * int(max(choices_in(self.rolls_per_act)))

    def tallies(self, book: Book) -> tuple[str, ...]:
        return tally_columns(self.acts)

    def vocabulary(self) -> dict[str, Sequence[str]]:
        return {"result": _RESULTS}

    def notes(self, entries: Sequence[Entry]) -> list[str]:
        willing = sum(entry.count for entry in entries if entry.tactics.team_up_percent)
        resting = any(entry.tactics.rests for entry in entries)
        used = {"whole_team_rests": resting, "rests_within_acts": resting, "most_together": willing > 1}
        changed = self.rulings.model_dump(exclude_defaults=True)
        notes = ["Only one hero is willing to team up, so nobody works together."] if willing == 1 else []
        notes += [f"The ruling {name} changes nothing with these tactics." for name in changed if not used[name]]
        if resting:
            notes.append("Each rest lets the situation worsen, which the score leaves out: read it beside the rests.")
        return notes

    def words_for(self, key: str) -> Sequence[str]:
        return list(STYLES) if key == "tactics" else ()

    def generate(self, count: int, seed: np.random.SeedSequence, recipe: Recipe) -> pd.DataFrame:
        earned = np.array(self._earned(recipe.dice))
        draws = np.random.default_rng(seed).random((count, len(WORKED_EXAMPLES)))
        dice = np.sort(earned[(draws * len(earned)).astype(int)])
        return pd.DataFrame({"dice": inline_column(dice, list)})

    def creation_rules(self) -> Any:
        return self.rules.most_dice

    def neighbour(self, entry: contract.Entry, rng: np.random.Generator, recipe: Recipe) -> contract.Entry:
        dice = list(choices_in(entry["dice"]))
        dice[rng.integers(len(dice))] = int(rng.choice(self._earned(recipe.dice)))
        return entry | {"dice": sorted(dice)}
