"""Who plays: scripts, and `auto`. Here the rules meet their players."""

from simlab.engine.arena import Ruleset
from simlab.games.capes_vs_cloaks.players import auto, script
from simlab.games.capes_vs_cloaks.players.sheet import Bout, Fighter, Sheet
from simlab.games.capes_vs_cloaks.players.syllabus import SYLLABUS
from simlab.games.capes_vs_cloaks.rules.encounters import begin
from simlab.games.capes_vs_cloaks.rules.turn import step

SCRIPTS_ALONE = Ruleset(Sheet, Fighter, Bout, begin, step, (script.PLAYER,))
WITH_AUTO = Ruleset(Sheet, Fighter, Bout, begin, step, (script.PLAYER, auto.PLAYER), SYLLABUS)
