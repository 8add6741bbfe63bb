"""The rules on lanes. All that is compiled lives here, and imports nothing but the engine."""

from simlab.engine.arena import Ruleset
from simlab.engine.sources import Sources
from simlab.games.cape_and_bureau.play.acts import begin, step
from simlab.games.cape_and_bureau.play.state import Adventure, Hero
from simlab.games.cape_and_bureau.play.tally import tally

RULESET = Ruleset(Hero, Adventure, begin, step, tally, Sources(__name__))
