"""Means over seeds, with Student's 95% intervals."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from ...engine.arrays import Floats


class Interval(NamedTuple):
    """``mean`` ± ``margin``, of ``size`` values. Too few values give NaN."""

    mean: Any
    margin: Any
    size: Any


def interval(values: Sequence[float | None] | Floats) -> Interval:
    """The mean along the first axis, and half the width of its 95% interval. NaNs are left out.

    >>> mean, margin, size = interval([1, 2, 3, None])
    >>> float(mean), round(float(margin), 3), int(size)
    (2.0, 2.484, 3)
    """
    table = np.asarray(values, dtype=float)
    size = np.sum(~np.isnan(table), axis=0)
    with np.errstate(all="ignore"):
        mean = np.nansum(table, axis=0) / size
        variance = np.nansum((table - mean) ** 2, axis=0) / (size - 1)
        return Interval(mean, stdtrit(size - 1, 0.975) * np.sqrt(variance / size), size)
