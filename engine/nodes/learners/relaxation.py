"""The relaxation forecaster: Algorithm 1 of Rakhlin and Sridharan (AISTATS 2017)."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats
from ...compiled import inner, kernel
from ...parameters import Choice, Number
from ..laplacian import LAPLACIAN
from ..laplacian import laplacian as laplacian_of
from ..learner import Learner
from ..rounds import Rounds, predict_and_reveal
from ..simplex import greedy, tie_line, water_fill
from ..solvers import exact, local
from ..solvers.choice import Solver, read, read_all, start_solver, write
from ..trace import NodeTrace
from ..units import KAPPA

PLAY = Choice(
    name="play",
    label="Play",
    help="Sampling from q is the paper's rule. Greedy takes the best score and has no guarantee. "
    "Guarded is greedy whenever the slack that it has earned can pay for a mistake.",
    default="guarded",
    options={"guarded": "Guarded", "sample": "Sample", "greedy": "Greedy"},
)
GRADIENT_BOUND = Choice(
    name="gradient_bound",
    label="Gradient bound",
    help="The paper takes D² = 2. The tight value, 2(1 − 1/k)², is also valid and gives a "
    "smaller regret bound.",
    default="paper",
    options={"paper": "Paper", "tight": "Tight"},
    advanced=True,
)
SOLVER = Choice(
    name="solver",
    label="Solver",
    help="Exact factorises the Laplacian. Local spreads each label only as far as it matters, "
    "and its bound is an estimate. Auto takes the exact one unless that would be slow.",
    default="auto",
    options={"auto": "Auto", "exact": "Exact", "local": "Local"},
    advanced=True,
)
TOLERANCE = Number(
    name="tolerance",
    label="Local tolerance",
    help="How much of a label's pull the local solver may leave unspread at a node. Smaller is "
    "closer to exact, and slower.",
    default=0.1,
    low=1e-12,
    high=1,
    span=(1e-3, 1),
    log=True,
    advanced=True,
)

_SAMPLE, _GREEDY, _GUARDED = range(3)
_PLAYS = {"sample": _SAMPLE, "greedy": _GREEDY, "guarded": _GUARDED}


class Ledger(NamedTuple):
    """The run's accounts. The solver keeps the rest of the state, M·G / ``scale``.

    Attributes
    ----------
    diagonal : (n,), scale, bound, regret
        M_uu, 2κ, D² and R₀ = √(D²·trace M).
    totals : (3,)
        A, T, and the credit Σ(p(y) − q(y) − ∇·ψ).
    gradient : (n, k), slack, energy : (n,)
        By round: ∇, the slack before it, and A after it.
    """

    diagonal: Floats
    scale: float
    bound: float
    regret: float
    play: int
    totals: Floats
    gradient: Floats
    slack: Floats
    energy: Floats


@kernel
def _algorithm_1(
    solver: Solver, ledger: Ledger, rounds: Rounds, start: int, stop: int, done: int
) -> None:
    """Play rows ``start`` to ``stop``, after ``done`` earlier rounds.

    In the paper's symbols ``energy`` is A, ``remaining_trace`` T, ``radius`` R and ``scores`` ψ.
    """
    energy, remaining_trace, credit = ledger.totals[0], ledger.totals[1], ledger.totals[2]
    for t in range(start, stop):
        node, scores, q, played = rounds.node[t], rounds.scores[t], rounds.q[t], rounds.played[t]
        gradient = ledger.gradient[done]
        radius = radius_of(energy, remaining_trace, ledger.bound)
        slack = ledger.regret - radius + credit

        read(solver, node, scores)  # v = M[u, :] G
        for c in range(len(scores)):
            scores[c] *= -ledger.scale / radius  # ψ = −v / R
        water_fill(scores, q)
        _choose_play(scores, q, slack, ledger.play, played)
        label = predict_and_reveal(rounds, t)

        _surrogate_gradient(scores, q, label, gradient)
        write(solver, node, gradient)  # G[u] = ∇
        for c in range(len(scores)):  # A += 2∇·v + M_uu‖∇‖²
            energy += gradient[c] * (ledger.diagonal[node] * gradient[c] - 2 * radius * scores[c])
            credit -= gradient[c] * scores[c]
        remaining_trace -= ledger.diagonal[node]
        credit += played[label] - q[label]
        ledger.slack[done], ledger.energy[done] = slack, energy
        done += 1
    ledger.totals[0], ledger.totals[1], ledger.totals[2] = energy, remaining_trace, credit


@inner
def radius_of(energy: float, remaining_trace: float, bound: float) -> float:
    """R = √(A + D²·T). The local solver's A is an estimate, and may dip below zero."""
    return math.sqrt(max(max(energy, 0.0) + bound * remaining_trace, 1e-30))


@inner
def _surrogate_gradient(scores: Floats, q: Floats, label: int, gradient: Floats) -> None:
    """Equation (20), with the scaled hinge loss (22) outside the support of q."""
    support = 0
    for share in q:
        support += share > 0
    if q[label] > 0:
        for c in range(len(q)):
            gradient[c] = (q[c] > 0) / support - (c == label)
    else:
        line, rival = tie_line(scores), 0
        while scores[rival] < line:
            rival += 1
        for c in range(len(q)):
            gradient[c] = ((c == rival) - (c == label)) / (1 + 1 / support)


@inner
def _choose_play(scores: Floats, q: Floats, slack: float, play: int, played: Floats) -> None:
    """Move from q towards the best class: not at all, all the way, or as far as slack allows."""
    greedy(scores, played)
    risk = 0.0
    for c in range(len(q)):
        risk = max(risk, q[c] - played[c])
    if play == _SAMPLE or (play == _GUARDED and risk > max(slack, 0.0)):
        boldness = 0.0 if play == _SAMPLE else max(slack, 0.0) / risk
        for c in range(len(q)):
            played[c] = (1 - boldness) * q[c] + boldness * played[c]


@kernel
def _forecast_rows(scores: Floats, slack: float, play: int, q: Floats, played: Floats) -> None:
    for row in range(len(scores)):
        water_fill(scores[row], q[row])
        _choose_play(scores[row], q[row], slack, play, played[row])


class Relaxation(Learner):
    """Online node classification with a surrogate loss and a regret bound.

    Its kernel is M = (L/2κ + I/2n)⁻¹ = 2κ(L + (κ/n)I)⁻¹.

    >>> from roundwise.engine import Graph
    >>> learner = Relaxation(Graph.from_edges([(0, 1), (1, 2), (2, 3)]), 2, kappa=4, play="sample")
    >>> learner.learn_one(0, 1)
    >>> learner.predict_proba_one(1).round(2)
    array([0.32, 0.68])
    """

    name = "relaxation"
    title = "Relaxation"
    about = (
        "Rakhlin and Sridharan's forecaster. It spreads the gradient of each round's loss over "
        "the graph, and its regret against every labelling of smoothness κ is bounded."
    )
    offers = ("beliefs", "explanation", "guarantee", "smoothness")
    parameters = (KAPPA, PLAY, LAPLACIAN, GRADIENT_BOUND, SOLVER, TOLERANCE)

    def _prepare(
        self,
        kappa: float,
        play: str,
        laplacian: str,
        gradient_bound: str,
        solver: str,
        tolerance: float,
    ) -> None:
        n, k = self.graph.n_nodes, self.n_classes
        self.solver, inverse = start_solver(self.graph, laplacian, kappa / n, k, solver, tolerance)
        diagonal = 2 * kappa * inverse
        bound = 2.0 if gradient_bound == "paper" else 2 * (1 - 1 / k) ** 2
        totals = np.array([0, diagonal.sum(), 0])
        regret = math.sqrt(bound * totals[1])
        history = np.zeros((n, k)), np.zeros(n), np.zeros(n)
        self.ledger = Ledger(diagonal, 2 * kappa, bound, regret, _PLAYS[play], totals, *history)
        self._done = 0

    @property
    def radius(self) -> float:
        """R for the next round."""
        energy, remaining_trace, _ = self.ledger.totals
        return radius_of(energy, remaining_trace, self.ledger.bound)

    @property
    def slack(self) -> float:
        """By how many mistakes the run is ahead of its guarantee."""
        return self.ledger.regret - self.radius + self.ledger.totals[2]

    def _plays_greedily(self) -> bool:
        return self.ledger.play == _GREEDY or (self.ledger.play == _GUARDED and self.slack >= 1)

    def _score(self, node: int) -> Floats:
        row = np.empty(self.n_classes)
        read(self.solver, node, row)
        return row * (-self.ledger.scale / self.radius)

    def _score_all(self) -> Floats:
        return read_all(self.solver) * (-self.ledger.scale / self.radius)

    def _score_all_fully(self) -> Floats:
        if not isinstance(self.solver, local.Local) or self.revealed.all():
            return self._score_all()
        shift = self.settings["kappa"] / self.graph.n_nodes
        matrix = laplacian_of(self.graph, self.settings["laplacian"]).shifted(shift)
        return local.solve_all(self.solver, matrix) * (-self.ledger.scale / self.radius)

    def _forecast(self, scores: Floats) -> tuple[Floats, Floats]:
        q, played = np.empty_like(scores), np.empty_like(scores)
        _forecast_rows(scores, self.slack, self.ledger.play, q, played)
        return q, played

    def _play(self, rounds: Rounds, start: int, stop: int) -> int:
        _algorithm_1(self.solver, self.ledger, rounds, start, stop, self._done)
        self._done += stop - start
        return stop

    def catch_up(self, trace: NodeTrace, start: int, stop: int) -> None:
        """With the exact solver, a long stretch of recorded gradients takes one solve."""
        if stop - start < 50 or not isinstance(self.solver, exact.Exact):
            return super().catch_up(trace, start, stop)
        assert trace.gradient is not None
        assert trace.energy is not None
        ledger, span = self.ledger, slice(start, stop)
        nodes, gradient = trace.node[span], trace.gradient[span]
        rows = np.zeros_like(ledger.gradient)
        rows[nodes] = gradient
        exact.write_all(self.solver, rows)
        gain = np.take_along_axis(trace.played[span] - trace.q[span], trace.label[span, None], 1)
        ledger.totals[0] = trace.energy[stop - 1]
        ledger.totals[1] -= ledger.diagonal[nodes].sum()
        ledger.totals[2] += gain.sum() - np.vdot(gradient, trace.scores[span])
        self.revealed[nodes], self._done = True, stop
        return None

    def record(self, rounds: int) -> dict[str, Any]:
        return {
            "gradient": self.ledger.gradient[:rounds],
            "slack": self.ledger.slack[:rounds],
            "energy": self.ledger.energy[:rounds],
            "regret_total": self.ledger.regret,
            "solver": "exact" if isinstance(self.solver, exact.Exact) else "local",
        }
