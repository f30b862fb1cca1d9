"""Turning a fixed set of real samples into a stream."""

import numpy as np

from ...engine.arrays import Ints
from .planting import TRAIN


def shuffled_passes(seed: int, samples: int, rounds: int) -> Ints:
    """The sample of each round: all in one random order, then all in another, and so on."""
    draws = np.random.default_rng([seed, TRAIN, 2]).random((-(-rounds // samples), samples))
    return draws.argsort(axis=1).ravel()[:rounds]
