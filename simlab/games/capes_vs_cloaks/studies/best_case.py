"""Is a power always good, good in the right circumstances, or a trap?"""

from typing import Any

import pandas as pd
from pydantic import Field
lazy from matplotlib.figure import Figure

from simlab import stats
from simlab.errors import InputError, at, choose, listed
from simlab.games.capes_vs_cloaks.studies.circumstances import CASUAL, SCRIPTED, WARY, CaseSearch, Circumstances
from simlab.games.capes_vs_cloaks.studies.common import CapesStudy
from simlab.games.capes_vs_cloaks.studies.contexts import AGAINST_TWO, CONTEXTS, DEFAULT_FIELD, FIELD_IN_WORDS
from simlab.games.capes_vs_cloaks.studies.gains import unplayed_in_words, usual_worth, with_unplayed
from simlab.sections import Chart, Section, Table, plots, ranks, words
from simlab.sections.words import Row
from simlab.studies.lab import Lab

ALWAYS, USUALLY, SOMETIMES, UNSURE, TRAP = (
    "always good",
    "usually good",
    "sometimes good",
    "too close to call",
    "a trap",
)
_PLAY = {
    CASUAL: "when everyone plays casually",
    SCRIPTED: "when a script has its holder use it whenever it can",
    WARY: "when a script has its holder use it and keep its distance",
}


def _is_good(rows: Any, good_from: float) -> Any:
    return (rows["gain"] >= good_from) & (rows["gain_low"] > 0)


def verdict(usual: pd.DataFrame, best: Row, good_from: float) -> str:
    """`usual` has a row for each usual kind of fight. Nothing is a trap while its interval allows that it is good."""
    if (share := _is_good(usual, good_from).mean()) > 0.5:
        return ALWAYS if share == 1 else USUALLY
    if share or _is_good(best, good_from):
        return SOMETIMES
    return TRAP if max(best["gain_high"], usual["gain_high"].max()) < good_from else UNSURE


def _in_words(case: Circumstances) -> str:
    parts = (
        case.context + (", on one hero of four" if case.context == AGAINST_TWO else ""),
        case.field != DEFAULT_FIELD and FIELD_IN_WORDS[case.field],
        case.partner and f"paired with {case.partner}",
        case.stats and f"with stats of {'/'.join(map(str, case.stats))}",
        _PLAY.get(case.play),
    )
    return ", ".join(str(part) for part in parts if part)


def _finding(row: Row) -> str:
    power, case, usual, best = row["power"], row["best_case"], words.points(row["usual"]), words.points(row["gain"])
    if row["good_in"]:
        when = "always good" if row["verdict"] == ALWAYS else f"good {row['good_in']}"
        return f"{power} is {when}. It gains {usual} points on average, and {best} at its best: {case}."
    if row["verdict"] == SOMETIMES:
        return f"{power} is good when used {case}. It gains {best} points there, but only {usual} on average."
    return (
        f"{power} is {row['verdict']}. It gains {usual} points on average, and only {best} in the best of "
        f"{row['tried']:.0f} cases tried."
    )


def _section(table: pd.DataFrame) -> Section:
    played, least = ranks.ranked(table[table["played"]], "usual"), table.attrs["good_from"]
    groups = {
        name: list(played["power"][played["verdict"] == name]) for name in (ALWAYS, USUALLY, SOMETIMES, UNSURE, TRAP)
    }
    said = {name: name for name in groups} | {SOMETIMES: "good in the right circumstances"}

    def are(name: str, count: int) -> str:
        return f"is {said[name]}" if count == 1 else f"are {said[name].replace(TRAP, 'traps')}"

    answer = " ".join(f"{listed(each)} {are(name, len(each))}." for name, each in groups.items() if each)
    title = listed(f"{words.spelt(len(each))} {are(name, len(each))}" for name, each in groups.items() if each)
    title = f"Of {words.counted(len(played), 'pick')}, {title}" if len(played) > 1 else answer.rstrip(".")
    method = (
        f"“Good” is a gain of {least:g} points of score or more over an empty pick, and “always” means in "
        f"each usual kind of fight: {listed(CONTEXTS)}; “usually” means in three. "
        "The usual gain is the average of those. The best case is searched for among partners, stats, "
        "fields, foes and styles of play, and then scored on fresh dice. "
        "Only a close fight that seldom ends in a draw counts. "
        "A search can miss a case, a table may find a cleverer use, and nothing outside a fight is counted."
    )
    both = pd.concat(
        played.assign(case=name, **stats.Estimate.of(played, column).named("value"))
        for name, column in (("Usually", "usual"), ("At its best", "gain"))
    )

    def draw(figure: Figure) -> None:
        rows = both.assign(power=both["power"] + ": " + both["verdict"])
        plots.dots(ax := figure.subplots(), rows, "power", "value", "case", (0, least / 100))
        ax.set_xlabel("Points of score gained")
        plots.legend(figure)

    shows = (
        "What each power adds to the score over an empty pick, in order of its usual gain. Grey is under "
        f"{least:g} points. Bars are 95% intervals."
    )
    chart = Chart("powers-usual-and-best", title, shows, played, draw, 1.2 + 0.27 * len(played))
    columns = {
        "Power": "power",
        "Verdict": "verdict",
        "Usual gain": lambda row: words.gain(row, "usual"),
        "Best gain": words.gain,
        "Best case": lambda row: words.sentence(row["best_case"]),
    }
    details = {
        "Power": "power",
        "Opposition": "opposition",
        "Score without it": lambda row: words.percent(row["baseline"]),
        "Score with it": words.rate,
        "Draws": lambda row: words.percent(row["draw"]),
    }
    tables = [
        ranks.ranked_table("The verdicts", played, columns, "usual", "Ranked by usual gain, in points.", len(played)),
        Table.of("The fights of the best cases", played, details, folded=True),
    ]
    findings = [
        answer + ("" if groups[TRAP] or groups[UNSURE] or len(played) == 1 else " None is a trap."),
        *map(_finding, played.to_dict("records")),
        method,
    ]
    return Section("Which powers are worth picking", findings + unplayed_in_words(table, "power"), [chart], tables)


class BestCase(CapesStudy):
    """Each power's usual worth, its best case, and a verdict."""

    kind = "best-case"
    section = _section
    picks: list[str] | None = Field(default=None, min_length=1)
    """Without these, all."""
    good_from: float = Field(default=5, gt=0, le=50)
    """In points of score."""

    def about(self, lab: Lab) -> dict[str, Any]:
        base = super().about(lab)
        return base | {
            "good_from": self.good_from,
            "rules": f"{base['rules']}. A best case may change builds, tactics and field",
        }

    def run(self, lab: Lab) -> pd.DataFrame:
        """A row for each power. `usual` is its mean over the usual kinds of fight; `gain` is that of its best case."""
        search, idle = CaseSearch(lab), list(lab.setting.unplayed())
        known = [*search.picks, *idle]
        with at("picks"):
            picks = list(dict.fromkeys(choose(name, known, "a power") for name in self.picks or known))
            if set(picks) <= set(idle):
                raise InputError(f"there are no combat rules for {listed(picks)}", fix="name a power that has some")

        def row(pick: str) -> dict[str, Any]:
            case, tried = search.best(pick, self.good_from / 100)
            usual = lab.measure([search.measure(lab, pick, Circumstances(context)) for context in CONTEXTS])
            best: dict[Any, Any] = lab.measure([search.measure(lab, pick, case)]).to_dict("records")[0]
            good = usual["context"][_is_good(usual, self.good_from / 100)]
            return {
                "power": pick,
                "verdict": verdict(usual, best, self.good_from / 100),
                **stats.Estimate.of(usual_worth(usual).iloc[0], "gain").named("usual"),
                "good_in": listed(good) if len(good) else "",
                "best_case": _in_words(case),
                **case._asdict(),
                "stats": "/".join(map(str, case.stats)),
                **best,
                "tried": tried,
                "fights": best["fights"] + usual["fights"].sum(),
            }

        table = pd.DataFrame(lab.runner.each(row, [pick for pick in picks if pick not in idle]))
        return with_unplayed(table, [{"power": pick} for pick in picks if pick in idle])
