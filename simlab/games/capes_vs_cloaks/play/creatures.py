"""Animal/Plant Control: enlisting creatures, and attacking them."""

from simlab.engine.dice import Dice, roll_sum
from simlab.engine.journal import tell
from simlab.engine.lanes import Ints, Mask, anywhere, highest, one_if, rule, where
from simlab.games.capes_vs_cloaks.play.actions import amount_of, dice_of
from simlab.games.capes_vs_cloaks.play.field import gap_between
from simlab.games.capes_vs_cloaks.play.rolls import creature_serves, roll_under
from simlab.games.capes_vs_cloaks.play.state import AIM_DIE, NOBODY, SUMMED_DICE, Arena, Fighter, any_auto


@rule
def enlist_creatures(arena: Arena, works: Mask, me: Fighter, foe: Fighter, count: Ints, rounds: Ints) -> None:
    if anywhere(works):
        me.creature_until = where(works, arena.fight.round + rounds - 1, me.creature_until)
        if any_auto(arena):  # scripts never attack creatures
            near = gap_between(me, foe) <= arena.rules.numbers.creature_range + arena.rules.numbers.move
            me.engaged = where(works, where(near, foe.seat, NOBODY), me.engaged)
            me.creatures, me.creature_wounds = where(works, count, me.creatures), where(works, 0, me.creature_wounds)
        tell(
            works,
            "  {} {:creature serves|creatures serve} until the end of round {}.",
            count,
            count > 1,
            me.creature_until,
        )


@rule
def whereabouts(arena: Arena, master: Fighter, of_creature: Mask) -> tuple[Ints, Ints]:
    """Whom to reach, to attack a fighter or its creature, and by how many feet an attack may fall short of them."""
    engaging = of_creature & (master.engaged != NOBODY)
    slack = where(of_creature & ~engaging, arena.rules.numbers.creature_range, 0)
    return where(engaging, master.engaged, master.seat), slack


@rule
def attack_creature(arena: Arena, attacking: Mask, me: Fighter, master: Fighter, own: Ints, dice: Dice) -> None:
    numbers, action = arena.rules.numbers, arena.rules.actions[own]
    rolling = attacking & (numbers.creature_reflex > numbers.auto_hit_reflex)
    made = roll_under(
        numbers, rolling, dice, AIM_DIE, me.combat, creature_serves(arena, me), numbers.creature_reflex > me.combat
    )
    tell(rolling, "  Attack roll: {dice} against Combat {}, {:a miss|a hit}.", me.combat, made)
    hit = attacking & (made | ~rolling)
    rolled = roll_sum(hit, dice, SUMMED_DICE, dice_of(action, own), action.sides) + amount_of(action, own)
    wounds = master.creature_wounds + where(hit, highest(rolled, numbers.min_damage), 0)
    falls = hit & (wounds >= numbers.creature_hp)
    master.creature_wounds = where(falls, 0, wounds)
    master.creatures -= one_if(falls)
    master.creature_until = where(falls & (master.creatures == 0), 0, master.creature_until)
    tell(
        hit,
        "  Damage {dice}: the creature {:stays up|is down}, and {:name} has {} left.",
        falls,
        master.seat,
        master.creatures,
    )
