"""The node page and the feature page: a sidebar, the player, and panels beneath it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from ...data.downloads import DownloadError
from ...data.spec import Run, Spec
from ...engine.errors import InputError
from ...engine.nodes.recent import Entries, restore
from ..scene.view import TaskView
from . import sidebar, work
from .address import Address, read_link
from .carry import onto_dataset
from .downloading import fetch_files
from .live import LivePage
from .playing import play
from .run_jobs import Computed, computing, drawing
from .shown import Shown
from .sliders import described, live_page, main_numbers
from .state import PageState, opening_spec
from .tabs import show_panels
from .visit import visit
from .widgets.text import notice
from .workers.job import Job, PendingError

#: A run that ends within this many seconds is shown whole, rather than as it arrives.
_PATIENCE = 0.35


def show(view: TaskView[Run]) -> None:
    task, visitor = view.task, visit()
    address = Address(task)
    # The player is built anew if its place on the page shifts, so what may come above it has a box.
    above, stage = st.container(key="notices"), st.container(key="stage")
    with above:
        state = address.read()
    with st.sidebar:
        sidebar.dataset_controls(state)
        controls = st.container()
        sidebar.credit(state)
    page, sliders, obstacle = live_page(view, state), [], None
    with above:
        try:
            page.state = state = _completed(state)
            jobs = _jobs(page)
            with controls:
                latest = jobs[0].latest
                marks = view.slider_marks(latest.restored()) if latest else {}
                sidebar.parameter_controls(page, marks)
            sliders = described(main_numbers(state), state, marks)
            visitor.shown[task] = _results(page, jobs)
        except PendingError as error:
            obstacle = error
        except work.CancelledError as error:
            obstacle = error
            page.cancel_previews()
            notice("The run was cancelled. Resume it, or choose other settings.")
        except InputError as error:
            obstacle = error
            _refuse(state, error)
    if shown := _shown_for(state):
        with stage:
            play(page, shown, sliders, obstacle)
        address.write(shown.state())
        show_panels(view, shown)


def _completed(state: PageState) -> PageState:
    """The state once its dataset's files have arrived, with all that had to wait for them."""
    visitor, previous = visit(), state.previous
    try:
        fetch_files(state.spec.dataset)
        if state.unread:
            read_link(state.spec.dataset.task, state.unread).previous = previous
            st.rerun()
        if previous:
            state, lost = onto_dataset(previous, state.spec, visitor.history)
            visitor.states[state.spec.dataset.task] = state
            visitor.notices += [lost] if lost else []
    finally:
        for text in visitor.notices:
            notice(text, "warning")
    _drop_defaults(state)
    return state


def _jobs(page: LivePage) -> list[Job[Computed]]:
    """The job of each lane. The first has had its moment to finish."""
    jobs = [
        _follow(page.view, spec, f"rival {lane}" if lane else "the run")
        for lane, spec in enumerate(page.state.specs)
    ]
    page.drop_previews()
    _picture(page.state.spec)
    work.wait(jobs[0], _PATIENCE)
    return jobs


def _results(page: LivePage, jobs: Sequence[Job[Computed]]) -> Shown:
    """What the jobs have so far. A page with earlier runs to show does not wait long for it."""
    state = page.state
    asked, patience = replace(state), _PATIENCE if _shown_for(state) else None
    restore(state.spec.problem().graph, work.first(_picture(state.spec), patience))
    first = work.first(jobs[0], patience)
    runs = [first.restored(), *_rivals(jobs[1:], patience)]
    pinned = _pinned(page.view, state)
    if shown := _shown_for(state):
        _check_caught_up(shown, runs, jobs)
    for reason in filter(None, (run.trace.stopped for run in runs)):
        notice(f"A run stopped early. {reason}", "warning")
    if first.warning:
        notice(first.warning, "warning")
    return Shown(state, replace(asked, pinned=state.pinned), runs, pinned)


def _check_caught_up(shown: Shown, runs: Sequence[Run], jobs: Sequence[Job[Computed]]) -> None:
    """A new run that is still growing replaces those on show only once it has come as far."""
    behind = {run.spec for run in runs if not run.finished and run.trace.rounds < shown.reached}
    behind -= {run.spec for run in shown.runs}
    for job in jobs:
        if job.key in behind:
            raise work.CancelledError() if job.dropped else PendingError(job)


def _shown_for(state: PageState) -> Shown | None:
    shown = visit().shown.get(state.spec.dataset.task)
    return shown if shown and shown.source is state else None


def _picture(spec: Spec) -> Job[Entries]:
    key = ("picture", spec.problem().graph)
    return work.follow("picture", key, partial(drawing, spec), title="Drawing the graph")


def _drop_defaults(state: PageState) -> None:
    spec = state.spec
    plain = spec.without_defaults()
    # That can take a while, and a newer run of the page may have moved on.
    if state.spec is spec:
        state.spec = plain


def _follow(view: TaskView[Run], spec: Spec, name: str) -> Job[Computed]:
    return work.follow(name, spec, partial(computing, view, spec), title=f"Computing {name}")


def _rivals(jobs: Sequence[Job[Computed]], patience: float | None) -> Iterator[Run]:
    for job in jobs:
        try:
            yield work.first(job, patience).restored()
        except InputError as error:
            notice(f"A rival is left out; change it under Compare. {error}", "warning")


def _pinned(view: TaskView[Run], state: PageState) -> Run | None:
    if state.pinned is None:
        return None
    try:
        latest = work.so_far(_follow(view, state.pinned, "the pinned run"), _PATIENCE)
        return latest.restored() if latest else None
    except InputError as error:
        state.pinned = None
        notice(f"The pinned run is left out. {error}", "warning")
        return None


def _refuse(state: PageState, error: InputError) -> None:
    dataset = state.spec.dataset
    with st.container(key="refusal"):
        notice(f"{dataset.title}: {error}" if dataset.own else str(error), "error")
        if isinstance(error, DownloadError):
            st.button("Try again", help="Starts the download again.")
        else:
            st.button(
                "Use the defaults",
                help="Goes back to this dataset's default method and settings.",
                on_click=lambda: setattr(state, "spec", opening_spec(dataset)),
            )
