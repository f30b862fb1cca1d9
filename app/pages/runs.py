"""The node page and the feature page: a sidebar, the player, and panels beneath it."""

import streamlit as st

from ...data.spec import Run
from ...engine.errors import InputError
from ...engine.nodes.guarantee import kappa_star
from ..panels import show_panels
from ..session import work
from ..session.desk import Desk
from ..session.links import desk_from, query_of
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
        desk.spec = desk.spec.without_defaults()
        jobs = [
            work.follow(f"lane {lane}", spec, spec.stream) for lane, spec in enumerate(desk.specs)
        ]
        jobs[0].ended.wait(_PATIENCE)
        with controls:
            sidebar.parameter_controls(desk, _kappa_star(jobs[0].latest))
        with stage:
            with above, st.spinner("Computing. The first run also compiles the learner."):
                runs = [work.first(job) for job in jobs]
            play(desk, runs, _pinned(desk))
        _write_link(desk)
    except InputError as error:
        with above:
            dataset = desk.spec.dataset
            notice(f"{dataset.title}: {error}" if dataset.own else str(error), "error")
            st.button("Try again", help="Runs the page again with the same settings.")
            if desk.rivals:
                st.button("End the race", on_click=lambda: setattr(desk, "rivals", ()))
        return
    show_panels(desk, runs)


def _desk(task: str) -> Desk:
    """The visitor's desk. A link is read on arrival only: after that, the desk writes the link."""
    state = visit()
    if state.page != task or task not in state.desks:
        query = {name: st.query_params.get_all(name) for name in st.query_params}
        if query or task not in state.desks:
            state.desks[task], state.notices = desk_from(query, task, state.own)
        state.desks[task].start = None
        state.page = task
    return state.desks[task]


def _write_link(desk: Desk) -> None:
    query = query_of(desk)
    if query != {name: st.query_params.get_all(name) for name in st.query_params}:
        st.query_params.from_dict(query)


def _kappa_star(run: Run | None) -> float | None:
    if run is None or not run.finished or "kappa" not in run.trace.parameters:
        return None
    return kappa_star(run.problem, run.trace)


def _pinned(desk: Desk) -> Run | None:
    if desk.pinned is None:
        return None
    return work.so_far(work.follow("pinned", desk.pinned, desk.pinned.stream), _PATIENCE)
