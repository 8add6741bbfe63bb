"""What changes a hit's damage, as plain sums. The rules apply them, and players may look ahead with them."""

from simlab.engine.rules import rule
from simlab.games.capes_vs_cloaks.rules.actions import Action
from simlab.games.capes_vs_cloaks.rules.numbers import Numbers
from simlab.games.capes_vs_cloaks.rules.rolls import levels_above
from simlab.games.capes_vs_cloaks.rules.state import Fighter


@rule
def toughness(numbers: Numbers, action: Action, attacker: Fighter, target: Fighter) -> int:
    return 0 if action.ignores_toughness else numbers.toughness_per_level * levels_above(target, attacker)


@rule
def invulnerability(action: Action, target: Fighter) -> int:
    return 0 if action.ignores_invulnerability else target.armour


@rule
def shield(action: Action, target: Fighter) -> int:
    return 0 if action.ignores_force_field else target.buffer


@rule
def fly_back(numbers: Numbers, action: Action, target: Fighter, dealt: int) -> tuple[bool, int]:
    """Whether the hit hurls, and what that adds."""
    if action.ignores_fly_back or not (numbers.soaked_hit_hurls or dealt > shield(action, target)):
        return False, 0
    force = dealt if numbers.fly_back_before_field else dealt - shield(action, target)
    if force >= numbers.crash_threshold:
        return True, numbers.fly_back_damage if target.immovable else numbers.crash_damage
    if force >= numbers.fly_back_threshold and not target.immovable:
        return True, numbers.fly_back_damage
    return False, 0
