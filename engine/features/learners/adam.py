"""Adam (Kingma and Ba, 2014)."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ..settings import STEP_SIZE
from .base import Learner

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8


class Adam(Learner):
    """Step against the gradient's moving mean, over the root of its moving square."""

    name = "adam"
    title = "Adam"
    about = "The usual optimiser of deep learning. It uses every feature and selects none."
    formula = r"w \leftarrow w - <step_size> \cdot \hat m / (\sqrt{\hat v} + \epsilon)"
    parameters = (replace(STEP_SIZE, default=0.001),)

    @classmethod
    def steady(cls, gamma: float) -> Mapping[str, float]:
        # Adam's steps do not shorten with √t, so they must be short from the start.
        return {"step_size": 0.05 / gamma}

    def start(self) -> None:
        self.mean = np.zeros_like(self.weights)
        self.square = np.zeros_like(self.weights)

    def update(self, gradient: Floats) -> None:
        self.mean += (1 - BETA1) * (gradient - self.mean)
        self.square += (1 - BETA2) * (gradient * gradient - self.square)
        step = self.settings["step_size"] / (1 - BETA1**self.rounds)
        spread = np.sqrt(self.square / (1 - BETA2**self.rounds))
        self.weights -= step * self.mean / (spread + EPSILON)
