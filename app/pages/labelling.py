"""Label it live: the learner asks for a node's class, and a person answers."""

from dataclasses import replace
from typing import NoReturn

import numpy as np
import streamlit as st

from ...data import answers
from ...data.catalog import CATALOG
from ...data.exports import csv_bytes, predictions
from ...engine.errors import InputError
from ...engine.nodes.problem import UNLABELLED, NodeProblem
from ..assets import FOLDERS
from ..scenes.board import board_of
from ..scenes.packing import pack
from ..session.desk import Desk
from ..session.forecaster import spec_of
from ..session.seat import Seat
from ..session.visit import visit
from ..ui.embed import embed
from ..ui.plots import download
from ..ui.text import notice, prose, small_print

#: Catalog graphs to practise on: a button's words, and what the graph is.
_PRACTICE = {
    "digits": (
        "Label digits",
        "1,797 images, each joined to the ten most like it. You see the image; the learner "
        "sees only the graph.",
    ),
    "karate": (
        "Label the club",
        "34 members of a club that split in two. Put a few on each side, and watch the rest "
        "follow their friends.",
    ),
}


def show() -> None:
    st.html(FOLDERS["player"] / "board.css")
    token = st.query_params.get("session")
    if token is None:
        _welcome()
        return
    try:
        seat = _seat(token)
    except InputError as error:
        notice(str(error), "warning")
        _welcome()
        return
    _toolbar(seat.session)
    try:
        # The board is built anew if its place on the page shifts, so what may precede it has a box.
        with st.container(key="waiting"), st.spinner("Laying out the graph and learning."):
            scene = pack(board_of(seat))
    except InputError as error:
        notice(str(error), "error")
    else:
        embed("Board", scene, key=f"board-{token}", report=seat.handle)


def begin(problem: NodeProblem, title: str) -> NoReturn:
    """Store a new session, and go to its link."""
    visit().go("label", session=answers.create(problem, title))


def _seat(token: str) -> Seat:
    session = answers.open(token)
    seat = st.session_state.get("seat")
    if seat is None or seat.session.token != token:
        seat = st.session_state["seat"] = Seat(session)
    return seat


def _toolbar(session: answers.Session) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"):
        with st.container(gap=None, key="session-title"):
            prose(session.title)
            small_print("Saved as you go. Bookmark this page: its link is the only way back.")
        download(
            "Answers",
            lambda: csv_bytes(session.progress().table()),
            "answers.csv",
            "Downloads every label so far, as a label table that Your data loads again.",
        )
        download(
            "Predictions",
            lambda: csv_bytes(predictions(spec_of(session.progress(), session.title).run())),
            "predictions.csv",
            "Downloads the prediction and q for each node that has no label yet.",
        )
        if st.button(
            "Replay",
            icon=":material/play_arrow:",
            help="Plays your answers as a run, with its charts, other methods and GraphML.",
        ):
            progress = session.progress()
            if len(progress.problem.labelled):
                visit().open(Desk(spec_of(progress, session.title)))
            st.toast("There is nothing to replay yet. Label a node first.")


def _welcome() -> None:
    with st.container(horizontal_alignment="center"), st.container(width=980, key="welcome"):
        st.title("Label it live", anchor=False)
        prose(
            "The learner asks about the node that it is least sure of, you answer with a click "
            "or a key, and its beliefs change across the whole graph. Every answer is saved at "
            "once, so the session's link takes you back to where you stopped."
        )
        if seat := st.session_state.get("seat"):
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                prose(f"You were labelling {seat.session.title}")
                if st.button("Continue", help="Goes back to that session's link."):
                    visit().go("label", session=seat.session.token)
        *cards, own = st.columns(len(_PRACTICE) + 1, border=True)
        for card, name in zip(cards, _PRACTICE, strict=True):
            with card:
                _offer_practice(name)
        with own:
            st.subheader("Your own graph", anchor=False)
            prose(
                "Upload a graph or a table of features, with some labels or with none, and name "
                "the classes."
            )
            st.space("stretch")
            if st.button("Upload a graph", help="Opens Your data, where a session starts."):
                visit().go("data")


def _offer_practice(name: str) -> None:
    dataset, (action, about) = CATALOG[name], _PRACTICE[name]
    st.subheader(dataset.title, anchor=False)
    prose(about)
    small_print(f"Data: {dataset.credit}")
    st.space("stretch")
    if st.button(
        action,
        type="primary" if name == "digits" else "secondary",
        help="Starts a session on this graph, with all its labels hidden.",
    ):
        problem = dataset.load()
        hidden = np.full_like(problem.labels, UNLABELLED)
        try:
            begin(replace(problem, labels=hidden, listed=None), dataset.title)
        except InputError as error:
            notice(str(error), "error")
