"""Samples whose features are the nodes of a graph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..arrays import Floats, Ints
from ..graph import Graph


@dataclass(frozen=True, eq=False)
class Samples:
    """Features ``x`` (m, p) and targets ``y`` (m,): ±1 for two classes, else any number."""

    x: Floats
    y: Floats


@dataclass(frozen=True, eq=False)
class Phase:
    """What the learner is judged against, once ``start`` rounds have been played.

    ``truth`` lists the nodes of the true support, where it is known.
    """

    test: Samples | None = None
    validation: Samples | None = None
    truth: Ints | None = None
    start: int = 0


@dataclass(frozen=True, eq=False)
class FeatureProblem:
    """The input to feature learning.

    Attributes
    ----------
    phases
        One phase, or more when the true support moves mid-stream.
    classes
        The names of the targets -1 and +1. None makes the problem a regression.
    order
        The row of ``train`` that each round shows. By default, each row once.
    groups
        Named sets of nodes, which may overlap: pixel blocks or pathways.
    defaults
        Parameter values that suit this data, by method.
    """

    graph: Graph
    train: Samples
    phases: Sequence[Phase] = (Phase(),)
    classes: tuple[str, str] | None = ("negative", "positive")
    order: Ints | None = None
    groups: Mapping[str, Ints] = field(default_factory=dict)
    defaults: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    @property
    def rounds(self) -> int:
        return len(self.train.y if self.order is None else self.order)

    def phase_at(self, round_number: int) -> Phase:
        """The phase that round ``round_number``, counted from 1, belongs to."""
        return [phase for phase in self.phases if phase.start < max(round_number, 1)][-1]
