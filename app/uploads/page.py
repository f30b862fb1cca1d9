"""Your data: upload files, check how they were read, then run them or label them live."""

from pathlib import Path
from typing import NoReturn

import streamlit as st

from ...data.catalog import CATALOG
from ...data.dataset import node_problem
from ...engine.errors import InputError
from ...engine.nodes.problem import NodeProblem
from ..labelling.page import begin
from ..shell.downloading import fetch_files
from ..shell.state import PageState
from ..shell.visit import visit
from ..shell.widgets.text import notice, prose
from . import examples, files, findings
from .form import KINDS, Form, Reading
from .widgets import held


def show() -> None:
    st.html(Path(__file__).parent / "page.css")
    # Streamlit forgets a widget's value on a page switch, so the values are kept apart from them.
    state = st.session_state
    forms: dict[str, Form] = state.setdefault("forms", {kind: Form(kind) for kind in KINDS})
    form = forms[state.setdefault("kind", next(iter(KINDS)))]
    with st.container(horizontal_alignment="center"), st.container(width=1240, key="own-data"):
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            st.title("Your data", anchor=False, width="content")
            held(
                st.segmented_control,
                "Kind of input",
                form.kind,
                lambda kind: state.update(kind=kind),
                key="own-kind",
                help="What you have, which decides the files that are asked for.",
                options=list(KINDS),
                format_func=lambda kind: KINDS[kind].title,
                required=True,
                wrap=True,
                label_visibility="collapsed",
            )
        prose(KINDS[form.kind].about)
        left, right = st.columns([1, 2], gap="large")
        with left:
            files.show(form)
            if form.files:
                st.button(
                    "Start again",
                    type="tertiary",
                    icon=":material/restart_alt:",
                    help="Removes these files, and forgets the choices about them.",
                    on_click=lambda: forms.update({form.kind: Form(form.kind)}),
                )
            files.limits()
        with right:
            if form.files:
                _outcome(form)
                examples.downloads(form.kind)
            else:
                examples.offer(form)


def _outcome(form: Form) -> None:
    if form.missing:
        notice(f"Now add the {form.missing[0].title.lower()}.")
        return
    with st.container(key="outcome"):
        try:
            if form.structure in CATALOG:
                fetch_files(CATALOG[form.structure])
        except InputError as error:
            notice(str(error), "error")
            st.button("Try again", help="Tries the download again.")
            return
        with st.spinner("Reading"):
            reading = form.reading()
        findings.summary(form, reading.preview)
    _actions(form, reading)
    findings.notes(reading.preview)
    findings.tables(form, reading.preview)


def _actions(form: Form, reading: Reading) -> None:
    live = False
    with st.container(horizontal=True, vertical_alignment="bottom", key="actions"):
        run = st.button(
            "Run",
            type="primary",
            icon=":material/play_arrow:",
            disabled=reading.spec is None,
            help="Plays the run. Its predictions or its support are in the tabs beneath it.",
            width=130,
        )
        if form.kind in ("graph", "table"):
            st.space("stretch")
            held(
                st.text_input,
                "More classes, to label live" if reading.spec else "Classes, to label live",
                form.class_names,
                lambda text: setattr(form, "class_names", text),
                key=f"{form.kind}-class-names",
                placeholder="such as: spam, not spam",
                help="Names with commas between, beside any classes in the files.",
                width=250,
            )
            live = st.button(
                "Label it live",
                icon=":material/edit:",
                disabled="classes" not in reading.preview.counts,
                help="Stores the graph on the server, and asks you for its labels one at a time.",
            )
    if run and reading.spec:
        _run(PageState.of(reading.race) if reading.race else PageState(reading.spec))
    with st.container(key="refusal"):
        if live:
            try:
                dataset = form.to_label()
                begin(node_problem(dataset.load()), dataset.title)
            except InputError as error:
                notice(str(error), "error")


def _run(state: PageState) -> NoReturn:
    """Where some nodes have no label, open on what the run ends up predicting for them."""
    problem = state.spec.problem()
    partly = isinstance(problem, NodeProblem) and len(problem.labelled) < problem.graph.n_nodes
    # A saved run may have a round of its own to open at.
    if partly and state.round is None:
        state.round, state.view = len(node_problem(problem).labelled), "beliefs"
        st.session_state["nodes-tab"] = "Predictions"
    visit().open(state)
