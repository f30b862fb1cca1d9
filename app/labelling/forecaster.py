"""The learner behind a live labelling session, kept in step with its stored answers."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...data.dataset import Dataset
from ...data.readers.reading import own_name
from ...data.spec import Spec
from ...data.storage.answers import Progress
from ...engine.arrays import Ints
from ...engine.nodes.beliefs import NO_EVIDENCE
from ...engine.nodes.learner import Beliefs
from ...engine.nodes.learners.relaxation import Relaxation
from ...engine.nodes.problem import UNLABELLED

#: A person expects the class with the longest bar. The scores are the same under any play.
_PLAY = "greedy"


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


class Forecaster:
    """Learns only what is new. An undo, a correction, a new class or a new setting restarts it."""

    def __init__(self) -> None:
        self._learner: Relaxation | None = None
        self._settings: Mapping[str, Any] = {}
        self._learned = np.zeros((0, 2), np.int64)
        self._foretold = np.zeros(0, np.int64)
        # A superseded run of the page may still be in here when the next arrives.
        self._lock = threading.Lock()

    def forecast(self, progress: Progress) -> LabellingForecast:
        problem = progress.problem
        pairs = np.column_stack([problem.labelled, problem.labels[problem.labelled]])
        with self._lock:
            learner = self._learner_before(progress, pairs)
            nodes, labels = pairs[len(self._learned) :].T
            rounds = learner.plan(nodes, labels)
            learner.play(rounds, 0, len(nodes))
            self._learned = pairs
            self._foretold[nodes] = np.where(rounds.evidence, rounds.prediction, NO_EVIDENCE)
            return LabellingForecast(progress, learner.beliefs(), self._foretold.copy())

    def _learner_before(self, progress: Progress, pairs: Ints) -> Relaxation:
        """A learner that has seen a first part of the (node, label) ``pairs``, and no others."""
        problem, settings = progress.problem, progress.settings
        if (
            self._learner is None
            or self._learner.n_classes != problem.n_classes
            or self._settings != settings
            or not np.array_equal(self._learned, pairs[: len(self._learned)])
        ):
            self._learner = Relaxation(problem.graph, problem.n_classes, play=_PLAY, **settings)
            self._settings, self._learned = settings, pairs[:0]
            self._foretold = np.full(problem.graph.n_nodes, NO_EVIDENCE)
        return self._learner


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
