"""Stochastic iterative hard thresholding (Nguyen, Needell and Woolf, 2017)."""

import math

from ...arrays import Floats
from ..settings import SPARSITY, STEP_SIZE
from .base import Learner
from .thresholds import keep_largest


class StoIHT(Learner):
    """Step by η/√t against this round's gradient, then keep the s largest weights."""

    name = "sto-iht"
    title = "StoIHT"
    about = "Steps against the newest gradient alone, then keeps the s largest weights."
    formula = (
        r"w \leftarrow w - \tfrac{<step_size>}{\sqrt t} g \text{, on its } <sparsity>"
        r"\text{ largest entries}"
    )
    parameters = (STEP_SIZE, SPARSITY)

    def update(self, gradient: Floats) -> None:
        step = self.settings["step_size"] / math.sqrt(self.rounds)
        moved = self.before = self.weights[:-1] - step * gradient[:-1]
        self.weights[:-1] = keep_largest(moved, self.settings["sparsity"])
        self.weights[-1] -= step * gradient[-1]
