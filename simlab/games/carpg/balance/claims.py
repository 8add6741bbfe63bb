"""What the rules say about their own numbers, as things to measure."""

import bisect
import functools
from typing import Any

from simlab.engine.run import play
from simlab.games.carpg.balance.searches import enemies
from simlab.games.carpg.book.house_rules import LEVELS, MAX_HEALTH
from simlab.games.carpg.builds.entries import GRADES
from simlab.games.carpg.rules.state import ATTACK_TYPES
from simlab.games.carpg.setting import Setting
from simlab.games.loading import load
from simlab.games.measures import Bands, Case, Claim, Measure, Mix, Population, Tally, fixed, within

_TOLERANCE = 0.1
_DIFFICULTIES = {"average": (50, 90), "hard": (25, 50), "difficult": (5, 25), "very difficult": (0, 5)}
_OPPOSITION = ((6, "minion"), (4, "average"), (6, "average"), (3, "max"))
_TEAM, _MOST_FOES, _TRIAL_FIGHTS = 4, 40, 256
_HERO = {"fighting": 3, "dexterity": 3, "focus.attack": 1, "armour.weight": "medium", "armour.rating": 1}
_PLAIN_ATTACKS = {"attack": "normal", "spend": "damage", "target": "weakest"}


def _close_fight(setting: Setting, changes: dict[str, Any], level: int, grade: str) -> int:
    """How many of those enemies come nearest to an even fight. In one already won or lost, any trade looks fair."""
    party = setting.to_entry(_HERO | changes) | {"count": _TEAM}
    table = setting.model_dump(exclude_defaults=True) | {"heroes": [party]}

    @functools.cache
    def deficit(count: int) -> float:
        scenario = load(table | {"villains": [{"level": level, "grade": grade, "count": count}]})
        wins, losses, _ = play(scenario.lineup.matchups, range(_TRIAL_FIGHTS), threads=1).outcomes[0]
        return float(losses - wins)

    too_many = bisect.bisect_left(range(_MOST_FOES), 0.0, lo=2, key=deficit)
    return min(too_many - 1, too_many, key=lambda count: abs(deficit(count)))


def _practice(dice: int, difficulty: int, focus: int = 0) -> Population:
    """Ten rounds of plain rolls at a dummy."""
    hero = fixed({"fighting": dice, "focus.attack": focus}).edited({"set": {"tactics": _PLAIN_ATTACKS}})
    dummy = enemies(1, "average", defense=difficulty, health=MAX_HEALTH, attack_value=0, attack_harm=0)
    return Population([hero], [dummy], {"round_limit": 10, "distance": 0})


def _tallied(
    labels: dict[str, Any], tally: Tally, population: Population, baseline: Population | None = None
) -> Measure:
    return Measure(labels, population, baseline, {"value": tally}, of="value")


def _near(measure: Measure, value: int) -> Case:
    return Case(measure, value * (1 - _TOLERANCE), value * (1 + _TOLERANCE))


def _success_values() -> list[Case]:
    return [
        _near(_tallied({"Success Value": value}, Tally("successes", "attacks"), _practice(2 * value, 1)), value)
        for value in range(1, 5)
    ]


def _focuses() -> list[Case]:
    cases = []
    for focus in 1, 2:
        for difficulty in range(1, 5):
            labels, population = {"Focus": focus, "difficulty": difficulty}, _practice(3, difficulty, focus)
            cases.append(
                _near(_tallied(labels, Tally("successes", "attacks"), population, _practice(3, difficulty)), 1)
            )
    return cases


def _difficulties() -> list[Case]:
    return [
        within(_tallied({"difficulty": f"{number}, {word}"}, Tally("hits", "attacks"), _practice(2, number)), band)
        for number, (word, band) in enumerate(_DIFFICULTIES.items(), 1)
    ]


def _steps() -> list[Case]:
    def duel(level: int, grade: str) -> Population:
        hero = fixed({"fighting": 5, "health": MAX_HEALTH})
        return Population(
            [hero.edited({"set": {"tactics": _PLAIN_ATTACKS}})],
            [enemies(level, grade, 1, **{"weapon.weight": "light"})],
        )

    return [
        Case(
            _tallied(
                {"grade": grade, "level": level}, Tally("damage_taken"), duel(level, grade), duel(level - 1, grade)
            ),
            least=0.1,
            most=MAX_HEALTH,
        )
        for grade in GRADES
        for level in range(2, LEVELS + 1)
    ]


def _trades(
    setting: Setting, bands: Bands, label: str, options: dict[str, dict[str, Any]], usual: dict[str, Any]
) -> list[Case]:
    sides = [enemies(level, grade, _close_fight(setting, usual, level, grade)) for level, grade in _OPPOSITION]

    def fights(changes: dict[str, Any]) -> Mix:
        return [(1 / len(sides), Population([fixed(_HERO, _TEAM).edited({"set": changes})], [foes])) for foes in sides]

    band = [edge - 50 for edge in bands.even]
    return [within(Measure({label: name}, fights(changes), fights(usual)), band) for name, changes in options.items()]


def claims(setting: Setting, bands: Bands) -> list[Claim]:
    types = {name: {"tactics": {**_PLAIN_ATTACKS, "attack": name}} for name in ATTACK_TYPES}
    weights = {weight: {"weapon.weight": weight} for weight in ("light", "heavy")}
    party = "four heroes (Fighting 3 with a Focus, Dexterity 3, medium armour 1)"
    normal = types.pop("normal")
    return [
        Claim(
            "An NPC's Success Value is its average successes, and doubling it gives its dice",
            f"The mean successes of twice that many dice, which should be within {_TOLERANCE:.0%} of it",
            _success_values(),
            percent=False,
        ),
        Claim(
            "A Focus is worth one Success Value",
            f"The successes that a Focus, with its re-roll, adds to 3 dice: it should be within {_TOLERANCE:.0%} of 1",
            _focuses(),
            percent=False,
        ),
        Claim(
            "Difficulties 1 to 4 run from average to very difficult",
            "How often an Average ability, two dice, succeeds; the bands are simlab's reading of those words",
            _difficulties(),
        ),
        Claim(
            "Each level of the enemy table is a step harder",
            "How much more Harm a hero who can't fall (Fighting 5, a medium weapon) takes from one enemy that acts "
            "first, than from one of the level below; a step is at least 0.1",
            _steps(),
            percent=False,
        ),
        Claim(
            "The five attack types are fair trades",
            f"What {party} gain in four close fights by always making that attack, over Normal ones",
            _trades(setting, bands, "attack", types, normal),
        ),
        Claim(
            "The three weapon weights are fair trades",
            f"What {party} gain in four close fights with weapons of that weight, over medium ones",
            _trades(setting, bands, "weapon", weights, {}),
        ),
    ]
