import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from simlab.games.distinct import distinct

CELLS = st.sampled_from([-1, 0, 1, 2, 100, 2**15, 2**30])


@given(st.integers(1, 8).flatmap(lambda width: st.lists(st.tuples(*[CELLS] * width), min_size=1, max_size=30)))
def test_rows_are_numbered_in_the_order_that_they_first_appear(rows):
    rows += rows[::2]
    kinds = list(dict.fromkeys(rows))
    firsts, kind = distinct(*np.array(rows).T)
    assert firsts.tolist() == [rows.index(row) for row in kinds]
    assert kind.tolist() == [kinds.index(row) for row in rows]
