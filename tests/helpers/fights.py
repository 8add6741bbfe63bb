"""Ways to play any game's scenario, and to look at what happened."""

import random
from dataclasses import dataclass, replace

import numpy as np

from simlab.engine.arena import OUTCOMES
from simlab.engine.playthrough import interpret
from simlab.engine.run import play
from simlab.games.loading import load
from simlab.games.tables import records
from simlab.players import AT_RANDOM
from simlab.studies.replay import lines_of, playthrough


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
    """One fight in Python, with its replay and its tallies."""
    lineup = load(table).lineup
    counts = interpret(lineup.matchups, range(fight, fight + 1), tallies=True)
    return Played(lineup, counts, list(lines_of(table, fight, 0))[len(lineup.notes) : -1])


def at_random(table):
    matchups = matchups_of(table)
    return replace(matchups, ruleset=replace(matchups.ruleset, players=(AT_RANDOM,)))


def assert_only_options_are_chosen(tables, others_choose):
    """Returns the decisions that were met. With `others_choose`, the players are overruled at random."""
    asked, rng = set(), random.Random(0)
    for table in tables:
        fight = playthrough(table)
        while choice := fight.next_choice():
            asked.add(choice.name)
            assert choice.preferred in choice.options, choice
            chosen = rng.choice(choice.options) if others_choose else choice.preferred
            fight.choose(choice.options.index(chosen))
    return asked


def generated_entry(setting, rng, recipe):
    return setting.to_entry(records(setting.generate(1, rng.bit_generator.seed_seq.spawn(1)[0], recipe))[0])
