"""A square mesh over the plane, through which n points act on one another in linear time.

Throughout this package a point (x, y) is the complex number x + iy.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...engine.arrays import Floats

Points = NDArray[np.complexfloating[Any, Any]]


def extent(points: Points) -> float:
    """The longer side of the points' bounding box."""
    return float(max(np.ptp(points.real), np.ptp(points.imag)))


def jitter(count: int) -> Points:
    """Unit steps in ever new directions, to separate points that coincide."""
    return np.exp(1j * np.pi * (3 - np.sqrt(5)) * np.arange(count))


class Mesh:
    """``side`` × ``side`` mesh nodes, ``cell`` apart, over the points with ``margin`` to spare.

    Each point is shared among the four mesh nodes around it.
    """

    def __init__(self, points: Points, side: int, margin: int = 0) -> None:
        self.side = side
        self.cell = extent(points) / (side - 2 * margin - 1.01) or 1.0
        x, y = ((axis - axis.min()) / self.cell + margin for axis in (points.real, points.imag))
        (x, column), (y, row) = np.modf(x), np.modf(y)
        first = column.astype(np.intp) * side + row.astype(np.intp)
        self._corners = first + np.array([[0], [1], [side], [side + 1]])
        self._shares = np.stack([(1 - x) * (1 - y), (1 - x) * y, x * (1 - y), x * y])

    def counts(self) -> Floats:
        """How many points are at each mesh node, indexed [x, y]."""
        counts = np.bincount(self._corners.ravel(), self._shares.ravel(), self.side**2)
        return counts.reshape(self.side, self.side).astype(np.float32)

    def sample(self, field: Points) -> Points:
        """The value at each point of a field given at the mesh nodes."""
        return (field.ravel()[self._corners] * self._shares).sum(axis=0)
