"""Short ways to write Capes vs Cloaks scenarios, and to play one fight with loaded dice."""

from contextlib import ExitStack
from dataclasses import dataclass
from unittest import mock

import numpy as np
from simlab.engine.lanes import ints, lowest

from simlab.engine import dice, turns
from simlab.engine.arena import OUTCOMES
from simlab.engine.journal import listening
from simlab.engine.playthrough import interpret
from simlab.engine.run import play
from simlab.games.capes_vs_cloaks.rules import damage, rolls, script, state, turn
from simlab.games.loading import load
from simlab.studies.replay import Narrator


def fighter(*actions, powers=(), tactics=None, **keys):
    """A 60/50/40/40 fighter, free of the point buy, with that script. `tactics` adds keys to it, or names a style."""
    if not isinstance(tactics, str):
        tactics = {"actions": list(actions), **(tactics or {})}
    if "advances" in keys:
        keys.setdefault("level", len(keys["advances"]))
    stats = {"combat": 60, "brawn": 50, "reflex": 40, "will": 40}
    return {**stats, "custom": True, "powers": list(powers), "tactics": tactics, **keys}


def user(power, *then, **keys):
    """A fighter that has the power, and puts it first on its script."""
    return fighter(power, *then, powers=[power], **keys)


def auto(*powers, **keys):
    return fighter(powers=powers, tactics="auto", **keys)


def dummy(**keys):
    """A fighter that never acts."""
    return fighter(never=["Punch"], **keys)


def scenario(heroes, villains=None, **keys):
    sides = {"heroes": heroes} | ({"villains": villains} if villains else {})
    sides = {side: team if isinstance(team, list) else [team] for side, team in sides.items()}
    return {"system": "capes-vs-cloaks", "distance": 0, **sides, **keys}


def matchups_of(table):
    return load(table).lineup.matchups


@dataclass
class Totals:
    """The counts of some fights. `totals["Hero", "damage_dealt"]` is a tally."""

    lineup: object
    counts: object

    def __getitem__(self, key):
        name, column = key
        chosen = np.array(self.lineup.matchups.tally_columns) == column
        assert chosen.any(), column
        return int(self.counts.tallies[0, self.lineup.names.index(name), chosen].sum())

    @property
    def outcomes(self):
        return self.counts.outcomes[0]

    @property
    def score(self):
        return (self.outcomes[0] + self.outcomes[2] / 2) / self.outcomes.sum()


def totals(table, fights, seed=0):
    lineup = load(table).lineup
    return Totals(lineup, play(lineup.matchups, range(fights), seed, threads=1, tallies=True))


def numbers_of(counts):
    return counts.by_matchup.tolist(), counts.lengths.tolist(), counts.tallies.tolist()


@dataclass
class Played(Totals):
    lines: list

    @property
    def text(self):
        return "\n".join(line for _, line in self.lines)

    @property
    def winner(self):
        return OUTCOMES[self.outcomes.argmax()]

    @property
    def rounds(self):
        return int(self.counts.rounds[0])

    @property
    def hurt(self):
        """The HP that the villains lost."""
        return sum(self[name, "damage_taken"] for name in self.lineup.names[self.lineup.matchups.heroes :])

    def rounds_with(self, words):
        return [number for number, line in self.lines if words in line]


def watched(table, fight=0):
    """One fight on NumPy, with its replay and its tallies."""
    lineup, lines = load(table).lineup, []
    with listening(Narrator(lineup, lambda number, line: lines.append((number, line)))):
        counts = interpret(lineup.matchups, range(fight, fight + 1), tallies=True)
    return Played(lineup, counts, lines)


def loaded(heroes, villains=None, rounds=1, *, aim=1, second=None, die=3, knockout=100, brawn_save=100,
           second_brawn_save=None, target_die=1, push_die=1, **keys):  # fmt: skip
    """Play some rounds with every die fixed: to one face, or to a list with a face for each round.

    `aim` is the d100 of an attack or a Will save, `second` its partner under advantage or disadvantage, and `die`
    every die of damage or healing. The higher Reflex acts first, and ties go to the first listed.
    """
    faces = {
        state.AIM_DIE: aim,
        state.SECOND_AIM_DIE: second or aim,
        state.KNOCKOUT_DIE: knockout,
        state.BREAK_FREE_DIE: brawn_save,
        state.SECOND_BREAK_FREE_DIE: second_brawn_save or brawn_save,
        state.TARGET_DIE: target_die,
        state.PUSH_DIE: push_die,
    }
    now = {"round": 1}

    def moment(luck, round_number, seat, beat):
        now["round"] = int(round_number.values[0])
        return dice.moment(luck, round_number, seat, beat)

    def in_list_order(_, purpose, sides):
        return ints(sides)

    def roll(_, purpose, sides):
        face = faces.get(purpose, die)
        return lowest(ints(face[min(now["round"], len(face)) - 1] if isinstance(face, list) else face), sides)

    with ExitStack() as stack:
        stack.enter_context(mock.patch.object(turn, "moment", moment))
        stack.enter_context(mock.patch.object(turns, "roll", in_list_order))
        for module in dice, damage, rolls, script, turn:
            stack.enter_context(mock.patch.object(module, "roll", roll))
        return watched(scenario(heroes, villains, round_limit=rounds, **keys))
