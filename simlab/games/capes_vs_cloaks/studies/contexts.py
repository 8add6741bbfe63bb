"""The kinds of fight in which a build's options are valued. The valued side is always listed as the heroes."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any

from simlab.files import one_of
from simlab.games.capes_vs_cloaks.balance.populations import henchmen, named, with_powers
from simlab.games.capes_vs_cloaks.builds.entries import PICKS
from simlab.games.capes_vs_cloaks.studies.common import setting_of
from simlab.games.measures import Group, Mix, Population
from simlab.sections.words import counted
from simlab.studies.lab import Lab, rungs_in_words
from simlab.studies.level_gap import TEAM

CONTEXTS = "in a duel", "against a villain", "as the villain", "against henchmen"
DUEL, AGAINST_VILLAIN, AS_VILLAIN = CONTEXTS[:3]
DEFAULT_FIELD = "default field"
FIELDS: dict[str, dict[str, Any]] = {
    DEFAULT_FIELD: {},
    "open sky": {"ceiling": 1_000},
    "close quarters": {"distance": 0},
}
ALL_FIELDS = FIELDS | {"long field": {"distance": 120, "length": 1_000}}
"""The last is tried only in the search for a power's best case."""
FIELD_IN_WORDS = dict(
    zip(
        ALL_FIELDS,
        ("on the default field", "in open sky", "at close quarters", "on a long field, starting 120 ft apart"),
        strict=True,
    )
)
AGAINST_TWO = "against two villains"
"""Only one hero of the team has the option. No study plays it unless asked."""
Context = Annotated[str, one_of(*CONTEXTS, AGAINST_TWO)]
FieldName = Annotated[str, one_of(*FIELDS)]
LEVELS = range(31)


def _duellists() -> dict[str, list[Group]]:
    one_pick = named().edited({"set": dict.fromkeys(PICKS[1:], "") | {"custom": True}})
    weaker = {"a foe with no powers": [with_powers(named())], "a foe with one random power": [one_pick]}
    return weaker | {f"a Level {level} foe": [named(1, level)] for level in LEVELS}


def changes_for(lab: Lab, field: str) -> dict[str, Any]:
    return ALL_FIELDS[field] | ({"distance": 30} if field == "open sky" and not setting_of(lab).distance else {})


def ladder(lab: Lab, context: str, field: str, subject: Callable[[int, int], Group]) -> dict[str, Population]:
    """Fights for `subject(count, level)` in order of difficulty, by their other side in words."""
    changes = changes_for(lab, field)
    if context == DUEL:
        return {name: Population([subject(1, 0)], foes, changes) for name, foes in _duellists().items()}
    if context == AGAINST_VILLAIN:
        return {f"a Level {k} villain": Population([subject(TEAM, 0)], [named(1, k)], changes) for k in LEVELS}
    if context == AGAINST_TWO:
        team = [subject(1, 0), named(TEAM - 1)]
        return {f"two Level {k} villains": Population(team, [named(2, k)], changes) for k in LEVELS}
    if context == AS_VILLAIN:
        return {
            f"{TEAM} heroes facing it at Level {k}": Population([subject(1, k)], [named(TEAM)], changes) for k in LEVELS
        }
    return {
        counted(k, "henchman", "henchmen"): Population([subject(1, 0)], [henchmen(k)], changes) for k in range(1, 41)
    }


def closest(lab: Lab, rungs: Mapping[str, Population]) -> tuple[Mix, str]:
    """A close fight among them, and its other side in words."""
    populations = list(rungs.values())
    weighted = lab.even_rungs(populations)
    return [(weight, populations[k]) for weight, k in weighted], rungs_in_words(weighted, list(rungs))


def opposition(lab: Lab, context: str, field: str, subject: Callable[[int, int], Group]) -> tuple[Mix, str]:
    return closest(lab, ladder(lab, context, field, subject))


def powerless(count: int, level: int) -> Group:
    """Its Levels all go to Blast, so that a power that is added changes nothing else."""
    return with_powers(named(count, level, "Blast"))


def picking(*picks: str) -> dict[str, dict[str, Any]]:
    return {"set": dict(zip(PICKS, picks, strict=False))}
