"""One visitor's state, which no other visitor can reach."""

from dataclasses import dataclass, field
from typing import Any, NoReturn

import streamlit as st

from ..uploads.saved import SavedUploads
from .carry import History
from .links import Query
from .placement import Placement
from .shown import Shown
from .state import PageState


@dataclass
class Visit:
    """``page`` is the page last drawn.

    Attributes
    ----------
    states, shown, placements
        By task: what is asked for, the runs on show, and where the page last put the player.
    returns, last_return
        By task, a link that Back or Forward has led to, until it is read; the last one's number.
    history
        The settings that each dataset and method was left with.
    """

    uploads: SavedUploads
    states: dict[str, PageState] = field(default_factory=dict)
    shown: dict[str, Shown] = field(default_factory=dict)
    placements: dict[str, Placement] = field(default_factory=dict)
    returns: dict[str, Query] = field(default_factory=dict)
    last_return: int = 0
    history: History = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    page: str | None = None
    pages: dict[str, Any] = field(default_factory=dict)
    _stored: set[str] = field(default_factory=set)

    def place(self, state: PageState) -> None:
        """Make ``state`` the one for its task."""
        dataset = state.spec.dataset
        self.states[dataset.task] = state
        self.returns.pop(dataset.task, None)
        self.notices = []

    def open(self, state: PageState, notice: str | None = None) -> NoReturn:
        """Go to the page that plays ``state``."""
        self.place(state)
        self.notices += [notice] if notice else []
        self.go(state.spec.dataset.task)

    def drop_deleted(self) -> None:
        """Stop showing uploads that have left the store, as another tab may have deleted them."""
        stored = set(self.uploads.datasets())
        gone, self._stored = self._stored - stored, stored
        for task, state in list(self.states.items()):
            if state.spec.dataset.name in gone:
                del self.states[task]
                self.shown.pop(task, None)

    def go(self, page: str, **query: str) -> NoReturn:
        st.switch_page(self.pages[page], query_params=query)


def visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit(SavedUploads(st.context.cookies))
    return st.session_state["visit"]
