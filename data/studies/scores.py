"""A run's metrics, on two parts of the data: one to choose on, and another to report."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...engine.arrays import Ints
from ...engine.features.evaluation import area_under_roc, evaluate, target_variance
from ...engine.features.problem import FeatureProblem
from ...engine.features.trace import FeatureTrace
from ...engine.nodes.problem import NodeProblem
from ...engine.nodes.trace import NodeTrace
from ..dataset import Problem, feature_problem, node_problem
from ..spec import Run

Metrics = dict[str, Any]

TITLES = {
    "validation_accuracy": "Validation accuracy",
    "validation_error": "Validation error",
    "first_pass_accuracy": "Accuracy, first pass",
    "first_pass_error": "Error, first pass",
    "earlier_accuracy": "Accuracy, earlier rounds",
    "earlier_error": "Error, earlier rounds",
    "later_accuracy": "Accuracy, later rounds",
    "later_error": "Error, later rounds",
    "test_accuracy": "Test accuracy",
    "test_error": "Test error",
    "test_auc": "Test AUC",
    "accuracy": "Accuracy",
    "error": "Error",
    "expected_error": "Expected error",
    "regret_bound": "Regret bound",
    "support_f1": "Support F1",
    "nonzero_ratio": "Nonzero ratio",
    "seconds": "Seconds",
}


@dataclass(frozen=True)
class Part:
    """Some of the data: the name of the metric measured on it, and the part in words."""

    metric: str
    words: str


@dataclass(frozen=True)
class EvaluationSplit:
    """What a choice is made on and what is then reported. Nothing reported affects the first.

    ``measure`` is ``accuracy``, or for a regression ``error``: the mean squared error over the
    targets' variance.
    """

    measure: str
    choosing: Part
    reported: Part


def evaluation_split(problem: Problem) -> EvaluationSplit:
    """Validation and test samples where there are both; rounds stand in for what is missing.

    >>> from roundwise.data import Spec
    >>> split = evaluation_split(Spec("karate").problem())
    >>> split.choosing.words, split.reported.words
    ('rounds 1 to 17', 'rounds 18 to 34')
    """
    measure = "accuracy" if problem.classes else "error"

    def part(name: str, words: str) -> Part:
        return Part(f"{name}_{measure}", words)

    def span(name: str, rounds: Ints) -> Part:
        words = f"rounds {rounds[0] + 1:,} to {rounds[-1] + 1:,}" if len(rounds) else "no rounds"
        return part(name, words)

    phase = problem.phase_at(problem.rounds) if isinstance(problem, FeatureProblem) else None
    # The final weights have learned from the later rounds, so their validation metric may not
    # choose a run that is then reported on those rounds.
    if phase is None or phase.test is None:
        earlier, later = _halves(problem)
        return EvaluationSplit(measure, span("earlier", earlier), span("later", later))
    test = part("test", f"{len(phase.test.y):,} test samples")
    if phase.validation is None:
        return EvaluationSplit(measure, span("first_pass", _first_sights(problem)), test)
    validation = part("validation", f"{len(phase.validation.y):,} validation samples")
    return EvaluationSplit(measure, validation, test)


def metrics_of(run: Run) -> Metrics:
    """The metrics of a finished run, as JSON values. Those that it cannot give are left out.

    ``tie_break`` is a finer metric on the part that is chosen on; more is better.
    """
    if isinstance(run.trace, NodeTrace):
        metrics = _node_metrics(node_problem(run.problem), run.trace)
    else:
        metrics = _feature_metrics(feature_problem(run.problem), run.trace)
    metrics["seconds"] = run.trace.seconds
    known = {
        name: float(value)
        for name, value in metrics.items()
        if value is not None and math.isfinite(value)
    }
    return known | ({"stopped": run.trace.stopped} if run.trace.stopped else {})


def _first_sights(problem: Problem) -> Ints:
    """The rounds, from 0, that show something new. A sample seen before tests nothing."""
    if isinstance(problem, NodeProblem):
        return np.arange(len(problem.labelled))
    return np.sort(np.unique(problem.rows, return_index=True)[1])


def _halves(problem: Problem) -> tuple[Ints, Ints]:
    rounds = _first_sights(problem)
    return rounds[: len(rounds) // 2], rounds[len(rounds) // 2 :]


def _played(trace: NodeTrace | FeatureTrace, rounds: Ints) -> bool:
    return len(rounds) > 0 and rounds[-1] < trace.rounds


def _node_metrics(problem: NodeProblem, trace: NodeTrace) -> Metrics:
    right, (earlier, later) = ~trace.mistakes, _halves(problem)
    metrics = {}
    if _played(trace, earlier):
        metrics["earlier_accuracy"] = right[earlier].mean()
        metrics["tie_break"] = trace.q_true[earlier].mean()
    if _played(trace, later):
        metrics["later_accuracy"] = right[later].mean()
        metrics["accuracy"] = right.mean()
        metrics["expected_error"] = 1 - trace.q_true.mean()
        metrics["regret_bound"] = trace.rate(trace.regret_total)
    return metrics


def _feature_metrics(problem: FeatureProblem, trace: FeatureTrace) -> Metrics:
    split, metrics = evaluation_split(problem), {}
    measure, choosing = split.measure, split.choosing.metric
    iterate = "averaged_" if trace.averaged else ""

    def online(rounds: Ints) -> tuple[Any, Any]:
        """The measure of the predictions made in these rounds, and their AUC."""
        if not _played(trace, rounds):
            return None, None
        margin, target = trace.margin[rounds], trace.target[rounds]
        if problem.classes is None:
            return np.mean((margin - target) ** 2) / target_variance(target), None
        return np.mean(~trace.mistakes[rounds]), area_under_roc(margin, target)

    if choosing.startswith("earlier"):
        earlier, later = _halves(problem)
        metrics[choosing], metrics["tie_break"] = online(earlier)
        metrics[split.reported.metric], _ = online(later)
    if trace.stopped:
        return metrics
    if choosing.startswith("first_pass"):
        metrics[choosing], metrics["tie_break"] = online(_first_sights(problem))
    elif choosing.startswith("validation"):
        held = evaluate(problem, trace, "validation")
        metrics[choosing], metrics["tie_break"] = held[iterate + measure], held[iterate + "auc"]
    test = evaluate(problem, trace)
    metrics |= {f"test_{name}": test[iterate + name] for name in (measure, "auc")}
    metrics["nonzero_ratio"] = test[iterate + "nonzero_ratio"]
    return metrics | {"support_f1": test["support_f1"]}
