"""One visitor's state, which no other visitor can reach."""

from dataclasses import dataclass, field
from typing import Any, NoReturn

import streamlit as st

from ...data.dataset import Dataset
from .state import PageState

#: A visit keeps this many uploaded datasets; the oldest makes way.
MOST_OWN = 4


@dataclass
class Visit:
    """``states`` are by task, ``own`` by dataset name. ``page`` is the page last drawn."""

    states: dict[str, PageState] = field(default_factory=dict)
    own: dict[str, Dataset] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    page: str | None = None
    pages: dict[str, Any] = field(default_factory=dict)

    def place(self, state: PageState) -> None:
        """Make ``state`` the one for its task, and offer its dataset there if it is an upload."""
        dataset = state.spec.dataset
        self.states[dataset.task] = state
        self.notices = []
        if dataset.own:
            shown = [each.spec.dataset for each in self.states.values() if each.spec.dataset.own]
            others = [each for each in self.own.values() if each not in shown]
            self.own = {each.name: each for each in [*others, *shown][-MOST_OWN:]}

    def open(self, state: PageState) -> NoReturn:
        """Go to the page that plays ``state``."""
        self.place(state)
        self.go(state.spec.dataset.task)

    def go(self, page: str, **query: str) -> NoReturn:
        st.switch_page(self.pages[page], query_params=query)


def visit() -> Visit:
    return st.session_state.setdefault("visit", Visit())
