"""Charts of one fight's result: how long it lasts, and who goes down."""

from dataclasses import replace

lazy from matplotlib.figure import Figure
lazy from matplotlib.ticker import MaxNLocator

from simlab.sections.charts import dots_chart
from simlab.sections.parts import Chart
from simlab.stats import percent
from simlab.studies.fight import FightResult


def _lengths(result: FightResult) -> Chart:
    table, rounds = result.lengths, result.summary()["rounds_percentiles"]

    def draw(figure: Figure) -> None:
        shown = table[table["rate"].cumsum() - table["rate"] < 0.99]
        ax, rate = figure.subplots(), 100 * shown["rate"]
        margins = [rate - 100 * shown["rate_low"], 100 * shown["rate_high"] - rate]
        ax.bar(shown["rounds"], rate, yerr=[margin.clip(lower=0) for margin in margins], ecolor="0.5")
        ax.set(xlabel="Rounds", ylabel="Share of fights (%)")
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))

    title = f"Half of the fights are over by round {rounds['50']}, and nine in ten by round {rounds['90']}"
    shows = "How long the fights last, without the longest 1%. Lines are 95% intervals."
    return Chart("fight-length", title, shows, table, draw, 2.6, result.fights)


def _downs(result: FightResult) -> Chart:
    table = result.downs
    anyone = table[table["anyone"]]
    title = f"A hero goes down in {percent(anyone['rate'].iloc[0])} of the fights"
    shows = "How often each fighter goes down."
    chart = dots_chart("who-goes-down", title, shows, table, "name", "rate", "Share of fights (%)", mark=None)
    return replace(chart, fights=result.fights)


def fight_charts(result: FightResult) -> list[Chart]:
    return [_lengths(result), *([_downs(result)] if result.has_falls else [])]
