"""The curves of a node run: mistakes against the bound, the running error rate, the slack."""

from collections.abc import Sequence

import numpy as np

from ...data.spec import Run
from ...engine.arrays import Floats
from ...engine.nodes.trace import NodeTrace
from .figures import Figure, Series, curve, figure, level, running_mean
from .palette import ACCENT, EXPECTED, GREY, GUARANTEE, INK, LANES
from .promise import Promise

_TOTAL, _RATE = "Mistakes / n", "Error rate"


def node_charts(
    runs: Sequence[Run], titles: Sequence[str], pinned: Run | None
) -> list[list[Figure]]:
    trace: NodeTrace = runs[0].trace
    n = max(trace.planned, 1)
    guessing = 1 - 1 / runs[0].problem.n_classes
    shares = np.arange(1, n + 1) / n
    totals = [curve("guessing", guessing * shares, GREY, "dot", decimals=None, width=1.5)]
    rates = [level("guessing", guessing, n, GREY, "dot")]
    if pinned:
        totals += _ghosts(pinned.trace)
        rates.append(curve("pinned", running_mean(pinned.trace.mistakes), GREY))
    if len(runs) > 1:
        lanes = list(zip(titles, (run.trace.mistakes for run in runs), LANES, strict=False))
        totals[:0] = [curve(title, np.cumsum(made) / n, *look) for title, made, look in lanes]
        rates[:0] = [curve(title, running_mean(made), *look) for title, made, look in lanes]
        return [[figure(_TOTAL, totals, n)], [figure(_RATE, rates, n, span=(0, 1.02))]]

    losses: list[tuple[str, Floats, str, str]] = [("made", trace.mistakes * 1.0, INK, "solid")]
    if "kappa" in trace.parameters:
        expected = 1 - trace.q[np.arange(trace.rounds), trace.label]
        losses.append(("expected, sampling from q", expected, EXPECTED, "dashdot"))
    promise = Promise.of(runs[0])
    totals[:0] = [
        *(curve(name, np.cumsum(loss) / n, *look) for name, loss, *look in losses),
        *_bounds(trace, promise),
    ]
    rates[:0] = [curve(name, running_mean(loss), *look) for name, loss, *look in losses]
    note = "The level line bounds regret, not mistakes." if trace.regret_total else ""
    if promise:
        note += f" {promise.verdict}"
    rate_note = "Mistakes so far over rounds so far, as the paper plots. The bound divides by n."
    figures = [
        figure(_TOTAL, totals, n, note=note),
        figure(_RATE, rates, n, note=rate_note, span=(0, 1.02)),
    ]
    if trace.slack is not None and trace.parameters["play"] == "guarded":
        note = "Mistakes that the guarantee can spare. Guarded play spends them on its best guess."
        slack = curve("slack", trace.slack, GUARANTEE, decimals=1)
        figures.append(figure("Slack", [slack], n, note=note))
    return [figures]


def _bounds(trace: NodeTrace, promise: Promise | None) -> list[Series]:
    if trace.regret_total is None:
        return []
    n = max(trace.planned, 1)
    squared = "D²" if trace.parameters["gradient_bound"] == "tight" else "2"
    name = f"{'≈ ' if trace.solver == 'local' else ''}√({squared}·trace M)/n"
    bounds = [level(name, trace.regret_total / n, n, ACCENT, "dash")]
    if promise and promise.certificate and promise.comparator:
        whole = (trace.regret_total + promise.certificate.comparator) / n
        name = "guarantee, were it guarded" if promise.greedy else "guarantee"
        bounds.append(curve(name, whole, GUARANTEE, width=3.5))
    return bounds


def _ghosts(trace: NodeTrace) -> list[Series]:
    n = max(trace.planned, 1)
    ghosts = [curve("pinned", np.cumsum(trace.mistakes) / n, GREY)]
    if trace.regret_total is not None:
        ghosts.append(level("pinned bound", trace.regret_total / n, n, GREY, "dash"))
    return ghosts
