"""What the rules say about their own numbers, as things to measure."""

from typing import Any

from simlab.games.carpg.choices import enemies
from simlab.games.carpg.entries import GRADES
from simlab.games.carpg.house_rules import LEVELS, MAX_HEALTH
from simlab.games.carpg.play.state import ATTACK_TYPES
from simlab.games.carpg.setting import Setting
from simlab.games.cells import Bands, Case, Cell, Claim, Group, Measure, Tally, fixed, within

_TOLERANCE = 0.1
_DIFFICULTIES = {"average": (50, 90), "hard": (25, 50), "difficult": (5, 25), "very difficult": (0, 5)}
_CLOSE_FIGHTS = ((4, "minion", 12), (3, "average", 9), (5, "average", 4), (7, "max", 1))
_PLAIN_ATTACKS = {"attack": "normal", "spend": "damage", "target": "weakest"}


def _heroes(count: int, **changes: Any) -> list[Group]:
    """Good at what they do in a fight, and average otherwise."""
    row = {"fighting": 3, "dexterity": 3, "focus.attack": 1, "armour.weight": "medium", "armour.rating": 1}
    return [fixed(row, count).edited({"set": changes})]


def _practice(dice: int, difficulty: int, focus: int = 0) -> Cell:
    """Ten rounds of plain rolls at a dummy."""
    hero = fixed({"fighting": dice, "focus.attack": focus}).edited({"set": {"tactics": _PLAIN_ATTACKS}})
    dummy = enemies(1, "average", defense=difficulty, health=MAX_HEALTH, attack_value=0, attack_harm=0)
    return Cell([hero], [dummy], {"round_limit": 10, "distance": 0})


def _tallied(labels: dict[str, Any], tally: Tally, cell: Cell, baseline: Cell | None = None) -> Measure:
    return Measure(labels, cell, baseline, {"value": tally}, of="value")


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
            labels, cell = {"Focus": focus, "difficulty": difficulty}, _practice(3, difficulty, focus)
            cases.append(_near(_tallied(labels, Tally("successes", "attacks"), cell, _practice(3, difficulty)), 1))
    return cases


def _difficulties() -> list[Case]:
    return [
        within(_tallied({"difficulty": f"{number}, {word}"}, Tally("hits", "attacks"), _practice(2, number)), band)
        for number, (word, band) in enumerate(_DIFFICULTIES.items(), 1)
    ]


def _steps() -> list[Case]:
    def duel(level: int, grade: str) -> Cell:
        hero = fixed({"fighting": 8, "dexterity": 2, "health": MAX_HEALTH, "weapon.weight": "heavy"})
        return Cell([hero.edited({"set": {"tactics": _PLAIN_ATTACKS}})], [enemies(level, grade)])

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


def _trades(label: str, options: dict[str, dict[str, Any]], usual: dict[str, Any], bands: Bands) -> list[Case]:
    cases = []
    for level, grade, count in _CLOSE_FIGHTS:
        foes = [enemies(level, grade, count)]
        for option, changes in options.items():
            labels = {label: option, "enemies": f"{count} × level {level} {grade}"}
            measure = Measure(labels, Cell(_heroes(4, **changes), foes), Cell(_heroes(4, **usual), foes))
            cases.append(within(measure, [edge - 50 for edge in bands.even]))
    return cases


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
            f"What a Focus and its re-roll add to the successes of three dice; it should be within {_TOLERANCE:.0%} of 1",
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
            "How much more Harm a hero who can't fall (Fighting 8, Dexterity 2, a heavy weapon) takes from one enemy "
            "than from one of the level below",
            _steps(),
            percent=False,
        ),
        Claim(
            "The five attack types are fair trades",
            f"The score that {party} gain by always making that attack, over Normal ones",
            _trades("attack", types, normal, bands),
        ),
        Claim(
            "The three weapon weights are fair trades",
            f"The score that {party} gain with weapons of that weight, over medium ones",
            _trades("weapon", weights, {}, bands),
        ),
    ]
