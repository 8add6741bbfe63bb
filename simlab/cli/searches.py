"""Commands that search."""

from dataclasses import asdict, dataclass
from pathlib import Path

from cyclopts import Parameter

import simlab
from simlab.cli.options import HERE, Flag, Running, Several, recipe_of
from simlab.cli.studies import ask, folder_for
from simlab.errors import InputError
lazy from simlab.files import read_toml, to_toml


@Parameter(name="*")
@dataclass(frozen=True)
class Budget:
    """What a search may spend.

    Args:
        fights: The budget, in fights.
        seconds: Or in time. The fights that it comes to are printed, so that the search can be repeated.
        seed: The same seed and budget in fights give the same answer.
    """

    fights: int | None = None
    seconds: float | None = None
    seed: int | None = None


_USUAL = Budget()


def tactics(
    file: Path, /, *, side: str = "heroes", out: Path | None = None, budget: Budget = _USUAL, running: Running = HERE
) -> None:
    """Search for a better way to play one side. The gain tells how far to trust the odds.

    Args:
        file: A scenario file.
        side: heroes or villains.
        out: A folder to save a report in, with the scenario as it was better played.
    """
    ask("tactics", None, out, running, scenario=file, side=side, **asdict(budget))


def best(
    file: Path | None = None,
    /,
    *,
    metagame: Flag = False,
    power: Several = (),
    level: int | None = None,
    game: str | None = None,
    out: Path | None = None,
    budget: Budget = _USUAL,
    running: Running = HERE,
) -> None:
    """Find the strongest builds: against the field, against a foe, for a power, or against each other.

    Args:
        file: House rules, or a scenario. The builds fight its villains, beside any heroes that it has.
        metagame: Find the mix of duellists that no reply gains on.
        power: A power that the builds must have.
        level: The builds' Level, and the field's.
        game: The game's id. Without this, capes-vs-cloaks.
        out: The report's folder. Without this, simlab-best or simlab-metagame.
    """
    kind, keys = "metagame" if metagame else "best", asdict(budget)
    out = out or folder_for(kind, file)
    if file and {"heroes", "villains"} & {key.lower() for key in read_toml(file)}:
        if metagame:
            raise InputError(f"{file}: the metagame finds its own foes; give a file of house rules with no fighters")
        keys, file = keys | {"scenario": file}, None
    ask(kind, file, out, running, among=recipe_of(power, level=level) or None, system=game, **keys)


def even(
    file: Path,
    /,
    *,
    score: float = 50,
    within: float = 3,
    out: Path | None = None,
    budget: Budget = _USUAL,
    running: Running = HERE,
) -> None:
    """Propose villains that give a party the fight that you want, and save each as a scenario.

    Args:
        file: A scenario with heroes only.
        score: The heroes' wanted score, in percent.
        within: How many points off it may be.
        out: The folder to save them in. Without this, simlab-even-FILE.
    """
    out = out or folder_for("even", file)
    ask("even", None, out, running, scenario=file, score=score, within=within, **asdict(budget))


def tune(file: Path, /, *, out: Path | None = None, budget: Budget = _USUAL, running: Running = HERE) -> None:
    """Find the smallest house rule that meets your targets.

    Args:
        file: The targets, and the numbers that may move: see docs/searches.md.
        out: The report's folder. Without this, simlab-tune-FILE.
    """
    ask("tune", file, out or folder_for("tune", file), running, **asdict(budget))


def fit(file: Path | None = None, /, *, fights: int = 100_000_000, seed: int = 0, running: Running = HERE) -> None:
    """Refit auto's weights by self-play, and print them as an [auto] table for your scenarios and studies.

    Args:
        file: The house rules and rulings to fit to. Without this, the printed rules.
        fights: The budget.
        seed: The same seed gives the same weights.
    """
    found = simlab.fit(file, fights=fights, seed=seed, **running.where)
    gain, low, high = (100 * value for value in found.gain)
    print(
        f"# On fresh matchups these gain {gain:+.1f} points ({low:+.1f} to {high:+.1f}), after {found.fights:,} fights."
    )
    print(to_toml({"auto": found.weights}), end="")
