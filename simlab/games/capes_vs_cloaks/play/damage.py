"""What a hit does, in the book's order."""

from simlab.engine.dice import Dice, roll, roll_sum
from simlab.engine.journal import show_die, tell
from simlab.engine.lanes import Ints, Mask, anywhere, highest, lowest, rule, where
from simlab.games.capes_vs_cloaks.play.actions import Action, amount_of, dice_of
from simlab.games.capes_vs_cloaks.play.auto.defence import best_roll
from simlab.games.capes_vs_cloaks.play.field import hurl
from simlab.games.capes_vs_cloaks.play.holds import end_hold, in_hold
from simlab.games.capes_vs_cloaks.play.modifiers import fly_back, invulnerability, toughness
from simlab.games.capes_vs_cloaks.play.numbers import Numbers
from simlab.games.capes_vs_cloaks.play.state import KNOCKOUT_DIE, SUMMED_DICE, Arena, Fighter, any_auto, on_field


@rule
def roll_with_the_punch(arena: Arena, rolling: Mask, target: Fighter, action: Action, damage: Ints) -> Ints:
    numbers = arena.rules.numbers
    most = lowest(lowest(numbers.roll_with_punch_max, target.energy), damage - numbers.min_damage)
    spent = where(rolling & target.rolls_with_punch, highest(most, 0), 0)
    if any_auto(arena) and anywhere(target.auto & (spent > 0)):
        spent = where(target.auto, best_roll(arena, target, action, damage, where(target.auto, spent, 0)), spent)
    if anywhere(spent > 0):
        target.energy -= spent
    arena.fight.target_spent = spent
    tell(spent > 0, "  {:name} Rolls With the Punch: {} less, leaving {} Energy.", target.seat, spent, target.energy)
    return spent


@rule
def drain_force_field(hit: Mask, target: Fighter, damage: Ints) -> Ints:
    soaked = where(hit, lowest(target.buffer, damage), 0)
    if anywhere(soaked > 0):
        target.buffer -= soaked
    tell(soaked > 0, "  The Force Field soaks {}, and has {} left.", soaked, target.buffer)
    return soaked


@rule
def knock_out(numbers: Numbers, hurt: Mask, target: Fighter, hp_left: Ints, added: Ints, dice: Dice) -> Mask:
    rolling = hurt & (hp_left > 0) & (hp_left <= target.knockout_hp)
    this_hit = highest(target.hp - hp_left - where(numbers.knockout_counts_fly_back, 0, added), 0)
    against = where(numbers.knockout_on_total, target.full_hp - hp_left, this_hit)
    face = roll(dice, KNOCKOUT_DIE, numbers.roll_sides)
    show_die(rolling, face)
    tell(
        rolling,
        "  Knock-out roll: {dice} against {}; {:name} {:stays up|is out cold}.",
        against,
        target.seat,
        face <= against,
    )
    return rolling & (face <= against)


@rule
def deal_damage(arena: Arena, hit: Mask, me: Fighter, target: Fighter, own: Ints, dice: Dice) -> None:
    numbers, action = arena.rules.numbers, arena.rules.actions[own]
    bonus = amount_of(action, own)
    rolled = roll_sum(hit, dice, SUMMED_DICE, dice_of(action, own), action.sides) + bonus
    count = dice_of(action, own)
    tell(hit & (count > 0), "  Damage {}d{}{:bonus}: {dice}, so {}.", count, action.sides, bonus, rolled)
    tell(hit & (count == 0), "  Damage: {}.", rolled)

    tough, armour = toughness(numbers, action, me, target), invulnerability(action, target)
    tell(hit & (tough > 0), "  Toughness: {} less.", tough)
    tell(hit & (armour > 0), "  {:Armour|Invulnerability}: {} less.", target.invulnerable, armour)
    tell(hit & (armour < 0), "  Weakened armour: {} more.", -armour)
    damage = rolled - tough - armour
    damage -= roll_with_the_punch(arena, hit & ~action.ignores_roll_with_punch, target, action, damage)
    tell(hit & (damage < numbers.min_damage), "  A hit deals at least {}.", numbers.min_damage)
    dealt = where(hit, highest(damage, numbers.min_damage), 0)

    hurled, added = fly_back(numbers, hit, action, target, dealt)
    tell(hurled, "  Fly Back: a hit that deals {} hurls {:name}, and adds {}.", dealt, target.seat, added)
    lost = dealt + added - drain_force_field(~action.ignores_force_field, target, dealt + added)
    hp_left = highest(target.hp - lost, 0)
    tell(
        lost > 0,
        "  {:name} takes {}: {} of {} HP left{:|, and is down}.",
        target.seat,
        lost,
        hp_left,
        target.full_hp,
        hp_left == 0,
    )

    out = knock_out(numbers, (lost > 0) & ~action.ignores_knockout, target, hp_left, added, dice)
    arena.fight.hp_taken = target.hp - hp_left
    target.hp = where(out, 0, hp_left)
    if arena.rules.full and arena.rules.encounters > 1:
        target.hp_when_out = where(out, hp_left, target.hp_when_out)
    if on_field(arena) and anywhere(hurled):
        hurl(arena, hurled & (target.hp > 0), me, target, in_hold(target) & ~numbers.hurl_ends_hold)
    end_hold(arena, (hit & (target.hp == 0)) | (hurled & numbers.hurl_ends_hold), target)
