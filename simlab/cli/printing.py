"""Results as text for a terminal."""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from simlab.errors import printable
from simlab.stats import interval, percent
lazy from simlab.report.publish import Report
lazy from simlab.studies.fight import FightResult

_MOST_FOLDED_ROWS = 15
_UNLIMITED = 1_000_000
_STAGED = re.compile(r"(?!used )([a-z]+ \d+) (.+)")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], right: Iterable[int] = ()) -> None:
    """Those numbered in `right` are aligned right. Cells wrap between words to fit a terminal, and never in a pipe."""
    lines, right = [[printable(str(cell)) for cell in row] for row in (header, *rows)], set(right)
    table, least = Table(box=None, pad_edge=False), 0
    for k, column in enumerate(zip(*lines, strict=True)):
        longest_word = max((cell_len(word) for cell in column for word in cell.split()), default=0)
        table.add_column(Text(column[0]), justify="right" if k in right else "left", overflow="fold")
        least = max(least, (longest_word + 2) * len(header))
    for line in lines[1:]:
        table.add_row(*map(Text, line))
    console = Console(width=max(shutil.get_terminal_size().columns, least) if sys.stdout.isatty() else _UNLIMITED)
    for segments in console.render_lines(table, pad=False):
        print("".join(segment.text for segment in segments).rstrip())


def print_fight(title: str, result: FightResult) -> None:
    summary = result.summary()
    print(f"{printable(title)}: {result.fights:,} fights, seed {result.seed}")
    for note in summary["notes"]:
        print(note)
    print()
    labels = "Heroes win", "Villains win", "Draw"
    rows = [
        (label, percent(summary["wins"][key] / result.fights, 2), interval(low, high, 2))
        for (key, (low, high)), label in zip(summary["intervals_95"].items(), labels, strict=True)
    ]
    score = ("Score", percent(summary["score"], 2), interval(summary["score_low"], summary["score_high"], 2))
    print_table(("", "Rate", "95% interval"), [*rows, score], right=[1])
    print(f"\nVerdict: {summary['verdict']}. The score is the heroes' wins plus half the draws.")
    rounds = summary["rounds_percentiles"]
    print(
        f"Rounds: mean {summary['mean_rounds']:.2f} (standard deviation {summary['sd_rounds']:.2f}), "
        f"median {rounds['50']}, 10th to 90th percentile {rounds['10']} to {rounds['90']}, "
        f"longest {summary['longest']}.\n"
    )
    if "fighters" in summary:
        _print_fighters(summary["fighters"])
        _print_stages(summary["fighters"])


def _print_fighters(fighters: list[dict[str, Any]]) -> None:
    means = [key for key in fighters[0] if key not in ("side", "name") and not key.startswith(("survival", "used "))]
    means = [key for key in means if not _STAGED.fullmatch(key)]
    print("For each fighter, the mean per fight:")
    header = "Fighter", "Side", "Survives (95% interval)", *(key.replace("_", " ").capitalize() for key in means)
    rows = []
    for each in fighters:
        survives = f"{percent(each['survival'], 1)} ({interval(each['survival_low'], each['survival_high'], 1)})"
        actions = ", ".join(f"{key[5:]} {used:.2f}" for key, used in each.items() if key.startswith("used ") and used)
        rows.append((each["name"], each["side"], survives, *(f"{each[key]:.1f}" for key in means), actions))
    print_table((*header, "Actions"), rows, right=range(3, 3 + len(means)))
    print()


def _print_stages(fighters: list[dict[str, Any]]) -> None:
    """Tallies named for a numbered stage, as in "day 2 wounds", get a row for each stage."""
    staged = [found.groups() for key in fighters[0] if (found := _STAGED.fullmatch(key))]
    if staged:
        stages, names = (list(dict.fromkeys(parts)) for parts in zip(*staged, strict=True))
        rows = (
            (fighter["name"], stage, *(f"{fighter.get(f'{stage} {name}', 0):.2f}" for name in names))
            for stage in stages
            for fighter in fighters
        )
        print_table(("Fighter", "In", *map(str.capitalize, names)), rows, right=range(2, 2 + len(names)))
        print()


def print_report(report: Report, brief: bool = False) -> None:
    """If it is `brief` and has several studies, only their answers."""
    brief = brief and len(report.sections) > 1
    for table, section in zip(report.tables, report.sections, strict=True):
        for finding in [f"{section.title}. {section.findings[0]}"] if brief else section.findings:
            print(textwrap.fill(printable(finding), 100, subsequent_indent="  ", break_on_hyphens=False))
        for each in () if brief else section.tables:
            print(f"\n{each.title}. {each.note}".rstrip())
            print_table(
                list(each.cells.columns), each.cells.values[: _MOST_FOLDED_ROWS if each.folded else None].tolist()
            )
            if each.folded and len(each.cells) > _MOST_FOLDED_ROWS:
                print(f"... and {len(each.cells) - _MOST_FOLDED_ROWS:,} more, which a saved report lists.")
        for heading, text in () if brief else section.code.items():
            print(f"\n# {heading}\n{text}", end="")
        if "budget" in table.attrs and not brief:
            print(f"\nTo repeat this search: --fights {table.attrs['budget']} --seed {table.attrs['seed']}")
    print("", *report.notes, sep="\n")
    print(f"{report.fights:,} fights." + (f" Saved as {printable(str(report.page))}" if report.page else ""))
    if report.earlier:
        print(f"The folder's earlier results answered something else, and are now in {printable(str(report.earlier))}")
