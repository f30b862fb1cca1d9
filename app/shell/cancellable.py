"""Long work that a visitor starts with a button, watches grow, and may cancel."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

import streamlit as st

from ...engine.errors import InputError
from . import work
from .activity import status_of
from .widgets.text import notice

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
    status: str = ""
    failure: str = ""

    @property
    def finished(self) -> bool:
        return self.count(self.latest) >= self.steps

    @property
    def running(self) -> bool:
        return not (self.finished or self.cancelled)

    def advance(self, slot: str) -> None:
        """Take in what is new. A job that the page stops asking for is dropped."""
        if self.running:
            produce = partial(self.extend, self.latest)
            job = work.follow(slot, self.key, produce, title=None, resume=self.extend)
            try:
                work.so_far(job, 0.2)
            except InputError as error:
                # What has finished is kept, and Resume starts a new job from there.
                self.cancelled = job.retry = True
                self.failure = str(error)
            else:
                self.status, self.failure = status_of(job), ""
            self.latest = max(self.latest, job.latest or self.latest, key=self.count)

    def progress(self, unit: str) -> None:
        """How far it is, with the button to cancel or resume. Nothing once it has finished."""
        if self.finished:
            return
        done = self.count(self.latest)
        text = f"{'Cancelled at ' * self.cancelled}{done:,} of {self.steps:,} {unit}"
        if self.status and not self.cancelled:
            text += f": {self.status}"
        if self.failure:
            notice(self.failure, "error")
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
