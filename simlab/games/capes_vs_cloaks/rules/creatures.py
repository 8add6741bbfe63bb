"""Animal/Plant Control: enlisting creatures, and attacking them."""

from simlab.engine.arena import NOBODY
from simlab.engine.dice import Moment, sum_of_dice
from simlab.engine.journal import shown, tell
from simlab.engine.rules import rule
from simlab.games.capes_vs_cloaks.rules.actions import amount_of, dice_of
from simlab.games.capes_vs_cloaks.rules.field import Goal, gap_between
from simlab.games.capes_vs_cloaks.rules.rolls import creature_serves, roll_under
from simlab.games.capes_vs_cloaks.rules.state import AIM_DIE, SUMMED_DICE, Arena, Fighter, on_field

ANY_NUMBER = -1
"""Of creatures at hand."""


@rule
def none_at_hand(arena: Arena, me: Fighter) -> bool:
    return me.creatures_enlisted == arena.rules.numbers.creatures_at_hand


@rule
def enlist_creatures(arena: Arena, me: Fighter, foe: Fighter, count: int, rounds: int) -> None:
    """They go for the foe at once, if one move takes them there."""
    numbers = arena.rules.numbers
    if arena.rules.full and numbers.creatures_at_hand != ANY_NUMBER:
        count = min(count, numbers.creatures_at_hand - me.creatures_enlisted)
        me.creatures_enlisted += count
    me.creature_until = arena.fight.round + rounds - 1
    me.creatures, me.creature_wounds = count, 0
    if on_field(arena):
        me.engaged = foe.seat if gap_between(me, foe) <= numbers.creature_range + numbers.move else NOBODY
    tell(t"  {count} {count > 1:creature serves|creatures serve} until the end of round {me.creature_until}.")


@rule
def creature_of(arena: Arena, master: Fighter) -> Goal:
    """It is at the foe that it engages, or else near its master. The span is what that adds to an attack's range."""
    host = master if master.engaged == NOBODY else arena.fighters[master.engaged]
    return Goal(host.seat, host.x, host.height, arena.rules.numbers.creature_range if host is master else 0)


@rule
def _strikes_creature(arena: Arena, me: Fighter, power: int, now: Moment) -> bool:
    numbers, action = arena.rules.numbers, arena.rules.actions[power]
    if action.saved_against:
        made = roll_under(numbers, now, AIM_DIE, numbers.henchman_will, False)
        tell(t"  It makes a Will save: {shown()} against {numbers.henchman_will}, and {made:fails|resists}.")
        return not made
    if not action.aimed or numbers.creature_reflex <= numbers.auto_hit_reflex:
        return True
    hit = roll_under(numbers, now, AIM_DIE, me.combat, creature_serves(arena, me), numbers.creature_reflex > me.combat)
    tell(t"  Attack roll: {shown()} against Combat {me.combat}, {hit:a miss|a hit}.")
    return hit


@rule
def attack_creature(arena: Arena, me: Fighter, master: Fighter, power: int, now: Moment) -> None:
    numbers, action = arena.rules.numbers, arena.rules.actions[power]
    if not _strikes_creature(arena, me, power, now):
        return
    rolled = sum_of_dice(now, SUMMED_DICE, dice_of(action, power), action.sides) + amount_of(action, power)
    wounds = master.creature_wounds + max(rolled, numbers.min_damage)
    falls = wounds >= numbers.creature_hp
    master.creature_wounds = 0 if falls else wounds
    master.creatures -= falls
    if master.creatures == 0:
        master.creature_until = 0
    tell(t"  Damage {shown()}: the creature {falls:stays up|is down}, and {master} has {master.creatures} left.")
