"""GraphDA's `tree` projection against `pcst`, the strongest baseline, for speed and quality.

    python -m benchmarks.feature_speed [--seeds 10] [--datasets grid-26 kegg] [--paper]

By default it runs ten seeds of grid-26 and one of kegg-relations, in about a minute. `--paper` adds
the paper's own search for λ, which takes a minute or two for each seed on a gene graph.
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
DATASETS = ("grid-26", "kegg-relations", "kegg")
DEFAULT_SEEDS = {"grid-26": 10, "kegg-relations": 1}
REQUIRED_SPEED_UP = 10
# Quality is judged only on this many seeds or more: one seed scatters by more than is allowed.
FEWEST_SEEDS = 10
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


def compare(dataset: str, seeds: int, paper: bool) -> bool:
    """Print one dataset's figures, and say whether they meet the targets."""
    projections = {**PROJECTIONS, **({"paper": ColdPcst} if paper else {})}
    measure(find_dataset(dataset).load(rounds=2), PROJECTIONS["tree"])
    runs = []
    for seed in range(seeds):
        problem = find_dataset(dataset).load(seed=seed)
        runs.append([measure(problem, projection) for projection in projections.values()])
    means = {name: Result(*row) for name, row in zip(projections, np.mean(runs, 0), strict=True)}
    print(f"{dataset}, mean of {seeds} seeds")
    for name, mean in means.items():
        print(f"  {name:6}{mean.seconds:9.3f} s  accuracy {mean.accuracy:.3f}  F1 {mean.f1:.3f}")
    tree, met = means.pop("tree"), True
    for name, other in means.items():
        accuracy, f1 = tree.accuracy - other.accuracy, tree.f1 - other.f1
        print(f"  tree is {other.seconds / tree.seconds:.0f}× as fast as {name}")
        print(f"    accuracy {accuracy:+.3f}, F1 {f1:+.3f}")
        met &= other.seconds / tree.seconds >= REQUIRED_SPEED_UP
        met &= seeds < FEWEST_SEEDS or (accuracy >= -MOST_ACCURACY_LOST and f1 >= -MOST_F1_LOST)
    return met


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int)
    parser.add_argument("--datasets", nargs="+", choices=DATASETS, default=list(DEFAULT_SEEDS))
    parser.add_argument("--paper", action="store_true")
    given = parser.parse_args()
    with threadpool_limits(1):
        met = [
            compare(dataset, given.seeds or DEFAULT_SEEDS.get(dataset, 1), given.paper)
            for dataset in given.datasets
        ]
    sys.exit(0 if all(met) else 1)
