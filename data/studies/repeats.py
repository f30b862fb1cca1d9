"""The lanes of a race over several seeds: mean curves, and differences paired by seed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...engine.arrays import Floats, Ints, running_mean
from ...engine.features.evaluation import target_variance
from ...engine.nodes.trace import NodeTrace
from ...engine.parameters import SEED
from ..spec import Run, Spec, feature_run
from .intervals import Interval, interval

#: A curve is kept at this many of its rounds, the last included.
_MOST_ROUNDS = 200


@dataclass(frozen=True, eq=False)
class Record:
    """One run's metrics after each of ``rounds``. They are NaN from where it ``stopped``."""

    rounds: Ints
    curves: Mapping[str, Floats]
    stopped: str | None


@dataclass(frozen=True, eq=False)
class Repeats:
    """``seeds[i][lane]`` is that lane's run on the i-th seed. A seed has all its lanes."""

    seeds: tuple[tuple[Record, ...], ...] = ()

    @property
    def rounds(self) -> Ints:
        return self.seeds[0][0].rounds

    @property
    def metrics(self) -> list[str]:
        """The names of the curves, the main one first."""
        return list(self.seeds[0][0].curves)

    def mean(self, metric: str, lane: int) -> Interval:
        return interval(self._table(metric, lane))

    def difference(self, metric: str, lane: int) -> Interval:
        """That lane minus the first, seed by seed: what they share cancels."""
        return interval(self._table(metric, lane) - self._table(metric, 0))

    def _table(self, metric: str, lane: int) -> Floats:
        return np.array([lanes[lane].curves[metric] for lanes in self.seeds])


def repeating(specs: Sequence[Spec], seeds: int, done: Repeats) -> Iterator[Repeats]:
    """``done`` with ever more seeds, counted from the specs' own. It yields during a run too.

    >>> *_, repeats = repeating([Spec("karate"), Spec("karate", "majority")], 5, Repeats())
    >>> bool(repeats.difference("accuracy", 1).mean[-1] < 0)
    True
    """
    yield done
    for offset in range(len(done.seeds), seeds):
        records = []
        for spec in specs:
            for run in spec.change(seed=(spec.seed + offset) % int(SEED.high + 1)).stream():
                if run.finished:
                    records.append(_record(run))
                yield done
        done = Repeats((*done.seeds, tuple(records)))
        yield done


def _record(run: Run) -> Record:
    trace = run.trace
    rounds = np.unique(np.linspace(1, max(trace.planned, 1), _MOST_ROUNDS).round().astype(int))
    rows = np.minimum(rounds - 1, trace.rounds)
    curves = {name: np.append(curve, np.nan)[rows] for name, curve in _curves(run).items()}
    return Record(rounds, curves, trace.stopped)


def _curves(run: Run) -> dict[str, Floats]:
    trace = run.trace
    if isinstance(trace, NodeTrace):
        return {
            "accuracy": running_mean(~trace.mistakes),
            "expected_error": running_mean(1 - trace.q_true),
        }
    if run.problem.classes:
        online = {"accuracy": running_mean(~trace.mistakes)}
    else:
        variance = target_variance(feature_run(run).problem.train.y)
        online = {"error": running_mean((trace.margin - trace.target) ** 2) / variance}
    curves = {**trace.curves, **online}
    wanted = ("test_accuracy", "test_error", *online, "support_f1", "nonzero_ratio")
    return {name: curves[name] for name in wanted if name in curves}
