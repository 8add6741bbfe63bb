"""What the studies of powers share."""

from typing import Any

import pandas as pd
lazy from matplotlib.figure import Figure

from simlab.errors import listed
from simlab.sections import plots, words


def with_unplayed(table: pd.DataFrame, rows: list[dict[str, Any]]) -> pd.DataFrame:
    """Powers without combat rules get a row with no numbers, so that they are never ranked as weak."""
    return pd.DataFrame(
        [row | {"played": True} for row in table.to_dict("records")] + [row | {"played": False} for row in rows]
    )


def usual_worth(table: pd.DataFrame) -> pd.DataFrame:
    """Each power's mean gain over its rows. They share builds and dice, so the interval is their intervals' mean."""
    totals = dict.fromkeys(("gain", "gain_low", "gain_high"), "mean") | {"fights": "sum"}
    return table.groupby("power", sort=False).agg(totals).reset_index()


def unplayed_in_words(table: pd.DataFrame, label: str) -> list[str]:
    names = table.loc[~table["played"], label].unique()
    verb = "has no combat rules, so it is" if len(names) == 1 else "have no combat rules, so they are"
    return [f"{listed(names)} {verb} not ranked."] if len(names) else []


def gain_map(figure: Figure, table: pd.DataFrame, across: str, value: str, limit: float, label: str) -> None:
    def text(gain: float) -> str:
        return words.signed(100 * gain, 0).replace("+0", "0")

    plots.heat_map(figure.subplots(), table, "power", across, value, (-limit, limit), text, label)
