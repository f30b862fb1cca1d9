"""The points of a sweep: scoring them one after another, choosing among them, and their table."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from ...engine.errors import InputError
from ..spec import Spec
from .grid import Grid, tunable
from .scores import TITLES, evaluation_split, metrics_of
from .scoring import EvaluationSplit, Metrics


@dataclass(frozen=True, eq=False)
class Point:
    """One run of a sweep.

    Attributes
    ----------
    settings
        The method, the seed and the value of every parameter that bears on the rounds.
    metrics
        Empty until it has run. ``stopped`` says why a run ended early, and ``failed`` why there
        was no run.
    """

    spec: Spec
    settings: Mapping[str, Any]
    split: EvaluationSplit | None = None
    metrics: Metrics = field(default_factory=dict)

    @classmethod
    def of(cls, spec: Spec) -> "Point":
        """The point before it has run. If its data refuses its settings, it has failed already."""

        def settings(values: Mapping[str, Any]) -> dict[str, Any]:
            played = {name: values[name] for name in values if name not in spec.readout}
            return {"method": spec.method, "seed": spec.seed} | played

        try:
            return cls(spec, settings(spec.values()), evaluation_split(spec.problem()))
        except InputError as error:
            return cls(spec, settings(spec.given), metrics=failure(error))

    @property
    def trouble(self) -> str | None:
        return self.metrics.get("failed") or self.metrics.get("stopped")


Points = Mapping[Spec, Point]


def failure(error: BaseException) -> Metrics:
    cause = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return {"failed": f"{cause}{error}"}


def measuring(spec: Spec) -> Iterator[Metrics]:
    """Nothing a few times a second while the run lasts, and then its metrics or its failure."""
    try:
        for run in spec.stream():
            yield metrics_of(run) if run.finished else {}
    except Exception as error:
        yield failure(error)


def growing(specs: Sequence[Spec], done: Points) -> Iterator[Points]:
    """``done`` with ever more of ``specs``, run on this thread. It yields during a run too."""
    yield done
    for spec in specs:
        if spec not in done:
            point = Point.of(spec)
            for metrics in [point.metrics] if point.metrics else measuring(spec):
                if metrics:
                    done = {**done, spec: replace(point, metrics=metrics)}
                yield done


def best(points: Iterable[Point]) -> list[Point]:
    """The best point for each seed and each setting of the data, by the part to choose on.

    Seeds are not pooled: what one seed chooses on, another may report. The earlier point wins
    a tie that ``tie_break`` leaves.
    """
    winners: dict[tuple[Any, ...], tuple[tuple[float, float], Point]] = {}
    for point in points:
        split = point.split
        if split is None or (score := point.metrics.get(split.choosing.metric)) is None:
            continue
        merit = (
            -score if split.measure == "error" else score,
            point.metrics.get("tie_break", 0),
        )
        data = tuple(item for item in point.settings.items() if not tunable(point.spec, item[0]))
        if data not in winners or merit > winners[data][0]:
            winners[data] = merit, point
    return [point for _, point in winners.values()]


def common_split(points: Iterable[Point]) -> EvaluationSplit | None:
    """The split by which most points are judged. A data parameter may change the kind of task."""
    splits = [point.split for point in points if point.split]
    counts = Counter(split.choosing.metric for split in splits)
    return max(splits, key=lambda split: counts[split.choosing.metric], default=None)


def measured(points: Iterable[Point]) -> list[str]:
    """The names of the metrics that any of these points has."""
    names = {name for point in points for name in point.metrics}
    return [name for name in TITLES if name in names]


def tidy(grid: Grid, points: Sequence[Point]) -> pd.DataFrame:
    """A row for each point: its settings, its metrics, whether it was chosen, and any trouble."""
    chosen = set(best(points))
    first = ["method", "seed", *(axis.name for axis in grid.axes)]
    names = dict.fromkeys([*first, *(name for point in points for name in point.settings)])
    # As objects, whole numbers stay whole beside the blanks of a method that does not take them.
    settings = pd.DataFrame([point.settings for point in points], columns=list(names), dtype=object)
    dataset = grid.spec.dataset
    settings.insert(0, "dataset", dataset.title if dataset.own else dataset.short_name)
    metrics = pd.DataFrame([point.metrics for point in points], columns=measured(points))
    return pd.concat([settings, metrics], axis=1).assign(
        chosen=[point in chosen for point in points], trouble=[point.trouble for point in points]
    )
