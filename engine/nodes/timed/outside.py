"""How a learner from outside hears of new edges. It is never handed one before its time."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

from ...methods import Method
from ...outside.calls import Setup
from ..problem import NodeProblem
from .growing import GrowingGraph
from .timing import moments

ARCS_PER_ROUND = 20_000
"""A graph of more nodes and arcs than this is handed over less often than every round."""
MOST_RETAUGHT, FEWEST_REBUILDS = 100_000, 20
"""About how many labels are taught again in a whole run, and how often at least."""


def following(method: Method, problem: NodeProblem, half_life: float) -> Method:
    """``method``, with learners that are kept up with the problem's growing graph."""
    return replace(method, build=partial(_Follower, method.code(), problem, half_life))


class _Follower:
    """Stands in for a learner, and brings it to each round's moment before it is next asked.

    One that has ``update_graph`` is given the graph so far. Any other is made anew on that graph,
    and plays the past rounds again.
    """

    def __init__(self, build: Any, problem: NodeProblem, half_life: float, setup: Setup) -> None:
        self._build, self._setup, self._learner = build, setup, build(setup)
        self._growing, self._moments = GrowingGraph(problem, half_life), moments(problem).tolist()
        self._growing.advance(self._moments[0])
        self._graph, self._told = self._growing.graph(), 0
        self._past: list[tuple[int, int]] = []
        rounds = len(self._moments) - 1
        self._rebuild_every = rounds / max(2 * MOST_RETAUGHT // max(rounds, 1), FEWEST_REBUILDS)

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._learner, name)
        return partial(self._call, name) if callable(member) else member

    def learn_one(self, node: int, label: int) -> None:
        self._learner.learn_one(node, label)
        self._past.append((node, label))

    def _call(self, name: str, *arguments: Any) -> Any:
        # These two speak of the rounds just played.
        if name not in ("diagnostics", "mistake_bound"):
            self._keep_up()
        return getattr(self._learner, name)(*arguments)

    def _keep_up(self) -> None:
        done, update = len(self._past), getattr(self._learner, "update_graph", None)
        self._growing.advance(self._moments[done])
        wait = math.ceil(
            max(self._growing.size / ARCS_PER_ROUND, 0 if update else self._rebuild_every)
        )
        if done - self._told < wait and done < len(self._moments) - 1:
            return
        graph = self._growing.graph()
        if graph is self._graph:
            return
        self._graph, self._told = graph, done
        if update:
            update(graph)
            return
        self._learner = learner = self._build(replace(self._setup, graph=graph))
        predict = getattr(learner, "predict_one", None) or learner.predict_proba_one
        for node, label in self._past:
            predict(node)
            learner.learn_one(node, label)
