"""Powers and actions as records. The rules know effects and traits, never a power's name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from simlab.games.capes_vs_cloaks.book.house_rules import HouseRules
from simlab.games.capes_vs_cloaks.book.rulings import Rulings
from simlab.games.capes_vs_cloaks.rules.actions import Effect

Holder = Literal["pick", "everyone", "named", "henchman", "nobody"]


@dataclass(frozen=True)
class Bonus:
    """What owning a power adds to a sheet."""

    combat: int = 0
    brawn: int = 0
    reflex: int = 0
    will: int = 0
    hp: int = 0
    energy: int = 0
    armour: int = 0


@dataclass(frozen=True)
class Lasting:
    """The damage that its bearer takes each turn, and the changes to its sheet."""

    damage: int = 0
    combat: int = 0
    brawn: int = 0
    reflex: int = 0
    will: int = 0
    armour: int = 0


@dataclass(frozen=True)
class Upgrade:
    """What each upgrade adds."""

    dice: int = 0
    amount: int = 0
    range: int = 0
    area: int = 0
    rounds: int = 0
    passive: Bonus = Bonus()


@dataclass(frozen=True)
class Power:
    name: str
    effect: Effect
    held_by: Holder = "pick"
    cost: int = 0
    range: int = 0
    roll: Literal["aimed", "save", "none"] = "none"
    dice: int = 0
    sides: int = 1
    amount: int = 0
    """Flat damage, or the size of any other effect: a buffer, a bonus, a number of creatures."""
    rounds: int = 0
    upgrade: Upgrade = Upgrade()
    attack: bool = False
    """An attack can't be made in a hold."""
    ignores: frozenset[str] = frozenset()
    """Steps of `DAMAGE_STEPS` that its damage skips."""
    area: int = 0
    lasting: Lasting | None = None
    passive: Bonus = Bonus()

    @property
    def is_action(self) -> bool:
        return self.effect < Effect.ARMOUR

    @property
    def is_upgradable(self) -> bool:
        return self.held_by == "pick" or self.name == "Blast"


def outlines(powers: Sequence[Power]) -> tuple[tuple[str, Effect, Holder], ...]:
    """The powers without their numbers, which is all that choosing among them, or reading their names, needs."""
    return tuple((power.name, power.effect, power.held_by) for power in powers)


DAMAGE_STEPS = ("toughness", "invulnerability", "roll_with_punch", "fly_back", "force_field", "knockout")


def printed_powers(rules: HouseRules, rulings: Rulings) -> tuple[Power, ...]:
    """Every power and basic action under these rules. Its place here is its number in the engine."""
    r = rules
    punch = Power("Punch", Effect.DAMAGE, "named", r.punch_cost, 0, "aimed", r.punch_dice, r.punch_sides, attack=True)
    flat = r.blast_damage_per_upgrade
    phantasm_ignores = {"invulnerability", "roll_with_punch", "fly_back", "force_field"}
    phantasm_ignores |= {"toughness"} if rulings.phantasm_ignores_toughness else set()
    phantasm_ignores |= set() if rulings.phantasm_knocks_out else {"knockout"}
    return (
        Power("nothing", Effect.NOTHING, "nobody"),
        punch,
        replace(punch, held_by="henchman", range=r.henchman_range, dice=r.henchman_dice, sides=r.henchman_sides),
        Power(
            "Blast", Effect.DAMAGE, "named", r.blast_cost, r.blast_range, "aimed", r.blast_dice, r.blast_sides,
            upgrade=Upgrade(dice=r.blast_dice_per_upgrade) if flat is None else Upgrade(amount=flat), attack=True,
        ),
        Power("Dodge", Effect.DODGE, "everyone", r.dodge_cost),
        Power("Grab", Effect.HOLD, "everyone", r.grab_cost, roll="aimed", attack=True),
        Power(
            "Animal/Plant Control", Effect.CREATURE, cost=r.creature_cost, range=r.creature_range,
            amount=r.creatures, rounds=r.creature_rounds, upgrade=Upgrade(amount=r.creatures_per_upgrade),
        ),
        Power(
            "Blink", Effect.TELEPORT, cost=r.blink_cost, range=r.blink_range,
            upgrade=Upgrade(range=r.blink_range_per_upgrade),
        ),
        Power("Disguise", Effect.SURPRISE if rulings.disguise_gives_advantage else Effect.NO_COMBAT_RULES),
        Power("Flight", Effect.FLIGHT, cost=r.flight_cost, amount=r.flight_move),
        Power(
            "Force Field", Effect.BUFFER, cost=r.force_field_cost, amount=r.force_field_buffer,
            upgrade=Upgrade(amount=r.force_field_buffer_per_upgrade),
        ),
        Power(
            "Invulnerability", Effect.ARMOUR, amount=r.invulnerability_reduction,
            upgrade=Upgrade(amount=r.invulnerability_reduction_per_upgrade),
        ),
        Power(
            "Mind Push", Effect.CONTROL, cost=r.mind_push_cost, range=r.mind_push_range, roll="save",
            upgrade=Upgrade(range=r.mind_push_range_per_upgrade), attack=rulings.mind_powers_are_attacks,
        ),
        Power(
            "Phantasm", Effect.DAMAGE, cost=r.phantasm_cost, range=r.phantasm_range, roll="save",
            dice=r.phantasm_dice, sides=r.phantasm_sides, upgrade=Upgrade(amount=r.phantasm_damage_per_upgrade),
            attack=rulings.mind_powers_are_attacks, ignores=frozenset(phantasm_ignores),
        ),
        Power(
            "Super-Stat", Effect.STAT, amount=r.super_stat_bonus,
            upgrade=Upgrade(amount=r.super_stat_bonus_per_upgrade),
        ),
        Power(
            "Telekinesis", Effect.DAMAGE, cost=r.telekinesis_cost, range=r.telekinesis_range, roll="aimed",
            dice=r.telekinesis_dice, sides=r.telekinesis_sides,
            upgrade=Upgrade(amount=r.telekinesis_damage_per_upgrade), attack=True,
        ),
        Power(
            "Telepathy", Effect.READ, cost=r.telepathy_cost, range=r.telepathy_range, roll="save",
            upgrade=Upgrade(range=r.telepathy_range_per_upgrade),
        ),
        Power(
            "Utility Belt", Effect.SMOKE if rulings.utility_belt_smoke_bomb else Effect.NO_COMBAT_RULES,
            amount=r.utility_belt_uses, upgrade=Upgrade(amount=r.utility_belt_uses_per_upgrade),
        ),
    )  # fmt: skip
