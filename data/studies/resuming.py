"""A sweep that stores each point as it finishes, and runs only those that are not stored."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from .grid import Grid
from .points import Point
from .runners import Runner
from .store import Store


class Sweep:
    """``points`` are in the grid's order, and those not run yet have no metrics."""

    def __init__(self, grid: Grid, store: Store) -> None:
        self._store = store
        self.points = [Point.of(spec) for spec in grid.specs()]
        self.resumed = 0
        for index, point in enumerate(self.points):
            if not point.metrics and (metrics := store.get(point)):
                self.points[index] = replace(point, metrics=metrics)
                self.resumed += 1

    @property
    def waiting(self) -> list[int]:
        return [index for index, point in enumerate(self.points) if not point.metrics]

    def run(self, runner: Runner) -> Iterator[Point]:
        """Each waiting point, once it is stored. A failure is not stored: its cause may pass."""
        waiting = self.waiting
        if not waiting:
            return
        self._store.check()
        with closing(runner([self.points[index].spec for index in waiting])) as finished:
            for place, metrics in finished:
                index = waiting[place]
                point = self.points[index] = replace(self.points[index], metrics=metrics)
                if "failed" not in metrics:
                    self._store.put(point)
                yield point
