"""The curves of a node run: mistakes against the bound, the running error rate, the slack."""

from collections.abc import Sequence

import numpy as np

from ...data.spec import NodeRun
from ...engine.arrays import Floats, running_mean
from ...engine.nodes.trace import NodeTrace
from ..scene.figures import Figure, Series, curve, figure, level
from ..scene.palette import ACCENT, EXPECTED, GREY, GUARANTEE, INK, LANES
from ..scene.reports import claim_of, diagnostic_figures
from .bound import BoundSummary

_RATE = "Error rate"
_REGRET_NOTE = "The level line bounds regret, not mistakes."
_RATE_NOTE = "Mistakes so far over rounds so far, as the paper plots. The bound divides by n."
_SLACK_NOTE = "Mistakes that the guarantee can spare. Guarded play spends them on its best guess."


def node_charts(
    runs: Sequence[NodeRun], titles: Sequence[str], pinned: NodeRun | None
) -> list[list[Figure]]:
    n = _rounds(runs[0].trace)
    guessing = 1 - 1 / runs[0].problem.n_classes
    diagonal = guessing * np.arange(1, n + 1) / n
    racing = len(runs) > 1
    totals = [] if racing else [curve("guessing", diagonal, GREY, "dot", decimals=None, width=1.5)]
    rates = [level("guessing", guessing, n, GREY, "dot")]
    if pinned:
        earlier = pinned.trace
        totals.append(curve("pinned", np.cumsum(earlier.mistakes) / n, GREY))
        rates.append(curve("pinned", running_mean(earlier.mistakes), GREY))
        if earlier.regret_total is not None:
            totals.append(level("pinned bound", earlier.regret_total / n, n, GREY, "dash"))
    return _race(runs, titles, totals, rates) if racing else [_alone(runs[0], totals, rates)]


def _alone(run: NodeRun, totals: list[Series], rates: list[Series]) -> list[Figure]:
    trace = run.trace
    n, bound = _rounds(trace), BoundSummary.of(run)
    losses: list[tuple[str, Floats, str, str]] = [("made", trace.mistakes * 1.0, INK, "solid")]
    if "smoothness" in run.spec.learner.offers:
        losses.append(("expected, sampling from q", 1 - trace.q_true, EXPECTED, "dashdot"))
    own = [curve(name, np.cumsum(loss) / n, color, dash) for name, loss, color, dash in losses]
    note = ""
    if trace.regret_total is not None:
        squared = "D²" if trace.parameters["gradient_bound"] == "tight" else "2"
        name = f"{'≈ ' if trace.solver == 'local' else ''}√({squared}·trace M)/n"
        own.append(level(name, trace.regret_total / n, n, ACCENT, "dash"))
        note = f"{_REGRET_NOTE} {bound.verdict if bound else ''}"
    if bound and bound.comparator:
        name = "guarantee, were it guarded" if bound.greedy else "guarantee"
        own.append(curve(name, _guarantee(bound, n), GUARANTEE, width=3.5))
    if trace.report and trace.report.mistake_bound is not None:
        own.append(level("its own bound", trace.report.mistake_bound / n, n, ACCENT, "dash"))
        note = claim_of(run) or ""
    running = [curve(name, running_mean(loss), color, dash) for name, loss, color, dash in losses]
    figures = [
        figure(f"Mistakes / {n:,}", own + totals, n, note=note),
        figure(_RATE, running + rates, n, note=_RATE_NOTE, span=(0, 1.02)),
    ]
    if trace.slack is not None and trace.parameters["play"] == "guarded":
        slack = curve("slack", trace.slack, GUARANTEE, decimals=1)
        figures.append(figure("Slack", [slack], n, note=_SLACK_NOTE))
    return figures + diagnostic_figures(run)


def _race(
    runs: Sequence[NodeRun], titles: Sequence[str], totals: list[Series], rates: list[Series]
) -> list[list[Figure]]:
    n = _rounds(runs[0].trace)
    made, running, expected, kappas = [], [], [], set()
    worst = max(run.trace.mistakes.sum() for run in runs) / n
    for run, title, (color, dash) in zip(runs, titles, LANES, strict=False):
        trace, bound = run.trace, BoundSummary.of(run)
        made.append(curve(title, np.cumsum(trace.mistakes) / n, color, dash))
        running.append(curve(title, running_mean(trace.mistakes), color, dash))
        # A guarantee far above every curve would only squash them.
        if bound and not bound.greedy and (bound.total or np.inf) < 2 * worst:
            made.append(curve("its guarantee", _guarantee(bound, n), color, dash, width=1))
        if trace.regret_total is not None:
            kappas.add(trace.parameters["kappa"])
            expected.append(curve(title, np.cumsum(1 - trace.q_true) / n, color, dash))
            expected.append(
                level(f"regret bound, {title}", trace.regret_total / n, n, color, dash, 1)
            )
    second = [figure(_RATE, running + rates, n, span=(0, 1.02))]
    if expected:
        second.insert(0 if len(kappas) > 1 else 1, figure("Expected from q", expected, n))
    return [[figure(f"Mistakes / {n:,}", made + totals, n)], second]


def _rounds(trace: NodeTrace) -> int:
    return max(trace.planned, 1)


def _guarantee(bound: BoundSummary, n: int) -> Floats:
    """Theorem 6 holds after every round, with the certificate's differences so far."""
    assert bound.certificate is not None
    return bound.regret + bound.certificate.comparator / n
