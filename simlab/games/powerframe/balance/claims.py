"""What the design posts say about balance, as things to measure."""

import itertools
from typing import Any

from simlab.games.measures import Bands, Case, Claim, Group, Measure, Population, Tally, within
from simlab.games.powerframe.builds.entries import FAMILIES
from simlab.games.powerframe.setting import Setting

_MOSTLY = (50, 100)
_RISES = (0, 100)
_RISES_GREATLY = (10, 100)
_BASIC, _DETAILED = ({"rules": {"criticals": system}} for system in ("basic", "detailed"))
_POINTS = 6


def _duel(changes: dict[str, Any], **hero: Any) -> Population:
    return Population([Group(set=hero)], [Group()], changes)


def _share(
    labels: dict[str, Any], population: Population, column: str, per: str, baseline: Population | None = None
) -> Measure:
    return Measure(labels, population, baseline, {"share": Tally(column, per)}, "share")


def _fortune() -> list[Case]:
    def duel(points: int) -> Population:
        return _duel(_DETAILED, **{"abilities.fortune": points, "tactics": {"reroll": ["critical"]}})

    shares = [_share({"Fortune": n}, duel(n), "criticals_averted", "criticals_faced") for n in (1, 3, 5)]
    return [within(share, _MOSTLY) for share in shares]


def _risk() -> list[Case]:
    def gain(armour: str) -> Measure:
        basic, detailed = (Population([Group()], [Group(set={"armour": armour})], each) for each in (_BASIC, _DETAILED))
        return _share({"the foe's armour": armour}, detailed, "takedowns", "attacks", basic)

    return [within(gain(armour), _RISES) for armour in ("leather", "plate")]


def _stealth(setting: Setting) -> list[Case]:
    def opening(margin: int) -> Population:
        return _duel({}, hidden=True, stealth_margin=margin)

    def gain(margin: int, column: str) -> Measure:
        labels = {"margin": f"{column} at a margin of {margin}"}
        return _share(labels, opening(margin), f"stealth_{column}", "stealth_attacks", opening(-1))

    return [
        within(gain(setting.rules.stealth_denies_avoid, "criticals"), _RISES),
        within(gain(setting.rules.stealth_denies_toughness, "takedowns"), _RISES_GREATLY),
    ]


def _families(bands: Bands) -> list[Case]:
    def duel(*families: str) -> Measure:
        hero, villain = ([Group(builds={"points": _POINTS, "family": family})] for family in families)
        return Measure({"families": " against ".join(families)}, Population(hero, villain))

    return [within(duel(*pair), bands.even, True) for pair in itertools.combinations(FAMILIES, 2)]


def claims(setting: Setting, bands: Bands) -> list[Claim]:
    rules, duels = setting.rules, {"fights": "duels"}
    deep = rules.fatal_from - rules.critical_die_sides
    return [
        Claim(
            f"Dropping an enemy with one critical generally needs a damage margin of {deep} or more",
            f"The share with such a margin, of detailed criticals with a result of {rules.fatal_from} or more",
            [within(_share(duels, _duel(_DETAILED), "fatal_and_deep", "fatal_criticals"), _MOSTLY)],
        ),
        Claim(
            "A critical that deals no damage is usually minor",
            "The share that are minor or do nothing, of detailed criticals with a damage margin of 0 or less",
            [within(_share(duels, _duel(_DETAILED), "bloodless_and_mild", "bloodless_criticals"), _MOSTLY)],
        ),
        Claim(
            "Fortune usually keeps criticals off player characters",
            "The share of a duel's criticals against a hero that re-rolling Avoid turns into a plain hit or a miss",
            _fortune(),
        ),
        Claim(
            "Detailed criticals make a fight riskier than basic ones",
            "What they add, in duels, to the share of attacks that drop an unhurt foe at once",
            _risk(),
        ),
        Claim(
            f"Winning Stealth by {rules.stealth_denies_avoid} raises the chance of a critical; "
            f"by {rules.stealth_denies_toughness}, of a one-hit takedown, greatly",
            "What that margin adds to the chance for the opening attack, over a lost Stealth roll",
            _stealth(setting),
        ),
        Claim(
            "At the same points in abilities, the weapon families are fair trades",
            f"The score in duels of each pair of families, with {_POINTS} points spread at random over the abilities "
            "that a build uses, at equal damage and armour. Weight and price are not counted",
            _families(bands),
            universal=True,
        ),
    ]
