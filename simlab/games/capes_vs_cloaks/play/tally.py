"""What each fighter did, added up over fights."""

from simlab.engine.arena import Ledger, credit
from simlab.engine.lanes import Mask, ints, rule
from simlab.engine.records import CATALOG_ROWS
from simlab.games.capes_vs_cloaks.play.actions import NOTHING
from simlab.games.capes_vs_cloaks.play.state import Arena, any_custom

COLUMNS = ("survived", "damage_dealt", "damage_taken", "energy_spent", "used Push")
"""One column for each action follows these."""
SURVIVED, DEALT, TAKEN, SPENT, PUSHES, ACTIONS = range(len(COLUMNS) + 1)


@rule
def tally(arena: Arena, live: Mask, ended: Mask, ledger: Ledger) -> None:
    fight, one = arena.fight, ints(1)
    credit(ledger, live & (fight.action != NOTHING), fight.actor, (fight.action & (CATALOG_ROWS - 1)) + ACTIONS, one)
    credit(ledger, live & fight.pushed, fight.actor, ints(PUSHES), one)
    credit(ledger, live & (fight.spent > 0), fight.actor, ints(SPENT), fight.spent)
    credit(ledger, live & (fight.target_spent > 0), fight.target, ints(SPENT), fight.target_spent)
    credit(ledger, live & (fight.hp_taken > 0), fight.actor, ints(DEALT), fight.hp_taken)
    credit(ledger, live & (fight.hp_taken > 0), fight.target, ints(TAKEN), fight.hp_taken)
    if any_custom(arena):
        credit(ledger, live & (fight.lasting_took > 0), fight.actor, ints(TAKEN), fight.lasting_took)
        credit(ledger, live & (fight.bane_took > 0), fight.bane_from, ints(DEALT), fight.bane_took)
    for seat in range(len(arena.fighters)):
        fighter = arena.fighters[seat]
        survives = ended & ((fighter.hp > 0) | (fighter.encounter > fight.encounter))
        credit(ledger, survives, ints(seat), ints(SURVIVED), one)
        if arena.rules.full:
            credit(ledger, ended & (fighter.spent_on_disguise > 0), ints(seat), ints(SPENT), fighter.spent_on_disguise)
