"""The jobs behind the player: a run, and the picture of its graph.

Drawing a run can take more than its trace: a layout, or the search for a certificate. These jobs
work that out too, and bring it along, so that the server finds it in its cache.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ...data.spec import Run, Spec
from ...engine.nodes.recent import Entries, gather, restore
from ...engine.progress import announce
from ..scene.picture import picture_of
from ..scene.view import TaskView


@dataclass(frozen=True, eq=False)
class Computed:
    """A run, with the cached results that its figures and charts rest on, and its warning."""

    run: Run
    entries: Entries = field(default_factory=dict)
    warning: str | None = None

    def restored(self) -> Run:
        restore(self.run.problem.graph, self.entries)
        return self.run


def computing(view: TaskView[Run], spec: Spec) -> Iterator[Computed]:
    """Ever longer runs of ``spec``, the whole one last."""
    for run in spec.stream():
        if run.finished:
            with gather(run.problem.graph) as entries:
                view.charts([run], [""], None)
            yield Computed(run, entries, view.warning(run))
        else:
            yield Computed(run)
            announce()


def drawing(spec: Spec) -> Iterator[Entries]:
    """The cached results that hold the picture of the graph of ``spec``."""
    graph = spec.problem().graph
    with gather(graph) as entries:
        picture_of(graph)
    yield entries
