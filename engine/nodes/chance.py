"""A run's random numbers: one stream for each purpose, so that no setting disturbs another."""

from typing import Literal, get_args

import numpy as np

Purpose = Literal["order", "noise", "prediction"]


def generator(seed: int, purpose: Purpose) -> np.random.Generator:
    return np.random.default_rng([seed, get_args(Purpose).index(purpose)])
