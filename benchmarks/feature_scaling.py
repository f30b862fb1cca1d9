"""How GraphDA's time per round grows from a 100×100 grid to a 316×316 one.

python -m benchmarks.feature_scaling
"""

import math
import sys
from time import process_time

import numpy as np
from threadpoolctl import threadpool_limits

from roundwise.engine import FeatureProblem, Graph, Samples
from roundwise.engine.features import run_features

SIDES, ROUNDS, REPEATS = (100, 316), 200, 3
# Linear growth is an exponent of 1. The larger grid also outgrows the processor's cache.
STEEPEST = 1.2


def square_on_grid(side: int, square: int) -> FeatureProblem:
    rng = np.random.default_rng(0)
    y = rng.choice([-1.0, 1.0], ROUNDS)
    x = rng.standard_normal((ROUNDS, side, side), np.float32)
    x[:, 10 : 10 + square, 10 : 10 + square] += 0.15 * y[:, None, None]
    return FeatureProblem(Graph.from_grid(side, side), Samples(x.reshape(ROUNDS, -1), y))


def seconds_per_round(problem: FeatureProblem, sparsity: int) -> float:
    began = process_time()
    run_features(problem, gamma=200, sparsity=sparsity, record=False)
    return (process_time() - began) / ROUNDS


def growth(title: str, squares: tuple[int, int]) -> bool:
    """Print the growth with a planted square of these sides, and say whether it is linear."""
    cases = [(square_on_grid(side, k), k * k) for side, k in zip(SIDES, squares, strict=True)]
    small, large = np.min([[seconds_per_round(*case) for case in cases] for _ in range(REPEATS)], 0)
    nodes = (SIDES[1] / SIDES[0]) ** 2
    exponent = math.log(large / small, nodes)
    print(f"{title}: {1e3 * small:.2f} ms, then {1e3 * large:.2f} ms a round")
    print(f"  {large / small:.1f}× the time for {nodes:.1f}× the nodes:", end=" ")
    print(f"exponent {exponent:.2f} (at most {STEEPEST})")
    return exponent <= STEEPEST


if __name__ == "__main__":
    with threadpool_limits(1):
        met = [growth("s = 100", (10, 10)), growth("s = 1% of the nodes", (10, 32))]
    sys.exit(0 if all(met) else 1)
