"""The learner behind a live labelling session, kept in step with its stored answers."""

import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ...data.dataset import Dataset
from ...data.exports import csv_bytes, predictions
from ...data.readers.reading import own_name
from ...data.spec import Spec
from ...data.storage import answers
from ...data.storage.answers import Progress
from ...engine.arrays import Ints
from ...engine.cache import SizedCache
from ...engine.graph import Graph
from ...engine.nodes.beliefs import NO_EVIDENCE
from ...engine.nodes.learner import Beliefs
from ...engine.nodes.learners.relaxation import Relaxation
from ...engine.nodes.problem import UNLABELLED
from ...engine.progress import announce

#: A person expects the class with the longest bar. The scores are the same under any play.
_PLAY = "greedy"
#: The labels learned between two reports of progress.
_BATCH = 200

_forecasters = SizedCache(megabytes=256)


@dataclass(frozen=True, eq=False)
class LabellingForecast:
    """A session's progress, and what the learner makes of it.

    ``foretold`` (n,) is the class predicted for each labelled node just before it was learned,
    or -1 where there was no evidence.
    """

    progress: Progress
    beliefs: Beliefs
    foretold: Ints

    @property
    def believed(self) -> Ints:
        return np.where(self.beliefs.evidence, self.beliefs.prediction, NO_EVIDENCE)

    def tally(self) -> dict[str, int]:
        """Counts of the answers, of those that had a prediction, and of the right ones."""
        labels = self.progress.problem.labels
        answered = list({step.node for step in self.progress.steps if step.label is not None})
        foretold = self.foretold[answered]
        return {
            "answered": len(answered),
            "predicted": int((foretold != NO_EVIDENCE).sum()),
            "right": int((foretold == labels[answered]).sum()),
            "left": int((labels == UNLABELLED).sum()),
        }

    def proposal(self) -> int | None:
        """The most uncertain node with no label. Skipped nodes come last, the oldest skip first."""
        problem = self.progress.problem
        bare = problem.labels == UNLABELLED
        skips = {step.node: at for at, step in enumerate(self.progress.steps) if bare[step.node]}
        bare[list(skips)] = False
        if not bare.any():
            return min(skips, key=skips.__getitem__, default=None)
        nodes = np.flatnonzero(bare)
        # Among equals, as at the start, an answer tells most where there are most neighbours.
        return int(
            nodes[np.lexsort((-problem.graph.degrees[nodes], self.beliefs.margin[nodes]))[0]]
        )


@dataclass(frozen=True, eq=False)
class LearnerInput:
    """All that the learner is told of a session, but the graph. ``pairs`` are (node, label)."""

    n_classes: int
    settings: Mapping[str, Any]
    pairs: Ints

    @classmethod
    def of(cls, progress: Progress) -> Self:
        problem = progress.problem
        pairs = np.column_stack([problem.labelled, problem.labels[problem.labelled]])
        return cls(problem.n_classes, progress.settings, pairs)

    def extends(self, earlier: Self) -> bool:
        alike = self.n_classes == earlier.n_classes and self.settings == earlier.settings
        return alike and np.array_equal(earlier.pairs, self.pairs[: len(earlier.pairs)])


class Forecaster:
    """Learns only what is new. An undo, a correction, a new class or a new setting restarts it."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._learned = LearnerInput(0, {}, np.zeros((0, 2), np.int64))
        # Several tabs, or a superseded run of one, may ask at once.
        self._lock = threading.Lock()

    def forecast(self, given: LearnerInput) -> tuple[Beliefs, Ints]:
        """The ``beliefs`` and ``foretold`` of a :class:`LabellingForecast`."""
        with self._lock:
            if not given.extends(self._learned):
                self._restart(given)
            while (done := len(self._learned.pairs)) < len(given.pairs):
                announce(f"{done:,} of {len(given.pairs):,}")
                self._learn(replace(given, pairs=given.pairs[: done + _BATCH]))
            return self._learner.beliefs(), self._foretold.copy()

    def _restart(self, given: LearnerInput) -> None:
        self._learner = Relaxation(self._graph, given.n_classes, play=_PLAY, **given.settings)
        self._learned = replace(given, pairs=given.pairs[:0])
        self._foretold = np.full(self._graph.n_nodes, NO_EVIDENCE)

    def _learn(self, given: LearnerInput) -> None:
        nodes, labels = given.pairs[len(self._learned.pairs) :].T
        rounds = self._learner.plan(nodes, labels)
        self._learner.play(rounds, 0, len(nodes))
        self._foretold[nodes] = np.where(rounds.evidence, rounds.prediction, NO_EVIDENCE)
        self._learned = given


def forecasting(token: str, given: LearnerInput) -> Iterator[tuple[Beliefs, Ints]]:
    """A job. Whichever process does it reads the session's graph, and keeps its learner."""
    forecaster = _forecasters.get(token) or Forecaster(answers.open(token).start.graph)
    forecast = forecaster.forecast(given)
    _forecasters.put(token, forecaster)
    yield forecast


def spec_of(progress: Progress, title: str) -> Spec:
    """The run that plays a session's labels as they came, and so ends on its beliefs."""
    # The live learner's defaults follow the graph: a dataset's own suit a fully labelled run.
    problem = replace(progress.problem, defaults={})
    content = (problem.labels, problem.labelled, problem.classes, dict(problem.attributes))
    dataset = Dataset(
        name=own_name(problem.graph, *content),
        task="nodes",
        title=title,
        about="Your labelling session: any labels that it began with, then your answers.",
        build=lambda: problem,
    )
    return Spec(dataset, Relaxation.name, order="given", play=_PLAY, **progress.settings)


def predictions_file(token: str) -> bytes:
    session = answers.open(token)
    return csv_bytes(predictions(spec_of(session.progress(), session.title).run()))
