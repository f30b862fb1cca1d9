"""Take the run away: as a link, a file or code."""

from dataclasses import replace
from functools import partial
from importlib import import_module
from urllib.parse import urlencode

import streamlit as st

from ..exports import FORMATS
from ..exports.code import SAVED_NAME, command_line, python_code
from .files import file_of, report_of
from .links import query_of
from .panel_context import PanelContext
from .tabs import lane_choice
from .widgets.downloads import NAMES_NOTE
from .widgets.plots import download
from .widgets.text import small_print


def show(context: PanelContext) -> None:
    state = context.shown
    own = state.spec.dataset.own
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Link", anchor=False)
        if own:
            small_print(
                "A link never holds uploaded data. Share the offline page or the saved run."
            )
        else:
            link = f"{st.context.url}?{urlencode(query_of(state), doseq=True)}"
            st.code(link, language=None, wrap_lines=True)
            small_print("It opens this picture at the paused round. The address bar holds it too.")
        st.subheader("Files", anchor=False)
        with st.container(horizontal=True):
            for suffix, kind in FORMATS.items():
                download(
                    kind.title,
                    partial(file_of, state, context.runs, suffix),
                    SAVED_NAME if own and suffix == ".roundwise" else _stem(context) + suffix,
                    help=f"Downloads {kind.about}.",
                    ready=all(run.finished for run in context.runs),
                    as_job=True,
                )
        small_print(f"Each chart in the player has its own SVG and PNG buttons. {NAMES_NOTE}")
        _report(context)
    with right:
        st.subheader("Copy as code", anchor=False)
        if own:
            small_print("Download the saved run first; this code computes it again from its data.")
        st.code(command_line(*state.specs), language="bash", wrap_lines=True)
        st.code(python_code(*state.specs), language="python", wrap_lines=True)


def _report(context: PanelContext) -> None:
    """In a race, the report is of one lane."""
    st.subheader("Report", anchor=False)
    if len(context.runs) > 1:
        context = replace(context, lane=lane_choice(context.view.task, context.runs))
    # A cached run's dataset is equal to this one, but may name another visitor's files.
    spec = context.run.spec.change(dataset=context.shown.spec.dataset)
    view, run = context.view, replace(context.run, spec=spec)
    with st.container():
        findings = import_module(view.findings).prepare(context)
    download(
        "Report",
        partial(report_of, view, run, findings),
        f"{run.spec.dataset.short_name}-{run.spec.method}-report.html",
        help="Downloads one page to read or print: the data's notes, the settings, the results, "
        "their evidence and the command that repeats them.",
        ready=run.finished,
        as_job=True,
    )


def _stem(context: PanelContext) -> str:
    spec = context.run.spec
    return f"{spec.dataset.short_name}-{'race' if len(context.runs) > 1 else spec.method}"
