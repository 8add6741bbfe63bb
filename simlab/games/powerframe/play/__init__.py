"""The rules on lanes. All that is compiled lives here, and imports nothing but the engine."""

from simlab.engine.arena import Ruleset
from simlab.engine.sources import Sources
from simlab.games.powerframe.play.state import Bout, Fighter
from simlab.games.powerframe.play.tally import tally
from simlab.games.powerframe.play.turn import begin, step

RULESET = Ruleset(Fighter, Bout, begin, step, tally, Sources(__name__))
