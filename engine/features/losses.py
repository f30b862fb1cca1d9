"""The two losses, as functions of the score x·w + b and the target y."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats


class Loss(NamedTuple):
    """``value`` takes arrays. ``slope`` is its derivative in one score: the gradient is slope·x."""

    value: Callable[[Floats, Floats], Floats]
    slope: Callable[[float, float], float]


LOSSES = {
    "logistic": Loss(
        value=lambda score, y: np.logaddexp(0, -y * score),
        # −y / (1 + exp(y·score)) for y = ±1, in a form that cannot overflow.
        slope=lambda score, y: (math.tanh(score / 2) - y) / 2,
    ),
    "squared": Loss(
        value=lambda score, y: (score - y) ** 2 / 2,
        slope=lambda score, y: score - y,
    ),
}


def predicted_class(scores: Floats) -> Floats:
    """+1 for a positive score, otherwise −1."""
    return np.where(scores > 0, 1.0, -1.0)
