"""Attack rolls and saves."""

from simlab.engine.dice import Dice, roll
from simlab.engine.journal import show_die, tell
from simlab.engine.lanes import Ints, Mask, anywhere, highest, lowest, rule, where
from simlab.games.capes_vs_cloaks.play.actions import HOLD, READ, Action
from simlab.games.capes_vs_cloaks.play.numbers import Numbers
from simlab.games.capes_vs_cloaks.play.state import AIM_DIE, NOBODY, Arena, Fighter, on_field


@rule
def levels_above(fighter: Fighter, other: Fighter) -> Ints:
    return highest(fighter.level - other.level, 0)


@rule
def best_roll_needed(numbers: Numbers, number: Ints) -> Ints:
    return lowest(number, numbers.always_fails_from - 1)


@rule
def roll_under(
    numbers: Numbers, rolling: Mask, dice: Dice, purpose: int, number: Ints, advantage: Mask, disadvantage: Mask
) -> Mask:
    """Roll twice with advantage or disadvantage, and once with both."""
    first, second = roll(dice, purpose, numbers.roll_sides), roll(dice, purpose + 1, numbers.roll_sides)
    twice = advantage ^ disadvantage
    show_die(rolling, first)
    show_die(rolling & twice, second)
    kept = where(twice, where(advantage, lowest(first, second), highest(first, second)), first)
    return rolling & (kept <= best_roll_needed(numbers, number))


@rule
def spend_read(using: Mask, reader: Fighter, other: Fighter) -> Mask:
    """Where the reader has a read on the other, use it up."""
    used = using & (reader.read == other.seat)
    if anywhere(used):
        reader.read = where(used, NOBODY, reader.read)
    return used


@rule
def will_save_number(numbers: Numbers, saver: Fighter, attacker: Fighter) -> Ints:
    return saver.will + numbers.resolve_per_level * levels_above(saver, attacker)


@rule
def hard_to_hit(attacker: Fighter, target: Fighter) -> Mask:
    return target.dodging | (target.reflex > attacker.combat)


@rule
def cannot_evade(numbers: Numbers, target: Fighter) -> Mask:
    return (target.reflex <= numbers.auto_hit_reflex) & ~target.dodging


@rule
def creature_serves(arena: Arena, master: Fighter) -> Mask:
    return master.creature_until >= arena.fight.round


@rule
def takes_effect(arena: Arena, acting: Mask, me: Fighter, target: Fighter, action: Action, dice: Dice) -> Mask:
    """Make the action's roll, if it has one: an aimed attack must hit, and a Will save must fail."""
    numbers = arena.rules.numbers
    aimed, saving = acting & action.aimed, acting & action.saved_against
    automatic = aimed & cannot_evade(numbers, target) & (action.effect != HOLD)
    at_foe = (me.seat < arena.heroes) ^ (target.seat < arena.heroes)
    advantage = spend_read(aimed & ~automatic, me, target) | (aimed & at_foe & creature_serves(arena, me))
    if on_field(arena) and anywhere(acting & creature_serves(arena, me)):
        attacks = action.targeted & (action.effect != READ)
        me.engaged = where(acting & attacks & at_foe, target.seat, me.engaged)
    if arena.rules.full and anywhere(aimed & me.unsuspected):
        advantage |= aimed & me.unsuspected
        me.unsuspected &= ~aimed
    if anywhere(numbers.telepathy_helps_saves):
        advantage |= spend_read(saving, target, me)
    disadvantage = aimed & hard_to_hit(me, target)
    number = where(saving, will_save_number(numbers, target, me), me.combat)
    rolling = (aimed & ~automatic) | saving
    made = roll_under(numbers, rolling, dice, AIM_DIE, number, advantage, disadvantage)

    tell(automatic, "  It hits without a roll: {:name} has Reflex {}.", target.seat, target.reflex)
    tell(aimed & ~automatic,
         "  Attack roll{:| with advantage}{:| at disadvantage}: {dice} against Combat {}, {:a miss|a hit}.",
         advantage, disadvantage, number, made)  # fmt: skip
    tell(saving, "  {:name} makes a Will save{:| with advantage}: {dice} against {}, and {:fails|resists}.",
         target.seat, advantage, number, made)  # fmt: skip
    return acting & ~((aimed & ~automatic & ~made) | (saving & made))
