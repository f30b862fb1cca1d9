"""How sure each round of a run could be, given the rounds before it."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Bools, Floats, Ints
from .calibration import Reliability, calibrated_rounds
from .prediction_sets import adaptive_cuts, coverage_bound, step_size
from .trace import NodeTrace


@dataclass(frozen=True, eq=False)
class RoundConfidence:
    """Row t holds round t + 1, and owes nothing to that round's label or to a later one.

    Attributes
    ----------
    probabilities, sets : (rounds, k)
        The calibrated probabilities, and which classes the prediction set holds.
    label : (rounds,)
        The label revealed, which is what the sets are to cover.
    target, step
        The coverage asked for, and η.
    """

    probabilities: Floats
    sets: Bools
    label: Ints
    target: float
    step: float

    @property
    def covered(self) -> Bools:
        return self.sets[np.arange(len(self.label)), self.label]

    @property
    def sizes(self) -> Ints:
        return self.sets.sum(axis=1)

    @property
    def reliability(self) -> Reliability:
        return Reliability.of(self.probabilities, self.label)

    def bound(self, rounds: Ints | int) -> Floats:
        """How far the share covered can be from the target after that many rounds."""
        return coverage_bound(rounds, self.step)


_kept = WeakKeyDictionary[NodeTrace, RoundConfidence]()


def round_confidence(trace: NodeTrace) -> RoundConfidence:
    """It follows from the scores and the labels, so any trace has it."""
    if trace not in _kept:
        target, step = trace.coverage, step_size(trace.planned)
        probabilities = calibrated_rounds(trace.scores, trace.label)
        cuts = adaptive_cuts(probabilities[np.arange(trace.rounds), trace.label], target, step)
        sets = probabilities >= cuts[:, None]
        _kept[trace] = RoundConfidence(probabilities, sets, trace.label, target, step)
    return _kept[trace]
