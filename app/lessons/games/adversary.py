"""You are the adversary: a person picks each node and its label, having seen the forecast."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ....engine.nodes.learners.minimax import Minimax
from ....engine.nodes.learners.relaxation import Relaxation
from .boards import Board
from .hindsight import best_smooth, minimax_regret


class Opponent(NamedTuple):
    title: str
    about: str


OPPONENTS = {
    "greedy": Opponent(
        "Greedy",
        "Always guesses the colour that it favours. It has no guarantee of its own, so it is "
        "held to Guarded's.",
    ),
    "guarded": Opponent(
        "Guarded",
        "Guesses like Greedy when it can afford to, and otherwise leaves its guess partly to "
        "chance.",
    ),
    "minimax": Opponent(
        "Minimax",
        "Has worked out every way that the game can go. No learner can promise a smaller "
        "allowance.",
    ),
}


def new_opponent(board: Board, name: str) -> Relaxation | Minimax:
    graph = board.build().graph
    if name == "minimax":
        return Minimax(graph, 2, kappa=board.kappa)
    return Relaxation(graph, 2, kappa=board.kappa, play=name, gradient_bound="tight")


def adversary_scene(
    board: Board, opponent: str, moves: Sequence[tuple[int, int]]
) -> dict[str, Any]:
    """The game after ``moves``, each a node and its label. See player/games/types.d.ts."""
    problem, learner = board.build(), new_opponent(board, opponent)
    labels, best = problem.labels.copy(), best_smooth(problem, board.kappa)
    costs, best_mistakes = [], []
    for done, (node, label) in enumerate(moves, start=1):
        costs.append(1 - float(learner.predict_proba_one(node)[label]))
        learner.learn_one(node, label)
        labels[node] = label
        best = best_smooth(replace(problem, labels=labels), board.kappa)
        best_mistakes.append(done - int((best == labels).sum()))
    # With two classes the guarantee charges each of the comparator's mistakes just once.
    allowance = (
        learner.constants.regret
        if isinstance(learner, Relaxation)
        else minimax_regret(problem.graph, board.kappa)
    )
    return board.scene() | {
        "game": "adversary",
        "opponent": opponent,
        "opponents": {name: each._asdict() for name, each in OPPONENTS.items()},
        "nodes": [node for node, _ in moves],
        "labels": [label for _, label in moves],
        "forecasts": [
            None if done else learner.predict_proba_one(node).tolist()
            for node, done in enumerate(learner.revealed)
        ],
        "expected": np.cumsum(costs).tolist(),
        "bestMistakes": best_mistakes,
        "best": best.tolist(),
        "allowance": allowance,
    }
