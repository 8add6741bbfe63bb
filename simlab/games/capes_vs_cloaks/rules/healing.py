"""Powers that heal: the most hurt standing ally in range gets the HP, and that may be the healer."""

from simlab.engine.arena import NOBODY
from simlab.engine.dice import Moment, sum_of_dice
from simlab.engine.journal import shown, tell
from simlab.engine.rules import rule, within
from simlab.engine.turns import are_foes
from simlab.games.capes_vs_cloaks.rules.actions import amount_of, dice_of, range_of
from simlab.games.capes_vs_cloaks.rules.field import Movement, gap_after_moving
from simlab.games.capes_vs_cloaks.rules.state import SUMMED_DICE, Arena, Fighter


@rule
def most_hurt(arena: Arena, me: Fighter, movement: Movement, power: int) -> tuple[int, int]:
    """The seat of the patient, among the allies that a walk brings in range, and the HP that it lacks."""
    span, patient, most, lot = range_of(arena.rules.actions[power], power), NOBODY, 0, NOBODY
    for other in arena.fighters:
        if other.hp > 0 and not are_foes(arena, me, other) and gap_after_moving(me, movement, other).walking <= span:
            lacks = other.full_hp - other.hp
            if lacks > most or (lacks == most and other.lot < lot):
                patient, most, lot = other.seat, lacks, other.lot
    return patient, most


@rule
def heal(arena: Arena, patient: Fighter, power: int, now: Moment) -> None:
    action = arena.rules.actions[power]
    bonus = amount_of(action, power)
    rolled = sum_of_dice(now, SUMMED_DICE, dice_of(action, power), action.sides) + bonus
    gained = within(rolled, 0, patient.full_hp - patient.hp)
    patient.hp += gained
    tell(t"  Healing {shown()}{bonus:bonus}: {patient} regains {gained}, and has {patient.hp} of {patient.full_hp} HP.")
