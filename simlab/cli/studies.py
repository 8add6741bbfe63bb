"""Commands that run studies."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import simlab
from simlab.cli.options import HERE, Flag, Running, register
lazy from simlab.cli.printing import print_report
lazy from simlab.engine.store import Store
lazy from simlab.games.loading import load_setting, naming, setting_keys, setting_table
lazy from simlab.plans.questions import comparison, plan_of
lazy from simlab.report.publish import publish, question_of, usual_folder


def ask(kind: str, file: Path | None, out: Path | None, running: Running, **keys: Any) -> None:
    """Run one study, print all that it found, and save it as a report if there is a folder."""
    plans = [plan_of(kind, file, **keys)]
    print_report(publish(plans, question_of(plans, kind, file, keys), out, **running.where))


def folder_for(command: str, file: Path | None) -> Path:
    """The folder's name, unless another question's results are in it."""
    return usual_folder(command, *([file.stem] if file else []))


def report(
    files: Annotated[tuple[Path, ...], Parameter(negative="", show_default=False)] = (),
    /,
    *,
    out: Path | None = None,
    game: str | None = None,
    quick: Flag = False,
    deep: Flag = False,
    seed: int | None = None,
    theme: str | None = None,
    size: str | None = None,
    running: Running = HERE,
) -> None:
    """Run studies, and write a report with their answers, charts and tables.

    Args:
        files: Study files, scenarios, house rules or a manifest. Without any, the game's full study.
        out: The report's folder. Without this, simlab-report, or simlab-report-FILE, or simlab-report-GAME.
        game: Whose full study to run. Without this, capes-vs-cloaks.
        quick: Fewer studies, to ±4 points.
        deep: Search for strong builds anew, which takes minutes.
        seed: Replaces the files' own.
        theme: Of the page and its charts: light or dark.
        size: Of the charts' files: page, blog (1,200 pixels wide) or phone.
    """
    game = game or (None if files else next(iter(register(running.module)), None))
    print_report(
        simlab.write_report(
            *files, out=out, game=game, quick=quick, deep=deep, seed=seed, theme=theme, size=size, **running.where
        ),
        brief=True,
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
    plans = [comparison(a, b, study, quick=quick, seed=seed)]
    print_report(publish(plans, question_of(plans, "compare", a, b, study), out, **running.where))


def power(
    file: Path,
    /,
    *,
    name: str | None = None,
    like: str | None = None,
    out: Path | None = None,
    quick: Flag = False,
    seed: int | None = None,
    running: Running = HERE,
) -> None:
    """Say what a new power is worth beside the printed ones, where it is best, and what would match another.

    Args:
        file: Any file that adds the power. Only its setting is used, and none of its fighters or studies.
        name: The power's name, if the file adds several.
        like: Find the cost, and the dice, at which it is worth as much as this power.
        out: The report's folder. Without this, simlab-power-FILE.
        quick: To ±4 points.
        seed: The same seed gives the same fights.
    """
    table, keys = setting_table(file), {"power": name, "like": like, "quick": quick, "seed": seed}
    with naming(file):
        setting = setting_keys(table)
        load_setting(setting)
    plans = [replace(plan_of("new-power", setting, **keys), source=file)]
    question = question_of(plans, "power", file, keys)
    print_report(publish(plans, question, out or folder_for("power", file), **running.where))


def store(*, clear: Flag = False) -> None:
    """Show where finished counts are stored, and their size. Set SIMLAB_STORE to move them.

    Args:
        clear: Delete them.
    """
    counts = Store()
    if clear:
        counts.clear()
    print(f"{counts.folder}: {len(counts.files()):,} files, {counts.size() / 1e6:,.1f} MB")
