"""Every key that a file may hold changes what is played, or is refused. None is taken and then dropped.

The keys are found in the models, so a new one is tried too. No fight is really played: what the engine is asked for
is recorded, and made-up counts come back.
"""

import copy
import typing

import numpy as np
import pytest

import simlab
from simlab.engine.book import cells_of
from simlab.engine.store import _digest
from simlab.errors import InputError
from simlab.files import merged, models_in
from simlab.games import find_game
from simlab.plans.kinds import kinds_of
from simlab.studies.lab import Terms
from simlab.studies.runner import Runner

GAMES = ["capes-vs-cloaks", "carpg", "powerframe", "cape-and-bureau"]
CAPES, CARPG, POWERFRAME, BUREAU = GAMES


def fingerprint(matchups):
    sheets = matchups.sheets.take(matchups.seats, axis=0)
    return _digest((cells_of(matchups.rules), sheets, matchups.streams, matchups.heroes, matchups.longest))


# Scenarios

NOVA = {"combat": 58, "brawn": 58, "reflex": 36, "will": 38}
SCRIPT = {"actions": ["Blast"], "push": True}
POWER = {"name": "Zap", "dice": "2d6", "roll": "aimed", "area": 5, "range": 20, "lasting": {"rounds": 2, "damage": 1}}
MEND = {"name": "Mend", "healing": "d6"}
ALL_POWERS = ["Animal/Plant Control", "Blink", "Disguise", "Flight", "Force Field", "Invulnerability", "Mind Push"]
ALL_POWERS += ["Phantasm", "Super-Stat (Will)", "Telekinesis", "Telepathy", "Utility Belt"]
UPGRADED = {"powers": ALL_POWERS, "advances": [*ALL_POWERS, "Blast", "stats"], "level": 14, "custom": True}
MAGE = {"weapon": {"kind": "ranged"}, "powers": [{"harm": 2, "cost": 1}] * 2, "power": 9}
MAGE["merits"] = [{"rating": 1, "use": "attack"}] * 2
RICHER = {
    CAPES: [
        {
            "heroes": [NOVA | UPGRADED | {"tactics": SCRIPT}],
            "powers": [POWER],
            "rules": {"villain_hp_per_hero": 5},
            "rulings": {"utility_belt_smoke_bomb": True, "disguise_gives_advantage": True},
        },
        {"heroes": [NOVA | {"powers": ["Zap", "Blink"], "level": 1, "advances": ["Zap"]}], "powers": [POWER]},
        {
            "heroes": [NOVA | {"powers": ["Super-Stat (Will)", "Super-Stat (Brawn)"]}],
            "rulings": {"super_stat_twice": True},
        },
        {"heroes": [NOVA | {"powers": ["Mend", "Blink"], "level": 1, "advances": ["Mend"]}], "powers": [MEND]},
        {
            "villains": [NOVA | UPGRADED],
            "powers": [{"name": "Glow", "lasting": {"on": "self", "rounds": 1, "will": 5}}],
        },
        {"villains": [], "encounters": [{"villains": [NOVA | UPGRADED | {"tactics": SCRIPT, "name": "Dread"}]}]},
        {"villains": [], "encounters": [{"villains": [NOVA | {"powers": ["Blink", "Flight"], "tactics": SCRIPT}]}]},
    ],
    CARPG: [
        {"heroes": [MAGE], "villains": [MAGE], "rules": {"revive_health": 2}},
        {"heroes": [MAGE | {"advances": [["new power"], [], [], [], ["new power", "power"]]}]},
    ],
    POWERFRAME: [
        {"heroes": [{"abilities": {"fortune": 1}, "armour": armour, "weapon": {"family": "sword", "dual": True}}]}
        for armour in ("chain", "plate")
    ],
    BUREAU: [{"heroes": [{"count": 3, "tactics": {"team_up_percent": 50, "rest_at": 1}}]}],
}
LISTS = [["Blast"], ["Dodge"], ["stats"], ["Blink", "Flight"], ["Fly Back"], ["miss"], ["harm"], [["health"]]]


def words_for(field):
    """The choices of each `one_of` in it."""

    def found(annotation):
        yield from getattr(getattr(annotation, "func", None), "choices", ())
        for part in typing.get_args(annotation):
            yield from found(part)

    return list(found(field.rebuild_annotation()))


def values_for(field, now):
    if isinstance(now, bool):
        return [not now]
    numbers = [now + 1, now - 1, now * 2, 0] if isinstance(now, int) else [1, 2, 5]
    words = words_for(field)
    others = words + [[word] for word in words] or [*numbers, *([] if isinstance(now, int) else ["3d6", *LISTS])]
    return [value for value in others if value != now]


def variations(model, table, path=()):
    """Each key, with other values and the table that holds each. Of a list, the first entry is varied."""
    for key, field in model.model_fields.items():
        now, inner = table.get(key), next(models_in(field.annotation), None)
        if inner is None:
            yield (
                (*path, key),
                [(value, table | {key: value}) for value in values_for(field, table.get(key, field.default))],
            )
        elif isinstance(now, list) and now:
            for name, firsts in variations(inner, now[0], (*path, key)):
                yield name, [(value, table | {key: [first, *now[1:]]}) for value, first in firsts]
        elif typing.get_origin(field.annotation) is not list and isinstance(now or {}, dict):
            for name, tables in variations(inner, now or {}, (*path, key)):
                yield name, [(value, table | {key: each}) for value, each in tables]


def what_is_played(table, generated):
    try:
        scenario = simlab.load(table)
        played = [fingerprint(scenario.lineup.matchups), scenario.lineup.names, scenario.lineup.vocabulary]
        for recipe in generated:
            builds = simlab.builds(12, setting=scenario, **recipe)
            played += [builds.to_csv(), scenario.sheets(builds, villains=False, foes=np.ones(12, np.int64)).tobytes()]
    except InputError:
        return None
    return [*played, scenario.lineup.notes]


@pytest.mark.parametrize("system", GAMES)
def test_every_key_of_a_scenario(system):
    """A key that only allows or forbids, such as `custom`, counts if the same value is legal here and not there."""
    game, heeded, accepted, refused = find_game(system), set(), set(), set()
    bases = [merged(game.starter_table(), more) for more in ({}, *RICHER[system])]
    recipes = {CAPES: [{"kind": "uniform", "level": 3}, {}], CARPG: [{"milestones": 12}]}.get(system, [{}])
    for base, generated in [*((base, []) for base in bases), (bases[0], recipes)]:
        before = what_is_played(base, generated)
        assert before, base
        for key, tables in variations(game.scenario, base):
            for value, table in () if key in heeded or (generated and key[0] not in ("rules", "rulings")) else tables:
                if (after := what_is_played(table, generated)) not in (None, before):
                    heeded.add(key)
                    break
                (accepted if after else refused).add((key, type(value) is bool or repr(value)))
    assert len(heeded) > 15
    dropped = {key for key, _ in accepted} - heeded - {key for key, _ in accepted & refused}
    dropped = {key for key in dropped if key[-2:] != ("merits", "name")}  # a label, for the file's reader
    assert not dropped, ", ".join(sorted(map(".".join, dropped)))


# Studies and searches


@pytest.fixture
def asked(monkeypatch):
    """Runs a study, and gives all that it had played, and its answer."""
    plays = set()

    def play(runner, matchups, fights, *, tallies=False):
        plays.add((mark := fingerprint(matchups), runner.seed, fights))
        rng, counts = np.random.default_rng(list(mark)), matchups.no_counts(tallies)
        counts.outcomes[:, 0] = rng.binomial(len(fights), 0.5, len(matchups))
        counts.outcomes[:, 1] = len(fights) - counts.outcomes[:, 0]
        counts.rounds[:], counts.tallies[:] = len(fights), len(fights)
        return counts

    def run(table):
        plays.clear()
        result = simlab.study(table["kind"], copy.deepcopy(table), threads=1)
        return set(plays), (result.to_csv(), repr(result.attrs))

    monkeypatch.setattr(Runner, "play", play)
    return run


class Game(typing.NamedTuple):
    rule: str
    value: int
    tactics: object
    builds: dict
    stat: str


SAMPLES = {
    CAPES: Game("blast_cost", 4, "casual", {"will": [50, 100]}, "level"),
    CARPG: Game("success_from", 3, {"target": "random"}, {"most_ability": 6}, "brawn"),
    POWERFRAME: Game("health", 4, {"target": "random"}, {"points": 3}, "armour"),
    BUREAU: Game("success_from", 2, "auto", {"dice": [1, 2]}, "dice"),
}
DUEL_ONLY = {"contexts": ["in a duel"]}
OF_CAPES = {
    "level-gap": (
        {"teams": [1], "gaps": [3], "hero_levels": [0], "variants": []},
        {"teams": [2], "gaps": [1], "hero_levels": [1], "variants": ["two villains"]},
    ),
    "henchmen": ({"teams": [1], "per_hero": [2]}, {"teams": [2], "per_hero": [3], "casual": False}),
    "power-value": (
        DUEL_ONLY | {"fields": ["close quarters"], "stat_points": False},
        {"contexts": ["against henchmen"], "fields": ["open sky"], "stat_points": True},
    ),
    "best-case": ({"picks": ["Flight"]}, {"picks": ["Blink"], "good_from": 40}),
    "power-pairs": ({}, {"context": "against henchmen", "field": "open sky"}),
    "upgrade-value": (DUEL_ONLY, {"contexts": ["against henchmen"], "field": "open sky"}),
    "stat-value": ({"step": 90}, {"step": 45}),
    "sensitivity": ({}, {"rulings": False}),
}


def studies_of(system):
    """For each kind: a small study, and another value for each of its own keys."""
    game, sample = find_game(system), SAMPLES[system]
    starter = game.starter_table()
    starter["rules"] = starter.get("rules", {}) | {sample.rule: sample.value + 1}  # the study must lie over this
    party, fewer = (
        {k: v for k, v in starter.items() if k != "villains"},
        {"heroes": [starter["heroes"][0] | {"count": 4}]},
    )
    sides = {side: [{}] for side in ("heroes", "villains") if side in starter}
    groups = {side: [{"count": 2}] for side in sides} | {"scenario": starter}
    vary, budget = {f"heroes.{sample.stat}": [1, 2]}, {"fights": 4_000, "seconds": 0.01}
    roster = simlab.builds(3, setting={"system": system}).to_dict("records")
    tune = {"targets": [{"kind": "sweep", "scenario": starter, "between": [99, 100]}], "fights": 200_000}
    yield "sweep", sides, groups | {"villains": [{"count": 2}], "vary": vary, "measure": "survived"}
    yield "sweep", {"scenario": starter}, {"scenario": starter | fewer, "vary": vary}
    yield "compare", {"scenario": starter, "other": starter | fewer}, {"scenario": starter | fewer, "other": starter}
    options = {"options": {"a": {"set": {sample.stat: 2}}}, "ladder": {"heroes.count": [2, 3]}}
    yield "worth", sides | {"options": {"a": {}}}, groups | {"villains": [{"count": 2}]} | options
    if system == BUREAU:
        yield "acts", sides, groups | {"villains": [{}], "vary": vary}
    if game.symmetric:
        yield "tournament", {"roster": roster}, {"roster": roster[1:], "fights": 50}
        yield "metagame", {"fights": 1_000}, budget | {"fights": 900_000, "among": sample.builds, "tolerance": 30}
    if game.ladders:
        yield (
            "even",
            {"scenario": party, "fights": 1_000},
            budget | {"scenario": party | fewer, "score": 70, "within": 9},
        )
    best = {"among": sample.builds, "scenario": starter, "villains": [{"count": 2}], "top": 2}
    yield "best", {"fights": 1_000, "top": 1}, {"fights": 60_000, "seconds": 0.01} | best
    yield "best", {"fights": 1_000, "top": 1, "scenario": starter}, {}
    yield "tactics", {"scenario": starter, "fights": 1_000}, budget | {"scenario": starter | fewer, "side": "villains"}
    yield "claims", {"assumptions": []}, {"assumptions": list(game.assumptions)[:1] or ["none"]}
    ranges = {"ranges": {sample.rule: [sample.value + 1, sample.value + 9]}, "side_effects": False}
    more = {"ranges": {sample.rule: [sample.value - 1] * 2}, "side_effects": True, "fights": 1_000, "seconds": 0.01}
    if system != CAPES:  # fitting its tactics for each proposal is slow, and tuning is the same for every game
        yield "tune", tune | ranges, more | {"targets": [{"kind": "sweep", **sides}], "proposals": 1}
    if system == CAPES:
        first, second = ({"heroes": [hero | {"name": "A"}]} for hero in starter["heroes"][:2])
        both = {"heroes": [*first["heroes"], starter["heroes"][1]]}
        yield "level-gap", first | {"gaps": [3], "variants": []}, second
        added = [{"name": name, "passive": {"hp": hp}} for name, hp in (("A", 1), ("B", 2))]
        others = {"power": "B", "like": "B", "contexts": ["against henchmen"], "fields": ["open sky"]}
        zap = {"powers": [added[0] | {"healing": 1}, added[1]], "power": "A", "fields": ["close quarters"]}
        yield "new-power", DUEL_ONLY | zap, others
        yield "power-value", both, first | {"members": ["A"]}
    for kind, (base, others) in OF_CAPES.items() if system == CAPES else ():
        yield kind, base, others


STUDIES = [(system, *study) for system in GAMES for study in studies_of(system)]
IN_THE_ANSWER = {"title", "measure", "tolerance", "score", "within", "notes", "good_from"}


def test_no_key_of_a_study_is_left_untried():
    for kind, model in (each for system in GAMES for each in kinds_of(find_game(system)).items()):
        tried = {key for _, each, _, others in STUDIES if each == kind for key in others}
        assert set(model.model_fields) - tried == {"title", "chart", "charts", "labels", "phrases"}, kind
    shared = {"seed", "precision", "headline_precision", "builds", "tactics", "bands", "deep"}
    assert set(Terms.model_fields) == shared


@pytest.mark.parametrize(("system", "kind", "own", "others"), STUDIES, ids=[f"{s[0]} {s[1]}" for s in STUDIES])
def test_every_key_of_a_study(asked, system, kind, own, others):
    sample = SAMPLES[system]
    base = {"system": system, "kind": kind, "precision": 25, "headline_precision": 25} | own
    shared = {"seed": 1, "builds": sample.builds, "tactics": sample.tactics, "rules": {sample.rule: sample.value}}
    plays, answer = asked(base)
    dropped = []
    for key, value in [*shared.items(), *others.items()]:
        try:
            other_plays, other_answer = asked(base | {key: value})
        except InputError:
            continue
        if other_plays == plays and (key not in IN_THE_ANSWER or other_answer == answer):
            dropped.append(key)
    assert plays
    assert not dropped, ", ".join(dropped)


HUGE = [2**63, -(10**30)]


def with_a_huge_number(value):
    """Copies of it, each with one of its numbers replaced."""
    if type(value) in (int, float):
        yield from HUGE
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        for changed in with_a_huge_number(value[key]):
            other = copy.copy(value)
            other[key] = changed
            yield other


@pytest.mark.parametrize("system", GAMES)
def test_a_huge_number_anywhere_is_refused_cleanly(asked, system):
    game, sample = find_game(system), SAMPLES[system]
    sides = {side: [{}] for side in ("heroes", "villains") if side in game.starter_table()}
    row = simlab.builds(1, setting={"system": system}).to_dict("records")[0]
    numbers = {key: 1 for key, field in game.recipe.model_fields.items() if "int" in str(field.annotation)}
    groups = [{"count": 1}, {"set": {sample.stat: 1}}, {"add": {sample.stat: 1}}, {"builds": {"roster": [row]}}]
    groups += [{"builds": {key: 1}} for key in numbers] + [{"builds": {key: [1]}} for key in numbers]
    studies = [{"kind": "sweep", **sides, "heroes": [group]} for group in groups]
    studies += [{"kind": "sweep", **sides, "vary": {f"heroes.{sample.stat}": {"from": 1, "to": 1}}}]
    studies += [{"kind": "sweep", "scenario": game.starter_table(), "vary": {f"heroes.{sample.stat}": [1]}}]
    studies += [
        {"kind": kind, **own, key: value}
        for each, kind, own, others in STUDIES
        for key, value in others.items()
        if each == system and key not in ("scenario", "other")
    ]
    for study in studies:
        for table in with_a_huge_number(
            {
                key: value
                for key, value in study.items()
                if key not in ("other", "targets", *["scenario"] * (study["kind"] != "sweep"))
            }
        ):
            with pytest.raises(InputError):
                asked({"system": system, **study, **table})
                pytest.fail(f"played {table}")
