import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import kneighbors_graph

from roundwise.data import read_nodes
from roundwise.data.readers.graphs import nearest
from roundwise.data.readers.graphs.nearest import nearest_rows

RANDOM = np.random.default_rng(0)
TABLES = {
    "continuous": RANDOM.normal(size=(1700, 10)),
    "ratings that tie": RANDOM.integers(1, 6, (1700, 6)) / 0.7,
    "more duplicates than neighbours": RANDOM.integers(0, 2, (1700, 5)) / 0.3,
    "near twins far out": RANDOM.normal(size=(1700, 8)) * 1e-7 + RANDOM.integers(0, 2, (1700, 1)),
    "wide, and tying": RANDOM.integers(0, 2, (4100, 20)) / 0.3,
    "few rows": RANDOM.integers(0, 3, (15, 2)) / 1.0,
}


@pytest.mark.parametrize("quicker", ["tree", "all pairs"])
@pytest.mark.parametrize("name", TABLES)
def test_either_search_finds_scikit_learns_rows_ties_included(name, quicker, monkeypatch):
    seconds = iter([0, 1] if quicker == "tree" else [1, 0])
    monkeypatch.setattr(nearest, "_seconds", lambda *_: next(seconds))
    monkeypatch.setattr(nearest, "cpu_count", lambda: 1)
    x = TABLES[name]
    expected = kneighbors_graph(x, 10).indices.reshape(-1, 10)
    np.testing.assert_array_equal(np.sort(nearest_rows(x, 10)), np.sort(expected))


def test_reading_a_table_reports_its_progress_and_stops_when_interrupted():
    table = pd.DataFrame(TABLES["continuous"]).add_prefix("x").assign(label=["a", "b"] * 850)
    heard = []
    read_nodes(table=table, progress=lambda *report: heard.append(report))
    assert heard == [(0, 1700), (512, 1700), (1024, 1700), (1700, 1700)]

    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt(done)

    with pytest.raises(KeyboardInterrupt, match="512"):
        read_nodes(table=table, progress=interrupt)
