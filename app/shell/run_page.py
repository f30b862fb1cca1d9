"""The node page and the feature page: a sidebar, the player, and panels beneath it."""

from collections.abc import Iterator, Sequence
from functools import partial

import streamlit as st

from ...data.downloads import DownloadError, is_cached
from ...data.spec import Run, Spec
from ...engine.errors import InputError
from ...engine.nodes.recent import restore
from ..lessons import PRESETS
from ..scene.view import TaskView
from . import sidebar, work
from .downloading import fetch_files
from .links import Query, query_of, state_from
from .playing import play
from .reading import reading_progress
from .run_jobs import Computed, computing, drawing
from .sliders import live_page
from .state import PageState
from .tabs import show_panels
from .visit import visit
from .widgets.text import notice
from .workers.job import Job

#: A run that ends within this many seconds is shown whole, rather than as it arrives.
_PATIENCE = 0.35


def show(view: TaskView[Run]) -> None:
    task = view.task
    # The player is built anew if its place on the page shifts, so what may come above it has a box.
    above, stage = st.container(key="notices"), st.container(key="stage")
    with above:
        state = _page_state(task)
    page = live_page(view, state)
    with st.sidebar:
        sidebar.dataset_controls(state)
        controls = st.container()
        sidebar.credit(state)
    try:
        with above:
            for text in visit().notices:
                notice(text, "warning")
            fetch_files(state.spec.dataset)
            if state.unread:
                _read_link(task, state.unread)
                st.rerun()
        _drop_defaults(state)
        jobs = [
            _follow(view, spec, f"rival {lane}" if lane else "the run")
            for lane, spec in enumerate(state.specs)
        ]
        page.release()
        graph = state.spec.problem().graph
        picture = work.follow(
            "picture", ("picture", graph), partial(drawing, state.spec), title="Drawing the graph"
        )
        work.wait(jobs[0], _PATIENCE)
        with controls:
            latest = jobs[0].latest
            marks = view.slider_marks(latest.restored()) if latest else {}
            sidebar.parameter_controls(page, marks)
        with above:
            restore(graph, work.first(picture))
            first = work.first(jobs[0])
            runs = [first.restored(), *_rivals(jobs[1:])]
            pinned = _pinned(view, state)
            for reason in filter(None, (run.trace.stopped for run in runs)):
                notice(f"A run stopped early. {reason}", "warning")
            if first.warning:
                notice(first.warning, "warning")
        with stage:
            play(page, runs, pinned, marks)
        _write_link(state)
    except work.CancelledError:
        with above:
            notice("The run was cancelled. Resume it, or choose other settings.")
        _write_link(state)
        return
    except InputError as error:
        with above:
            _refuse(state, error)
        return
    show_panels(view, state, runs)


def _page_state(task: str) -> PageState:
    """The visitor's state. A link is read on arrival only: after that, the state writes it."""
    visitor = visit()
    visitor.drop_deleted()
    if visitor.page != task or task not in visitor.states:
        query = _link()
        if query or task not in visitor.states:
            _read_link(task, {name: query[name] for name in query.keys() & {"dataset"}})
            # Checking a pathway's name takes the dataset's files, so the rest may have to wait.
            if all(map(is_cached, visitor.states[task].spec.dataset.files)):
                _read_link(task, query)
            else:
                visitor.states[task].unread = query
        visitor.states[task].start = None
        visitor.page = task
    return visitor.states[task]


def _link() -> Query:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _read_link(task: str, query: Query) -> None:
    visitor, own, refusal = visit(), {}, None
    name = query.get("dataset", [""])[-1]
    if name.startswith("own-"):
        try:
            with reading_progress() as progress:
                dataset = visitor.uploads.dataset(name, progress)
            own = {name: dataset} if dataset else {}
        except InputError as error:
            refusal = f"Your upload could not be opened again. {error}"
    visitor.states[task], notices = state_from(query, task, own, PRESETS)
    visitor.notices = [refusal] if refusal else notices


def _write_link(state: PageState) -> None:
    if (query := query_of(state)) != _link():
        st.query_params.from_dict(query)


def _drop_defaults(state: PageState) -> None:
    spec = state.spec
    plain = spec.without_defaults()
    # That can take a while, and a newer run of the page may have moved on.
    if state.spec is spec:
        state.spec = plain


def _follow(view: TaskView[Run], spec: Spec, name: str) -> Job[Computed]:
    return work.follow(name, spec, partial(computing, view, spec), title=f"Computing {name}")


def _rivals(jobs: Sequence[Job[Computed]]) -> Iterator[Run]:
    for job in jobs:
        try:
            yield work.first(job).restored()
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
    notice(f"{dataset.title}: {error}" if dataset.own else str(error), "error")
    if isinstance(error, DownloadError):
        st.button("Try again", help="Starts the download again.")
    else:
        st.button(
            "Use the defaults",
            help="Goes back to this dataset's default method and settings.",
            on_click=lambda: visit().place(PageState(Spec(dataset))),
        )
