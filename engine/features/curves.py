"""Judging the weights after every round."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..compiled import compiled
from .evaluation import support_metrics, target_variance
from .problem import FeatureProblem, Phase


class Curves:
    """Collects ``FeatureTrace.curves``, one round at a time."""

    def __init__(self, problem: FeatureProblem) -> None:
        self._problem = problem
        self._phases = {phase.start: phase for phase in problem.phases}
        self._selected, self._true, self._nonzero, self._hits = np.zeros((4, problem.rounds), int)
        self._test = np.zeros(problem.rounds)
        self._enter(self._phases[0])

    def _enter(self, phase: Phase) -> None:
        p, test = self._problem.graph.n_nodes, phase.test
        self._in_truth = np.zeros(p, bool)
        if phase.truth is not None:
            self._in_truth[phase.truth] = True
            self._true[phase.start :] = len(phase.truth)
        # One row for each feature, so that a sparse iterate reads only what it uses.
        self._columns = np.zeros((p, 0)) if test is None else np.array(test.x.T, float, order="C")
        self._y = np.zeros(0) if test is None else np.array(test.y, float)
        self._variance = 1.0 if test is None else target_variance(self._y)

    def add(self, row: int, nodes: Ints, weights: Floats) -> None:
        """Judge the iterate ``weights`` (p + 1,), whose support is ``nodes``."""
        if row and row in self._phases:
            self._enter(self._phases[row])
        self._nonzero[row], self._hits[row], accuracy, error = _judge(
            nodes.astype(np.int32, copy=False), weights, self._in_truth, self._columns, self._y
        )
        self._selected[row] = len(nodes)
        self._test[row] = accuracy if self._problem.classes else error / self._variance

    def first(self, rounds: int) -> dict[str, Floats]:
        problem = self._problem
        curves: dict[str, Floats] = {
            "nonzero_ratio": self._nonzero[:rounds] / problem.graph.n_nodes
        }
        if all(phase.test is not None for phase in problem.phases):
            curves["test_accuracy" if problem.classes else "test_error"] = self._test[:rounds]
        if all(phase.truth is not None for phase in problem.phases):
            counts = self._hits[:rounds], self._selected[:rounds], self._true[:rounds]
            curves |= support_metrics(*counts)
        return curves


@compiled()
def _judge(
    nodes: Ints, weights: Floats, in_truth: Bools, columns: Floats, y: Floats
) -> tuple[int, int, float, float]:
    """Nonzero weights, true nodes found, and the test samples' accuracy and mean squared error."""
    scores = np.zeros(len(y))
    nonzero = hits = right = 0
    for node in nodes:
        weight = weights[node]
        nonzero += weight != 0
        hits += 1 if in_truth[node] else 0
        for sample in range(len(y)):
            scores[sample] += weight * columns[node, sample]
    error = 0.0
    for sample in range(len(y)):
        score = scores[sample] + weights[-1]
        right += (score > 0) == (y[sample] > 0)
        error += (score - y[sample]) ** 2
    return nonzero, hits, right / max(len(y), 1), error / max(len(y), 1)
