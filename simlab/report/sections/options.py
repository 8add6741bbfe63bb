"""What Capes vs Cloaks powers, upgrades and stats are worth."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from simlab.errors import listed
from simlab.report import plots, words
from simlab.report.parts import Chart, Section, Table, table_of
from simlab.report.sections.sweeps import extremes, gains_chart
from simlab.report.words import Row, points
from simlab.studies.capes_vs_cloaks.power_value import BEST_BUILD


def _unplayed(table: pd.DataFrame, label: str) -> list[str]:
    names = table.loc[~table["played"], label].unique()
    verb = "has no combat rules, so it is" if len(names) == 1 else "have no combat rules, so they are"
    return [f"{listed(names)} {verb} not ranked."] * bool(len(names))


def _stat_points(row: Row) -> str:
    value, low, high = (row.get(f"stat_points{end}", np.nan) for end in ("", "_low", "_high"))
    if not np.isfinite([value, low, high]).all():
        return "" if np.isnan(value) else "off the scale"
    return f"{words.signed(value, 0)} ({words.signed(low, 0)} to {words.signed(high, 0)})"


def _gain_map(figure: Figure, table: pd.DataFrame, across: str, value: str, limit: float, label: str) -> None:
    def text(gain: float) -> str:
        return words.signed(100 * gain, 0).replace("+0", "0")

    plots.heat_map(figure.subplots(), table, "power", across, value, (-limit, limit), text, label)


def _fields_map(played: pd.DataFrame) -> Chart:
    reach = played.groupby(["power", "context"], sort=False)["gain"].agg(np.ptp)
    power, context = reach.index[int(reach.argmax())]
    most, least = extremes(played[(played["power"] == power) & (played["context"] == context)], "field")
    order = played.groupby("power")["gain"].transform("mean").sort_values(ascending=False, kind="stable").index
    rows, limit = played.loc[order].assign(where=played["context"] + ", " + played["field"]), played["gain"].abs().max()
    rows["where"] = pd.Categorical(rows["where"], rows.sort_index()["where"].unique())

    def draw(figure: Figure) -> None:
        _gain_map(figure, rows, "where", "gain", limit, "Gain in score (points)")

    shows = f"Each power's gain over an empty pick. {words.cell_margin(rows, 'gain')}"
    return Chart(
        "power-value-by-field",
        f"The field matters most to {power} {context}: from {least} to {most}",
        shows,
        rows,
        draw,
        2.4 + 0.23 * rows["power"].nunique(),
    )


def power_value(table: pd.DataFrame) -> Section:
    played, idle = table[table["played"]], table[~table["played"]]
    main = played[played["field"] == played["field"].iloc[0]]
    findings = []
    for context, rows in main.groupby("context", sort=False):
        most, least = extremes(rows, "power")
        findings.append(
            f"{words.sentence(str(context))}, the power worth most is {most} and least {least}, "
            "in points of score over an empty pick."
        )
    generated = played[played["context"] != BEST_BUILD]
    ceiling = generated.groupby("power", sort=False)["gain"].max()
    if len(weak := ceiling.index[ceiling < 0.03]):
        findings.append(f"{listed(weak)} gain{'s' * (len(weak) == 1)} under 3 points in every fight tried.")
    shows = (
        f"Each power's gain over an empty pick ({main['field'].iloc[0]}), on the same builds and dice, "
        "against an opposition chosen to be even without it."
    )
    charts = [
        gains_chart(
            "power-value-by-fight",
            findings[0].split(", in points")[0],
            shows,
            pd.concat([main, idle]),
            "power",
            "context",
        )
    ]
    if "stat_points" in main and len(
        scaled := main[np.isfinite(main[["stat_points_low", "stat_points_high"]]).all(axis=1)]
    ):
        top = scaled.iloc[int(scaled["stat_points"].argmax())]
        title = f"{top['power']} {top['context']} is worth as much as {top['stat_points']:.0f} stat points"
        findings.append(f"{title}, spread evenly over the four stats.")
        shows = "The stat points, spread evenly, that gain as much as each power. Any off the scale are left out."
        charts.append(
            gains_chart(
                "power-value-in-stat-points",
                title,
                shows,
                pd.concat([scaled, idle]),
                "power",
                "context",
                "stat_points",
                "Stat points",
                1,
            )
        )
    charts += [_fields_map(generated)] if generated["field"].nunique() > 1 else []
    fights = played.drop_duplicates(["context", "field"])
    opposition = {
        "Fight": "context",
        "Field": "field",
        "Opposition": "opposition",
        "Empty pick's score": lambda row: words.percent(row["baseline"]),
    }
    values = {
        "Power": "power",
        "Fight": "context",
        "Field": "field",
        "Points of score": words.gain,
        "Stat points": _stat_points,
    }
    tables = [
        Table("The oppositions", table_of(fights, opposition), folded=True),
        Table("Every value", table_of(played, values), "Intervals are 95%.", True),
    ]
    return Section("What each power is worth", [*findings, *_unplayed(table, "power")], charts, tables)


def _pairs_map(name: str, title: str, shows: str, played: pd.DataFrame, value: str, label: str) -> Chart:
    both = pd.concat([played, played.rename(columns={"power": "with", "with": "power"})], ignore_index=True)
    order = both.groupby("power")["gain"].mean().sort_values(ascending=False).index
    both = both.astype(dict.fromkeys(("power", "with"), pd.CategoricalDtype(order)))
    limit = both[value].abs().max() + 1e-9

    def draw(figure: Figure) -> None:
        _gain_map(figure, both, "with", value, limit, label)

    return Chart(name, title, f"{shows} {words.cell_margin(played, value)}", played, draw, 1.9 + 0.26 * len(order))


def power_pairs(table: pd.DataFrame) -> Section:
    table = table.assign(pair=table["power"] + " + " + table["with"])
    played = table[table["played"]]
    context, basis = played["context"].iloc[0], f"Opposition: {played['opposition'].iloc[0]}."
    titles = [
        "The strongest pair {} is {}, and the weakest {}".format(context, *extremes(played, "pair")),
        "The best synergy is {}, and the worst {}".format(*extremes(played, "pair", "synergy")),
    ]
    charts = [
        _pairs_map(
            "power-pairs-gain",
            titles[0],
            f"Each pair's gain over two empty picks. {basis}",
            played,
            "gain",
            "Gain in score (points)",
        ),
        _pairs_map(
            "power-pairs-synergy",
            titles[1],
            f"What each pair gains beyond the sum of its powers. {basis}",
            played,
            "synergy",
            "Synergy (points)",
        ),
    ]
    idle = [
        f"{len(table) - len(played)} of the {len(table)} pairs have a power with no combat rules, and are not ranked."
    ]
    columns = {
        "Pair": "pair",
        "Points of score": lambda row: words.gain(row) if row["played"] else "has a power with no combat rules",
        "Synergy": lambda row: words.gain(row, "synergy") if row["played"] else "",
    }
    findings = [
        f"{titles[0]}, in points of score.",
        f"{titles[1]}. A score can't pass 100%, so two strong powers add up to less than their sum.",
    ]
    every = Table(
        "Every pair", table_of(table.sort_values("gain", ascending=False), columns), "Intervals are 95%.", True
    )
    return Section("Pairs of powers", findings + idle * (len(played) < len(table)), charts, [every])


def upgrade_value(table: pd.DataFrame) -> Section:
    played, findings = table[table["played"]], []
    for context, rows in played.groupby("context", sort=False):
        better = rows[rows["gain_low"] > 0].sort_values("gain", ascending=False)
        names = listed(f"{row['upgrade']} ({points(row['gain'])})" for row in better.to_dict("records")) or "none"
        findings.append(
            f"{words.sentence(str(context))}, a stats advance beats {(rows['gain_high'] < 0).sum()} "
            f"of the {len(rows)} upgrades; clearly better than it, in points of score: {names}."
        )
    shows = "One upgrade in place of a stats advance, for a build with only that power. Right of 0, it is better."
    chart = gains_chart(
        "upgrade-value-chart",
        findings[0].split(";")[0],
        shows,
        table,
        "upgrade",
        "context",
        axis="Gain over a stats advance (points)",
    )
    columns = {"Upgrade": "upgrade", "Fight": "context", "Opposition": "opposition", "Points of score": words.gain}
    return Section(
        "Upgrades",
        findings + _unplayed(table, "upgrade"),
        [chart],
        [Table("Every upgrade", table_of(played, columns), folded=True)],
    )


def stat_value(table: pd.DataFrame) -> Section:
    steps = table.sort_values("gain", ascending=False, kind="stable").to_dict("records")
    names = [f"{row['stat']} {row['from']} to {row['value']} ({points(row['gain'])})" for row in steps[:6]]
    usual = ", ".join(
        f"{stat} {signed:.1f}" for stat, signed in (100 * table.groupby("stat", sort=False)["gain"].median()).items()
    )
    title = f"A stat point gains most from {names[0]}"

    def draw(figure: Figure) -> None:
        above, below = figure.subplots(2, sharex=True)
        plots.curves(above, table, "value", "score", "stat")
        plots.score_axis(above, words.band(table), "Score (%)")
        plots.curves(below, table, "value", "gain", "stat")
        below.set(xlabel="The stat's value", ylabel="Gain for each stat point\n(points of score)")
        plots.legend(figure)

    shows = "A duellist with one stat set and the others as generated, against the field. Bands are 95% intervals."
    findings = [
        f"The steepest steps, in points of score for each stat point, are {listed(names)}.",
        f"The median point gains: {usual}.",
    ]
    return Section("What a stat point is worth", findings, [Chart("stat-value-curves", title, shows, table, draw, 5.2)])
