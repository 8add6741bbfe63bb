"""Commands that read or write a roster."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import simlab
from simlab.cli.options import HERE, Modules, Running, register
from simlab.cli.studies import ask, folder_for
from simlab.errors import InputError
lazy from simlab.games.rosters import csv_bytes


def tournament(
    roster: Path,
    /,
    *,
    fights: int | None = None,
    rules: Path | None = None,
    game: str | None = None,
    out: Path | None = None,
    seed: int | None = None,
    running: Running = HERE,
) -> None:
    """Play every character of a roster against every other, and rank them.

    Args:
        roster: A CSV or xlsx file with a character in each row.
        fights: For each pair. Without this, 200.
        rules: A file of house rules and rulings.
        game: The game's id. Without this, capes-vs-cloaks.
        out: The report's folder. Without this, simlab-tournament-ROSTER.
        seed: The same seed gives the same fights.
    """
    out = out or folder_for("tournament", roster)
    ask(
        "tournament",
        rules,
        out,
        running,
        roster=roster.absolute() if rules else roster,
        fights=fights,
        system=game,
        seed=seed,
    )


def builds(
    count: int,
    /,
    *,
    out: Path | None = None,
    game: str | None = None,
    kind: str | None = None,
    level: int | None = None,
    power: Annotated[tuple[str, ...], Parameter(negative="", show_default=False)] = (),
    seed: int = 0,
    module: Modules = (),
) -> None:
    """Generate legal builds, as a roster.

    Args:
        count: How many.
        out: A CSV file to save them in. Without this they are printed.
        game: The game's id. Without this, capes-vs-cloaks.
        kind: In Capes vs Cloaks, quick-start or uniform.
        level: Their Level.
        power: A power that they all have.
        seed: The same seed gives the same builds.
    """
    register(module)
    recipe = {
        key: value
        for key, value in {"kind": kind, "level": level, "powers": power or None}.items()
        if value is not None
    }
    table = simlab.builds(count, seed=seed, setting={"system": game} if game else None, **recipe)
    table = table.drop(columns="name", errors="ignore")
    table.insert(0, "name", [f"Build {k + 1}" for k in range(len(table))])
    if out is None:
        sys.stdout.write(csv_bytes(table).decode("utf-8-sig"))
    elif out.suffix.lower() != ".csv":
        raise InputError("builds are saved as CSV", fix="end the name with .csv", place=out)
    else:
        simlab.write_csv(table, out)
