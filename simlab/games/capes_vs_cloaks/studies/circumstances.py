"""The search for the circumstances in which a power is worth most."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from simlab.errors import InputError
from simlab.games.capes_vs_cloaks.balance.populations import combat_picks
from simlab.games.capes_vs_cloaks.builds.loadouts import STATS
from simlab.games.capes_vs_cloaks.builds.tactics import BEST_ATTACK
from simlab.games.capes_vs_cloaks.studies import contexts
from simlab.games.capes_vs_cloaks.studies.common import setting_of
from simlab.games.capes_vs_cloaks.studies.contexts import AGAINST_TWO, ALL_FIELDS, CONTEXTS, DEFAULT_FIELD, DUEL
from simlab.games.measures import Group, Measure, Mix, Population
from simlab.studies.lab import ROUGH_FROM, Lab
from simlab.studies.memo import Memo
from simlab.studies.worth import with_edit

CASUAL, SCRIPTED, WARY = "casual", "scripted", "wary"
_KINDS = (*CONTEXTS, AGAINST_TWO)
_ROUNDS, _FINALISTS, _FINAL_UNITS = 2, 3, 3
_ODDITY = 0.02
_FROM_EVEN, _MOST_DRAWS = 0.15, 0.2
"""A case counts only if it is a close fight without the power, and one that ends with it or without."""


class Circumstances(NamedTuple):
    """Whatever is left blank is as usual."""

    context: str = DUEL
    field: str = DEFAULT_FIELD
    partner: str = ""
    """The holder's other power, which it has with or without the one that is valued."""
    stats: tuple[int, ...] = ()
    play: str = ""
    """Everyone plays casually, or a script has the holder use the power whenever it can, or also keep its distance."""

    @property
    def oddness(self) -> int:
        return sum(chosen != usual for chosen, usual in zip(self[1:], Circumstances()[1:], strict=True))


def _casually(population: Population) -> Population:
    heroes, villains = ([group.edited({"set": {"tactics": CASUAL}}) for group in side] for side in population[:2])
    return population._replace(heroes=heroes, villains=villains)


class CaseSearch:
    """It plays on builds and dice that no reported result meets."""

    def __init__(self, lab: Lab) -> None:
        self.lab, self.setting = lab, setting_of(lab)
        self.trials = lab.for_searching().under(lab.table, precision=max(ROUGH_FROM, lab.terms.precision))
        self.picks, self._baselines = combat_picks(self.setting), Memo(4_096)
        self._powers = {power.name: power for power in self.setting.catalog}

    def _holder(self, case: Circumstances, count: int, level: int) -> Group:
        group = contexts.powerless(count, level).edited({"set": dict(zip(STATS, case.stats, strict=False))})
        return group.edited(contexts.picking(case.partner)) if case.partner else group

    def _baseline(self, lab: Lab, case: Circumstances) -> tuple[Mix, str]:
        rungs = contexts.ladder(lab, case.context, case.field, partial(self._holder, case))
        return contexts.closest(
            lab, {k: _casually(rung) for k, rung in rungs.items()} if case.play == CASUAL else rungs
        )

    def _script(self, pick: str, case: Circumstances) -> dict[str, Any]:
        powers = [self._powers[self.picks[each]] for each in (pick, case.partner) if each]
        actions = [power.name for power in powers if power.is_action]
        reach = max([self.setting.rules.blast_range, *(power.range for power in powers if power.dice)])
        script = {"actions": [*actions, BEST_ATTACK], "push": True, "roll_with_punch": True}
        return script | ({"keep_distance": reach} if case.play == WARY else {})

    def measure(self, lab: Lab, pick: str, case: Circumstances) -> Measure:
        """What the pick adds there, against an opposition that is even without it."""
        without = case._replace(play="") if case.play in (SCRIPTED, WARY) else case
        base, foes = self._baselines.get((lab is self.lab, without), partial(self._baseline, lab, without))
        edit: dict[str, Any] = contexts.picking(*filter(None, (case.partner, pick)))
        if case != without:
            edit["set"]["tactics"] = self._script(pick, case)
        return Measure({"power": pick, "context": case.context, "opposition": foes}, with_edit(base, edit), base)

    def _partners(self, pick: str) -> list[str]:
        """One for each other power, if a hero picks more than one."""
        one_each = {power: each for each, power in reversed(self.picks.items()) if power != self.picks[pick]}
        return sorted(one_each.values()) if self.setting.rules.powers_per_hero > 1 else []

    def _builds(self, pick: str) -> Iterator[tuple[int, ...]]:
        """The quick start with its highest number in each stat, and the best known for that power."""
        first, *rest = (getattr(self.setting.rules, f"quick_start_{stat}") for stat in STATS)
        yield from ((*rest[:place], first, *rest[place:]) for place in range(len(STATS)))
        yield from (tuple(int(row[stat]) for stat in STATS) for row in self.lab.found.get(pick, ()))

    def _lopsided(self) -> Iterator[tuple[int, ...]]:
        """Each stat at its least, for the sake of the others."""
        least, count = self.setting.rules.stat_min, len(STATS) - 1
        others = [(self.setting.rules.point_buy - least) // count] * count
        return ((*others[:place], least, *others[place:]) for place in range(len(STATS)))

    def _openings(self, pick: str) -> Iterator[Circumstances]:
        """A partner may pay only on one field, so those two are tried together."""
        yield from (Circumstances(kind, field) for kind in _KINDS for field in ALL_FIELDS)
        yield from (Circumstances(kind, play=CASUAL) for kind in _KINDS)
        yield from (Circumstances(DUEL, field, partner) for field in ALL_FIELDS for partner in self._partners(pick))

    def _scripts(self, pick: str) -> tuple[str, ...]:
        """A script can't use a power that is always on, so its gain would be the script's own."""
        return (SCRIPTED, WARY) if self._powers[self.picks[pick]].is_action else ()

    def _last_chances(self, pick: str) -> Iterator[Circumstances]:
        for kind in _KINDS:
            yield from (Circumstances(kind, partner=partner) for partner in self._partners(pick))
            yield from (Circumstances(kind, stats=stats) for stats in (*self._builds(pick), *self._lopsided()))
            yield from (Circumstances(kind, field, play=play) for field in ALL_FIELDS for play in self._scripts(pick))

    def _near(self, pick: str, case: Circumstances) -> Iterator[Circumstances]:
        yield from (case._replace(context=kind) for kind in _KINDS)
        yield from (case._replace(field=field) for field in ALL_FIELDS)
        yield from (case._replace(stats=stats) for stats in ((), *self._builds(pick)))
        yield from (case._replace(play=play) for play in ("", CASUAL, *self._scripts(pick)))
        yield case._replace(partner="")

    def _gains(self, pick: str, cases: Iterable[Circumstances], units: int) -> dict[Circumstances, float]:
        """Each oddity costs a little, so that one which does nothing is not reported as a condition."""
        gains = {}
        for case in dict.fromkeys(cases):
            try:
                measure = self.measure(self.trials, pick, case)
                having, lacking = (
                    self.trials.sample(mix, {}, units) for mix in (measure.populations, measure.baseline)
                )
            except InputError:  # these rules don't allow it
                if not case.oddness:
                    raise
                continue
            draws, baseline = max(having["draw"].mean(), lacking["draw"].mean()), lacking["score"].mean()
            if (abs(baseline - 0.5) <= _FROM_EVEN and draws <= _MOST_DRAWS) or not case.oddness:
                gains[case] = float(having["score"].mean() - baseline) - _ODDITY * case.oddness
        return gains

    def best(self, pick: str, good_from: float) -> tuple[Circumstances, int]:
        """And how many were tried. A power that seems not to be good gets a far wider search."""
        gains = self._gains(pick, self._openings(pick), 1)

        def leaders() -> Sequence[Circumstances]:
            return sorted(gains, key=gains.__getitem__, reverse=True)

        if max(gains.values()) < 2 * good_from:
            gains |= self._gains(pick, self._last_chances(pick), 1)
        for _ in range(_ROUNDS):
            gains |= self._gains(pick, (case for case in self._near(pick, leaders()[0]) if case not in gains), 1)
        plain = next(case for case in leaders() if not case.oddness)
        final = self._gains(pick, [*leaders()[:_FINALISTS], plain], _FINAL_UNITS)
        return max(final, key=final.__getitem__), len(gains)
