"""What is the smallest house rule that meets the designer's targets?"""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field
lazy from matplotlib.figure import Figure

from simlab import stats
from simlab.errors import InputError, at, choose, listed
from simlab.files import entry_label, merged, to_toml
from simlab.games.labels import statement, value_in_words
from simlab.games.measures import Group, Measure, Population, fixed
from simlab.games.reference import rules
from simlab.search.best import BuildSearch, Row
from simlab.search.budget import Budget, Search
from simlab.search.fit import refit
from simlab.search.metagame import settle
from simlab.search.rule_search import Axis, Point, RuleSearch
from simlab.search.targets import Target
from simlab.sections import Chart, Section, Table, plots, words
from simlab.sections.words import counted
from simlab.studies.about import in_words
from simlab.studies.claims import Claims
from simlab.studies.lab import METAGAME, ROUGH_FROM, Lab, case_in_words

_Tried = tuple[Point, Lab, list[dict[str, Any]]]
NO_CHANGE, _UNJUDGED = "no change", "not judged"
_SEARCH_SHARE, _FIT_SHARE, _BUILDS_SHARE = 0.4, 0.04, 0.03
_LOOKS = (1, 3, 9, 27)
_INSIDE = 0.005
"""A change counts as a fix in the search only this far inside its targets, so that most hold on fresh dice."""
_WORTH_ADAPTING = 0.01
"""New weights that gain less only add their own noise to the side effects."""
_LEAST_CHANGES = 60
_FIGHTS_A_ROW = 4_000
"""What a change costs to set up, and as much again for each row of the targets, in fights' worth of time."""


def _value(row: words.Row) -> str:
    return {"value": words.amount, "gain": words.gain, "score": words.rate}.get(row["of"], words.rate)(row, "value")


def _side_by_side(rows: pd.DataFrame, index: list[str]) -> pd.DataFrame:
    grid = rows.pivot_table("cell", index, "proposal", aggfunc="first", sort=False)
    grid = grid.rename(columns=lambda number: f"Proposal {number}" if number else "Before")
    return grid.reset_index().rename(columns={"what": "What", "case": "Case"}).fillna("").astype(str)


def _section(table: pd.DataFrame) -> Section:
    heads, targets = table.drop_duplicates("proposal"), table[table["part"] == "target"]
    proposals, worst = heads[1:], targets.groupby("proposal")["miss"].max()
    aims = "; ".join(targets["what"].unique())
    if heads["fixes"].iloc[0]:
        title = answer = "The rules meet every target as they stand"
    elif proposals["fixes"].any():
        title = (
            f"As they stand the rules miss by {100 * worst[0]:.1f} points; "
            f"{counted(len(proposals), 'house rule meets', 'house rules meet')} every target"
        )
        answer = f"The smallest house rule found that meets every target: {proposals['rule'].iloc[0]}"
    else:
        title = answer = "No change found meets every target"
        if len(proposals):
            title += f"; the nearest misses by {100 * worst[1]:.1f} points"
            answer = f"{title}: {proposals['rule'].iloc[0]}"
    findings = [f"{answer}.", f"The aim was this. {words.sentence(aims)}."]
    if worst[0]:
        findings[1] += (
            f" As they stand, the rules miss by {100 * worst[0]:.1f} points. "
            f"The search tried {counted(heads['tried'].iloc[0], 'set')} of numbers."
        )
    claims = table[table["part"] == "claim"]
    verdicts = claims.assign(verdict=claims["case"].str.split(":").str[0]).set_index(["proposal", "what"])["verdict"]
    for row in proposals.to_dict("records"):
        number = row["proposal"]
        text = f"Proposal {number}: {row['rule']}." if number > 1 else "That house rule is proposal 1."
        if len(claims):
            moved = [
                f"“{what}” goes from “{old}” to “{new}”"
                for what, old in verdicts[0].items()
                if (new := verdicts[number][what]) != old and _UNJUDGED not in (old, new)
            ]
            text += f" The verdict on {listed(moved)}." if moved else " It changes no verdict on the rules' claims."
        findings.append(text)
    rules = [f"proposal {number}" if number else "before" for number in targets["proposal"]]
    targets = targets.assign(case=targets["description"])
    shown = targets.assign(row=targets["case"], rules=rules)

    def draw(figure: Figure) -> None:
        for ax, rows in plots.panels(figure, shown, "what", share=False):
            first = rows.iloc[0]
            band = None if pd.isna(first["least"]) else (first["least"], first["most"])
            plots.dots(ax, rows, "row", "value", "rules", band, 1 if first["of"] == "value" else 100)
            ax.set_xlabel({"score": "Heroes' score (%)", "gain": "Gain (points)"}.get(first["of"], "Mean"))
        plots.legend(figure)

    height = shown["what"].nunique() * (
        0.3 + max(plots.dots_height(rows["row"], len(heads)) for _, rows in shown.groupby("what"))
    )
    shows = (
        "Each target before and under each proposal, on fresh builds and dice. Bars are 95% intervals; grey is the aim."
    )
    cells = targets.assign(
        cell=[_value(row) + (", missed" if row["miss"] > 0 else "") for row in targets.to_dict("records")]
    )
    tables = [Table("The targets", _side_by_side(cells, ["what", "case"]), "Intervals are 95%.")]
    if len(effects := table[table["part"] != "target"]):
        told = [
            row["case"] + (f" scores {words.rate(row, 'value')}" if row["part"] != "claim" else "")
            for row in effects.to_dict("records")
        ]
        tables.append(Table("Side effects", _side_by_side(effects.assign(cell=told), ["what"])))
    code = {f"Proposal {row['proposal']}, to paste into a file": row["rules"] for row in proposals.to_dict("records")}
    chart = Chart("house-rule-before-and-after", title, shows, targets.drop(columns="rules"), draw, height)
    return Section("A house rule", findings, [chart], tables, code=code)


def _as_in_the_book(lab: Lab, changes: Mapping[str, Any]) -> str:
    """Each change as a sentence, with its old value, in the order in which the game lists its rules."""
    old = dict(dict(lab.setting)["rules"])
    return ". ".join(
        f"{statement(lab.game, f'rules.{name}', changes[name])} (was {value_in_words(old[name])})"
        for name in old
        if name in changes
    )


class Tune(Search):
    """The smallest house rules that meet some targets."""

    kind = "tune"
    section = _section
    heeds = ("builds", "precision", "headline_precision")
    fights: Budget = 40_000_000
    targets: list[dict[str, Any]] = Field(min_length=1, max_length=20)
    ranges: dict[str, Annotated[list[int], Field(min_length=2, max_length=2)]] = Field(min_length=1, max_length=20)
    """The house rules that may move, each with its least and most."""
    proposals: int = Field(default=3, ge=1, le=10)
    side_effects: bool = True

    def _axes(self, lab: Lab) -> list[Axis]:
        known = rules(lab.game.system).query("section == 'rules' and most.notna()").set_index("name")
        axes = []
        for key, (least, most) in self.ranges.items():
            with at(f"ranges, {key}"):
                name = choose(key.removeprefix("rules."), known.index, "a number under [rules]")
                floor, ceiling = known["least"][name], known["most"][name]
                if not floor <= least <= most <= ceiling:
                    raise InputError(f"give [least, most], within {floor:,} to {ceiling:,}")
                axes.append(Axis(name, dict(dict(lab.setting)["rules"])[name], least, most))
        return axes

    def _search(self, lab: Lab, search: RuleSearch, targets: Sequence[Target]) -> list[Point]:
        """The changes worth a closer look, the most promising first."""
        searching, began, rows = lab.for_searching(), lab.fights, sum(len(target.measures) for target in targets)

        def miss(point: Point) -> float:
            try:
                trial = searching.under(merged(lab.table, {"rules": search.changes(point)}), precision=ROUGH_FROM)
                trial.learn(lab.found)
                for units in _LOOKS:
                    worst = max(target.read(trial, units) for target in targets)
                    if worst.miss > worst.margin:
                        break
            except InputError:  # these numbers don't make a game together
                if point == search.origin:
                    raise
                return np.inf
            return worst.miss

        def go_on() -> bool:
            setting_up = (len(search.misses) - _LEAST_CHANGES) * _FIGHTS_A_ROW * (1 + rows)
            return max(lab.fights - began, setting_up) < self.fights * _SEARCH_SHARE

        search.explore(lambda points: lab.runner.each(miss, points), go_on, self.proposals + 1, _INSIDE)
        nearest = sorted(
            (p for p, miss in search.misses.items() if miss < np.inf),
            key=lambda p: (round(search.misses[p], 2), search.size(p)),
        )
        return [point for point in dict.fromkeys([*search.fixes(0), *nearest]) if point != search.origin]

    def _adapted(self, lab: Lab, changes: dict[str, Any], targets: Sequence[Target]) -> Lab:
        """A lab under the new numbers, whose players have chosen their tactics and builds again."""
        table = merged(lab.table, {"rules": changes})
        adapted = lab.under(table)
        if lab.game.fitting and lab.terms.tactics in (None, "auto"):
            fit = refit(lab.runner, adapted.setting, int(self.fights * _FIT_SHARE))
            adapted.count("refit", fit.fights)
            if fit.gain.low > _WORTH_ADAPTING:
                adapted = lab.under(merged(table, {"auto": fit.weights}))
        if any(target.needs_strong_builds(lab) for target in targets):
            adapted.learn({METAGAME: settle(adapted, {}, self.fights // 4).mix})
        return adapted

    def _targets(self, lab: Lab, targets: Sequence[Target]) -> Iterator[dict[str, Any]]:
        for number, target in enumerate(targets, 1):
            measures = [replace(m, headline=True, spread=False) for m in target.rows(lab)]
            table, result = lab.within(self.fights // (60 * len(measures))).measure(measures), measures[0].result
            varied = {key for m in measures for key, label in m.labels.items() if label != measures[0].labels.get(key)}
            aim = target.in_words()
            misses = target.misses(table[result].to_numpy())
            for measure, row, miss in zip(measures, table.to_dict("records"), misses, strict=True):
                yield {
                    "part": "target",
                    "what": f"{target.study.title}: {aim}" if target.study.title else f"Target {number}: {aim}",
                    "case": case_in_words(measure, varied),
                    "description": words.sentence(target.study.case_in_words(lab, measure)) or "The result",
                    **stats.Estimate.of(row, result).named("value"),
                    "of": result,
                    **dict(zip(("least", "most"), target.band * (np.nan if target.aim.within else 1), strict=True)),
                    "miss": max(miss, 0),
                    "draw": row["draw"],
                    "fights": row["fights"],
                }

    def _verdicts(self, lab: Lab) -> Iterator[dict[str, Any]]:
        """As the study of claims judges them, so that "Before" is what the game's own report says."""
        if not lab.game.claims:
            return
        claims = lab.game.claims(lab.setting, lab.terms.bands)
        for claim, (_, table) in zip(claims, Claims().run(lab).groupby("claim"), strict=True):
            case = f"{table['verdict'].iloc[0]}: met in {table['met'].sum()} of {counted(len(table), 'case')}"
            if len(table) < len(claim.cases):
                case = f"{_UNJUDGED}: it needs the strongest builds under these rules"
            yield {"part": "claim", "what": claim.text, "case": case, "fights": table["fights"].sum()}

    def _strongest(self, lab: Lab, known: list[Row]) -> Iterator[dict[str, Any]]:
        """It must beat the `known` one to replace it, so that a search's luck doesn't pass for a side effect."""
        legal: list[Row] = []
        with contextlib.suppress(InputError):
            if known:
                lab.setting.sheets(pd.DataFrame(known), villains=False, foes=np.ones(len(known), np.int64))
                legal = list(known)
        duel = Population([Group()], [Group()])
        with contextlib.suppress(InputError):  # the game can't generate builds
            found = [*legal, *BuildSearch(lab, {}).search(duel, int(self.fights * _BUILDS_SHARE), 1, legal)]
            table = lab.measure([Measure({}, duel._replace(heroes=[fixed(build)]), headline=True) for build in found])
            row = table.iloc[place := int(table["score"].argmax())]
            known[:], score = [found[place]], stats.Estimate.of(row, "score")
            yield {
                "part": "best build",
                "what": "The strongest duellist found",
                "case": lab.setting.describe(lab.setting.to_entry(known[0])),
                **score.picked_from(len(found)).named("value"),
                "fights": row["fights"],
            }

    def run(self, lab: Lab) -> pd.DataFrame:
        """For the rules as they stand, then for each proposal: rows for the targets and for the side effects."""
        targets, search = [], RuleSearch(self._axes(lab), lab.terms.seed)
        for k, table in enumerate(self.targets):
            with at(entry_label("targets", k)):
                targets.append(Target(lab, table))

        def tried(point: Point) -> _Tried:
            adapted = lab if point == search.origin else self._adapted(lab, search.changes(point), targets)
            return point, adapted, list(self._targets(adapted, targets))

        def worst(rows: list[dict[str, Any]]) -> float:
            return float(max(row["miss"] for row in rows))

        before = tried(search.origin)
        others: list[_Tried] = []
        for point in self._search(lab, search, targets)[: 2 * self.proposals] if worst(before[2]) else ():
            fixes = [each[0] for each in others if not worst(each[2])]
            if len(fixes) < self.proposals and not any(search.contains(point, fix) for fix in fixes):
                others.append(tried(point))
        others.sort(key=lambda each: (worst(each[2]), search.size(each[0])))
        shown = [each for each in others if not worst(each[2])] or others[:1]
        tables, strongest = [], list[Row]()
        for number, (point, adapted, rows) in enumerate([before, *shown]):
            changes = search.changes(point)
            labels = {"proposal": number, "change": in_words(changes) or NO_CHANGE, "size": search.size(point)}
            labels |= {"rule": _as_in_the_book(lab, changes)}
            labels |= {"fixes": not worst(rows), "tried": len(search.misses)}
            block = to_toml(
                {"rules": {}} | {key: adapted.table[key] for key in ("rules", "auto") if key in adapted.table}
            )
            if self.side_effects and shown:
                rows += [*self._verdicts(adapted), *(self._strongest(adapted, strongest) if lab.game.symmetric else ())]
            tables += [labels | row | {"rules": block} for row in rows]
        return pd.DataFrame(tables)
