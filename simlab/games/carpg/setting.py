"""CARPG's side of the contract."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd

from simlab.engine.book import Catalog, constants
from simlab.errors import listed
from simlab.games import contract, kit
from simlab.games.carpg.book.house_rules import HouseRules
from simlab.games.carpg.book.rulings import Rulings
from simlab.games.carpg.builds.entries import CHARACTER_KEYS, MAX_DISTANCE, NPC_KEYS, Entry, Power
from simlab.games.carpg.builds.generate import Recipe, generated, neighbours
from simlab.games.carpg.builds.sheets import sheet_columns
from simlab.games.carpg.players import RULESET
from simlab.games.carpg.rules.state import ATTACK_TYPES, MOST_POWERS, TALLY_COLUMNS, AttackType, Book, Numbers
from simlab.games.columns import Builds, Fields


class Setting(kit.Setting):
    hero = villain = Entry
    ruleset, tally_columns = RULESET, TALLY_COLUMNS

    round_limit: int = kit.number(100, "A fight still going after this round is a draw", 1, kit.MAX_ROUNDS)
    distance: int = kit.number(0, "Moves between the two sides at the start", 0, MAX_DISTANCE)
    rules: HouseRules = HouseRules()
    rulings: Rulings = Rulings()

    def sheet_columns(self, builds: Builds) -> Fields:
        return sheet_columns(builds, self.rules, self.rulings)

    def book(self, sheets: NDArray[np.int16]) -> Book:
        rules, faces = self.rules, np.arange(1, self.rules.die_sides + 1)
        successes = (faces >= rules.success_from).astype(int) + (faces >= rules.double_from)
        odds = {"die_mean": round(1000 * successes.mean()), "die_variance": round(1000 * successes.var())}
        types = {
            column: [0, *(rules.named(name, "attack", column) for name in ATTACK_TYPES[1:])]
            for column in ("harm", "speed", "dice")
        }
        numbers = constants(Numbers, {**dict(self), **dict(rules), **dict(self.rulings), **odds})
        return Book(numbers, Catalog(AttackType, len(ATTACK_TYPES), types))

    def longest(self) -> int:
        return self.round_limit

    def vocabulary(self) -> dict[str, Sequence[str]]:
        seated = [each for side in ("heroes", "villains") for e in getattr(self, side) for each in [e] * e.count]
        powers = [power.name for entry in seated for power in [*entry.powers, *[Power()] * MOST_POWERS][:MOST_POWERS]]
        return {"attack_type": [name.capitalize() for name in ATTACK_TYPES], "power": powers}

    def _remarks(self, entry: Entry, villain: bool) -> Iterator[str]:
        rolls = not (villain or entry.level)
        if entry.armour and entry.armour.rating > (best := self.rules.named("best", entry.armour.weight, "armour")):
            yield f"{entry.armour.weight} armour is played at {entry.armour.rating}, though the rules stop at {best}"
        if villain and not entry.level:
            yield "a character among the villains never rolls: its dice become a Defense and an Attack Value"
        pays = any(power.cost for power in entry.powers)
        tactics, helps = entry.tactics, any(merit.use in ("attack", "defence") for merit in entry.merits)
        idle = {
            **{ability: ability in entry.model_fields_set for ability in ("communication", "perception")},
            "traits": not rolls and (entry.traits.attack or entry.traits.defence),
            "Merits on rolls": not rolls and helps,
            "mental_health": not rolls and entry.mental_health,
            "tactics.attack": not rolls and tactics.attack not in ("auto", "normal"),
            "tactics.spend": not rolls and tactics.spend != ["auto"],
            "tactics.revive": not rolls and tactics.revive == "always",
            "tactics.powers": not entry.powers and tactics.powers == "always",
            "power_harm": entry.power_harm and all(power.harm or power.heal for power in entry.powers),
            "success_value": entry.success_value is not None and not self.rulings.npcs_compare_success_values,
            "weapon.range": entry.weapon.range is not None and not self.distance,
            "Power": not pays and entry.model_fields_set & {"power", "starting_power", "power_per_turn"},
        }
        if unused := [key for key, is_idle in idle.items() if is_idle]:
            yield f"{listed(unused)} can make no difference to this fight"

    def notes(self, entries: Sequence[Entry]) -> list[str]:
        notes = (
            f"{entry.name or role}: {remark}."
            for side, role in (("heroes", "Hero"), ("villains", "Villain"))
            for entry in getattr(self, side)
            for remark in self._remarks(entry, side == "villains")
        )
        return list(dict.fromkeys(notes))

    def takes(self, entry: contract.Entry, key: str) -> bool:
        return key not in (CHARACTER_KEYS if entry.get("level") else ("level", *NPC_KEYS))

    def words_for(self, key: str) -> Sequence[str]:
        return ["auto"] if key == "tactics" else ()

    def budgets(self, entry: contract.Entry) -> Mapping[str, tuple[int, int]]:
        spent = contract.total(merit.get("rating") for merit in entry.get("merits", ()))
        return {"Merit points": (spent, self.rules.merit_points)} if self.takes(entry, "merits") else {}

    def generate(self, count: int, seed: np.random.SeedSequence, recipe: Recipe) -> pd.DataFrame:
        return generated(count, seed, recipe, self.rules, self.rulings)

    def creation_rules(self) -> Any:
        return dict(self.rules), self.rulings.advance_points_keep, self.rulings.abilities_share_category

    def neighbours(self, builds: pd.DataFrame, seed: np.random.SeedSequence, recipe: Recipe) -> pd.DataFrame:
        return neighbours(builds, seed, recipe, self.rules, self.rulings)
