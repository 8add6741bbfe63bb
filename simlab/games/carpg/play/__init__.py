"""CARPG's rules, on lanes."""

from simlab.engine.arena import Ruleset
from simlab.engine.sources import Sources
from simlab.games.carpg.play.state import Fighter, Skirmish
from simlab.games.carpg.play.turn import begin, step, tally

RULESET = Ruleset(Fighter, Skirmish, begin, step, tally, Sources(__name__))
