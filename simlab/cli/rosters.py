"""Commands that read or write a roster."""

import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import simlab
from simlab.cli.options import HERE, Modules, Running, Several, recipe_of, register
from simlab.cli.studies import ask, folder_for
from simlab.errors import InputError, advising, quoted
lazy from simlab.games.rosters import csv_bytes

_OPTIONS = {"columns": "column", "rows": "row", "cells": "cell"}


def _pairs(option: str, texts: tuple[str, ...], example: str) -> dict[str, str] | None:
    if wrong := [text for text in texts if "=" not in text]:
        raise InputError(f"got {quoted(wrong[0])}", fix=f'write it as {option} "{example}"', place=option)
    return {left: right for left, _, right in (text.rpartition("=") for text in texts)} or None


def _for_any_shell(text: str) -> str:
    """Windows knows only double quotes."""
    return f'"{text}"' if shlex.quote(text) != text and not set(text) & set('"$`!\\') else shlex.quote(text)


def _as_options(keys: Mapping[str, Any]) -> str:
    options = []
    for key, value in keys.items():
        texts = [f"{a}={b}" for a, b in value.items()] if isinstance(value, dict) else value
        options += [
            f"--{_OPTIONS.get(key, key)} {_for_any_shell(str(text))}"
            for text in (texts if isinstance(texts, list) else [texts])
        ]
    return f"add {' '.join(options)}"


def tournament(
    roster: Path,
    /,
    *,
    fights: int | None = None,
    rules: Path | None = None,
    game: str | None = None,
    out: Path | None = None,
    seed: int | None = None,
    sheet: str | None = None,
    column: Several = (),
    unplayed: Several = (),
    row: Several = (),
    skip: Several = (),
    cell: Several = (),
    running: Running = HERE,
) -> None:
    """Play every character of a roster against every other, and rank them.

    Args:
        roster: A CSV or xlsx file with a character in each row.
        fights: For each pair, half of them each way round. Without this, 200.
        rules: A file of house rules and rulings.
        game: The game's id. Without this, capes-vs-cloaks.
        out: The report's folder. Without this, simlab-tournament-ROSTER.
        seed: The same seed gives the same fights.
        sheet: The sheet of a workbook to read.
        column: What a heading means, as in HP=health. This and the next four may be repeated.
        unplayed: A heading to play without, or "others" for all that the game doesn't know.
        row: Play only these: a name, a row's number, a range such as 2-9, or a cell such as Type=beast.
        skip: Leave these out, given in the same way.
        cell: What to read for a cell, as in 1/4=0.
    """
    reading = {"sheet": sheet, "unplayed": unplayed or None, "rows": row or None, "skip": skip or None}
    keys = {"columns": _pairs("--column", column, "HP=health"), "cells": _pairs("--cell", cell, "1/4=0"), **reading}
    out, path = out or folder_for("tournament", roster), roster.absolute() if rules else roster
    with advising(_as_options):
        ask("tournament", rules, out, running, roster=path, fights=fights, system=game, seed=seed, **keys)


def builds(
    count: int,
    /,
    *,
    out: Path | None = None,
    game: str | None = None,
    kind: str | None = None,
    level: int | None = None,
    power: Several = (),
    seed: int = 0,
    module: Modules = (),
) -> None:
    """Generate legal builds, as a roster.

    Args:
        count: How many.
        out: A CSV file to save them in. Without this they are printed.
        game: The game's id. Without this, capes-vs-cloaks.
        kind: Which kind of build, as on the game's page of the manual.
        level: Their Level.
        power: A power that they all have.
        seed: The same seed gives the same builds.
    """
    register(module)
    recipe = recipe_of(power, kind=kind, level=level)
    table = simlab.builds(count, seed=seed, setting={"system": game} if game else None, **recipe)
    table = table.drop(columns="name", errors="ignore")
    table.insert(0, "name", [f"Build {k + 1}" for k in range(len(table))])
    if out is None:
        sys.stdout.write(csv_bytes(table).decode("utf-8-sig"))
    elif out.suffix.lower() != ".csv":
        raise InputError("builds are saved as CSV", fix="end the name with .csv", place=out)
    else:
        simlab.write_csv(table, out)
