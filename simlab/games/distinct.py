"""Finding the rows of a table that are alike, so that what follows from them is worked out once."""

import numpy as np
from numpy.typing import NDArray


def distinct(*columns: NDArray[np.integer]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first row of each different kind, in order, and each row's kind as a place among those."""
    keys, span = np.zeros(len(columns[0]), np.int64), 1
    for column in columns if len(keys) else ():
        least = int(column.min())
        if (size := int(column.max()) - least + 1) == 1:
            continue
        if span * size >= 2**63:
            keys, span = np.unique(keys, return_inverse=True)[1], len(keys)
        keys, span = keys * size + (column - least), span * size
    if span > 4 * len(keys) + 4_096:
        keys, span = np.unique(keys, return_inverse=True)[1], len(keys)
    rows, places = np.arange(len(keys)), np.full(span, len(keys))
    np.minimum.at(places, keys, rows)
    firsts = np.sort(places[places < len(keys)])
    places[keys[firsts]] = rows[: len(firsts)]
    return firsts, places[keys]
