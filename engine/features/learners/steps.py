"""How short a step must be for the squared loss to converge."""

import math
from typing import NamedTuple, Self

import numpy as np

from ..problem import FeatureProblem

ROWS_MEASURED = 48


class Spread(NamedTuple):
    """The mean diagonal entry of E[xxᵀ], and the mean square of its other entries.

    The defaults are those of independent, standardised features.
    """

    variance: float = 1.0
    overlap: float = 0.0

    @classmethod
    def of(cls, problem: FeatureProblem) -> Self:
        """An estimate from the features of the first few samples. No target is looked at."""
        x = problem.train.x[:ROWS_MEASURED].astype(float)
        (rows, p), products = x.shape, x @ x.T
        variance = np.trace(products) / x.size
        np.fill_diagonal(products, 0)
        square = np.sum(products**2) / max(rows * (rows - 1), 1)
        overlap = max(square - p * variance**2, 0) / p**2
        if problem.rounds > len(problem.train.y):
            # A sample that comes back meets weights that already lean its way.
            overlap += variance**2 / len(problem.train.y)
        return cls(float(variance), float(overlap))

    def steady_gamma(self, p: int, sparsity: int | None) -> float:
        """A γ, or 1/η, at which the squared loss converges.

        Steps are stable when γ passes the Frobenius norm of E[xxᵀ] over the features in use; the
        1 is the intercept's. The s largest of p noisy entries weigh as s·(1 + 2·ln(p/s)) others.
        """
        s = min(sparsity or p, p)
        used = min(s * (1 + 2 * math.log(p / s)), p)
        return 1.5 * math.sqrt(1 + used * self.variance**2 + used**2 * self.overlap)
