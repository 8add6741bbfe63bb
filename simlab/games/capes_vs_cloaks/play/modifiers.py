"""What changes a hit's damage, as plain sums. The rules apply them, and `auto` looks ahead with them."""

from simlab.engine.lanes import Ints, Mask, rule, where
from simlab.games.capes_vs_cloaks.play.actions import Action
from simlab.games.capes_vs_cloaks.play.numbers import Numbers
from simlab.games.capes_vs_cloaks.play.rolls import levels_above
from simlab.games.capes_vs_cloaks.play.state import Fighter


@rule
def toughness(numbers: Numbers, action: Action, attacker: Fighter, target: Fighter) -> Ints:
    return where(action.ignores_toughness, 0, numbers.toughness_per_level * levels_above(target, attacker))


@rule
def invulnerability(action: Action, target: Fighter) -> Ints:
    return where(action.ignores_invulnerability, 0, target.armour)


@rule
def shield(action: Action, target: Fighter) -> Ints:
    return where(action.ignores_force_field, 0, target.buffer)


@rule
def fly_back(numbers: Numbers, hit: Mask, action: Action, target: Fighter, dealt: Ints) -> tuple[Mask, Ints]:
    """Whether the hit hurls, and what that adds."""
    force = where(numbers.fly_back_before_field, dealt, dealt - shield(action, target))
    hit &= ~action.ignores_fly_back & (numbers.soaked_hit_hurls | (dealt > shield(action, target)))
    crashes = hit & (force >= numbers.crash_threshold)
    hurled = crashes | (hit & (force >= numbers.fly_back_threshold) & ~target.immovable)
    return hurled, where(crashes & ~target.immovable, numbers.crash_damage, where(hurled, numbers.fly_back_damage, 0))
