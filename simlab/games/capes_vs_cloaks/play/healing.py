"""Powers that heal: the most hurt standing ally in range gets the HP, and that may be the healer."""

from simlab.engine.dice import Dice, roll_sum
from simlab.engine.journal import tell
from simlab.engine.lanes import Ints, Mask, anywhere, ints, rule, where, within
from simlab.games.capes_vs_cloaks.play.actions import HEAL, amount_of, dice_of, range_of
from simlab.games.capes_vs_cloaks.play.field import Legs, close_in, gap_after_moving, gap_between, move_to
from simlab.games.capes_vs_cloaks.play.state import NOBODY, SUMMED_DICE, Arena, Fighter, on_field


@rule
def most_hurt(arena: Arena, me: Fighter, legs: Legs, own: Ints) -> tuple[Ints, Ints]:
    """The patient for that action, among the allies that a walk brings in range, and the HP that it lacks."""
    action, patient, most, lot = arena.rules.actions[own], ints(NOBODY), ints(0), ints(NOBODY)
    if anywhere(action.effect == HEAL):
        for seat in range(len(arena.fighters)):
            other = arena.fighters[seat]
            ally = me.seat < arena.heroes if seat < arena.heroes else me.seat >= arena.heroes
            in_range = gap_after_moving(me, legs, other).walking <= range_of(action, own)
            lacks = other.full_hp - other.hp
            worse = (action.effect == HEAL) & ally & in_range & (other.hp > 0)
            worse &= (lacks > most) | ((lacks == most) & (other.lot < lot))
            patient, most = where(worse, seat, patient), where(worse, lacks, most)
            lot = where(worse, other.lot, lot)
    return patient, most


@rule
def go_to_patient(arena: Arena, me: Fighter, legs: Legs, own: Ints) -> Ints:
    """Walk into range if need be. Returns the patient's seat."""
    seat, span = most_hurt(arena, me, legs, own)[0], range_of(arena.rules.actions[own], own)
    if on_field(arena) and anywhere(seat != NOBODY):
        patient = arena.fighters[seat]
        walks = (seat != NOBODY) & (gap_between(me, patient) > span)
        move_to(arena, walks, me, legs, close_in(me, patient, span, legs.walk), me.height)
    return seat


@rule
def heal(arena: Arena, healing: Mask, seat: Ints, own: Ints, dice: Dice) -> None:
    if anywhere(healing):
        action, patient = arena.rules.actions[own], arena.fighters[seat]
        rolled = roll_sum(healing, dice, SUMMED_DICE, dice_of(action, own), action.sides) + amount_of(action, own)
        gained = where(healing, within(rolled, 0, patient.full_hp - patient.hp), 0)
        patient.hp += gained
        tell(healing, "  Healing {dice}{:bonus}: {:name} regains {}, and has {} of {} HP.",
             amount_of(action, own), seat, gained, patient.hp, patient.full_hp)  # fmt: skip
