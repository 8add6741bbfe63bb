"""Which builds are the strongest against a foe, or against the field?"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from simlab import stats
from simlab.errors import InputError, at, listed
from simlab.files import merged, validate
from simlab.games.contract import Scenario, numbered
from simlab.games.loading import SIDES, setting_keys
from simlab.games.measures import Group, Measure, Population, fixed
from simlab.games.tables import records
from simlab.search.budget import Budget, Search
from simlab.search.race import Numbers, Outcomes, race
from simlab.sections import Section, words
from simlab.sections.charts import RATES, scores_chart
from simlab.sections.ranks import leaders, ranked_table
from simlab.sections.words import percent
from simlab.studies.about import about, builds_in_words
from simlab.studies.lab import Lab

Row = dict[str, Any]
_FIGHTS_A_GENERATION, _MOST_GENERATIONS = 250_000, 60
_PARENTS, _PARENTS_OF_A_KIND = 24, 3
_FRESH_SHARE = 0.1


def kind_of(row: Mapping[str, Any]) -> tuple[str, ...]:
    """A build apart from its numbers. Searches keep several kinds alive, so as not to settle on the first good one."""
    return tuple(sorted(value for key, value in row.items() if isinstance(value, str) and key != "name"))


def varied(rows: Sequence[Row], count: int, of_a_kind: int) -> list[int]:
    """The places of the first `count` rows, passing over kinds already seen that often while others remain."""
    seen: Counter[tuple[str, ...]] = Counter()
    crowded = []
    for row in rows:
        seen[kind_of(row)] += 1
        crowded.append(seen[kind_of(row)] > of_a_kind)
    return sorted(sorted(range(len(rows)), key=crowded.__getitem__)[:count])


class BuildSearch:
    """Evolves the build of a population's first group of heroes. That group's edits apply to every candidate."""

    def __init__(self, lab: Lab, among: Mapping[str, Any]) -> None:
        self.lab, self.next_matchup = lab.for_searching(), 0
        with at("among"):
            self.recipe = validate(lab.game.recipe, merged(lab.game.search_space, among))
        self._seeds = np.random.SeedSequence(lab.terms.seed, spawn_key=(0,))

    def _ranked(self, population: Population, builds: pd.DataFrame, budget: int, finalists: int) -> pd.DataFrame:
        sampler, copies = self.lab.sampler, population.heroes[0].count
        setting, played = sampler.setting(population.changes), sampler.as_played(builds, population.heroes[0])
        distinct = ~played.astype(str).duplicated().to_numpy()
        foes = np.full(distinct.sum(), sum(group.count for group in population.villains))
        sheets = setting.sheets(played[distinct], villains=False, foes=foes)
        others = population._replace(heroes=population.heroes[1:])

        def play(numbers: Numbers, fights: int) -> Outcomes:
            each = max(min(fights, 4), fights // 512)
            count, first = fights // each, self.lab.first + self.next_matchup
            self.next_matchup += count
            rest = sampler.sheets(others, first, count, more_heroes=copies)
            theirs = len(sheets) + np.arange(len(rest) * count).reshape(-1, count).T
            seats = np.hstack(
                [numbers.repeat(count)[:, None].repeat(copies, axis=1), np.tile(theirs, (len(numbers), 1))]
            )
            streams, heroes = np.tile(first + np.arange(count), len(numbers)), sum(g.count for g in population.heroes)
            matchups = setting.matchups(np.concatenate([sheets, *rest]), seats.astype(np.int32), heroes, streams)
            self.lab.count((population, self.recipe, first), len(matchups) * each)
            outcomes = self.lab.runner.play(matchups, range(each)).outcomes
            totals: Outcomes = outcomes.reshape(len(numbers), count, -1).sum(axis=1)
            return totals

        return builds[distinct].iloc[race(len(sheets), play, stats.score_of, budget, finalists)]

    def search(self, population: Population, budget: int, count: int, start: Sequence[Row] = ()) -> list[Row]:
        """Up to `count` strong builds of different kinds, as played, best first."""
        setting = self.lab.sampler.setting(population.changes)
        generations = int(np.clip(budget // _FIGHTS_A_GENERATION, min(8, budget // 20_000), _MOST_GENERATIONS))
        share = budget // (generations + 5)
        size = int(np.clip(share // 600, 32, 400))

        def drawn(count: int) -> pd.DataFrame:
            with at("among"):
                return setting.generate(count, self._seeds.spawn(1)[0], self.recipe)

        def fittest(tables: Sequence[pd.DataFrame], budget: int, count: int, of_a_kind: int) -> pd.DataFrame:
            ranked = self._ranked(population, pd.concat(tables, ignore_index=True), budget, max(2, count // 3))
            rows = records(self.lab.sampler.as_played(ranked[: 6 * count], population.heroes[0]))
            return ranked.iloc[varied(rows, count, of_a_kind)]

        first = drawn(8 * size)
        known = [pd.DataFrame(list(start)).reindex(columns=first.columns, fill_value="")] if start else []
        parents = fittest([*known, first], 3 * share, _PARENTS, 1)
        for _ in range(generations):
            favoured = (np.linspace(0, 1, size, endpoint=False) ** 2 * len(parents)).astype(int)
            children = setting.neighbours(parents.iloc[favoured], self._seeds.spawn(1)[0], self.recipe)
            parents = fittest([parents, children, drawn(size // 8)], share, _PARENTS, _PARENTS_OF_A_KIND)
        return records(self.lab.sampler.as_played(fittest([parents], 2 * share, count, 1), population.heroes[0]))


def as_groups(lab: Lab, scenario: Mapping[str, Any]) -> Population:
    """A scenario's sides, either of which may be missing, as groups of fixed builds."""
    if unknown := [key for key in scenario if key not in (*SIDES, *setting_keys({**lab.table, **scenario}))]:
        raise InputError(f"scenario: this search takes only heroes, villains and the rules; remove {unknown[0]}")
    changes = {key: value for key, value in scenario.items() if key not in SIDES}
    setting, sides = lab.sampler.setting(changes), []
    starter = lab.game.starter_table()
    whole = lab.sampler.setting({side: starter[side] for side in SIDES if side in starter} | dict(scenario))
    assert isinstance(whole, Scenario)
    for side in SIDES:
        entries = zip(scenario.get(side, []), getattr(whole, side, []), strict=False)
        sides.append([fixed(setting.to_row(entry), checked.count) for entry, checked in entries])
    return Population(sides[0], sides[1], changes)


def as_roster(lab: Lab, rows: Sequence[Row], label: str) -> pd.DataFrame:
    """With names, and after the builds' own columns a `build` column that sums each up."""
    builds = pd.DataFrame([{**row, "name": f"{label} {k + 1}"} for k, row in enumerate(rows)], dtype=object)
    words = [lab.setting.describe(lab.setting.to_entry(row)) for row in rows]
    return builds[["name", *builds.columns.drop("name")]].infer_objects().assign(build=words)


def own_columns(table: pd.DataFrame) -> pd.DataFrame:
    """The builds' own columns, which come first."""
    return table.iloc[:, : list(table.columns).index("build")]


def _section(table: pd.DataFrame) -> Section:
    first = table.iloc[0]
    title = f"The strongest build found, {first['build']}, scores {percent(first['score'])}"
    findings = [f"{title}: {words.rate(first)} on dice that the search never met."]
    if len(tied := leaders(table, "score")) > 1:
        title = (
            f"{words.sentence(words.spelt(len(tied)))} builds tie as the strongest found, with scores of up "
            f"to {percent(first['score'])}"
        )
        findings = [f"{title} on dice that the search never met: {words.cases(tied['build'])}."]
    if idle := [name for name in table.attrs["unplayed"] if table["build"].str.contains(name, regex=False).any()]:
        findings.append(f"No combat rules, so as good as an empty pick: {listed(idle)}.")
    shown = table.assign(build=numbered(list(table["build"])))
    chart = scores_chart(
        "best-builds", title, "The best build of each kind, scored again on fresh dice.", shown, "build", None
    )
    builds = ranked_table("The builds", table, {"Build": "build", **RATES}, "score", most=len(table))
    return Section("The strongest builds", findings, [chart], [builds], {"best-roster.csv": own_columns(table)})


class Best(Search):
    """The strongest builds, against a scenario's villains or the field."""

    kind = "best"
    section = _section
    first_argument = "scenario"
    heeds = ("builds", "precision", "headline_precision")
    fights: Budget = 4_000_000
    among: dict[str, Any] = Field(default_factory=dict)
    """Constraints on the builds, as for generated ones."""
    scenario: dict[str, Any] | None = None
    """The builds fight its villains, beside any heroes that it has. Without it they fight `villains`."""
    villains: list[Group] | None = None
    """Without these, one foe from the study's field of builds."""
    top: int = Field(default=8, ge=1, le=_PARENTS)

    def unused(self, builds: Collection[str]) -> set[str]:
        return set(builds if self.scenario and self.scenario.get("villains") else ())

    def _population(self, lab: Lab) -> Population:
        if self.scenario and self.scenario.get("villains") and self.villains:
            raise InputError("villains: the scenario has villains too; give them in one place")
        given = as_groups(lab, self.scenario) if self.scenario else Population()
        shared = {key: value for key, value in self.among.items() if key in lab.game.peers_share and lab.game.symmetric}
        field = [Group(builds=lab.terms.builds | shared if shared and "roster" not in lab.terms.builds else None)]
        villains = given.villains or self.villains or (field if "villains" in lab.game.scenario.model_fields else [])
        return Population([Group(), *given.heroes], villains, given.changes)

    def about(self, lab: Lab) -> dict[str, Any]:
        foes = "the scenario's villains" if self.scenario and self.scenario.get("villains") else None
        foes = foes or " and ".join(
            f"{words.counted(g.count, 'foe')} ({builds_in_words(lab, g.builds)})"
            for g in self._population(lab).villains
        )
        space = builds_in_words(lab, merged(lab.game.search_space, self.among))
        return about(lab, self._population(lab).changes or None) | {
            "builds": f"searched among {space}" + (f", against {foes}" if foes else ""),
            "tactics": about(lab)["tactics"],
            "unplayed": list(lab.setting.unplayed()),
        }

    def run(self, lab: Lab) -> pd.DataFrame:
        """The builds, in the form of a roster, each with its results on fresh builds and dice."""
        population, fresh = self._population(lab), int(self.fights * _FRESH_SHARE)
        rows = BuildSearch(lab, self.among).search(population, self.fights - fresh, self.top)
        measures = [
            Measure({}, population._replace(heroes=[fixed(row), *population.heroes[1:]]), headline=True) for row in rows
        ]
        results = lab.within(fresh // len(rows)).measure(measures).sort_values("score", ascending=False, kind="stable")
        results = results.assign(**stats.Estimate.of(results, "score").picked_from(len(rows)).named("score"))
        return as_roster(lab, [rows[k] for k in results.index], "Best").join(results.reset_index(drop=True))
