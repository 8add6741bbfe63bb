"""A GM's tables about one scenario, for a terminal or a spreadsheet."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

lazy import pandas as pd

from simlab.cli.printing import print_table
from simlab.engine.falls import ROUNDS
from simlab.errors import printable
from simlab.stats import Estimate, interval, percent
from simlab.studies.fight import FightResult
lazy from simlab.report.publish import write_csv

_ROUNDS_SHOWN = 8


def _share(row: Mapping[str, Any], name: str) -> str:
    return f"{percent(row[name], 1)} ({interval(row[f'{name}_low'], row[f'{name}_high'], 1)})"


def _amount(row: Mapping[str, Any], name: str, digits: int = 1) -> str:
    return "{:.{n}f} ({:.{n}f} to {:.{n}f})".format(*(row[name + end] for end in ("", "_low", "_high")), n=digits)


def _print_downs(downs: list[dict[str, Any]], by_round: list[dict[str, Any]]) -> None:
    rounds = len(by_round) // len(downs)
    shown, rows = min(rounds, _ROUNDS_SHOWN), []
    for k, row in enumerate(downs):
        rates = [each["rate"] for each in by_round[k * rounds :][:rounds]]
        rates = rates[:shown] + [sum(rates[shown:])] * (rounds > shown)
        median = f"{ROUNDS} or later" if row["median_round"] == ROUNDS else row["median_round"] or ""
        rows.append((row["name"], _share(row, "rate"), median, *(f"{rate:.0%}" if rate else "" for rate in rates)))
    each_round = ["In round 1", *map(str, range(2, shown + 1)), *["Later"] * (rounds > shown)]
    print("Who goes down, and when it first happens:")
    print_table(("", "Chance (95% interval)", "Median round", *each_round), rows, right=range(2, 3 + len(each_round)))
    print()


def print_falls(result: FightResult) -> None:
    if not result.has_falls:
        return
    summary = result.summary()
    _print_downs(summary["downs"], summary["downs_by_round"])
    for side in dict.fromkeys(row["side"] for row in summary["after_win"]):
        whole, *fighters = (row for row in summary["after_win"] if row["side"] == side)
        shares = [row for row in summary["standing"] if row["side"] == side and row["rate"] >= 0.005]
        how_many = ", ".join(f"{row['standing']} in {percent(row['rate'])}" for row in reversed(shares))
        print(f"When the {side} win" + (f", the number standing is {how_many}:" if fighters[1:] else ":"))
        rows = [(row["name"], _share(row, "standing"), _amount(row, "hp")) for row in fighters]
        rows += [(whole["name"], _amount(whole, "standing", 2), _amount(whole, "hp"))] * (len(fighters) > 1)
        print_table(("", "Standing (95% interval)", "Mean HP left (95% interval)"), rows)
        print()


def print_attacks(result: FightResult) -> None:
    def damage(row: Mapping[str, Any]) -> tuple[str, ...]:
        if row["damage"] is None:
            return "", "", ""
        return f"{row['damage']:.1f}", f"{row['p10']} to {row['p90']}", f"{row['least']} to {row['most']}"

    rows = result.attack_rows["attacks"]
    margin = max((100 * Estimate.of(row, "hit").margin for row in rows), default=0)
    print(f"Each attack by itself, on a foe who doesn't defend: the chance to hit (±{margin:.1f}), and a hit's damage.")
    print_table(
        ("Attacker", "Attack", "On", "Hits", "Mean damage", "Middle 80%", "Seen"),
        [(row["attacker"], row["attack"], row["target"], percent(row["hit"]), *damage(row)) for row in rows],
        right=range(3, 7),
    )
    print()


def save_tables(results: Sequence[tuple[Path, Mapping[str, pd.DataFrame]]], folder: Path) -> None:
    """A file for each kind of table, with the rows of every scenario."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in dict.fromkeys(name for _, tables in results for name in tables):
        parts = [tables[name].assign(file=str(file)) for file, tables in results if name in tables]
        write_csv(pd.concat(parts, ignore_index=True), folder / f"{name.replace('_', '-')}.csv")
    print(f"Saved the tables in {printable(str(folder))}", file=sys.stderr)
