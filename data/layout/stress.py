"""Layouts of small components, in which distance on the page follows distance in the graph."""

import numpy as np

from ...engine.arrays import Floats
from .mesh import Points, jitter

STEPS = 120


def stress_layouts(weights: Floats) -> Points:
    """Centred points (count, size) for connected graphs of one size, given as (count, size, size).

    This is stress majorisation (Gansner, Koren and North 2004), started from classical scaling.
    """
    wanted = _distances(weights)
    points = _classical_scaling(wanted) + 0.05 * jitter(weights.shape[1])
    pair_weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    pair_weights /= pair_weights.sum(axis=2, keepdims=True)
    for _ in range(STEPS):
        gaps = points[:, :, None] - points[:, None, :]
        proposals = points[:, None, :] + gaps * (wanted / np.abs(gaps).clip(1e-9))
        points = (points + (pair_weights * proposals).sum(axis=2)) / 2
    return points - points.mean(axis=1, keepdims=True)


def _distances(weights: Floats) -> Floats:
    """Shortest paths. The heaviest edge has length 1, a light one 2, and a negative one 3 to 4."""
    strength = weights / np.abs(weights).max(axis=(1, 2), keepdims=True)
    lengths = np.select([weights > 0, weights < 0], [2 - strength, 3 - strength], np.inf)
    distances = np.where(np.eye(weights.shape[1], dtype=bool), 0, lengths)
    for via in range(weights.shape[1]):
        distances = np.minimum(distances, distances[:, :, via, None] + distances[:, None, via, :])
    return np.where(weights < 0, lengths, distances)


def _classical_scaling(distances: Floats) -> Points:
    products = -(distances**2) / 2
    products -= products.mean(axis=1, keepdims=True)
    products -= products.mean(axis=2, keepdims=True)
    values, vectors = np.linalg.eigh(products)
    axes = vectors[:, :, -2:] * np.sqrt(values[:, None, -2:].clip(0))
    return axes[..., 1] + 1j * axes[..., 0]
