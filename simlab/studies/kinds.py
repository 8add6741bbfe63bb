"""The kinds of study that a game has, by the names that study files give them."""

from collections.abc import Mapping, Sequence
from typing import Any

from simlab.errors import InputError, at, choose
from simlab.files import lower_keys, validate
from simlab.games.contract import Game
from simlab.studies.claims import Claims
from simlab.studies.compare import Compare
from simlab.studies.level_gap import LevelGap
from simlab.studies.study import Study
from simlab.studies.sweep import Sweep
from simlab.studies.tournament import Tournament
from simlab.studies.worth import Worth

_OF_EVERY_GAME: tuple[type[Study], ...] = (Claims, Sweep, Worth, Compare, Tournament, LevelGap)


def studies_of(game: Game, *more: type[Study]) -> dict[str, type[Study]]:
    """A game's own study replaces a general one of the same kind."""
    added: Sequence[Any] = game.studies() if callable(game.studies) else game.studies
    for study in added:
        if not (isinstance(study, type) and issubclass(study, Study) and {"kind", "section"} <= set(dir(study))):
            fix = "give a subclass of Study that sets kind and section"
            raise InputError(f"{getattr(study, '__name__', study)} is no study", fix=fix, place=game.system)
    return {study.kind: study for study in (*_OF_EVERY_GAME, *more, *added)}


def read_study(table: Mapping[str, Any], kinds: Mapping[str, type[Study]], as_target: bool = False) -> Study:
    table = lower_keys(table)
    if "kind" not in table:
        raise InputError(
            "kind is missing", fix=f"""add a line such as kind = "sweep". The kinds are {", ".join(kinds)}"""
        )
    with at("kind"):
        model = kinds[choose(table.pop("kind"), kinds, "a kind of study of this game")]
    return validate(model, model.as_target | table if as_target else table)
