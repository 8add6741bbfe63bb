"""What a hit does, in the book's order."""

from simlab.engine.arena import credit
from simlab.engine.dice import Moment, die, sum_of_dice
from simlab.engine.journal import show, shown, tell
from simlab.engine.rules import known_between, rule
from simlab.games.capes_vs_cloaks.rules import choices
from simlab.games.capes_vs_cloaks.rules.actions import Action, amount_of, dice_of
from simlab.games.capes_vs_cloaks.rules.field import hurl
from simlab.games.capes_vs_cloaks.rules.holds import end_hold, in_hold
from simlab.games.capes_vs_cloaks.rules.modifiers import fly_back, invulnerability, shield, toughness
from simlab.games.capes_vs_cloaks.rules.numbers import MAX_POOL, Numbers
from simlab.games.capes_vs_cloaks.rules.state import KNOCKOUT_DIE, SUMMED_DICE, Arena, Fighter, on_field
from simlab.games.capes_vs_cloaks.rules.tally import DEALT, TAKEN, pay


@rule
def roll_damage(action: Action, power: int, now: Moment) -> int:
    count, bonus = dice_of(action, power), amount_of(action, power)
    rolled = known_between(sum_of_dice(now, SUMMED_DICE, count, action.sides) + bonus, -MAX_POOL // 10, MAX_POOL)
    tell(t"  Damage {count}d{action.sides}{bonus:bonus}: {shown()}, so {rolled}." if count else t"  Damage: {rolled}.")
    return rolled


@rule
def shrug_off(numbers: Numbers, action: Action, me: Fighter, target: Fighter) -> int:
    tough, armour = toughness(numbers, action, me, target), invulnerability(action, target)
    if tough:
        tell(t"  Toughness: {tough} less.")
    if armour > 0:
        tell(t"  {target.invulnerable:Armour|Invulnerability}: {armour} less.")
    elif armour < 0:
        tell(t"  Weakened armour: {-armour} more.")
    return tough + armour


@rule
def roll_with_the_punch(arena: Arena, target: Fighter, action: Action, damage: int) -> int:
    numbers = arena.rules.numbers
    most = min(numbers.roll_with_punch_max, target.energy, damage - numbers.min_damage)
    if most <= 0 or action.ignores_roll_with_punch or not target.may_roll_with_punch:
        return 0
    spent = choices.roll_with_punch(arena, target, action, damage, most)
    pay(target, spent)
    if spent:
        tell(t"  {target} Rolls With the Punch: {spent} less, leaving {target.energy} Energy.")
    return spent


@rule
def drain_force_field(action: Action, target: Fighter, damage: int) -> int:
    soaked = min(shield(action, target), damage)
    if soaked > 0:
        target.buffer -= soaked
        tell(t"  The Force Field soaks {soaked}, and has {target.buffer} left.")
    return soaked


@rule
def is_knocked_out(numbers: Numbers, target: Fighter, hp_left: int, added: int, now: Moment) -> bool:
    if not 0 < hp_left <= target.knockout_hp:
        return False
    taken = (target.full_hp if numbers.knockout_on_total else target.hp) - hp_left
    if not (numbers.knockout_on_total or numbers.knockout_counts_fly_back):
        taken = max(taken - added, 0)
    out = show(die(now, KNOCKOUT_DIE, numbers.roll_sides)) <= taken
    tell(t"  Knock-out roll: {shown()} against {taken}; {target} {out:stays up|is out cold}.")
    return out


@rule
def wound(arena: Arena, me: Fighter, target: Fighter, action: Action, lost: int, added: int, now: Moment) -> int:
    """Returns the HP that it took."""
    taken = min(lost, target.hp)
    hp_left = target.hp - taken
    tell(t"  {target} takes {lost}: {hp_left} of {target.full_hp} HP left{hp_left == 0:|, and is down}.")
    credit(me.seat, DEALT, taken)
    credit(target.seat, TAKEN, taken)
    choices.someone_was_hurt(arena)
    out = not action.ignores_knockout and is_knocked_out(arena.rules.numbers, target, hp_left, added, now)
    target.hp = 0 if out else hp_left
    if arena.rules.full and arena.rules.encounters > 1 and out:
        target.hp_when_out = hp_left
    return taken


@rule
def deal_damage(arena: Arena, me: Fighter, target: Fighter, power: int, now: Moment) -> int:
    """Returns the HP that it took."""
    numbers, action = arena.rules.numbers, arena.rules.actions[power]
    damage = roll_damage(action, power, now) - shrug_off(numbers, action, me, target)
    damage -= roll_with_the_punch(arena, target, action, damage)
    if damage < numbers.min_damage:
        tell(t"  A hit deals at least {numbers.min_damage}.")
    dealt = max(damage, numbers.min_damage)
    hurled, added = fly_back(numbers, action, target, dealt)
    if hurled:
        tell(t"  Fly Back: a hit that deals {dealt} hurls {target}, and adds {added}.")
    lost = dealt + added - drain_force_field(action, target, dealt + added)
    taken = wound(arena, me, target, action, lost, added, now) if lost > 0 else 0
    if on_field(arena) and hurled and target.hp > 0:
        hurl(arena, me, target, anchored=in_hold(target) and not numbers.hurl_ends_hold)
    if in_hold(target) and (target.hp == 0 or (hurled and numbers.hurl_ends_hold)):
        tell(t"  The hold between {target} and {target.partner:name} ends.")
        end_hold(arena, target)
    return taken
