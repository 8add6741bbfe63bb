"""The rules on lanes. All that is compiled lives here, and imports nothing but the engine."""

from simlab.engine.arena import Ruleset
from simlab.engine.sources import Sources
from simlab.games.capes_vs_cloaks.play.encounters import begin
from simlab.games.capes_vs_cloaks.play.state import Bout, Fighter
from simlab.games.capes_vs_cloaks.play.tally import tally
from simlab.games.capes_vs_cloaks.play.turn import step

RULESET = Ruleset(Fighter, Bout, begin, step, tally, Sources(__name__))
