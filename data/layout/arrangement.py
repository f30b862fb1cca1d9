"""A whole graph's picture: the largest component in the middle, and the others at its rim."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ...engine.arrays import Floats, Ints
from .embedding import embed
from .mesh import Points
from .spacing import separate, spread
from .stress import stress_layouts

# Components up to this size have every distance fitted; larger ones, only their neighbourhoods.
SMALL = 100
# A small graph has room to show its edges, so its components are drawn this much larger.
SMALL_GRAPH_SCALE = 1.7
ASPECT = 1.15


def arrange(adjacency: sparse.csr_array) -> Floats:
    """Coordinates (n, 2), in units of one dot's diameter."""
    _, component = connected_components(adjacency, directed=False)
    sizes = np.bincount(component)
    points = np.zeros(len(component), dtype=complex)
    by_component = np.argsort(component, kind="stable")
    for size in np.unique(sizes[sizes > 1]):
        members = by_component[sizes[component[by_component]] == size].reshape(-1, size)
        if size <= SMALL:
            points[members] = _small(adjacency, members) * (
                SMALL_GRAPH_SCALE if len(points) <= SMALL else 1
            )
        else:
            for nodes in members:
                points[nodes] = spread(embed(adjacency[nodes][:, nodes]))
    if len(sizes) == 1:
        points = _rotated_to_fit(points)
    radii = np.zeros(len(sizes))
    np.maximum.at(radii, component, np.abs(points))
    points = separate(points + _rings(1.04 * radii + 0.68)[component])
    return np.column_stack([points.real, points.imag])


def _small(adjacency: sparse.csr_array, members: Ints) -> Points:
    """Points for components of one size, whose nodes are the rows of ``members``."""
    count, size = members.shape
    inner = sparse.coo_array(adjacency[members.ravel()][:, members.ravel()])
    weights = np.zeros((count, size, size))
    weights[inner.row // size, inner.row % size, inner.col % size] = inner.data
    points = stress_layouts(weights)
    # Paths are short in a dense component, but its dots need room all the same.
    return points * (0.4 * np.sqrt(size) / points.std(axis=1, keepdims=True)).clip(1)


def _rotated_to_fit(points: Points) -> Points:
    """The rotation that a frame a little wider than tall shows largest."""
    rotated = points * np.exp(1j * np.radians(np.arange(0, 180, 5)))[:, None]
    needed = np.maximum(np.ptp(rotated.real, axis=1) / ASPECT, np.ptp(rotated.imag, axis=1))
    return rotated[needed.argmin()]


def _rings(radii: Floats) -> Points:
    """Centres for discs: the largest at 0, and rings of the others around it, smallest first."""
    order = np.argsort(radii, kind="stable")
    centres = np.zeros(len(radii), dtype=complex)
    waiting, inner, first = order[:-1], radii.max() + 0.5, True
    while len(waiting):
        arcs = 2 * np.arcsin(radii[waiting] / (inner + radii[waiting]))
        arcs = arcs[np.cumsum(arcs) <= 2 * np.pi]
        ring, waiting = np.split(waiting, [len(arcs)])
        fullness = arcs.sum() / (2 * np.pi)
        # Counted from a corner of the frame, where the ring's largest disc goes.
        angles = (np.cumsum(arcs) - arcs / 2 + arcs[-1] / 2) / fullness
        if not first and not len(waiting):  # What is left over gathers in the four corners.
            corners = np.round(angles / (np.pi / 2)) * (np.pi / 2)
            angles = corners + (angles - corners) * fullness
        centres[ring] = (inner + radii[ring]) * np.exp(1j * (angles + np.pi / 4))
        inner, first = inner + 2 * radii[ring[-1]], False
    return centres
