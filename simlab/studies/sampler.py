"""From a population to its matchups. Its matchup k is always the same, however many are asked for."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlab.engine.matchups import Matchups
from simlab.errors import InputError, at, listed, quoted, suggestion
from simlab.files import to_inline, validate
from simlab.games.contract import Column, Scenario, Setting
from simlab.games.layers import layered
from simlab.games.loading import game_of, load, load_setting
from simlab.games.measures import MAX_FIGHTERS, Group, Population
from simlab.games.tables import records
from simlab.studies.memo import Memo

Rows = Sequence[Mapping[str, Any]]


def key_of(*parts: Any) -> str:
    return json.dumps(parts, default=vars)


def is_strong(builds: Mapping[str, Any] | None) -> bool:
    return bool(builds and builds.get("kind") == "strong")


def _columns(edits: Mapping[str, Any], builds: pd.DataFrame, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A table changes only the columns that it names, where the builds keep it in several."""
    for key, value in edits.items():
        column = prefix + key.lower()
        if isinstance(value, dict) and value and column != "tactics" and column not in builds:
            yield from _columns(value, builds, f"{column}.")
        else:
            yield column, to_inline(value) if isinstance(value, (dict, list)) else value


def _edited(builds: pd.DataFrame, group: Group, columns: Mapping[str, Column]) -> pd.DataFrame:
    builds = builds.copy(deep=False)
    for column, value in sorted(_columns(group.set, builds), key=lambda each: each[0].count(".")):
        for inner in [name for name in builds.columns.tolist() if str(name).startswith(f"{column}.")]:
            del builds[inner]
        if value != "":
            builds[column] = value
        elif column in builds:
            del builds[column]
    for column, more in group.add.items():
        if "." not in column and column in columns and isinstance(default := columns[column].default, int):
            builds[column] = builds[column].fillna(default) if column in builds else default
        if column not in builds or pd.to_numeric(builds[column], errors="coerce").isna().any():
            raise InputError(
                f"not every build has a number under {column}", fix="set it, or name another column", place="add"
            )
        builds[column] = builds[column] + more
    return builds


class GeneratedBuilds(Memo):
    """The generated builds of one run, whatever the setting."""

    def __init__(self) -> None:
        super().__init__(96)
        self.heeded: set[str] = set()
        """The keys of the file's `builds` that have made a difference."""


class Sampler:
    """Builds are drawn in blocks, for each place in a side, and each block is packed once."""

    def __init__(
        self, table: Mapping[str, Any], seed: int, block: int, builds: Mapping[str, Any], tactics: Any
    ) -> None:
        self.table, self.seed, self.block, self.default_builds, self.tactics = table, seed, block, builds, tactics
        self.game = game_of(table)
        self.strong: Rows = []
        """What `kind = "strong"` draws from."""
        self.generated = GeneratedBuilds()
        """Samplers of other settings may share this."""
        self.notes: set[str] = set()
        self._settings, self._sampled, self._packed = Memo(64), Memo(96), Memo(192)

    def setting(self, changes: Mapping[str, Any]) -> Setting:
        def make() -> Setting:
            table = layered(self.table, changes)
            return load(table) if "heroes" in table else load_setting(table)

        return self._settings.get(key_of(changes), make)

    def builds(self, changes: Mapping[str, Any], group: Group, place: tuple[int, ...]) -> pd.DataFrame:
        """One block. `place` is the side, the group, the member and the block's number."""
        source = self.default_builds if group.builds is None else group.builds
        setting, seed = self.setting(changes), np.random.SeedSequence(self.seed, spawn_key=place)

        def generate() -> pd.DataFrame:
            with at("builds"):
                return setting.generate(self.block, seed, validate(self.game.recipe, source))

        def sample() -> pd.DataFrame:
            if len(source) > 1:
                raise InputError(
                    "a roster, or strong builds, takes no constraints", fix="change columns under set", place="builds"
                )
            if not (rows := source.get("roster", self.strong)):
                raise InputError(
                    "no strong builds are known for these rules", fix="find some with --deep", place="builds"
                )
            if is_strong(source) and changes.keys() & self.game.rule_keys:
                fix = "to vary rules, give them as a roster"
                raise InputError("strong builds belong to one set of rules", fix=fix, place="builds")
            if "built_at" in setting.columns():  # so that their stats follow a Level that the study sets
                start = self.game.recipe.model_fields["level"].default
                rows = [{**row, "built_at": row.get("built_at") or row.get("level") or start} for row in rows]
            pool = pd.DataFrame(list(rows))
            weights = pd.to_numeric(pool.pop("weight"), errors="coerce").astype(float) if "weight" in pool else None
            if weights is not None and not ((weights >= 0).all() and 0 < weights.sum() < np.inf):
                raise InputError("a weight is missing or no share", fix="give each row one, from 0 up", place="builds")
            drawn = pool.sample(self.block, replace=True, weights=weights, random_state=np.random.default_rng(seed))
            return drawn.reset_index(drop=True)

        self._check_edits(group, setting)
        if "roster" in source or is_strong(source):
            return self.as_played(self._sampled.get(key_of(changes, source, place), sample), group)
        key = key_of(setting.system, setting.creation_rules(), self.seed, self.block, source, place)
        return self.as_played(self.generated.get(key, generate), group)

    def _check_edits(self, group: Group, setting: Setting) -> None:
        """No edit is lost on a misspelt column, and none replaces the file's own builds in silence."""
        blanked = [key for key, value in group.set.items() if value == ""]
        if unknown := blanked and sorted(set(map(str.lower, blanked)) - set(setting.columns())):
            fix = suggestion(unknown[0], setting.columns())
            raise InputError(f"unknown column {quoted(unknown[0])}", fix=fix, place="set")
        source = self.default_builds if group.builds is None else group.builds
        rows = source.get("roster", [source])
        if all(source.get(key) == value for key, value in self.default_builds.items()):
            self.generated.heeded |= {key for key in self.default_builds if key.lower() not in group.set}
        if group.builds is None and (lost := [k for k in group.set if any(row.get(k) for row in rows[:1_000])]):
            self.notes.add(f"Some fights set {listed(sorted(lost))} themselves, whatever the builds say.")
        self.note_own_tactics(rows[:1_000])

    def note_own_tactics(self, rows: Iterable[Mapping[str, Any]]) -> None:
        if self.tactics is not None and any(row.get("tactics", self.tactics) != self.tactics for row in rows):
            self.notes.add("Everyone plays by the study's tactics, in place of their own.")

    def as_played(self, builds: pd.DataFrame, group: Group) -> pd.DataFrame:
        if self.tactics is not None and "tactics" not in group.set:
            group = group.edited({"set": {"tactics": self.tactics}})
        return _edited(builds, group, self.setting({}).columns() if group.add else {})

    def _place(self, group: Group, *place: int) -> tuple[int, ...]:
        """Where all of a group's builds are alike, one block serves for every member and matchup."""
        source = group.builds or {}
        return (*place[:2], 0, 0) if len(source.get("roster", ())) == 1 or self.game.all_alike(source) else place

    def villains(self, population: Population, matchup: int) -> list[dict[str, Any]]:
        """The builds on that side of one matchup."""
        block, row = divmod(matchup, self.block)
        return [
            records(self.builds(population.changes, group, self._place(group, 1, number, member, block)).iloc[[row]])[0]
            for number, group in enumerate(population.villains)
            for member in range(group.count)
        ]

    def sheets(self, population: Population, first: int, count: int, more_heroes: int = 0) -> list[NDArray[np.int16]]:
        """For each seat, its sheets in those matchups. `more_heroes` will join them."""
        sides, sheets = (population.heroes, population.villains), []
        sizes = [sum(group.count for group in side) for side in sides]
        sizes[0] += more_heroes
        if sum(sizes) > MAX_FIGHTERS:
            raise InputError(
                f"a matchup has {sum(sizes)} fighters", fix=f"lower a count, to at most {MAX_FIGHTERS} in all"
            )
        for side, groups in enumerate(sides):
            for number, group in enumerate(groups):
                for member in range(group.count):
                    blocks = range(first // self.block, (first + count - 1) // self.block + 1)
                    places = [self._place(group, side, number, member, block) for block in blocks]
                    packed = [self._block(population.changes, group, place, sizes[1 - side]) for place in places]
                    sheets.append(
                        (packed[0] if len(packed) == 1 else np.concatenate(packed))[first % self.block :][:count]
                    )
        return sheets

    def _block(self, changes: Mapping[str, Any], group: Group, place: tuple[int, ...], foes: int) -> NDArray[np.int16]:
        setting, villains = self.setting(changes), place[0] == 1
        foes = foes if setting.scales_with_foes() else 1

        def pack() -> NDArray[np.int16]:
            builds = self.builds(changes, group, place)
            try:
                return setting.sheets(builds, villains=villains, foes=np.full(len(builds), foes))
            except InputError as error:  # a block's rows mostly repeat one fault, and aren't the user's own
                raise InputError(error.problems[0]).at("villains" if villains else "heroes") from None

        return self._packed.get(key_of(changes, group.builds, group.set, group.add, place, foes), pack)

    def refusal(self, population: Population) -> InputError | None:
        """Why its first block of builds can't be played, if so."""
        try:
            self.matchups(population, 0, 1)
        except InputError as error:
            return error
        return None

    def matchups(self, population: Population, first: int, count: int) -> Matchups:
        setting, streams = self.setting(population.changes), np.arange(first, first + count)
        if isinstance(setting, Scenario):
            return setting.lineup.matchups.repeated(streams)
        heroes, sheets = sum(group.count for group in population.heroes), self.sheets(population, first, count)
        if not heroes or (len(sheets) == heroes and "villains" in self.game.scenario.model_fields):
            raise InputError(
                "there are none", fix="give a group of at least one", place="villains" if heroes else "heroes"
            )
        seats = np.arange(len(sheets) * count, dtype=np.int32).reshape(-1, count).T
        return setting.matchups(np.concatenate(sheets), seats, heroes, streams)
