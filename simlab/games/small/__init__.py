"""A whole game from a fighter's stats and one rule for its turn. docs/adding-a-game.md is its manual."""

import functools
import inspect
import sys
from collections.abc import Callable, Mapping
from typing import Any

from pydantic import create_model

from simlab.engine.arena import Ruleset
from simlab.engine.decisions import Decision, Player
from simlab.engine.records import SERIES_LENGTH
from simlab.engine.rules import is_rule, mistake, place_in, rule, signature_of
from simlab.errors import listed
from simlab.files import Model
from simlab.games import kit
from simlab.games.contract import Game
from simlab.games.small import setting, turns
from simlab.games.small.reading import kind_of_options, reached_from, refuse_slips
from simlab.games.small.sheets import Fighter, Rules
from simlab.games.small.syllabus import syllabus
from simlab.games.small.tactics import Choice, answer_to, weakest_foe
from simlab.players import any_option


def _taking(function: Any, *arguments: str) -> Any:
    """The function as a rule, once it is seen to take these."""
    if function is None:
        return None
    if not inspect.isfunction(function):
        raise mistake(f"{function!r} is not a rule", f"name a function that takes {', '.join(arguments)}")
    function = function if is_rule(function) else rule(function)
    if len(signature_of(function).parameters) != len(arguments):
        fix = f"write def {function.__name__}({', '.join(arguments)})"
        place = place_in(function, function.__code__.co_firstlineno)
        raise mistake(f"{function.__name__} is given {listed(arguments)}", fix, place)
    return function


def _choices(reached: list[Any], habits: Mapping[Any, Any]) -> dict[Decision[..., Any], Choice]:
    asked = [each for each in reached if isinstance(each, Decision)]
    if unasked := [getattr(each, "__name__", each) for each in habits if each not in asked]:
        raise mistake(f"no rule asks a decision {unasked[0]}", "key tactics by a @decision that the turn calls")
    if all(each.__name__ != "target" for each in asked):
        asked, habits = [turns.target, *asked], {turns.target: weakest_foe, **habits}
    if len({each.__name__.lower() for each in asked}) < len(asked) or len(asked) > SERIES_LENGTH:
        raise mistake("its decisions can't be told apart", f"give each its own name, and have at most {SERIES_LENGTH}")
    return {
        each: Choice(
            each.__name__.lower(),
            each,
            _taking(habits.get(each), *signature_of(each.options).parameters),
            kind_of_options(each.options),
        )
        for each in asked
    }


def _play_in_words(choices: list[Choice]) -> str:
    at_random = [choice.name.replace("_", " ") for choice in choices if choice.habit is None]
    return "auto" + (f", with {listed(at_random)} at random until practised" if at_random else "")


def small_game(
    system: str,
    fighter: type[Fighter],
    turn: Callable[[Any, Any, Any], object],
    rules: type[Rules] = Rules,
    *,
    tactics: Mapping[Any, Callable[..., Any]] = {},
    start: turns.Hook = None,
    each_round: turns.Hook = None,
    hp: str | None = None,
    build: Callable[[Any, int], Mapping[str, Any]] | None = None,
    title: str | None = None,
    **more: Any,
) -> Game:
    """`more` holds any other fields of `Game`. Reports credit the game with its module's docstring."""
    for given, base in (fighter, Fighter), (rules, Rules):
        if not (isinstance(given, type) and issubclass(given, base)):
            fix = f"write class ...({base.__name__}), and call small_game(id, fighter, turn, rules) in that order"
            raise mistake(f"{getattr(given, '__name__', given)} is not a kind of {base.__name__}", fix)
    if (hp := hp or ("hp" if "hp" in fighter.stats else "health")) not in setting.growing(fighter):
        raise mistake(f"{fighter.__name__} has no stat {hp}", 'declare it, or name the one that is lost: hp="wounds"')
    turn = _taking(turn, "me", "foe", "rules")
    start, each_round = (_taking(hook, "me", "rules") for hook in (start, each_round))
    methods = [getattr(member, "fget", member) for _, member in inspect.getmembers_static(fighter)]
    played = [turn, start, each_round, *filter(is_rule, methods)]
    asked = _choices(reached_from(played), tactics)
    choices = list(asked.values())
    refuse_slips(reached_from([*played, *(choice.habit for choice in choices)]), hp)
    columns = (*turns.TALLY_COLUMNS, *dict.fromkeys(name for choice in choices for name in choice.tallied()))
    answers = {each: answer_to(choice, place, columns) for place, (each, choice) in enumerate(asked.items())}
    player = Player({turns.target: weakest_foe, **answers}, any_option)
    steps = functools.partial(turns.begin, start), functools.partial(turns.step, turn, each_round)
    house_rules = create_model(
        "HouseRules", __base__=Model, **setting.fields_of(rules.stats), **setting.rolls_of(rules)
    )
    its_setting = create_model("Setting", __base__=setting.Setting, rules=(house_rules, house_rules()))
    its_setting.hero = its_setting.villain = setting.entry_model(fighter, choices)
    its_setting.ruleset = Ruleset(fighter, fighter, turns.Fight, *steps, (player,), syllabus(fighter, asked, columns))
    its_setting.tally_columns = columns
    its_setting.fighter, its_setting.house_rules, its_setting.choices = fighter, rules, choices
    its_setting.hit_points, its_setting.custom_build = hp, build
    credit = " ".join((getattr(sys.modules.get(fighter.__module__), "__doc__", None) or "").split())
    more = {
        "recipe": setting.recipe_model(fighter, build is not None),
        "scripts": setting.scripts,
        "ladders": setting.ladders,
        "default_tactics": _play_in_words(choices),
    } | more
    starter = setting.starter(system, fighter, choices, hp, bool(more.get("symmetric", True)))
    return kit.simple_game(system, title or system, credit, its_setting, starter, **more)
