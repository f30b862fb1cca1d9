"""Judging the weights after every round."""

import numpy as np

from ..arrays import Floats, Ints
from ..compiled import compiled
from .evaluation import SupportCounts, support_counts, support_metrics, target_variance, truth_mask
from .problem import FeatureProblem, Phase


class Curves:
    """Collects ``FeatureTrace.curves``, one round at a time."""

    def __init__(self, problem: FeatureProblem) -> None:
        self._problem = problem
        self._phases = {phase.start: phase for phase in problem.phases}
        self._counts = np.zeros((len(SupportCounts._fields), problem.rounds), int)
        self._nonzero = np.zeros(problem.rounds, int)
        self._test = np.zeros(problem.rounds)
        self._enter(self._phases[0])

    def _enter(self, phase: Phase) -> None:
        p, test = self._problem.graph.n_nodes, phase.test
        self._in_truth = truth_mask(self._problem, phase)
        # One row for each feature, so that a sparse iterate reads only what it uses.
        self._columns = np.zeros((p, 0)) if test is None else np.array(test.x.T, float, order="C")
        self._y = np.zeros(0) if test is None else np.array(test.y, float)
        self._variance = 1.0 if test is None else target_variance(self._y)

    def add(self, row: int, nodes: Ints, weights: Floats) -> None:
        """Judge the iterate ``weights`` (p + 1,), whose support is ``nodes``."""
        if row and row in self._phases:
            self._enter(self._phases[row])
        self._nonzero[row], accuracy, error = _judge(
            nodes.astype(np.int32, copy=False), weights, self._columns, self._y
        )
        self._counts[:, row] = support_counts(nodes, self._in_truth)
        self._test[row] = accuracy if self._problem.classes else error / self._variance

    def first(self, rounds: int) -> dict[str, Floats]:
        problem = self._problem
        curves: dict[str, Floats] = {
            "nonzero_ratio": self._nonzero[:rounds] / problem.graph.n_nodes
        }
        if all(phase.test is not None for phase in problem.phases):
            curves["test_accuracy" if problem.classes else "test_error"] = self._test[:rounds]
        if all(phase.truth is not None for phase in problem.phases):
            curves |= support_metrics(SupportCounts(*self._counts[:, :rounds]))
        return curves


@compiled()
def _judge(nodes: Ints, weights: Floats, columns: Floats, y: Floats) -> tuple[int, float, float]:
    """Nonzero weights, and the test samples' accuracy and mean squared error."""
    scores = np.zeros(len(y))
    nonzero = right = 0
    for node in nodes:
        weight = weights[node]
        nonzero += weight != 0
        for sample in range(len(y)):
            scores[sample] += weight * columns[node, sample]
    error = 0.0
    for sample in range(len(y)):
        score = scores[sample] + weights[-1]
        right += (score > 0) == (y[sample] > 0)
        error += (score - y[sample]) ** 2
    return nonzero, right / max(len(y), 1), error / max(len(y), 1)
