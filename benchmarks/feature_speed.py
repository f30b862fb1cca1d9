"""GraphDA's `tree` projection against the paper's procedure, for speed and for quality.

    python -m benchmarks.feature_speed [--seeds 10] [--datasets grid-26 kegg-relations]

The paper's procedure takes a minute or two for each seed on a gene graph.
"""

import argparse
import sys
from time import process_time
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from roundwise.data.catalog import find_dataset
from roundwise.engine import FeatureProblem
from roundwise.engine.arrays import Floats, Ints
from roundwise.engine.features.evaluation import held_out_metrics, scores
from roundwise.engine.features.learners.graphda import GraphDA
from roundwise.engine.features.projections import PROJECTIONS, Projection
from roundwise.engine.features.projections.pcst import MOST_SOLVES, PcstProjection, size_limit

GAMMA = 50
# The speed-up that is required, and the one that is aimed at.
TARGETS = {"grid-26": (25, 100), "kegg-relations": (120, 500), "kegg": (120, 500)}
MOST_ACCURACY_LOST, MOST_F1_LOST = 0.01, 0.04


class ColdPcst(PcstProjection):
    """The paper's search for λ: from nothing in every step, by doubling and then halving."""

    def search(self, prizes: Floats, size: int, price: float) -> tuple[float, Ints, Ints]:
        # Prizes come in units of the size-th largest, and the search opens at twice that.
        low, high, price = 0.0, None, 2.0
        larger = None
        for _ in range(MOST_SOLVES):
            found = (price, *self.solve(prizes, price))
            if size <= len(found[1]) <= size_limit(size):
                return found
            if len(found[1]) > size:
                low, larger = price, found
            else:
                high = price
            price = 2 * price if high is None else (low + high) / 2
        return larger or found


class Result(NamedTuple):
    seconds: float
    accuracy: float
    f1: float


def measure(problem: FeatureProblem, projection: type[Projection]) -> Result:
    """One run with s the size of the true support, in CPU time."""
    phase = problem.phases[0]
    learner = GraphDA(problem.graph, gamma=GAMMA, sparsity=len(phase.truth))
    began = process_time()
    learner.projection = projection(problem.graph, len(phase.truth))
    for x, y in zip(problem.train.x, problem.train.y.tolist(), strict=True):
        learner.play(x, y)
    seconds = process_time() - began
    support = learner.support.nodes
    f1 = 2 * np.isin(support, phase.truth).sum() / (len(support) + len(phase.truth))
    return Result(
        seconds,
        held_out_metrics(problem, phase.test, scores(phase.test, learner.weights))["accuracy"],
        f1,
    )


def compare(dataset: str, seeds: int) -> bool:
    """Print one dataset's figures, and say whether they meet the targets."""
    projections = {"paper": ColdPcst, **PROJECTIONS}
    measure(find_dataset(dataset).load(rounds=2), PROJECTIONS["tree"])
    runs = []
    for seed in range(seeds):
        problem = find_dataset(dataset).load(seed=seed)
        runs.append([measure(problem, projection) for projection in projections.values()])
    means = {name: Result(*row) for name, row in zip(projections, np.mean(runs, 0), strict=True)}
    print(f"{dataset}, mean of {seeds} seeds")
    for name, mean in means.items():
        print(f"  {name:6}{mean.seconds:9.3f} s  accuracy {mean.accuracy:.3f}  F1 {mean.f1:.3f}")
    paper, tree = means["paper"], means["tree"]
    required, aim = TARGETS[dataset]
    speed_up = paper.seconds / tree.seconds
    print(f"  tree is {speed_up:.0f}× as fast as the paper's (required {required}×, aim {aim}×)")
    print(f"  accuracy {tree.accuracy - paper.accuracy:+.3f} (at least -{MOST_ACCURACY_LOST})")
    print(f"  F1 {tree.f1 - paper.f1:+.3f} (at least -{MOST_F1_LOST}, aim 0)")
    return (
        speed_up >= required
        and tree.accuracy >= paper.accuracy - MOST_ACCURACY_LOST
        and tree.f1 >= paper.f1 - MOST_F1_LOST
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--datasets", nargs="+", choices=TARGETS, default=list(TARGETS))
    arguments = parser.parse_args()
    with threadpool_limits(1):
        met = [compare(dataset, arguments.seeds) for dataset in arguments.datasets]
    sys.exit(0 if all(met) else 1)
