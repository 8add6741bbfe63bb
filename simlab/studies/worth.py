"""What is each option worth, on the same builds and dice, in a fight that is close without it?"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

import pandas as pd
from pydantic import Field

from simlab.errors import InputError, at, listed
from simlab.files import Model, lower_keys, validate
from simlab.games.labels import in_a_sentence
from simlab.games.measures import Additions, Measure, Mix, Population
from simlab.sections import Section, ranks, words
from simlab.sections.axes import Axes
from simlab.sections.charts import gains_chart
from simlab.studies.lab import Lab, rungs_in_words
from simlab.studies.paths import Changes, Fights, axes_of
from simlab.studies.study import Study

_AS_GIVEN = "as given"


class Edit(Model):
    set: dict[str, Any] = Field(default_factory=dict)
    add: Additions = Field(default_factory=dict)


def with_edit(mix: Mix, edit: Mapping[str, Mapping[str, Any]]) -> Mix:
    return [(weight, population.edited(edit)) for weight, population in mix]


def _by_path(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    """As in a group, a table changes only the keys that it names, and tactics go as a whole."""
    for key, value in lower_keys(table).items():
        inner = isinstance(value, Mapping) and value and key != "tactics"
        yield from _by_path(value, f"{prefix}.{key}") if inner else [(f"{prefix}.{key}", value)]


def _section(table: pd.DataFrame) -> Section:
    first, whose = table.iloc[0], in_a_sentence(Axes(table.attrs).measure("score"))
    best, worst = ranks.leaders(table), ranks.leaders(table, lowest=True)
    if len(table) == 1:
        title = f"{first['option']} is worth {words.points(first['gain'])} points of score"
    elif len(best) == len(table):
        span = " to ".join(words.points(gain) for gain in (table["gain"].min(), table["gain"].max()))
        title = f"No option is clearly better than another: they gain {span} points of score"
    else:
        title = f"Of these options, {ranks.lead(table, 'option', 'the most points of score')}"
    last = (
        ""
        if set(best.index) & set(worst.index)
        else f"; {ranks.lead(table, 'option', 'worst', lowest=True, verb=('does', 'do'))}"
    )
    foes = "" if first["opposition"] == _AS_GIVEN else f", in a fight with {first['opposition']}"
    basis = f"Without any of these, {whose} is {words.percent(first['baseline'])}{foes}."
    columns = {"Option": "option", "Points gained": words.gain, "Score": words.rate}
    shows = f"What each option adds to the score, on the same builds and dice. {basis}"
    chart = gains_chart("worth-of-each-option", title, shows, table, "option")
    every = ranks.ranked_table("The options, ranked", table, columns, most=len(table))
    return Section("What each option is worth", [f"{title}{last}.", basis], [chart], [every])


class Worth(Fights):
    """What each option gains, in a scenario or over generated builds."""

    kind = "worth"
    section = _section
    options: Annotated[dict[str, Edit], Field(min_length=1, max_length=200)] | None = None
    """What each changes in the first entry or group of heroes. Without these, the game's own abilities."""
    ladder: dict[str, Any] = Field(default_factory=dict)
    """A path with values in order of difficulty. The opposition is chosen among them, since in a fight that is already
    won or lost every option looks worthless."""

    @property
    def heeds(self) -> tuple[str, ...]:  # type: ignore[override]
        """One point of an ability gains little, so those are measured finely."""
        return Study.heeds if self.options else (*Study.heeds, "headline_precision")

    def _edited(self, lab: Lab, rung: Changes, edit: Edit) -> Population:
        if not self.scenario:
            return self.population(lab, rung).edited(dict(edit))
        changes = rung | dict(_by_path(edit.set, "heroes.1"))
        hero = lab.sampler.setting(self.population(lab, changes, "set").changes).model_dump()["heroes"][0]
        numbers = dict(_by_path(hero, "heroes.1"))
        for path, more in _by_path(edit.add, "heroes.1"):
            if type(numbers.get(path)) is not int:
                cause = f"the first hero has no number under {path.removeprefix('heroes.1.')}"
                raise InputError(cause, fix="set it, or name another key", place="add")
            changes[path] = numbers[path] + more
        return self.population(lab, changes, "add")

    def _abilities(self, lab: Lab, rungs: Sequence[Changes]) -> dict[str, Edit]:
        """Those that these heroes can take."""
        options = {}
        for name, table in lab.setting.abilities().items():
            edit = validate(Edit, table)
            try:
                for rung in rungs:
                    lab.sampler.matchups(self._edited(lab, rung, edit), 0, 1)
                options[name] = edit
            except InputError as error:
                lab.notes.add(f"{name} is left out, as not every hero here can take it: {error.problems[0].cause}.")
        if not options:
            raise InputError("these heroes can take none of the game's own", fix="list some", place="options")
        return options

    def measures(self, lab: Lab) -> list[Measure]:
        if len(axes := axes_of(self.ladder, "ladder")) > 1:
            raise InputError(f"it has {listed(axes)}", fix="give one path", place="ladder")
        said = Axes({"system": lab.game.system, **self.wording()})
        rungs = {said.case(path, label): changes for path, values in axes.items() for label, changes in values}
        names, changes = zip(*(rungs or {_AS_GIVEN: {}}).items(), strict=True)
        populations = [self.population(lab, each, "ladder") for each in changes]
        weighted = lab.even_rungs(populations)
        base, opposition = [(weight, populations[k]) for weight, k in weighted], rungs_in_words(weighted, names)
        measures = []
        for name, edit in (self.options or self._abilities(lab, [changes[k] for _, k in weighted])).items():
            with at(f"options, {name}"):
                edited = [(weight, self._edited(lab, changes[k], edit)) for weight, k in weighted]
            measures.append(
                Measure({"option": name, "opposition": opposition}, edited, base, headline=not self.options)
            )
        return measures
