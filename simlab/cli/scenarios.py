"""Commands that deal with one scenario at a time."""

import json as json_text
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import simlab
from simlab.cli.options import HERE, Flag, Modules, Running, register
from simlab.errors import InputError
lazy from simlab.cli.printing import print_fight
lazy from simlab.games import find_game
lazy from simlab.studies.replay import lines_of


def new(game: str, file: Path | None = None, /, *, module: Modules = ()) -> None:
    """Write a commented starter scenario.

    Args:
        game: The game's id, such as capes-vs-cloaks.
        file: Where to save it. Without this it is printed.
    """
    register(module)
    text = simlab.new(game)
    if file is None:
        sys.stdout.write(text)
    elif file.exists():
        raise InputError(f"{file}: it exists already; give another name")
    else:
        file.write_text(text, "utf-8")
        print(f"Wrote {file}. Play it with: simlab fight {file}", file=sys.stderr)


def fight(
    files: Annotated[list[Path], Parameter(negative="")],
    /,
    *,
    fights: int | None = None,
    seed: int = 0,
    json: Flag = False,
    tallies: Annotated[bool | None, Parameter(show_default=False)] = None,
    running: Running = HERE,
) -> None:
    """Play scenarios, and print who wins, how soon, and what each fighter did.

    Args:
        files: Scenario files.
        fights: How many fights to play. Without this, enough for ±0.1 point.
        seed: The same seed gives the same fights.
        json: Print one JSON object for each file, one a line.
        tallies: Count what each fighter did. On by default, except with --json.
    """
    for file, scenario in [(file, simlab.load(file)) for file in files]:
        wanted = not json if tallies is None else tallies
        result = simlab.fight(scenario, fights, seed=seed, tallies=wanted, **running.where)
        if json:
            print(json_text.dumps({"file": str(file), **result.summary()}), flush=True)
        else:
            print_fight(str(file), result)


def replay(file: Path, /, *, fight: int = 0, seed: int = 0, module: Modules = ()) -> None:
    """Tell one fight blow by blow, with every roll.

    Args:
        file: A scenario file.
        fight: The fight's number in the run, from 0.
        seed: The run's seed.
    """
    register(module)
    rounds_told = {0}
    for round_number, text in lines_of(file, fight, seed):
        if round_number not in rounds_told:
            rounds_told.add(round_number)
            print(f"\nRound {round_number}")
        print(text)


def rules(game: str, /, *, module: Modules = ()) -> None:
    """List every number and ruling, with its default and meaning.

    Args:
        game: The game's id, such as capes-vs-cloaks.
    """
    register(module)
    print(f"# {find_game(game).credit}")
    for section, rows in simlab.rules(game).groupby("section", sort=False):
        print("" if section == "scenario" else f"\n[{section}]")
        for row in rows.itertuples():
            line = f"# {row.name} is off" if row.default is None else f"{row.name} = {json_text.dumps(row.default)}"
            print(f"{line:<44}# {row.meaning}" + ("" if row.most is None else f" ({row.least:,} to {row.most:,})"))
