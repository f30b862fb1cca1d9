"""The node page and the feature page: a sidebar, the player, and panels beneath it."""

from collections.abc import Iterator, Sequence

import streamlit as st

from ...data.downloads import DownloadError, is_cached
from ...data.spec import Run, Spec
from ...engine.errors import InputError
from ...engine.nodes.guarantee import kappa_star
from ..panels import show_panels
from ..session import work
from ..session.desk import Desk
from ..session.jobs import Job
from ..session.links import Query, desk_from, query_of
from ..session.visit import visit
from ..ui import sidebar
from ..ui.downloading import fetch_files
from ..ui.playing import play
from ..ui.text import notice

#: A run that ends within this many seconds is shown whole, rather than as it arrives.
_PATIENCE = 0.35


def show(task: str) -> None:
    desk = _desk(task)
    with st.sidebar:
        sidebar.dataset_controls(desk)
        controls = st.container()
        sidebar.credit(desk)
    # The player is built anew if its place on the page shifts, so what may come above it has a box.
    above, stage = st.container(), st.container(key="stage")
    try:
        with above:
            for text in visit().notices:
                notice(text, "warning")
            fetch_files(desk.spec.dataset)
        if desk.unread:
            _read_link(task, desk.unread)
            st.rerun()
        _drop_defaults(desk)
        jobs = [
            work.follow(f"lane {lane}", spec, spec.stream) for lane, spec in enumerate(desk.specs)
        ]
        work.linger(jobs[0], _PATIENCE)
        with controls:
            sidebar.parameter_controls(desk, _kappa_star(jobs[0].latest))
        with above, st.spinner("Computing. The first run also compiles the learner."):
            runs = [work.first(jobs[0]), *_rivals(jobs[1:])]
            pinned = _pinned(desk)
        with above:
            for reason in filter(None, (run.trace.stopped for run in runs)):
                notice(f"A run stopped early. {reason}", "warning")
        with stage:
            play(desk, runs, pinned)
        _write_link(desk)
    except InputError as error:
        with above:
            _refuse(desk, error)
        return
    show_panels(desk, runs)


def _desk(task: str) -> Desk:
    """The visitor's desk. A link is read on arrival only: after that, the desk writes the link."""
    state = visit()
    if state.page != task or task not in state.desks:
        query = _link()
        if query or task not in state.desks:
            _read_link(task, {name: query[name] for name in query.keys() & {"dataset"}})
            # Checking a pathway's name takes the dataset's files, so the rest may have to wait.
            if all(map(is_cached, state.desks[task].spec.dataset.files)):
                _read_link(task, query)
            else:
                state.desks[task].unread = query
        state.desks[task].start = None
        state.page = task
    return state.desks[task]


def _link() -> Query:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _read_link(task: str, query: Query) -> None:
    state = visit()
    state.desks[task], state.notices = desk_from(query, task, state.own)


def _write_link(desk: Desk) -> None:
    if (query := query_of(desk)) != _link():
        st.query_params.from_dict(query)


def _drop_defaults(desk: Desk) -> None:
    spec = desk.spec
    plain = spec.without_defaults()
    # That can take a while, and a newer run of the page may have moved on.
    if desk.spec is spec:
        desk.spec = plain


def _kappa_star(run: Run | None) -> float | None:
    if run is None or not run.finished or "kappa" not in run.trace.parameters:
        return None
    return kappa_star(run.problem, run.trace)


def _rivals(jobs: Sequence[Job[Run]]) -> Iterator[Run]:
    for job in jobs:
        try:
            yield work.first(job)
        except InputError as error:
            notice(f"A rival is left out; change it under Compare. {error}", "warning")


def _pinned(desk: Desk) -> Run | None:
    if desk.pinned is None:
        return None
    try:
        return work.so_far(work.follow("pinned", desk.pinned, desk.pinned.stream), _PATIENCE)
    except InputError as error:
        desk.pinned = None
        notice(f"The pinned run is left out. {error}", "warning")
        return None


def _refuse(desk: Desk, error: InputError) -> None:
    dataset = desk.spec.dataset
    notice(f"{dataset.title}: {error}" if dataset.own else str(error), "error")
    if isinstance(error, DownloadError):
        st.button("Try again", help="Starts the download again.")
    else:
        st.button(
            "Use the defaults",
            help="Goes back to this dataset's default method and settings.",
            on_click=lambda: visit().place(Desk(Spec(dataset))),
        )
