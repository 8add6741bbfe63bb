"""What the rulebook says about balance, as things to measure."""

import itertools

from simlab.games.capes_vs_cloaks.balance.populations import (
    combat_picks,
    henchmen_fight,
    named,
    villain_fight,
    with_powers,
)
from simlab.games.capes_vs_cloaks.builds.loadouts import STATS
from simlab.games.capes_vs_cloaks.setting import Setting
from simlab.games.measures import Bands, Case, Claim, Measure, Population, within

_TEAMS = range(1, 7)
_STYLES = {"auto": "skilled", "casual": "casual"}


def _gap(gap: int, band: list[float], decisive: bool) -> list[Case]:
    return [
        within(
            Measure(
                {"team size": team, "villain's advances": advances},
                villain_fight(team, gap, advances=advances),
                headline=advances == "strong",
                name=f"a team of {team} against a villain with {advances} advances",
            ),
            band,
            decisive,
        )
        for advances in ("strong", "stats")
        for team in _TEAMS
    ]


def _henchmen(counts: tuple[int, ...], band: list[float]) -> list[Case]:
    return [
        within(
            Measure(
                {"henchmen": count, "play": style},
                henchmen_fight(1, count, tactics=style),
                headline=True,
                name=f"{count} henchmen in {_STYLES[style]} play",
            ),
            band,
        )
        for style in _STYLES
        for count in counts
    ]


def _fair_picks(setting: Setting, bands: Bands) -> list[Case]:
    one_each = {power: pick for pick, power in reversed(combat_picks(setting).items())}
    pairs = itertools.combinations(sorted(one_each.values()), 2)
    return [
        within(Measure({"powers": " + ".join(pair)}, Population([with_powers(named(), *pair)], [named()])), bands.even)
        for pair in pairs
    ]


def _fair_advances(setting: Setting, bands: Bands) -> list[Case]:
    cases = []
    for pick, power in {"Blast": "Blast", **combat_picks(setting)}.items():
        sides = [named(1, 1, advance) for advance in (power, "stats")]
        upgraded, raised = sides if pick == "Blast" else [with_powers(side, pick) for side in sides]
        cases.append(within(Measure({"upgrade": pick}, Population([upgraded], [raised])), bands.even))
    return cases


def _sound_build(setting: Setting, bands: Bands) -> list[Case]:
    stats = {stat: getattr(setting.rules, f"quick_start_{stat}") for stat in STATS}
    quick_start = named(builds={"kind": "uniform"}, custom=True, **stats)
    return [
        within(
            Measure(
                {"field": kind},
                Population([quick_start], [named(builds={"kind": kind})]),
                name=f"against {kind} builds",
            ),
            [bands.even[0], 100],
        )
        for kind in ("quick-start", "uniform", "strong")
    ]


def claims(setting: Setting, bands: Bands) -> list[Claim]:
    villain = "The score of a Level 0 team against one Level {} villain"
    quick_start = "/".join(str(getattr(setting.rules, f"quick_start_{stat}")) for stat in STATS)
    return [
        Claim("Three Levels above the team is an even fight", villain.format(3), _gap(3, bands.even, True)),
        Claim(
            "Four Levels above is a fight the heroes should lose", villain.format(4), _gap(4, bands.should_lose, False)
        ),
        Claim("One hero handles three henchmen", "The hero's score", _henchmen((3,), bands.handles)),
        Claim("Four or more henchmen is trouble", "One hero's score", _henchmen((4, 5, 6), bands.trouble)),
        Claim(
            "Any two powers are a fair pick",
            "The score of each pair of powers with combat rules, in a duel against random pairs",
            _fair_picks(setting, bands),
            universal=True,
        ),
        Claim(
            "A stats advance is worth an upgrade",
            "The score of a power's upgrade against a stats advance, in a Level 1 duel where both have the power",
            _fair_advances(setting, bands),
        ),
        Claim(
            f"{quick_start} is a sound build",
            "Its score, with random powers, in duels against each kind of opponent",
            _sound_build(setting, bands),
        ),
    ]
