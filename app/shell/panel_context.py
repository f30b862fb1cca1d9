"""What a panel is told about the page above it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import streamlit as st

from ..scene.picture import picture_of
from ..scene.view import RunT, TaskView
from . import work
from .state import PageState
from .widgets.controls import showing
from .widgets.text import small_print

T = TypeVar("T")


@dataclass(frozen=True)
class PanelContext(Generic[RunT]):
    """The page state, and the run of each lane. A run may still be growing.

    While the runs that ``state`` asks for are awaited or refused, these are the ones before.
    ``shown`` always describes them, but is a copy: changes go to ``state``.
    """

    view: TaskView[RunT]
    state: PageState
    shown: PageState
    runs: Sequence[RunT]
    lane: int = 0
    pinned: RunT | None = None

    @property
    def run(self) -> RunT:
        """The run of the lane that is chosen above the panel."""
        return self.runs[self.lane]

    @property
    def round(self) -> int:
        """The round at which the player last paused."""
        return min(self.state.round or 0, self.run.trace.rounds)

    def compute(self, name: str, compute: Callable[[], T], *details: object) -> T | None:
        """Work something out about the run in the background. None, and a note, until then.

        It is taken to cost what the run did. ``compute`` may be sent to a worker, so it should
        close over the run, and not over this context.
        """
        job = work.follow(
            name,
            (name, self.run.spec, *details),
            lambda: iter([compute()]),
            title="Computing this tab",
            seconds=self.run.trace.seconds,
        )
        result = work.so_far(job, 0.3)
        if result is None:
            small_print("Cancelled." if job.dropped else "Computing…")
        return result

    def node_finder(self, label: str) -> None:
        """A searchable list that chooses a node, as a click in the player does."""
        state, graph = self.state, self.run.problem.graph
        picture = picture_of(graph)
        drawn = picture.slot(state.node) is not None
        chosen, nodes = state.node if drawn else None, picture.nodes.tolist()

        def choose(node: int | None) -> None:
            state.node, state.playing = node, False

        st.selectbox(
            label,
            nodes,
            index=None if chosen is None else nodes.index(chosen),
            format_func=graph.names.__getitem__,
            placeholder="Type a name, or click in the graph",
            help="Circles it in the graph above, and shows what the learner makes of it.",
            **showing(chosen, choose, f"{state.spec.dataset.task}-find"),
        )
