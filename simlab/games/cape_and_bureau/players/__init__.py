"""The rules, with the player who makes their choices."""

from simlab.engine.arena import Ruleset
from simlab.games.cape_and_bureau.players.script import SCRIPT
from simlab.games.cape_and_bureau.rules.acts import begin, step
from simlab.games.cape_and_bureau.rules.state import Adventure, Hero, Sheet

RULESET = Ruleset(Sheet, Hero, Adventure, begin, step, (SCRIPT,))
