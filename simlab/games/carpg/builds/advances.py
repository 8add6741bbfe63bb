"""Advancement by milestones."""

from collections import Counter
from collections.abc import Mapping, Sequence

from simlab.errors import InputError, at
from simlab.games.carpg.book.house_rules import HouseRules
from simlab.games.carpg.book.rulings import Rulings
from simlab.games.carpg.builds.entries import ABILITIES, MAX_ABILITY

_FOCUSES = ("attack focus", "defence focus")
RANKS = {**{ability: ability for ability in ABILITIES}, **{focus: f"focus.{focus.split()[0]}" for focus in _FOCUSES}}
"""The advances that raise a key, and those keys."""


class Career:
    """A character, as its advances change it."""

    def __init__(self, ranks: Mapping[str, int], powers: int, rules: HouseRules, rulings: Rulings) -> None:
        self.rules, self.rulings, self.powers = rules, rulings, powers
        self.ranks = Counter(ranks)
        """For each advance, what it has raised; or else how often it was taken."""
        self.points = self.milestone = 0
        self._last_taken: dict[str, int] = {}

    def pass_milestone(self, advances: Sequence[str] = ()) -> None:
        self.milestone += 1
        self.points = self.points * self.rulings.advance_points_keep + self.rules.milestone_points
        with at(f"advances, milestone {self.milestone}"):
            for advance in advances:
                self.take(advance)

    def _terms(self, advance: str) -> tuple[str, int]:
        """Its category and its cost."""
        rank, rules = self.ranks[advance], self.rules
        if advance in ABILITIES:
            cost = 1 if rank < 4 else rules.ability_above_4_cost if rank < 6 else rules.ability_above_6_cost
            return "an ability" if self.rulings.abilities_share_category else advance, cost
        if advance in _FOCUSES and rank:
            return "a better Focus", rules.focus_2_cost
        return "a new Focus" if advance.endswith("focus") else advance, 1

    def objection(self, advance: str) -> str | None:
        """Why it can't be taken now."""
        category, cost = self._terms(advance)
        gap = max(self.rules.new_power_milestones, 2) if advance == "new power" else 2
        if self.ranks[advance] == (MAX_ABILITY if advance in ABILITIES else 2 if advance in _FOCUSES else None):
            return f"{advance} is at {self.ranks[advance]}, the most; choose another advance"
        if (last := self._last_taken.get(category, -gap)) + gap > self.milestone:
            return f"{advance}: {category} was taken at milestone {last}; wait until milestone {last + gap}"
        if cost > self.points:
            return (
                f"{advance} costs {cost}, with {self.points} left to spend; leave points unspent at a milestone before"
            )
        if self.powers < {"new power": self.ranks[advance] + 1, "improve power": 1}.get(advance, 0):
            return f"{advance}: list that power under powers, as it is after this advance"
        return None

    def take(self, advance: str) -> None:
        if objection := self.objection(advance):
            raise InputError(objection)
        category, cost = self._terms(advance)
        self.points -= cost
        self.ranks[advance] += 1
        self._last_taken[category] = self.milestone
