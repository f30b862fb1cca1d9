"""A whole graph's picture: each component laid out alone, the largest in the middle."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ...engine.arrays import Floats
from .embedding import embed
from .spacing import spread
from .stress import stress_layouts

# Components up to this size have every distance fitted; larger ones, only their neighbours.
SMALL = 100


def arrange(adjacency: sparse.csr_array) -> Floats:
    """Coordinates (n, 2), in units of the room that one dot needs."""
    n = adjacency.indptr.size - 1
    points = np.zeros(n, dtype=complex)
    _, component = connected_components(adjacency, directed=False)
    sizes = np.bincount(component)
    by_size = np.lexsort((component, -sizes[component]))
    for size in np.unique(sizes[sizes > 1]):
        members = by_size[sizes[component[by_size]] == size].reshape(-1, size)
        if size <= SMALL:
            points[members] = stress_layouts(_blocks(adjacency, members))
        else:
            for nodes in members:
                points[nodes] = spread(embed(adjacency[nodes][:, nodes]))
    radii = np.zeros(len(sizes))
    np.maximum.at(radii, component, np.abs(points))
    order = np.argsort(-radii, kind="stable")
    centres = np.empty(len(sizes), dtype=complex)
    centres[order] = _rings(radii[order] + 1)
    points += centres[component]
    return np.column_stack([points.real, points.imag])


def _blocks(adjacency, members):
    count, size = members.shape
    inner = sparse.coo_array(adjacency[members.ravel()][:, members.ravel()])
    blocks = np.zeros((count, size, size))
    blocks[inner.row // size, inner.row % size, inner.col % size] = inner.data
    return blocks


def _rings(radii):
    centres = np.zeros(len(radii), dtype=complex)
    placed, inner = 1, radii[0]
    while placed < len(radii):
        middle = inner + radii[placed]
        arcs = 2 * np.arcsin(radii[placed:] / middle)
        arcs = arcs[np.cumsum(arcs) <= 2 * np.pi]
        angles = (np.cumsum(arcs) - arcs / 2 - arcs[0] / 2) * 2 * np.pi / arcs.sum()
        centres[placed : placed + len(arcs)] = middle * np.exp(1j * angles)
        inner = middle + radii[placed]
        placed += len(arcs)
    return centres
