"""A page's hold on background jobs: start them, wait for them, and rerun while they grow."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import streamlit as st
from streamlit import runtime
from streamlit.components.v2 import component
from streamlit.runtime.scriptrunner import get_script_run_ctx

from .jobs import Job, Jobs

T = TypeVar("T")

JOBS = Jobs(
    present=lambda visitor: runtime.exists() and runtime.get_instance().is_active_session(visitor),
    megabytes=256,
)

# The browser asks for the next rerun once this one has arrived, so a slow link is never flooded.
_ticker = component(
    "roundwise_ticker",
    js="""export default ({ setTriggerValue }) => {
      clearTimeout(window.roundwiseTicker);
      window.roundwiseTicker = setTimeout(() => setTriggerValue("tick", Date.now()), 400);
      return () => clearTimeout(window.roundwiseTicker);
    }""",
)
_rerun = threading.local()


@contextmanager
def working() -> Iterator[None]:
    """Wraps one run of the page. Jobs that it did not ask for are let go at its end."""
    _rerun.slots, _rerun.unfinished = set(), False
    yield
    JOBS.keep(_visitor(), _rerun.slots)
    if _rerun.unfinished:
        _ticker(key="ticker", data=time.monotonic(), height=1, on_tick_change=lambda: None)


def follow(slot: str, key: Hashable, produce: Callable[[], Iterator[T]]) -> Job[T]:
    """Start the job named ``key``, or join it, in place of whatever ``slot`` held."""
    _allow_interruption()
    _rerun.slots.add(slot)
    return JOBS.follow(_visitor(), slot, key, produce)


def wait(job: Job[Any], patience: float) -> None:
    """Wait up to ``patience`` seconds for the job to end. If it has not, the page will rerun."""
    if not job.ended.wait(patience):
        _rerun.unfinished = True


def so_far(job: Job[T], patience: float = 0.0) -> T | None:
    """The job's latest result, after up to ``patience`` seconds. The page reruns until it ends."""
    wait(job, patience)
    if job.error:
        # The next request starts it afresh.
        job.error_shown = True
        raise job.error
    return job.latest


def first(job: Job[T]) -> T:
    """The job's latest result, waiting for as long as its first one takes."""
    while not job.began.wait(0.1):
        _allow_interruption()
    latest = so_far(job)
    if latest is None:
        # The job was dropped while the connection was down.
        st.rerun()
    return latest


def once(slot: str, key: Hashable, compute: Callable[[], T], patience: float = 0.3) -> T | None:
    """The result of ``compute``, or None while it is being worked out."""
    return so_far(follow(slot, key, lambda: iter([compute()])), patience)


def _visitor() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def _allow_interruption() -> Any:
    """Streamlit stops a superseded run of the page when that run touches its session state."""
    return st.session_state.get("visit")
