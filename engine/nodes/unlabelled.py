"""Calibrated probabilities, prediction sets and decisions for the nodes that have no label.

No round tests these nodes, so labelled ones stand in for them, each scored without its own label.
That is fair if the labelled nodes are a random sample of all.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..progress import announce
from .beliefs import beliefs
from .calibration import calibrated, first_of_class
from .confidence import round_confidence
from .learner import Beliefs, best_classes, chances
from .prediction_sets import split_cut
from .problem import UNLABELLED, NodeProblem
from .readout import COVERAGE, DECISION
from .run import run_nodes
from .trace import NodeTrace

FOLDS = 10
#: No further fold is run once this many nodes have been held out.
ENOUGH = 2000


@dataclass(frozen=True, eq=False)
class Forecasts:
    """For some nodes: the learner's ``scores`` and the calibrated ``probabilities``, each (m, k).

    ``shares`` (k,) is each class's share of the labels, and ``chance`` (m,) settles ties.
    """

    nodes: Ints
    scores: Floats
    probabilities: Floats
    shares: Floats
    chance: Floats

    def decide(self, decision: str) -> tuple[Ints, Floats]:
        """Each node's prediction under that rule, and the calibrated chance that it is right."""
        merit = {
            "score": self.scores,
            "calibrated": self.probabilities,
            "balanced": self.probabilities / np.where(self.shares > 0, self.shares, np.inf),
        }[DECISION.parse(decision)]
        prediction = best_classes(merit, self.chance)
        return prediction, self.of(prediction)

    def of(self, classes: Ints) -> Floats:
        """The probability of one class at each node."""
        return self.probabilities[np.arange(len(classes)), classes]


@dataclass(frozen=True, eq=False)
class HeldOut(Forecasts):
    """Forecasts for labelled nodes that owe nothing to those nodes' own ``labels``."""

    labels: Ints

    @classmethod
    def of_rounds(cls, problem: NodeProblem, trace: NodeTrace) -> "HeldOut":
        """Each round's node, as it was forecast then."""
        chance = chances(trace.seed, problem.graph.n_nodes)[trace.node]
        probabilities = round_confidence(trace).probabilities
        return cls(trace.node, trace.scores, probabilities, _shares(trace), chance, trace.label)

    def recall(self, decision: str) -> Floats:
        """(k,): the share of each class that this rule finds. NaN for a class with no node."""
        found = self.labels[self.decide(decision)[0] == self.labels]
        right, all_ = (np.bincount(each, None, len(self.shares)) for each in (found, self.labels))
        return right / np.where(all_, all_, np.nan)


@dataclass(frozen=True, eq=False)
class UnlabelledConfidence:
    """
    Attributes
    ----------
    final
        The learner's beliefs after the last round.
    unlabelled, held_out
        The nodes with no label, and those that stand in for them.
    standing
        Where the held-out nodes' evidence ranks among the unlabelled ones', from 0 to 1. A random
        sample has about ½. None where rounds stand in for folds.
    """

    final: Beliefs
    unlabelled: Forecasts
    held_out: HeldOut
    standing: float | None

    def sets(self, coverage: float) -> Bools:
        """(unlabelled, k): the split conformal sets."""
        cut = split_cut(self.held_out.of(self.held_out.labels), COVERAGE.parse(coverage))
        return self.unlabelled.probabilities >= cut

    @property
    def skewed(self) -> bool:
        """Whether ``standing`` is far from ½, and too far for chance, by a rank-sum test."""
        if self.standing is None:
            return False
        error = math.sqrt((1 / len(self.held_out.nodes) + 1 / len(self.unlabelled.nodes)) / 12)
        return abs(self.standing - 0.5) > max(3.3 * error, 0.05)


class _Fold(NamedTuple):
    """Rounds of the trace, and their nodes' held-out scores.

    ``unseen`` marks a class that the learner had yet to meet. ``ranks`` are as in ``standing``.
    """

    rows: Ints
    scores: Floats
    unseen: Bools
    ranks: Floats


_kept = WeakKeyDictionary[NodeTrace, UnlabelledConfidence]()


def unlabelled_confidence(problem: NodeProblem, trace: NodeTrace) -> UnlabelledConfidence:
    """From all that the run revealed. A built-in learner runs again, up to ten times."""
    if trace not in _kept:
        _kept[trace] = _worked_out(problem, trace)
    return _kept[trace]


def _worked_out(problem: NodeProblem, trace: NodeTrace) -> UnlabelledConfidence:
    final = beliefs(problem, trace, trace.rounds)
    bare = np.flatnonzero(problem.labels == UNLABELLED)
    folds = _held_out(problem, trace, bare)
    rows, scores, unseen, ranks = map(np.concatenate, zip(*folds, strict=True))
    labels, probabilities = trace.label[rows], np.empty_like(scores)
    # The calibration is held out too, or it would flatter the nodes that it was fitted to.
    for own in _folds(labels, trace.seed):
        rest = np.delete(np.arange(len(rows)), own)
        probabilities[own] = calibrated(scores[rest], labels[rest], scores[own], unseen[rest])
    shares, chance = _shares(trace), chances(trace.seed, problem.graph.n_nodes)
    wanted, held = final.scores[bare], trace.node[rows]
    return UnlabelledConfidence(
        final,
        Forecasts(bare, wanted, calibrated(scores, labels, wanted, unseen), shares, chance[bare]),
        HeldOut(held, scores, probabilities, shares, chance[held], labels),
        float(ranks.mean()) if ranks.size else None,
    )


def _shares(trace: NodeTrace) -> Floats:
    return np.bincount(trace.label, minlength=trace.scores.shape[1]) / max(trace.rounds, 1)


def _folds(labels: Ints, seed: int) -> list[Ints]:
    """Places in ``labels``, dealt at random into folds that each get their share of every class."""
    dealt = np.lexsort((chances(seed, len(labels)), labels))
    return [dealt[fold::FOLDS] for fold in range(min(FOLDS, len(labels)))]


def _held_out(problem: NodeProblem, trace: NodeTrace, bare: Ints) -> list[_Fold]:
    if not bare.size or not trace.rounds:
        return [_rounds_from(trace, trace.rounds)]
    if problem.by_uncertainty:
        # Such a label was asked for because the others could not tell it: no fold would be fair.
        return [_rounds_from(trace, 0)]
    if trace.report:
        # An outside learner may be slow, or its code gone. It knew less in these rounds than at
        # the end, so the sets err on the large side.
        return [_rounds_from(trace, max(trace.rounds // 2, trace.rounds - ENOUGH))]
    return list(_cross_fitted(problem, trace, bare))


def _cross_fitted(problem: NodeProblem, trace: NodeTrace, bare: Ints) -> Iterator[_Fold]:
    """Each fold's scores, from a run on the other labels as they were shown, in the same order."""
    plain = {**trace.parameters, "order": "given", "noise": 0, "adversary": False}
    held = 0
    for rows in _folds(trace.label, trace.seed):
        if held >= ENOUGH:
            return
        announce("holding labels out", 2 * trace.seconds)
        kept = np.delete(np.arange(trace.rounds), rows)
        labels = np.full_like(problem.labels, UNLABELLED)
        labels[trace.node[kept]] = trace.label[kept]
        fewer = replace(problem, labels=labels, listed=trace.node[kept])
        again = run_nodes(fewer, trace.method, trace.seed, **plain)
        scores = beliefs(fewer, again, again.rounds).scores
        own = scores[trace.node[rows]]
        ranks = _ranks(np.ptp(own, axis=1), np.ptp(scores[bare], axis=1))
        yield _Fold(rows, own, ~np.isin(trace.label[rows], trace.label[kept]), ranks)
        held += len(rows)


def _rounds_from(trace: NodeTrace, first: int) -> _Fold:
    """Each round held its own label out."""
    rows = np.arange(first, trace.rounds)
    return _Fold(rows, trace.scores[rows], first_of_class(trace.label)[rows], np.zeros(0))


def _ranks(values: Floats, among: Floats) -> Floats:
    """The share of ``among`` that lies below each value, with half of the ties."""
    ordered = np.sort(among)
    below, up_to = (np.searchsorted(ordered, values, side) for side in ("left", "right"))
    return (below + up_to) / (2 * len(among))
