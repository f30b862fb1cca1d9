"""Samples as they were measured, before anything has been learned from them."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .problem import Samples

_BLOCK = 2**20


@dataclass(frozen=True, eq=False)
class SamplePool:
    """Features ``x`` (m, p), in which NaN is a missing value, and targets ``y`` (m,).

    ``scale_features`` and ``scale_target`` say what :meth:`prepared` standardises. With
    ``one_scale`` the features share one deviation, as pixels should.
    """

    x: Floats
    y: Floats
    scale_features: bool = False
    scale_target: bool = False
    one_scale: bool = False

    def prepared(self, training: Ints) -> Samples:
        """Every sample, filled and scaled by what the rows ``training`` alone show.

        A missing value becomes its feature's mean. A constant feature is only centred.

        >>> x = np.array([[1.0], [3.0], [np.nan], [100.0]])
        >>> SamplePool(x, np.ones(4), scale_features=True).prepared(np.arange(2)).x.ravel().tolist()
        [-1.0, 1.0, 0.0, 98.0]
        """
        rows, columns = len(self.y), self.x.shape[1]
        x = np.empty((rows, columns), np.float32)
        # A few columns at a time, so that no further copy of a large table is held.
        step = columns if self.one_scale else max(_BLOCK // rows, 1)
        for start in range(0, columns, step):
            part = slice(start, start + step)
            x[:, part] = _prepared(self.x[:, part], training, self.scale_features, self.one_scale)
        y = _prepared(self.y[:, None], training, self.scale_target)[:, 0]
        return Samples(x, y)


def _prepared(values: Floats, training: Ints, scale: bool, one_scale: bool = False) -> Floats:
    missing = np.isnan(values)
    if missing.any():
        totals = np.nansum(values[training], axis=0, dtype=float)
        means = totals / np.maximum(np.sum(~missing[training], axis=0), 1)
        values = np.where(missing, means.astype(values.dtype), values)
    if not scale:
        return values
    mean = values[training].mean(axis=0, dtype=float)
    centred = values - mean
    seen = centred[training]
    deviation = np.sqrt(np.einsum("ij,ij->j", seen, seen) / len(seen))
    if one_scale:
        return centred / (np.sqrt(np.mean(deviation**2)) or 1)
    # What rounding leaves of a constant feature must not be blown up.
    centred /= np.where(np.ptp(seen, axis=0) > 0, deviation, 1)
    return centred
