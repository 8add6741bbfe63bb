"""Who beats whom in a roster? Every pair fights a duel."""

from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from simlab import stats
from simlab.errors import InputError
from simlab.games.cells import Group
from simlab.games.contract import numbered
from simlab.studies.about import about
from simlab.studies.casting import edited
from simlab.studies.duels import duels, each_way
from simlab.studies.lab import Lab
from simlab.studies.study import Study

MAX_CHARACTERS = 1_000


def names_of(rows: list[dict[str, Any]]) -> list[str]:
    return numbered([str(row.get("name", f"Character {k + 1}")) for k, row in enumerate(rows)])


class Tournament(Study):
    roster: list[dict[str, Any]] = Field(min_length=2, max_length=MAX_CHARACTERS)
    fights: int = Field(default=200, ge=1, le=10**9)
    """For each pair, half of them each way round."""

    def about(self, lab: Lab) -> dict[str, Any]:
        own = any("tactics" in row for row in self.roster) and lab.terms.tactics is None
        return (
            about(lab)
            | {"builds": f"a roster of {len(self.roster)}"}
            | ({"tactics": "as the roster lists them"} if own else {})
        )

    def run(self, lab: Lab) -> pd.DataFrame:
        """A row for each character against each other one."""
        if not lab.game.symmetric:
            raise InputError(f"in {lab.game.system} the two sides play by different rules, so characters can't duel")
        builds, count = pd.DataFrame(self.roster), len(self.roster)
        if lab.terms.tactics is not None:
            builds = edited(builds, Group(set={"tactics": lab.terms.tactics}))
        sheets = lab.setting.sheets(builds, villains=False, foes=np.ones(count, np.int64))
        pairs = np.stack(np.triu_indices(count, 1), axis=1).astype(np.int32)
        fights = 2 * each_way(self.fights)
        lab.runner.announce("Playing", lab.runner.fights + len(pairs) * fights)
        outcomes = duels(lab, sheets, pairs, pairs @ np.array([MAX_CHARACTERS, 1]), fights)
        lab.count(self.roster, len(pairs) * fights)
        pairs, outcomes = np.vstack([pairs, pairs[:, ::-1]]), np.vstack([outcomes, stats.for_the_other_side(outcomes)])
        order, names = np.lexsort(pairs.T[::-1]), pd.Index(names_of(self.roster))
        pairs, outcomes = pairs[order], outcomes[order]
        return pd.DataFrame(
            {
                "name": pd.Categorical.from_codes(pairs[:, 0], names),
                "foe": pd.Categorical.from_codes(pairs[:, 1], names),
                **stats.score(outcomes).named("score"),
                **stats.rate(outcomes[:, 0], fights).named("win"),
                **dict(zip(("wins", "losses", "draws"), outcomes.T, strict=True)),
                "fights": fights,
            }
        )


def ranking(tournament: pd.DataFrame) -> pd.DataFrame:
    """Each character's results against all the others, best first. The intervals are for this roster alone."""
    totals = tournament.groupby("name", observed=True)[["wins", "losses", "draws"]].sum()
    outcomes, fights = totals.to_numpy(), totals.sum(axis=1).to_numpy()
    columns = stats.score(outcomes).named("score") | stats.rate(outcomes[:, 0], fights).named("win")
    columns |= stats.rate(outcomes[:, 2], fights).named("draw")
    table = pd.DataFrame({"name": totals.index.astype(str), **columns, "fights": fights})
    table = table.sort_values("score", ascending=False, kind="stable", ignore_index=True)
    table.insert(0, "rank", table["score"].rank(method="min", ascending=False).astype(int))
    return table
