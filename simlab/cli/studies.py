"""Commands that run studies."""

import sys
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import simlab
from simlab.cli.options import HERE, Flag, Modules, Running, register
from simlab.errors import InputError


def ask(kind: str, file: Path | None, out: Path | None, running: Running, **keys: Any) -> None:
    """Run one study, print all that it found, and save it as a report if there is a folder."""
    from simlab.cli.printing import print_report
    from simlab.plans.questions import plan_of
    from simlab.report.publish import publish

    print_report(publish([plan_of(kind, file, **keys)], out, **running.where))


def folder_for(command: str, file: Path | None) -> Path:
    """Each file has its own, so that one run doesn't replace another's results."""
    return Path(f"simlab-{command}" + (f"-{file.stem}" if file else ""))


def report(
    files: Annotated[tuple[Path, ...], Parameter(negative="", show_default=False)] = (),
    /,
    *,
    out: Path = Path("simlab-report"),
    game: str | None = None,
    quick: Flag = False,
    deep: Flag = False,
    seed: int | None = None,
    running: Running = HERE,
) -> None:
    """Run studies, and write a report with their answers, charts and tables.

    Args:
        files: Study files, scenarios, house rules or a manifest. Without any, the game's full study.
        out: The report's folder.
        game: Whose full study to run. Without this, capes-vs-cloaks.
        quick: Fewer studies, to ±4 points.
        deep: Search for strong builds anew, which takes minutes.
        seed: Replaces the files' own.
    """
    from simlab.cli.printing import print_report

    game = game or (None if files else next(iter(register(running.module)), None))
    print_report(
        simlab.write_report(*files, out=out, game=game, quick=quick, deep=deep, seed=seed, **running.where), brief=True
    )


def compare(
    a: Path,
    b: Path,
    /,
    *,
    study: Path | None = None,
    out: Path | None = None,
    quick: Flag = False,
    seed: int | None = None,
    running: Running = HERE,
) -> None:
    """Give the difference between two scenarios, or two sets of house rules, on the same builds and dice.

    Args:
        a: A scenario, or a file of house rules with no fighters.
        b: Another of the same kind.
        study: For house rules: the study file to compare them over. Without this, the game's full study.
        out: A folder to save a report in.
        quick: Fewer studies, to ±4 points.
        seed: The same seed gives the same fights.
    """
    from simlab.cli.printing import print_report
    from simlab.plans.questions import comparison
    from simlab.report.publish import publish

    print_report(publish([comparison(a, b, study, quick=quick, seed=seed)], out, **running.where))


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
    from simlab.games.rosters import csv_bytes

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
        raise InputError(f"{out}: builds are saved as CSV; end the name with .csv")
    else:
        simlab.write_csv(table, out)


def store(*, clear: Flag = False) -> None:
    """Show where finished counts are stored, and their size. Set SIMLAB_STORE to move them.

    Args:
        clear: Delete them.
    """
    from simlab.engine.store import Store

    counts = Store()
    if clear:
        counts.clear()
    print(f"{counts.folder}: {len(counts.files()):,} files, {counts.size() / 1e6:,.1f} MB")
