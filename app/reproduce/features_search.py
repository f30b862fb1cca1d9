"""Choosing a feature learner's parameters on validation samples. Test samples play no part."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from statistics import fmean
from typing import Any

from ...engine.features import FEATURES, evaluate, run_features
from ...engine.features.problem import FeatureProblem

Ladders = Mapping[str, Sequence[Any]]


def _decades(low: int, high: int, per_decade: int) -> tuple[float, ...]:
    steps = range(low * per_decade, high * per_decade + 1)
    return tuple(float(f"{10 ** (step / per_decade):.2g}") for step in steps)


# The values that a search may take: the poster's ranges, or wider.
LADDERS: Ladders = {
    "sparsity": (5, 8, 12, 16, 20, 23, 26, 30, 35, 40, 46, 52, 60, 70, 80, 90, 100, 115, 130, 150),
    "l1": (0.0, *_decades(-4, 1, 10)),
    "group_penalty": (0.0, *_decades(-4, 1, 10)),
    "gamma": _decades(0, 4, 5),
    "step_size": _decades(-5, 4, 5),
    "rho": (0.0, *_decades(-3, 0, 3)),
    "delta": _decades(-2, 3, 2),
}
# A smaller gain than this is taken for noise.
WORTHWHILE = 0.001


def validation_score(problem: FeatureProblem, method: str, settings: Mapping[str, Any]) -> float:
    """The mean of accuracy and AUC, or for a regression a tenth for each decade of error."""
    trace = run_features(problem, method, record=False, **settings)
    if trace.stopped:
        return -math.inf
    metrics = evaluate(problem, trace, "validation")
    if metrics["error"] is not None:
        return -math.log10(metrics["error"]) / 10
    return fmean(metrics[name] or 0 for name in ("accuracy", "auc"))


def search(
    pilots: Sequence[FeatureProblem],
    method: str,
    start: Mapping[str, Any],
    *,
    ladders: Ladders = LADDERS,
    strides: Sequence[int] = (3, 1),
) -> dict[str, Any]:
    """The settings with the best mean validation score that a pattern search finds.

    From ``start``, and the first pilot's defaults, each parameter in turn climbs its ladder
    while that pays, with ever shorter strides. Settings that have no ladder stay as given.
    """
    declared = FEATURES.parameters(pilots[0], method, start)
    first = {parameter.name: parameter.default for parameter in declared} | dict(start)
    names = [name for name in ladders if name in first]

    def settings(rungs: tuple[int, ...]) -> dict[str, Any]:
        return {**start, **{name: ladders[name][at] for name, at in zip(names, rungs, strict=True)}}

    @cache
    def score(rungs: tuple[int, ...]) -> float:
        return fmean(validation_score(pilot, method, settings(rungs)) for pilot in pilots)

    def climb(rungs: tuple[int, ...], axis: int, stride: int) -> tuple[int, ...]:
        while True:
            at = min(max(rungs[axis] + stride, 0), len(ladders[names[axis]]) - 1)
            moved = (*rungs[:axis], at, *rungs[axis + 1 :])
            if score(moved) <= score(rungs) + WORTHWHILE:
                return rungs
            rungs = moved

    best = tuple(_nearest(ladders[name], first[name]) for name in names)
    for stride in strides:
        before = None
        while best != before:
            before = best
            for axis in range(len(names)):
                best = max(climb(best, axis, stride), climb(best, axis, -stride), key=score)
    return settings(best)


def _nearest(ladder: Sequence[Any], value: Any) -> int:
    return min(range(len(ladder)), key=lambda at: abs(ladder[at] - value))
