"""A page's hold on background jobs: start them, wait for them, and rerun while they grow."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st
from streamlit.components.v2 import component

from ...engine.cache import size_of
from ...engine.errors import InputError
from .activity import ActivityBar
from .jobs import JOBS, Visitor
from .widgets.text import literal
from .workers.job import Job, PendingError
from .workers.process import WorkerDiedError

T = TypeVar("T")

#: A page that waits for a first result says so this often, in seconds.
_UPDATE_EVERY = 0.4
#: The predicted cost of writing a file, by the size of what it is made from.
_SECONDS_PER_BYTE = 1e-8

# The browser asks for the next rerun once this one has arrived, so a slow link is never flooded.
_ticker = component(
    "roundwise_ticker",
    js="""export default ({ setTriggerValue }) => {
      clearTimeout(window.roundwiseTicker);
      window.roundwiseTicker = setTimeout(() => setTriggerValue("tick", Date.now()), 400);
      return () => clearTimeout(window.roundwiseTicker);
    }""",
)


class CancelledError(InputError):
    """The visitor cancelled a job before it had a result to show."""


@dataclass
class _Work:
    """What a visit keeps between reruns.

    ``cancelled`` has the last result of each job that is not to start again, and ``files`` the
    download under way for each title. ``pressed`` says that a download is about to join them.
    """

    cancelled: dict[Hashable, Any] = field(default_factory=dict)
    files: dict[str, Job[bytes]] = field(default_factory=dict)
    pressed: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)


@dataclass
class _Rerun:
    """What one run of the page has asked for. ``titled`` are the jobs that the bar reports on."""

    visitor: Visitor
    bar: ActivityBar
    slots: set[str] = field(default_factory=set)
    titled: dict[Job[Any], str] = field(default_factory=dict)
    cancelled: set[Hashable] = field(default_factory=set)
    unfinished: bool = False


class _Current(threading.local):
    rerun: _Rerun


_current = _Current()


@contextmanager
def working() -> Iterator[None]:
    """Wraps one run of the page. Jobs that it did not ask for are let go at its end."""
    rerun = _current.rerun = _Rerun(_visitor(), ActivityBar())
    # At the end of the page, the ticker would move whenever the page changed its length.
    hidden = st.container(key="ticking")
    yield
    work = _work()
    work.cancelled = {key: last for key, last in work.cancelled.items() if key in rerun.cancelled}
    if _report() or rerun.unfinished or work.pressed:
        work.pressed = False
        with hidden:
            _ticker(key="ticker", data=time.monotonic(), on_tick_change=lambda: None)


def follow(
    slot: str,
    key: Hashable,
    produce: Callable[[], Iterator[T]],
    *,
    title: str | None = "Computing",
    resume: Callable[[T], Iterator[T]] | None = None,
    seconds: float = 0.0,
) -> Job[T]:
    """Start the job named ``key``, or join it, in place of whatever ``slot`` held.

    The activity bar shows it under ``title``, with a Cancel. A caller that shows its own gives
    None. The rest is as for :meth:`Jobs.follow`.
    """
    rerun, cancelled = _current.rerun, _work().cancelled
    if key in cancelled:
        rerun.cancelled.add(key)
        job = Job(key, rerun.visitor, produce, latest=cancelled[key], dropped=True)
        job.end()
        return job
    rerun.slots.add(slot)
    job = JOBS.follow(rerun.visitor, slot, key, produce, resume=resume, seconds=seconds)
    if title:
        rerun.titled[job] = title
    return job


def wait(job: Job[Any], patience: float) -> None:
    """Wait up to ``patience`` seconds for a quick job to end. If it has not, the page reruns."""
    # A job that has had its chance to be quick would hold up every rerun.
    fresh = not job.heavy or time.monotonic() - job.created < patience
    if not job.ended.wait(patience * fresh):
        _current.rerun.unfinished = True


def so_far(job: Job[T], patience: float = 0.0) -> T | None:
    """The job's latest result, after up to ``patience`` seconds. The page reruns until it ends."""
    wait(job, patience)
    if job.error:
        # The next request starts it afresh, unless that would cost a worker on every rerun.
        job.retry |= not job.heavy
        raise job.error
    return job.latest


def first(job: Job[T], patience: float | None = None) -> T:
    """The job's latest result. The first is awaited for ``patience`` seconds, or however long.

    After a :class:`PendingError`, the page reruns until there is a result.
    """
    if patience is not None and not job.began.is_set():
        wait(job, patience)
        if not job.began.is_set():
            raise PendingError(job)
    while not job.began.wait(_UPDATE_EVERY):
        _report()
    latest = so_far(job)
    if latest is None:
        if job.key in _work().cancelled:
            raise CancelledError("It was cancelled.")
        # The job was dropped while the connection was down.
        st.rerun()
    return latest


def once(
    slot: str, key: Hashable, compute: Callable[[], T], patience: float = 0.3, **options: Any
) -> T | None:
    """The result of ``compute``, or None while it is being worked out."""
    return so_far(follow(slot, key, lambda: iter([compute()]), **options), patience)


def file_job(title: str, make: Callable[[], bytes]) -> dict[str, Any]:
    """The ``data`` and ``on_click`` of a download button whose file ``make`` writes as a job."""
    visitor, work = _current.rerun.visitor, _work()

    def content() -> bytes:
        seconds = _SECONDS_PER_BYTE * size_of(make)
        # The button's press also reruns the page, which must find the slot listed once it is full.
        with work.lock:
            job = JOBS.follow(visitor, title, None, lambda: iter([make()]), seconds=seconds)
            work.files[title] = job
        job.ended.wait()
        if job.latest is None:
            raise job.error or CancelledError(f"{title} was cancelled.")
        return job.latest

    return {"data": content, "on_click": lambda: setattr(work, "pressed", True)}


def _report() -> bool:
    """Let go of what this rerun has not asked for, and show the rest. True if any is running."""
    rerun, work = _current.rerun, _work()
    with work.lock:
        files = {job: title for title, job in work.files.items() if not job.ended.is_set()}
        errors = [job.error for job in work.files.values() if job not in files]
        work.files = {title: job for job, title in files.items()}
        JOBS.keep(rerun.visitor, rerun.slots | set(work.files))
    for error in errors:
        # The button itself says only that the download failed.
        if isinstance(error, InputError):
            st.toast(literal(str(error)), duration="infinite")
    running = {
        job: title for job, title in (rerun.titled | files).items() if not job.ended.is_set()
    }
    dead = [job for job in rerun.titled if isinstance(job.error, WorkerDiedError)]

    def cancel() -> None:
        unfinished = (job for job in rerun.titled if not job.ended.is_set())
        work.cancelled |= {job.key: job.latest for job in unfinished}
        work.files = {}

    def resume() -> None:
        work.cancelled = {}
        for job in dead:
            job.retry = True

    if running:
        rerun.bar.running(running, cancel)
    elif dead:
        rerun.bar.halted("A computation failed.", "Try again", resume)
    elif rerun.cancelled:
        rerun.bar.halted("Cancelled.", "Resume", resume)
    else:
        rerun.bar.hide()
    return bool(running)


@st.cache_resource(scope="session", show_spinner=False, on_release=lambda who: JOBS.leave(who))
def _visitor() -> Visitor:
    """Streamlit releases a session's resources when its connection closes."""
    return Visitor()


def _work() -> _Work:
    """Streamlit stops a superseded run of the page here, before it changes a newer one's jobs."""
    return st.session_state.setdefault("work", _Work())
