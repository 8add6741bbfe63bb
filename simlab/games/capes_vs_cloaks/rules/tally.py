"""What each fighter did, added up over fights."""

from simlab.engine.arena import credit
from simlab.engine.rules import rule
from simlab.games.capes_vs_cloaks.rules.state import Fighter

COLUMNS = ("survived", "damage_dealt", "damage_taken", "energy_spent", "used Push")
"""One column for each action follows these."""
SURVIVED, DEALT, TAKEN, SPENT, PUSHES, ACTIONS = range(len(COLUMNS) + 1)


@rule
def pay(me: Fighter, energy: int) -> None:
    if energy:
        me.energy -= energy
        credit(me.seat, SPENT, energy)
