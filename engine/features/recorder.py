"""Building a trace as the rounds go by."""

from dataclasses import replace

import numpy as np

from .curves import Curves
from .frames import BUDGET, Frame, FrameLog, pack
from .learners.base import Learner
from .outside import PlainLearner
from .problem import FeatureProblem
from .trace import FeatureTrace


class Recorder:
    """Notes what a learner looks like after each round: curves, frames and projections."""

    def __init__(self, problem: FeatureProblem, learner: Learner | PlainLearner) -> None:
        self._learner = learner
        self._curves = Curves(problem, linear=isinstance(learner, Learner))
        self._frames = FrameLog(problem.rounds)
        # These stay on the server, and so have more room than the frames.
        self._projected = FrameLog(problem.rounds, 4 * BUDGET)
        self._head_prices = [learner.projection and learner.projection.head_price]

    def note_round(self) -> None:
        learner = self._learner
        support, iterate = learner.support, learner.iterate
        self._curves.add(support.nodes, iterate, learner.test_scores)
        self._frames.offer(learner.rounds, support, iterate)
        if learner.projection is not None:
            self._projected.offer(learner.rounds, learner.projection.support, learner.weights)
            self._head_prices.append(learner.projection.head_price)

    def complete(self, trace: FeatureTrace) -> FeatureTrace:
        """``trace``, which holds only the learner's present state, with its history added."""
        learner, rounds = self._learner, trace.rounds
        earlier = [frame for frame in self._frames.kept if frame.round < rounds]
        projected = self._projected.kept
        headed = self._head_prices[0] is not None
        return replace(
            trace,
            curves=self._curves.first(rounds, trace.has_weights),
            frames=pack([*earlier, Frame.of(rounds, learner.support, learner.iterate)]),
            projected=pack(projected) if 0 < len(projected) == rounds else None,
            head_prices=np.array(self._head_prices[:rounds]) if headed else None,
        )
