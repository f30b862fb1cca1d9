"""The nearest rows of a table, found in chunks so that the search can report and be stopped."""

import timeit
from collections.abc import Callable

import numpy as np
from joblib import cpu_count

from ....engine.arrays import Floats, Ints

#: Hears how many rows are done, and how many there are. It may raise, to abandon the search.
RowProgress = Callable[[int, int], None]

# Up to this many columns, scikit-learn searches a k-d tree, and past it compares every pair.
_TREE_COLUMNS = 15
# It compares pairs in blocks of this many rows.
_BLOCK = 256
_TRIAL_ROWS = 64


def nearest_rows(x: Floats, count: int, progress: RowProgress | None = None) -> Ints:
    """For each row of ``x``, the ``count`` nearest others, as an array (rows, count).

    They are the rows that scikit-learn's ``kneighbors_graph`` finds, also where distances tie.

    >>> nearest_rows(np.array([[0.0], [1.0], [3.0]]), 1).tolist()
    [[1], [0], [1]]
    """
    from sklearn.neighbors import NearestNeighbors

    n, usual = len(x), NearestNeighbors(n_neighbors=count).fit(x)

    def search(rows: Floats) -> Ints:
        return np.asarray(usual.kneighbors(rows, count + 1, return_distance=False))

    if x.shape[1] > _TREE_COLUMNS:
        # With fewer blocks than this for its threads, the library breaks ties in another order.
        size, quickest = _BLOCK * (4 * cpu_count() + 1), search
    else:
        size, quickest = 2 * _BLOCK, search
        if n > 2 * size:
            # A tree is far quicker in few dimensions and far slower in many, and only a trial
            # shows how many the rows really span. Both searches give the same rows.
            trial = x[:: n // _TRIAL_ROWS]
            searches = (search, _by_all_pairs(x, count + 1, search))
            quickest = min(searches, key=lambda each: _seconds(each, trial))

    found, done = [], 0
    for rows in np.split(x, range(size, n - size + 1, size)):
        if progress:
            progress(done, n)
        found.append(quickest(rows))
        done += len(rows)
    if progress:
        progress(n, n)
    return _without_self(np.concatenate(found))


def _by_all_pairs(
    x: Floats, count: int, break_ties: Callable[[Floats], Ints]
) -> Callable[[Floats], Ints]:
    """A search that compares every pair, and leaves a tie for the last place to ``break_ties``."""
    from sklearn.neighbors import NearestNeighbors

    pairs = NearestNeighbors(algorithm="brute", metric="sqeuclidean").fit(x)

    def search(rows: Floats) -> Ints:
        squares, found = pairs.kneighbors(rows, count + 1)
        # The squares come from dot products, so their rounding grows with the rows' lengths.
        rounding = 1e-12 * (np.square(rows).sum(axis=1) + squares[:, -1])
        tied = squares[:, -1] - squares[:, -2] <= rounding
        if tied.any():
            found[tied, :-1] = break_ties(rows[tied])
        return found[:, :-1]

    return search


def _seconds(search: Callable[[Floats], Ints], rows: Floats) -> float:
    """The better of two tries, since a first call also sets the library up."""
    return min(timeit.repeat(lambda: search(rows), number=1, repeat=2))


def _without_self(found: Ints) -> Ints:
    """Drop each row from its own list or, where its duplicates crowded it out, the first one."""
    others = found != np.arange(len(found))[:, None]
    others[others.all(axis=1), 0] = False
    return found[others].reshape(len(found), -1)
