"""The preparation of node features, written out densely."""

import numpy as np
from sklearn.preprocessing import normalize, scale


def standardised(values):
    return scale(np.asarray(values, float))


def dense_spread(x, graph):
    """X + SX + S²X."""
    if graph is None:
        return x
    weights = graph.adjacency.toarray()
    looped = weights + np.abs(weights[weights != 0]).mean() * np.eye(len(x))
    strength = np.abs(looped).sum(axis=1)
    S = looped / np.sqrt(np.outer(strength, strength))
    return x + S @ x + S @ S @ x


def dense_rows(x, graph):
    """X̃, for an X with no row of zeros."""
    rows = normalize(dense_spread(x, graph))
    rows = normalize(rows - rows.mean(axis=0))
    return np.column_stack([np.sqrt(0.99) * rows, np.full(len(rows), 0.1)])
