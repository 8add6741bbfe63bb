"""What the design posts say about balance, as things to measure."""

from typing import Any

from simlab.games.cells import Bands, Case, Cell, Claim, Group, Measure, Tally, within
from simlab.games.powerframe.entries import FAMILIES
from simlab.games.powerframe.setting import Setting

_MOSTLY = (50, 100)
_RISES = (0, 100)
_RISES_GREATLY = (10, 100)
_BASIC, _DETAILED = ({"rules": {"criticals": system}} for system in ("basic", "detailed"))
_POINTS, _FAVOURITE = 6, 9


def _duel(changes: dict[str, Any], **hero: Any) -> Cell:
    return Cell([Group(set=hero)], [Group()], changes)


def _share(labels: dict[str, Any], cell: Cell, column: str, per: str, baseline: Cell | None = None) -> Measure:
    return Measure(labels, cell, baseline, {"share": Tally(column, per)}, "share")


def _fortune() -> list[Case]:
    def duel(points: int) -> Cell:
        return _duel(_DETAILED, **{"abilities.fortune": points, "tactics": {"reroll": ["critical"]}})

    shares = [_share({"Fortune": n}, duel(n), "criticals_averted", "criticals_faced") for n in (1, 3, 5)]
    return [within(share, _MOSTLY) for share in shares]


def _risk() -> list[Case]:
    def upset(changes: dict[str, Any]) -> Cell:
        return Cell([Group(builds={"points": _POINTS})], [Group(builds={"points": _FAVOURITE})], changes)

    takedowns = _share({"risk": "one-hit takedowns"}, _duel(_DETAILED), "takedowns", "attacks", _duel(_BASIC))
    upsets = Measure({"risk": "upsets"}, upset(_DETAILED), upset(_BASIC), headline=True)
    return [within(takedowns, _RISES), within(upsets, _RISES)]


def _stealth(setting: Setting) -> list[Case]:
    def opening(margin: int) -> Cell:
        return _duel({"round_limit": 1}, hidden=True, stealth_margin=margin)

    def gain(margin: int, column: str) -> Measure:
        return _share({"margin": f"{margin}, for {column}"}, opening(margin), column, "attacks", opening(-1))

    return [
        within(gain(setting.rules.stealth_denies_avoid, "criticals"), _RISES),
        within(gain(setting.rules.stealth_denies_toughness, "takedowns"), _RISES_GREATLY),
    ]


def _families(bands: Bands) -> list[Case]:
    def duel(family: str) -> Cell:
        return Cell([Group(builds={"points": _POINTS, "family": family})], [Group(builds={"points": _POINTS})])

    return [within(Measure({"family": family}, duel(family), headline=True), bands.even, True) for family in FAMILIES]


def claims(setting: Setting, bands: Bands) -> list[Claim]:
    rules, duels = setting.rules, {"fights": "duels"}
    deep = rules.fatal_from - rules.critical_die_sides
    return [
        Claim(
            f"Dropping an enemy with one critical generally needs a damage margin of {deep} or more",
            f"Of detailed criticals with a result of {rules.fatal_from} or more, the share with such a margin",
            [within(_share(duels, _duel(_DETAILED), "fatal_and_deep", "fatal_criticals"), _MOSTLY)],
        ),
        Claim(
            "A critical that deals no damage is usually minor",
            "Of detailed criticals with a damage margin of 0 or less, the share that are minor or do nothing",
            [within(_share(duels, _duel(_DETAILED), "bloodless_and_mild", "bloodless_criticals"), _MOSTLY)],
        ),
        Claim(
            "Fortune usually keeps criticals off player characters",
            "In one duel, the share of criticals against a hero that re-rolling Avoid turns into a plain hit or a miss",
            _fortune(),
        ),
        Claim(
            "Detailed criticals make a fight riskier than basic ones",
            "What they add to the share of attacks that drop an unhurt foe, "
            f"and to the score of a {_POINTS}-point duellist against a {_FAVOURITE}-point one",
            _risk(),
        ),
        Claim(
            f"Winning Stealth by {rules.stealth_denies_avoid} raises the chance of a critical; "
            f"by {rules.stealth_denies_toughness}, of a one-hit takedown, greatly",
            "What that margin adds to the chance for each attack in the first round",
            _stealth(setting),
        ),
        Claim(
            "At the same points in abilities, the weapon families are fair trades",
            f"Each family's score in duels against all six, with {_POINTS} points spread at random over the abilities "
            "that a build uses, at equal damage and armour. Weight and price are not counted",
            _families(bands),
        ),
    ]
