"""The three questions, each as a small form and the study that answers it."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from simlab.errors import InputError
from simlab.games.contract import Game, numbered
from simlab.games.loading import setting_keys
from simlab.plans.kinds import kinds_of
from simlab.workbench.fields import Field, fields_of
from simlab.workbench.tables import Table, checked, setting_of

type Ways = Mapping[str, Callable[[], Table]]
"""Each way to ask a question, with the keys of its study."""
PRECISION = 0.5
"""In points, for studies of one scenario, which cost little."""
_TEAMS = range(1, 7)
_SCORES = {"An even fight": 50, "A likely win": 70, "An easy win": 90, "A likely loss": 30}


class Question(NamedTuple):
    key: str
    title: str
    about: str
    label: str
    ways: Ways

    @property
    def field(self) -> Field:
        return Field("way", self.label, "", "text", next(iter(self.ways)), choices=tuple(self.ways))

    def study(self, scenario: Table, typed: Table) -> Table:
        """As a study file."""
        if (way := typed.get("way", self.field.default)) not in self.ways:
            raise InputError("the fight has changed, and this is no longer on offer", fix="choose another", place="way")
        return setting_keys(scenario) | self.ways[way]()


def _level_gap(game: Game, scenario: Table) -> Question:
    narrow = kinds_of(game)["level-gap"].as_target
    mine = {"kind": "level-gap"} | {key: narrow[key] for key in narrow.keys() - {"teams", "gaps", "hero_levels"}}
    anyone = mine | {key: narrow[key] for key in narrow.keys() & {"hero_levels"}}
    ways: Ways = {
        "My party": partial(dict, mine, heroes=scenario["heroes"]),
        **{f"Any party of {size}": partial(dict, anyone, teams=[size]) for size in _TEAMS},
        "Any party, of every size": partial(dict, anyone, teams=list(_TEAMS)),
    }
    about = "Generated villains of ever higher Levels, one at a time, against your heroes or generated ones."
    return Question("levels", "How many Levels up is even?", about, "For", ways)


def _swaps(scenario: Table, key: str, slot: int) -> Table:
    """The worth of each legal pick in place of one that the first hero has."""
    hero, *others = scenario["heroes"]
    options: Table = {}
    refusal = None
    for word in setting_of(scenario).words_for(key):
        picks = [word if k == slot else each for k, each in enumerate(hero[key])]
        try:
            checked(scenario | {"heroes": [hero | {key: picks}, *others]})
            options |= {word: {"set": {key: picks}}} if picks != hero[key] else {}
        except InputError as error:
            refusal = error.problems[0].cause
    if not options:
        raise InputError(f"no other pick is legal here: {refusal}", place="way")
    return {"kind": "worth", "scenario": scenario, "options": options, "precision": PRECISION}


def _picks(game: Game, scenario: Table) -> Iterator[tuple[str, Callable[[], Table]]]:
    heroes, setting, entry = scenario["heroes"], setting_of(scenario), fields_of(game.scenario)["heroes"].item
    assert entry and entry.model
    lists = [key for key, field in fields_of(entry.model).items() if field.kind == "words" and setting.words_for(key)]
    for k, name in enumerate(numbered([hero.get("name") or "Hero" for hero in heroes])):
        led: dict[str, Any] = scenario | {"heroes": [heroes[k], *heroes[:k], *heroes[k + 1 :]]}
        for key in lists:
            for slot, word in enumerate(heroes[k].get(key, ())):
                yield (
                    f"{name}: in place of {word if key == lists[0] else f'{word}, in {key}'}",
                    partial(_swaps, led, key, slot),
                )
        if "power-value" in kinds_of(game) and (member := heroes[k].get("name")):
            keys = {"kind": "power-value", "heroes": heroes, "members": [member]}
            yield f"{name}: any power, against any villain", keys.copy
        yield f"{name}: a little more of each stat", partial(dict, kind="worth", scenario=led)


def _even(scenario: Table) -> Question:
    party = setting_keys(scenario) | {"heroes": scenario["heroes"]}
    ways: Ways = {
        f"{name} ({score}%)": partial(dict, kind="even", scenario=party, score=score) for name, score in _SCORES.items()
    }
    about = "simlab searches for villains who give your heroes that score, and checks them on fresh dice."
    return Question("even", "What would make this an even fight?", about, "Aim for", ways)


def questions(game: Game, scenario: Table) -> list[Question]:
    """Those that mean something in this game. The scenario is one that has been checked."""
    has_levels = "level" in game.recipe.model_fields and "villains" in game.scenario.model_fields
    about = "What each choice adds to the heroes' score, on the same dice. Copies of a hero change together."
    return [
        *([_level_gap(game, scenario)] if has_levels else []),
        Question("pick", "What should this hero pick?", about, "Hero and pick", dict(_picks(game, scenario))),
        *([_even(scenario)] if game.ladders else []),
    ]
