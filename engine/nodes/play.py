"""From the relaxation's q to the distribution played, and the accounts that keep guarded play safe.

The slack is by how many mistakes a run is ahead of its guarantee: R₀ − R + credit, where the credit
is Σ(p(y) − q(y) − ∇·ψ) over the rounds so far. Guarded play never risks more than the slack.
"""

import math

from ..arrays import Floats
from ..compiled import inner
from ..parameters import Choice
from .rounds import Rounds
from .simplex import greedy

PLAY = Choice(
    name="play",
    label="Strategy",
    help="How the forecast q becomes a guess. Sample draws from q, as the paper does. Greedy takes "
    "the best score and has no guarantee. Guarded is greedy whenever the guarantee can spare a "
    "mistake.",
    default="guarded",
    options={"guarded": "Guarded", "sample": "Sample", "greedy": "Greedy"},
    advanced=True,
)

SAMPLE, GREEDY, GUARDED = range(3)
PLAYS = {"sample": SAMPLE, "greedy": GREEDY, "guarded": GUARDED}


@inner
def allowed_risk(play: int, slack: float) -> float:
    """How much less probability than q the next round may give to its label."""
    if play == GUARDED:
        return max(slack, 0.0)
    return math.inf if play == GREEDY else 0.0


@inner
def lean_to_best(scores: Floats, q: Floats, allowed: float, played: Floats) -> None:
    """Set ``played`` to q, moved towards the best class as far as the ``allowed`` risk permits."""
    greedy(scores, played)
    risk = 0.0
    for c in range(len(q)):
        risk = max(risk, q[c] - played[c])
    if risk > allowed:
        share = allowed / risk
        for c in range(len(q)):
            played[c] = (1 - share) * q[c] + share * played[c]


@inner
def credit_earned(rounds: Rounds, t: int, gradient: Floats) -> float:
    """p(y) − q(y) − ∇·ψ of round t."""
    credit = rounds.played[t, rounds.label[t]] - rounds.q[t, rounds.label[t]]
    for c in range(len(gradient)):
        credit -= gradient[c] * rounds.scores[t, c]
    return credit
