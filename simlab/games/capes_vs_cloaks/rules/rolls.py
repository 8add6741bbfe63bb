"""Attack rolls and saves."""

from simlab.engine.arena import NOBODY
from simlab.engine.dice import Moment, die
from simlab.engine.journal import show, shown, tell
from simlab.engine.rules import rule
from simlab.engine.turns import are_foes
from simlab.games.capes_vs_cloaks.rules.actions import Action, Effect
from simlab.games.capes_vs_cloaks.rules.numbers import Numbers
from simlab.games.capes_vs_cloaks.rules.state import AIM_DIE, Arena, Fighter


@rule
def levels_above(fighter: Fighter, other: Fighter) -> int:
    return max(fighter.level - other.level, 0)


@rule
def best_roll_needed(numbers: Numbers, number: int) -> int:
    return min(number, numbers.always_fails_from - 1)


@rule
def roll_under(
    numbers: Numbers, now: Moment, purpose: int, number: int, advantage: bool, disadvantage: bool = False
) -> bool:
    """Roll twice with advantage or disadvantage, and once with both."""
    face = show(die(now, purpose, numbers.roll_sides))
    if advantage != disadvantage:
        second = show(die(now, purpose + 1, numbers.roll_sides))
        face = min(face, second) if advantage else max(face, second)
    return face <= best_roll_needed(numbers, number)


@rule
def spend_read(reader: Fighter, other: Fighter) -> bool:
    """If the reader has a read on the other, use it up."""
    has_read = reader.read == other.seat
    if has_read:
        reader.read = NOBODY
    return has_read


@rule
def will_save_number(numbers: Numbers, saver: Fighter, attacker: Fighter) -> int:
    return saver.will + numbers.resolve_per_level * levels_above(saver, attacker)


@rule
def hard_to_hit(attacker: Fighter, target: Fighter) -> bool:
    return target.dodging or target.reflex > attacker.combat


@rule
def cannot_evade(numbers: Numbers, target: Fighter) -> bool:
    return target.reflex <= numbers.auto_hit_reflex and not target.dodging


@rule
def creature_serves(arena: Arena, master: Fighter) -> bool:
    return master.creature_until >= arena.fight.round


@rule
def hits(arena: Arena, me: Fighter, target: Fighter, action: Action, now: Moment) -> bool:
    unsuspected = bool(arena.rules.full) and me.unsuspected
    if unsuspected:
        me.unsuspected = False
    if cannot_evade(arena.rules.numbers, target) and action.effect != Effect.HOLD:
        tell(t"  It hits without a roll: {target} has Reflex {target.reflex}.")
        return True
    advantage = spend_read(me, target) or unsuspected or (creature_serves(arena, me) and are_foes(arena, me, target))
    disadvantage = hard_to_hit(me, target)
    hit = roll_under(arena.rules.numbers, now, AIM_DIE, me.combat, advantage, disadvantage)
    tell(t"  Attack roll{advantage:| with advantage}{disadvantage:| at disadvantage}: "
         t"{shown()} against Combat {me.combat}, {hit:a miss|a hit}.")  # fmt: skip
    return hit


@rule
def resists(numbers: Numbers, saver: Fighter, attacker: Fighter, now: Moment) -> bool:
    advantage = numbers.telepathy_helps_saves and spend_read(saver, attacker)
    number = will_save_number(numbers, saver, attacker)
    made = roll_under(numbers, now, AIM_DIE, number, advantage)
    tell(t"  {saver} makes a Will save{advantage:| with advantage}: {shown()} against {number}, "
         t"and {made:fails|resists}.")  # fmt: skip
    return made


@rule
def takes_effect(arena: Arena, me: Fighter, target: Fighter, action: Action, now: Moment) -> bool:
    """An aimed attack must hit, and a Will save must fail."""
    if action.aimed:
        return hits(arena, me, target, action, now)
    return not (action.saved_against and resists(arena.rules.numbers, target, me, now))
