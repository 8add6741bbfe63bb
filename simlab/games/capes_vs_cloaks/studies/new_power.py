"""What is my new power worth? Its place among the printed ones, its best and worst fights, and what would match."""

import bisect
import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import pandas as pd
from pydantic import Field

from simlab.errors import InputError, at, choose, listed
from simlab.games.capes_vs_cloaks.balance.populations import combat_picks
from simlab.games.capes_vs_cloaks.book.custom_powers import CustomPower
from simlab.games.capes_vs_cloaks.book.house_rules import MAX_DICE, MAX_POOL
from simlab.games.capes_vs_cloaks.builds.loadouts import pick_names
from simlab.games.capes_vs_cloaks.rules.actions import Effect
from simlab.games.capes_vs_cloaks.studies import contexts
from simlab.games.capes_vs_cloaks.studies.common import CapesStudy, setting_of
from simlab.games.capes_vs_cloaks.studies.contexts import CONTEXTS, FIELDS, Context, FieldName
from simlab.games.capes_vs_cloaks.studies.new_power_section import AS_WRITTEN, AVERAGE, MATCH, ONE_FIGHT, section
from simlab.games.capes_vs_cloaks.studies.plays import Fight, averaged
from simlab.games.measures import Measure, Mix
from simlab.stats import Estimate
from simlab.studies.lab import Lab, grid
from simlab.studies.sampler import is_strong

_MOST_COST, _MOST_DICE = 30, 12


class _Bench(NamedTuple):
    """Plays and matches are sought in `search`, and all that is reported is played in `lab`."""

    lab: Lab
    search: Lab
    fights: Sequence[Fight]

    def under(self, changes: dict[str, Any]) -> _Bench:
        return self._replace(fights=[fight.under(changes) for fight in self.fights])

    def played(self, pick: str) -> list[tuple[str, Mix]]:
        return [fight.best_with(self.search, self.lab, pick) for fight in self.fights]

    def rough_score(self, pick: str) -> float:
        mix = averaged([fight.best_with(self.search, self.search, pick)[1] for fight in self.fights])
        return float(self.search.sample(mix, {}, 4)["score"].mean())

    def each_fight(self, pick: str, played: Sequence[tuple[str, Mix]]) -> list[Measure]:
        return [
            Measure(
                {"part": ONE_FIGHT, "power": pick, "context": fight.context, "field": fight.field}
                | {"opposition": fight.opposition, "play": play, "play_without": fight.without.said},
                mix,
                fight.baseline,
            )
            for fight, (play, mix) in zip(self.fights, played, strict=True)
        ]

    def average(self, pick: str, played: Sequence[tuple[str, Mix]], part: str = AVERAGE) -> Measure:
        mixes, baselines = [mix for _, mix in played], [fight.baseline for fight in self.fights]
        labels = {"part": part, "power": pick, "field": self.fights[0].field}
        return Measure(labels, averaged(mixes), averaged(baselines))

    def beside(self, pick: str, like: str) -> pd.DataFrame:
        """A row of its average, with its `lead` over the other power."""
        new, other = (self.average(each, self.played(each), MATCH) for each in (pick, like))
        lead = self.lab.measure([Measure({}, new.populations, other.populations)]).iloc[0]
        return self.lab.measure([new]).assign(**Estimate.of(lead, "gain").named("lead"))


def _versions(power: CustomPower) -> dict[str, list[Any]]:
    """The costs, and the dice, that it could have: each from the weakest to the strongest."""
    versions: dict[str, list[Any]] = {}
    if power.effect != Effect.PASSIVE:
        versions["cost"] = list(range(max(_MOST_COST, min(2 * power.cost, 1_000)), -1, -1))
    if text := power.dice or power.healing:
        (dice, sides, amount), key = power.formula, "dice" if power.dice else "healing"
        counts = range(1, min(max(_MOST_DICE, 2 * dice), MAX_DICE) + 1)
        rolls = [f"{n}d{sides}" + f"{amount:+}" * bool(amount) for n in counts if 1 <= n * sides + amount <= MAX_POOL]
        versions[key] = rolls if dice else [str(n) for n in range(1, min(max(50, 2 * int(text)), 1_000) + 1)]
    return versions


class NewPower(CapesStudy):
    """A custom power's place among the printed ones, its best and worst fights, and the cost or dice to match one."""

    kind = "new-power"
    section = section
    power: str | None = None
    """Its name. It may be left out if the file adds only one."""
    like: str | None = None
    """A power to match."""
    contexts: list[Context] = Field(default=list(CONTEXTS), min_length=1)
    fields: list[FieldName] = Field(default=list(FIELDS), min_length=1)
    """Powers are ranked and matched on the first."""

    def _names(self, lab: Lab) -> tuple[CustomPower, str | None]:
        powers = {power.name: power for power in setting_of(lab).powers}
        if not powers:
            raise InputError("there is no new power to value", fix="add a [[powers]] table")
        if self.power is None and len(powers) > 1:
            raise InputError(f"the file adds {listed(powers)}", fix="name one of them", place="power")
        with at("power"):
            name = choose(self.power or next(iter(powers)), powers, "a power that the file adds")
        with at("like"):
            others = [pick for pick in combat_picks(setting_of(lab)) if pick != name]
            like = None if self.like is None else choose(self.like, others, "another pick with combat rules")
        return powers[name], like

    def about(self, lab: Lab) -> dict[str, Any]:
        power, like = self._names(lab)
        tactics = (
            {} if lab.terms.tactics else {"tactics": "auto; the side with the power in the best way that was tried"}
        )
        return super().about(lab) | tactics | {"power": power.name, "like": like}

    def _bench(self, lab: Lab, printed: list[str]) -> _Bench:
        """Generated foes take printed powers only, so that they stay the same whatever the new one is."""
        builds, notes, found = lab.terms.builds, lab.sampler.notes, lab.found
        if not ("roster" in builds or is_strong(builds)):
            lab = lab.under(lab.table, builds={"pool": printed} | builds)
            lab.learn(found)
            lab.sampler.notes = notes
        search = lab.for_searching()

        def fight(labels: dict[str, str]) -> Fight:
            opposition = contexts.opposition(lab, labels["context"], labels["field"], contexts.powerless)
            return Fight.of(search, labels["context"], labels["field"], *opposition)

        kinds = grid(field=list(dict.fromkeys(self.fields)), context=list(dict.fromkeys(self.contexts)))
        return _Bench(lab, search, lab.runner.each(fight, kinds))

    def run(self, lab: Lab) -> pd.DataFrame:
        (power, like), setting = self._names(lab), setting_of(lab)
        printed = [pick for pick in pick_names(setting.catalog) if pick not in [each.name for each in setting.powers]]
        everywhere = self._bench(lab, printed)
        lab, kinds = everywhere.lab, len(set(self.contexts))
        bench = everywhere._replace(fights=everywhere.fights[:kinds])
        rivals = [pick for pick in combat_picks(setting) if pick in printed or pick == like]
        played = everywhere.played(power.name)
        measures = [bench.average(power.name, played[:kinds])]
        measures += lab.runner.each(lambda pick: bench.average(pick, bench.played(pick)), rivals)
        tables = [lab.measure([*measures, *everywhere.each_fight(power.name, played)])]
        if like:
            tables.append(bench.beside(power.name, like).assign(changed=AS_WRITTEN, value=None, limit=None))
            for key, values in _versions(power).items():
                tables += _matching(bench, power.name, like, key, values, functools.partial(_with, lab, power, key))
            if not _versions(power):
                lab.notes.add(f"{power.name} is always on, so it has no cost or dice to change.")
        return pd.concat(tables, ignore_index=True)


def _with(lab: Lab, power: CustomPower, key: str, value: Any) -> dict[str, Any]:
    """The setting's powers, with that key of this one changed."""
    tables = [(each.name, each.model_dump(exclude_unset=True)) for each in setting_of(lab).powers]
    return {"powers": [table | {key: value} if name == power.name else table for name, table in tables]}


def _matching(
    bench: _Bench, name: str, like: str, key: str, values: list[Any], changes: Callable[[Any], dict[str, Any]]
) -> list[pd.DataFrame]:
    """The values either side of a match, or the last one if none is."""
    wanted, tables = bench.rough_score(like), []
    past = bisect.bisect_left(values, True, key=lambda value: bench.under(changes(value)).rough_score(name) >= wanted)
    for value in values[max(past - 1, 0) : past + 1]:
        end = "weakest" if past == 0 else "strongest" if past == len(values) else None
        tables.append(bench.under(changes(value)).beside(name, like).assign(changed=key, value=str(value), limit=end))
    return tables
