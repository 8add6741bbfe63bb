"""A designer's own powers: `[[powers]]` tables, checked and turned into records like the printed ones."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from simlab.errors import InputError, folded, quoted
from simlab.files import Model, Name, entry_label, one_of
from simlab.games.capes_vs_cloaks.book.house_rules import MAX_DICE, MAX_POOL, HouseRules
from simlab.games.capes_vs_cloaks.book.powers import Bonus, Lasting, Power, Upgrade, printed_powers
from simlab.games.capes_vs_cloaks.book.rulings import Rulings
from simlab.games.capes_vs_cloaks.builds.loadouts import OPTIONS, STATS_ADVANCE, pick_names
from simlab.games.capes_vs_cloaks.builds.tactics import BEST_ATTACK
from simlab.games.capes_vs_cloaks.rules.actions import Effect

MAX_CUSTOM_POWERS = 12
_MOST = 1_000
_STEPS = {
    "Toughness": "toughness",
    "Invulnerability": "invulnerability",
    "Roll With the Punch": "roll_with_punch",
    "Fly Back": "fly_back",
    "Force Field": "force_field",
    "Knock-out": "knockout",
}

Few = Annotated[int, Field(ge=0, le=100)]
Amount = Annotated[int, Field(ge=0, le=_MOST)]
Change = Annotated[int, Field(ge=-_MOST, le=_MOST)]
Feet = Annotated[int, Field(ge=0, le=MAX_POOL)]


class Formula(NamedTuple):
    dice: int
    sides: int
    amount: int


def read_formula(text: str) -> Formula:
    if re.fullmatch(r"[0-9]{1,9}", text.strip()):
        formula = Formula(0, 1, int(text))
    elif match := re.fullmatch(r"([0-9]{0,9})d([0-9]{1,9})\s*(?:([+-])\s*([0-9]{1,9}))?", text.strip().lower()):
        formula = Formula(int(match[1] or 1), int(match[2]), int(f"{match[3]}{match[4]}") if match[3] else 0)
    else:
        raise InputError(f"{quoted(text)} is not a roll of dice", fix='write it as "2d8", "2d8+1", "d6-1" or "5"')
    highest = formula.dice * formula.sides + formula.amount
    if formula.dice > MAX_DICE or not 1 <= formula.sides <= _MOST or abs(formula.amount) > _MOST:
        raise InputError(
            f"{quoted(text)} is out of bounds",
            fix=f"give up to {MAX_DICE} dice of 1 to {_MOST:,} sides, and add or subtract up to {_MOST:,}",
        )
    if not 1 <= highest <= MAX_POOL:
        raise InputError(f"{quoted(text)} comes to {highest:,} at most", fix=f"keep that from 1 to {MAX_POOL:,}")
    return formula


def _formula_text(text: str) -> str:
    read_formula(text)
    return text


def _listable(name: str) -> str:
    if "," in name or ";" in name:
        raise InputError(
            "a power's name can't hold a comma or a semicolon, which separate names in tables", fix="remove it"
        )
    return name.strip()


def _number_as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value


FormulaText = Annotated[str, BeforeValidator(_number_as_text), AfterValidator(_formula_text)]


class PassiveTable(Model):
    combat: Amount = Field(default=0, title="Combat", description="Added to Combat")
    brawn: Amount = Field(default=0, title="Brawn", description="Added to Brawn")
    reflex: Amount = Field(default=0, title="Reflex", description="Added to Reflex")
    will: Amount = Field(default=0, title="Will", description="Added to Will")
    hp: Amount = Field(default=0, title="HP", description="Added to full HP")
    energy: Amount = Field(default=0, title="Energy", description="Added to full Energy")
    armour: Amount = Field(default=0, title="Armour", description="Taken off each hit")


class LastingTable(Model):
    on: Annotated[str, one_of("target", "self")] = Field(
        "target", title="Lies on", description="Its target, as a bane; or its user, as a boon"
    )
    rounds: int = Field(ge=1, le=_MOST, title="Rounds", description="How many of its bearer's turns it lasts")
    damage: Amount = Field(default=0, title="Damage", description="HP lost as each of those turns starts")
    combat: Change = Field(default=0, title="Combat", description="Added to Combat; may be negative")
    brawn: Change = Field(default=0, title="Brawn", description="Added to Brawn; may be negative")
    reflex: Change = Field(default=0, title="Reflex", description="Added to Reflex; may be negative")
    will: Change = Field(default=0, title="Will", description="Added to Will; may be negative")
    armour: Change = Field(default=0, title="Armour", description="Taken off each hit; may be negative")

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not any(self.model_dump(exclude={"on", "rounds"}).values()):
            raise InputError("it changes nothing", fix="add damage, armour or a stat")
        return self


class UpgradeTable(Model):
    dice: Few = Field(default=0, title="Dice", description="More dice to roll")
    damage: Amount = Field(default=0, title="Damage", description="Added to the damage")
    healing: Amount = Field(default=0, title="Healing", description="Added to the healing")
    range: Amount = Field(default=0, title="Range", description="More feet of range")
    area: Few = Field(default=0, title="Area", description="More feet of area")
    rounds: Few = Field(default=0, title="Rounds", description="More rounds for its lasting effect")
    passive: PassiveTable = Field(default_factory=PassiveTable, title="Always on", description="More of its bonuses")


# For each kind of power: its description, and the keys that it has a use for besides `name`, `passive` and `upgrade`.
_KINDS = {
    Effect.DAMAGE: ("deals damage", {"cost", "range", "roll", "dice", "ignores", "area", "lasting"}),
    Effect.HEAL: ("heals", {"cost", "range", "healing"}),
    Effect.BANE: ("has no dice", {"cost", "range", "roll", "area", "lasting"}),
    Effect.BOON: ("works on its user", {"cost", "lasting"}),
    Effect.PASSIVE: ("has no dice, healing or lasting effect", set()),
}


class CustomPower(Model):
    """One `[[powers]]` table."""

    name: Annotated[Name, AfterValidator(_listable)] = Field(title="Name", description="What fighters pick it by")
    cost: Amount = Field(default=0, title="Cost", description="Energy, paid before any roll")
    range: Feet = Field(default=0, title="Range", description="In feet; 0 is arm's reach")
    roll: Annotated[Literal["aimed", "save", "none"], one_of("aimed", "save", "none")] = Field(
        default="none", title="Roll", description="Aimed, as for Blast; a Will save, as for Phantasm; or none"
    )
    dice: FormulaText | None = Field(default=None, title="Damage", description="Dice, such as 2d8 or 2d8+1")
    ignores: list[Annotated[str, one_of(*_STEPS)]] = Field(
        default_factory=list, max_length=100, title="Ignores", description="Steps of damage that it skips"
    )
    area: Feet = Field(default=0, title="Area", description="It also catches foes within this many feet of the target")
    healing: FormulaText | None = Field(
        default=None, title="Healing", description="Dice, for the most hurt ally in range"
    )
    lasting: LastingTable | None = Field(default=None, title="A lasting effect", description="A bane or a boon")
    passive: PassiveTable = Field(
        default_factory=PassiveTable, title="Always on", description="Bonuses that need no action"
    )
    upgrade: UpgradeTable = Field(
        default_factory=UpgradeTable, title="Each upgrade", description="What an advance adds"
    )

    @model_validator(mode="before")
    @classmethod
    def _damage_is_dice(cls, table: Any) -> Any:
        if isinstance(table, Mapping) and "damage" in table:
            raise InputError('unknown key "damage"', fix='give the damage as dice, as in dice = "2d8"')
        return table

    @property
    def effect(self) -> Effect:
        if self.lasting and self.lasting.on == "self":
            return Effect.BOON
        if self.healing or self.dice:
            return Effect.HEAL if self.healing else Effect.DAMAGE
        return Effect.BANE if self.lasting else Effect.PASSIVE

    @property
    def formula(self) -> Formula:
        text = self.dice or self.healing
        return read_formula(text) if text else Formula(0, 1, 0)

    @model_validator(mode="after")
    def _every_key_counts(self) -> Self:
        kind, keys = _KINDS[self.effect]
        given = set(self.model_dump(exclude_defaults=True)) - {"name", "passive", "upgrade"}
        problems = [f"{key} does nothing in a power that {kind}; remove it" for key in sorted(given - keys)]
        if self.effect == Effect.PASSIVE and not any(self.passive.model_dump().values()):
            problems = ["it does nothing; add dice, healing, lasting or passive"]
        if "roll" in keys and "roll" not in self.model_fields_set:
            problems.append('roll is missing; add roll = "aimed", "save" or "none"')
        upgradable = {
            "dice": self.formula.dice,
            "damage": self.dice,
            "healing": self.healing,
            "range": "range" in keys,
            "area": self.area,
            "rounds": self.lasting,
        }
        problems += [
            f"upgrade, {key}: the power has no {key} to add to; remove it"
            for key, has in upgradable.items()
            if getattr(self.upgrade, key) and not has
        ]
        if problems:
            raise InputError(*problems)
        return self

    def record(self, rulings: Rulings) -> Power:
        upgrade, (dice, sides, amount) = self.upgrade, self.formula
        harms = self.effect in (Effect.DAMAGE, Effect.BANE)
        return Power(
            self.name, self.effect, "pick", self.cost, self.range, self.roll, dice, sides, amount,
            rounds=self.lasting.rounds if self.lasting else 0,
            upgrade=Upgrade(
                upgrade.dice, upgrade.damage + upgrade.healing, upgrade.range, upgrade.area, upgrade.rounds,
                Bonus(**upgrade.passive.model_dump()),
            ),
            attack=harms and (self.roll != "save" or rulings.mind_powers_are_attacks),
            ignores=frozenset(_STEPS[step] for step in self.ignores),
            area=self.area,
            lasting=Lasting(**self.lasting.model_dump(exclude={"on", "rounds"})) if self.lasting else None,
            passive=Bonus(**self.passive.model_dump()),
        )  # fmt: skip


def _distinct_names(powers: Sequence[CustomPower]) -> Sequence[CustomPower]:
    printed = printed_powers(HouseRules(), Rulings())
    words = (*OPTIONS, STATS_ADVANCE, BEST_ATTACK, "random", "strong")
    taken = {folded(name): f"the game's {quoted(name)}" for name in (*(p.name for p in printed), *pick_names(printed))}
    taken |= {folded(word): f"the word {quoted(word)} in scenarios" for word in words}
    for index, power in enumerate(powers):
        if folded(power.name) in taken:
            raise InputError(
                f"the name {quoted(power.name)} clashes with {taken[folded(power.name)]}", fix="give it another"
            )
        taken[folded(power.name)] = entry_label("powers", index, power.name)
    return powers


CustomPowers = Annotated[list[CustomPower], Field(max_length=MAX_CUSTOM_POWERS), AfterValidator(_distinct_names)]
