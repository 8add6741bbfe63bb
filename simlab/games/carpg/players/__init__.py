"""Who makes CARPG's choices. Tactics mix key by key, so one player follows the script and asks `auto` for the rest."""

from simlab.engine.arena import Ruleset
from simlab.engine.decisions import Player
from simlab.games.carpg.players import auto, script
from simlab.games.carpg.rules import choices
from simlab.games.carpg.rules.state import Fighter, Sheet, Skirmish
from simlab.games.carpg.rules.turn import begin, step

BY_TACTICS = Player(
    {
        choices.attack_type: script.attack_type,
        choices.action: script.action,
        choices.purchase: script.purchase,
        choices.cleave_target: auto.cleave_target,
    }
)
RULESET = Ruleset(Sheet, Fighter, Skirmish, begin, step, (BY_TACTICS,))
