"""The rules, with the players who make their choices."""

from simlab.engine.arena import Ruleset
from simlab.engine.turns import Skirmish
from simlab.games.powerframe.players.auto import AUTO
from simlab.games.powerframe.players.script import SCRIPT
from simlab.games.powerframe.rules.state import Fighter, Sheet
from simlab.games.powerframe.rules.turn import begin, step

RULESET = Ruleset(Sheet, Fighter, Skirmish, begin, step, (SCRIPT, AUTO))
