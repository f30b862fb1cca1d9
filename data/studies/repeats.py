"""The lanes of a race over several seeds: mean curves, and differences paired by seed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.parameters import SEED
from ..spec import Run, Spec
from .intervals import Interval, interval
from .points import failure
from .scores import finite, scoring_of

#: A curve is kept at this many of its rounds, the last included.
_MOST_ROUNDS = 200


@dataclass(frozen=True, eq=False)
class Record:
    """One run's metrics: ``curves`` after each of ``rounds``, and ``final`` at its end.

    A run that ``stopped`` early has NaN from there on, and nothing final. One that ``failed`` to
    run has neither. ``settings`` has every parameter's value, defaults included.
    """

    rounds: Ints = field(default_factory=lambda: np.zeros(0, int))
    curves: Mapping[str, Floats] = field(default_factory=dict)
    final: Mapping[str, float] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    stopped: str | None = None
    failed: str | None = None

    @classmethod
    def of(cls, run: Run) -> "Record":
        trace, scoring = run.trace, scoring_of(run.spec)
        rounds = np.unique(np.linspace(1, max(trace.planned, 1), _MOST_ROUNDS).round().astype(int))
        rows = np.minimum(rounds - 1, trace.rounds)
        if trace.stopped:
            rows[-1] = trace.rounds
        whole, settings = scoring.curves(run), run.spec.values()
        curves = {
            name: np.append(whole[name], np.nan)[rows] for name in scoring.compared if name in whole
        }
        if trace.stopped:
            return cls(rounds, curves, {}, settings, trace.stopped)
        last = {name: curve[-1] for name, curve in curves.items()}
        final = finite(scoring.at_end(run) | last | {"seconds": trace.seconds})
        return cls(rounds, curves, final, settings)

    @property
    def trouble(self) -> str | None:
        return self.failed or self.stopped


@dataclass(frozen=True, eq=False)
class Repeats:
    """``seeds[i][lane]`` is that lane's run on the i-th seed. A seed has all its lanes.

    A mean needs its value from every seed: over the runs that survived, it would flatter.
    """

    seeds: tuple[tuple[Record, ...], ...] = ()

    @cached_property
    def rounds(self) -> Ints:
        return max((record.rounds for lanes in self.seeds for record in lanes), key=len)

    @cached_property
    def varied(self) -> bool:
        """Whether the seed changed any run. If not, the seeds are one sample and not many."""
        return any(
            not np.array_equal(curve, first.curves.get(name, ()), equal_nan=True)
            for lanes in self.seeds[1:]
            for record, first in zip(lanes, self.seeds[0], strict=True)
            for name, curve in record.curves.items()
        )

    def has_curve(self, metric: str) -> bool:
        return any(metric in record.curves for lanes in self.seeds for record in lanes)

    def records(self, lane: int) -> list[Record]:
        return [lanes[lane] for lanes in self.seeds]

    def mean(self, metric: str, lane: int) -> Interval:
        """After each of ``rounds``."""
        return self._interval(self._curves(metric, lane))

    def difference(self, metric: str, lane: int) -> Interval:
        """That lane minus the first, seed by seed: what they share cancels."""
        return self._interval(self._curves(metric, lane) - self._curves(metric, 0))

    def final_mean(self, metric: str, lane: int) -> Interval:
        return self._interval(self._finals(metric, lane))

    def final_difference(self, metric: str, lane: int) -> Interval:
        return self._interval(self._finals(metric, lane) - self._finals(metric, 0))

    def _curves(self, metric: str, lane: int) -> Floats:
        absent = np.full(len(self.rounds), np.nan)
        return np.array([record.curves.get(metric, absent) for record in self.records(lane)])

    def _finals(self, metric: str, lane: int) -> Floats:
        return np.array([record.final.get(metric, np.nan) for record in self.records(lane)])

    def _interval(self, table: Floats) -> Interval:
        whole = np.where(np.isfinite(table).all(axis=0), table, np.nan)
        return interval(whole if self.varied else whole.mean(axis=0, keepdims=True))


def on_seed(spec: Spec, offset: int) -> Spec:
    """``spec`` on the seed that is ``offset`` after its own."""
    return spec.change(seed=(spec.seed + offset) % int(SEED.high + 1))


def recording(spec: Spec) -> Iterator[tuple[Run | None, Record | None]]:
    """The run as it grows, and last with its record. A run that fails has only the record."""
    try:
        for run in spec.stream():
            yield run, Record.of(run) if run.finished else None
    except Exception as error:
        yield None, Record(**failure(error))


def repeating(specs: Sequence[Spec], seeds: int, done: Repeats) -> Iterator[Repeats]:
    """``done`` with ever more seeds, counted from the specs' own. It yields during a run too.

    >>> *_, repeats = repeating([Spec("karate"), Spec("karate", "majority")], 5, Repeats())
    >>> bool(repeats.final_difference("accuracy", 1).mean < 0)
    True
    """
    yield done
    for offset in range(len(done.seeds), seeds):
        records = []
        for spec in specs:
            for _, record in recording(on_seed(spec, offset)):
                records += [record] if record else []
                yield done
        done = Repeats((*done.seeds, tuple(records)))
        yield done
