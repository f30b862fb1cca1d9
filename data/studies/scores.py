"""A run's figures, on two parts of the data: one to choose on, and another to report."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...engine.arrays import Ints
from ...engine.features.evaluation import area_under_roc, evaluate, target_variance
from ...engine.features.losses import predicted_class
from ...engine.features.problem import FeatureProblem
from ...engine.features.trace import FeatureTrace
from ...engine.nodes.problem import NodeProblem
from ...engine.nodes.trace import NodeTrace
from ..dataset import Problem
from ..spec import Run

Figures = dict[str, Any]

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
    """Some of the data: the name of the figure measured on it, and the part in words."""

    figure: str
    words: str


@dataclass(frozen=True)
class Yardstick:
    """What a choice is made on and what is then reported. Nothing reported affects the first.

    ``measure`` is ``accuracy``, or for a regression ``error``: the mean squared error over the
    targets' variance.
    """

    measure: str
    choosing: Part
    reported: Part


def yardstick_of(problem: Problem) -> Yardstick:
    """Validation and test samples where there are both; rounds stand in for what is missing.

    >>> from roundwise.data import Spec
    >>> yardstick = yardstick_of(Spec("karate").problem())
    >>> yardstick.choosing.words, yardstick.reported.words
    ('rounds 1 to 17', 'rounds 18 to 34')
    """
    measure = "accuracy" if problem.classes else "error"

    def part(name: str, words: str) -> Part:
        return Part(f"{name}_{measure}", words)

    def span(name: str, rounds: Ints) -> Part:
        words = f"rounds {rounds[0] + 1:,} to {rounds[-1] + 1:,}" if len(rounds) else "no rounds"
        return part(name, words)

    phase = problem.phase_at(problem.rounds) if isinstance(problem, FeatureProblem) else None
    # The final weights have learned from the later rounds, so their validation figure may not
    # choose a run that is then reported on those rounds.
    if phase is None or phase.test is None:
        earlier, later = _halves(problem)
        return Yardstick(measure, span("earlier", earlier), span("later", later))
    test = part("test", f"{len(phase.test.y):,} test samples")
    if phase.validation is None:
        return Yardstick(measure, span("first_pass", _first_sights(problem)), test)
    validation = part("validation", f"{len(phase.validation.y):,} validation samples")
    return Yardstick(measure, validation, test)


def figures_of(run: Run) -> Figures:
    """The figures of a finished run, as JSON values. Those that it cannot give are left out.

    ``tie_break`` is a finer figure on the part that is chosen on; more is better.
    """
    measure = _node_figures if run.spec.dataset.task == "nodes" else _feature_figures
    figures = measure(run.problem, run.trace) | {"seconds": run.trace.seconds}
    known = {
        name: float(value)
        for name, value in figures.items()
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


def _node_figures(problem: NodeProblem, trace: NodeTrace) -> Figures:
    right, (earlier, later) = ~trace.mistakes, _halves(problem)
    figures = {}
    if _played(trace, earlier):
        figures["earlier_accuracy"] = right[earlier].mean()
        figures["tie_break"] = trace.q_true[earlier].mean()
    if _played(trace, later):
        figures["later_accuracy"] = right[later].mean()
        figures["accuracy"] = right.mean()
        figures["expected_error"] = 1 - trace.q_true.mean()
        figures["regret_bound"] = trace.rate(trace.regret_total)
    return figures


def _feature_figures(problem: FeatureProblem, trace: FeatureTrace) -> Figures:
    yardstick, figures = yardstick_of(problem), {}
    measure, choosing = yardstick.measure, yardstick.choosing.figure
    iterate = "averaged_" if trace.averaged else ""

    def online(rounds: Ints) -> tuple[Any, Any]:
        """The measure of the predictions made in these rounds, and their AUC."""
        if not _played(trace, rounds):
            return None, None
        margin, target = trace.margin[rounds], trace.target[rounds]
        if problem.classes is None:
            return np.mean((margin - target) ** 2) / target_variance(target), None
        return np.mean(predicted_class(margin) == target), area_under_roc(margin, target)

    if choosing.startswith("earlier"):
        earlier, later = _halves(problem)
        figures[choosing], figures["tie_break"] = online(earlier)
        figures[yardstick.reported.figure], _ = online(later)
    if trace.stopped:
        return figures
    if choosing.startswith("first_pass"):
        figures[choosing], figures["tie_break"] = online(_first_sights(problem))
    elif choosing.startswith("validation"):
        held = evaluate(problem, trace, "validation")
        figures[choosing], figures["tie_break"] = held[iterate + measure], held[iterate + "auc"]
    test = evaluate(problem, trace)
    figures |= {f"test_{name}": test[iterate + name] for name in (measure, "auc")}
    figures["nonzero_ratio"] = test[iterate + "nonzero_ratio"]
    return figures | {"support_f1": test["support_f1"]}
