"""Sets of classes that hold the truth at a chosen rate. A set keeps the classes above a cut."""

import math

import numpy as np

from ..arrays import Floats, Ints
from ..compiled import kernel

_FIRST_CUT = 0.5


def step_size(planned: int) -> float:
    """η. A longer run can afford smaller steps, which keep its sets smaller."""
    return min(1.5 / math.sqrt(max(planned, 1)), 0.5)


def adaptive_cuts(true_probabilities: Floats, coverage: float, step: float) -> Floats:
    """Each round's cut, by adaptive conformal inference (Gibbs and Candès, NeurIPS 2021).

    A miss lowers the next cut by η·coverage, and a hit raises it by η·(1 − coverage).

    >>> adaptive_cuts(np.array([0.8, 0.1, 0.6]), coverage=0.9, step=0.1).round(2)
    array([0.5 , 0.51, 0.42])
    """
    cuts = np.empty(len(true_probabilities))
    _adapt(np.ascontiguousarray(true_probabilities), float(coverage), step, cuts)
    return cuts


def coverage_bound(rounds: Ints | int, step: float) -> Floats:
    """How far the share covered can be from its target after ``rounds``, on any sequence.

    A cut of 0 or less cannot miss and one above 1 cannot hit, so the cut stays within ½ + η of
    where it began. And it has moved by exactly η·rounds·(share covered − target).
    """
    return (_FIRST_CUT + step) / (step * np.asarray(rounds))


def split_cut(conformity: Ints, coverage: float) -> int:
    """The least conformity that split conformal prediction keeps. Too few held-out nodes give 0.

    >>> split_cut(np.arange(1, 20), 0.9), split_cut(np.array([7, 8]), 0.9)
    (2, 0)
    """
    rank = math.floor((1 - coverage) * (len(conformity) + 1) + 1e-9)
    return int(np.sort(conformity)[rank - 1]) if rank else 0


@kernel
def _adapt(true_probabilities: Floats, coverage: float, step: float, cuts: Floats) -> None:
    cut = _FIRST_CUT
    for t in range(len(cuts)):
        cuts[t] = cut
        cut += step * ((true_probabilities[t] >= cut) - coverage)
