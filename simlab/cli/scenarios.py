"""Commands that deal with one scenario at a time."""

import json as json_text
import re
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import simlab
from simlab.cli.options import HERE, Flag, Modules, Running, register
from simlab.errors import InputError
lazy from simlab.cli.fights import print_attacks, print_falls, save_tables
lazy from simlab.cli.printing import print_fight
lazy from simlab.games import find_game
lazy from simlab.studies.attacks import pairs_in
lazy from simlab.studies.replay import lines_of

_FEW_PAIRS = 24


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
    attacks: Annotated[bool | None, Parameter(show_default=False)] = None,
    csv: Path | None = None,
    running: Running = HERE,
) -> None:
    """Play scenarios, and print who wins, how soon, who goes down, and what each fighter did.

    Args:
        files: Scenario files.
        fights: How many fights to play. Without this, enough for ±0.1 point.
        seed: The same seed gives the same fights.
        json: Print one JSON object for each file, one a line.
        tallies: Count what each fighter did. On by default, except with --json alone.
        attacks: Give each attack's chance to hit, and its damage. On with tallies, unless the fight is large.
        csv: A new folder, to save every table in.
    """
    if csv and csv.exists() and not (csv.is_dir() and not any(csv.iterdir())):
        raise InputError(f"{csv}: it exists already; give --csv the name of a new folder")
    wanted, saved = (bool(csv) or not json) if tallies is None else tallies, []
    for file, scenario in [(file, simlab.load(file)) for file in files]:
        result = simlab.fight(scenario, fights, seed=seed, tallies=wanted, **running.where)
        pairs = len(pairs_in(scenario))
        if attacks and not pairs:
            print(f"{scenario.system} can't try an attack by itself, so --attacks adds nothing.", file=sys.stderr)
        tried = bool(pairs) and (wanted and pairs <= _FEW_PAIRS if attacks is None else attacks)
        if json:
            rows = result.attack_rows if tried else {}
            print(json_text.dumps({"file": str(file), **result.summary(), **rows}), flush=True)
        else:
            print_fight(str(file), result)
            print_falls(result)
            if tried:
                print_attacks(result)
            elif wanted and pairs and attacks is None:
                print("For each attack's chance to hit and its damage, add --attacks.\n")
        if csv:
            saved.append(
                (file, result.tables | ({"attacks": result.attacks, "damage": result.damage} if tried else {}))
            )
    if csv:
        save_tables(saved, csv)


def replay(
    file: Path, /, *, fight: str = "0", seed: int = 0, practice: int | None = None, module: Modules = ()
) -> None:
    """Tell one fight blow by blow, with every roll.

    Args:
        file: A scenario file.
        fight: Its number in the run, from 0; or typical, win, loss, draw, closest, longest or shortest.
        seed: The run's seed.
        practice: As in that run.
    """
    register(module)
    scenario, rounds_told = simlab.practised(file, seed=seed, practice=practice, progress=True), {0}
    if re.fullmatch(r"[+-]?[0-9_]{0,30}[0-9]", fight):
        number = int(fight.replace("_", ""))
    else:
        number = simlab.pick_fight(scenario, fight, seed=seed)
        print(f"{simlab.PICKS[fight.strip().lower()]}: number {number} of seed {seed}.\n")
    for round_number, text in lines_of(scenario, number, seed):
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
