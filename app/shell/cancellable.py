"""Long work that a visitor starts with a button, watches grow, and may cancel."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

import streamlit as st

from . import work

T = TypeVar("T")


@dataclass
class CancellableJob(Generic[T]):
    """Kept in the session, so that its results outlive a cancel or a visit to another tab.

    ``extend(latest)`` yields ever fuller results, from where ``latest`` left off.
    """

    key: Hashable
    extend: Callable[[T], Iterator[T]]
    latest: T
    steps: int
    count: Callable[[T], int]
    cancelled: bool = False

    @property
    def finished(self) -> bool:
        return self.count(self.latest) >= self.steps

    @property
    def running(self) -> bool:
        return not (self.finished or self.cancelled)

    def advance(self, slot: str) -> None:
        """Take in what is new. A job that the page stops asking for is dropped."""
        if self.running:
            job = work.follow(slot, self.key, lambda: self.extend(self.latest))
            self.latest = max(self.latest, work.so_far(job, 0.2) or self.latest, key=self.count)

    def progress(self, unit: str) -> None:
        """How far it is, with the button to cancel or resume. Nothing once it has finished."""
        if self.finished:
            return
        done = self.count(self.latest)
        text = f"{'Cancelled at ' * self.cancelled}{done:,} of {self.steps:,} {unit}"
        with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
            st.progress(done / self.steps, text)
            st.button(
                "Resume" if self.cancelled else "Cancel",
                key=f"{unit}-{self.cancelled}",
                help=f"Runs the remaining {unit}."
                if self.cancelled
                else f"Stops the work, and keeps the {unit} that have finished.",
                on_click=setattr,
                args=(self, "cancelled", not self.cancelled),
            )
