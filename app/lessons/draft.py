"""The panel that collects moments into a lesson. player/lessons/draft.js is the other end.

The browser keeps the draft, so it outlasts a reload and is shared by tabs. The page only checks it.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from urllib.parse import urlencode

import streamlit as st

from ...data.readers.phrases import counted
from ...engine.errors import InputError
from ..exports.lesson import lesson_bytes
from ..scene.packing import pack
from ..shell import work
from ..shell.links import query_of
from ..shell.panel_context import PanelContext
from ..shell.state import PageState
from ..shell.widgets.embed import embed
from ..shell.widgets.plots import download
from ..shell.widgets.text import notice
from .lesson import Lesson
from .placeholders import values_of
from .reader import MOST_LETTERS, VERSION, parse_lesson

_KEY = "lesson-draft"


def show(context: PanelContext) -> None:
    text = st.session_state.get(f"{_KEY}-text", "")
    lesson, verdict = _checked(text)
    state = context.shown
    link = query_of(replace(state, round=None, tour=None))
    draft = {
        "opening": f"# My lesson\n\nversion: {VERSION}\n",
        "link": f"?{urlencode(link, doseq=True, safe=':,')}",
        "round": state.round or 0,
        "moment": _moment(state),
        "obstacle": _obstacle(context),
        "values": _values(context),
        "checked": text,
        "verdict": verdict,
        "valid": lesson is not None,
        "most": MOST_LETTERS,
    }
    embed("lessons/draft.js", "Draft", pack(draft), key=_KEY, text=_take)
    with st.container(horizontal=True, horizontal_alignment="right"):
        _offer_page(lesson, text)


def _checked(text: str) -> tuple[Lesson | None, str]:
    """The lesson, and what to say of it. It is a job, as a pathway's name takes a download."""
    if not text.strip():
        return None, ""
    try:
        check = partial(parse_lesson, text)
        lesson = work.once("lesson text", ("lesson text", text), check, title="Checking the lesson")
    except InputError as error:
        return None, str(error)
    return lesson, f"{counted(len(lesson.steps), 'step')}." if lesson else "Checking…"


def _offer_page(lesson: Lesson | None, text: str) -> None:
    """Some mistakes show only in the runs, so the page is made before it is offered."""
    asked = f"{_KEY}-asked"
    if lesson is None or st.session_state.get(asked) != text:
        st.button(
            "Make its page",
            help="Runs every step, and writes one file that needs no server and no network.",
            disabled=lesson is None,
            on_click=lambda: st.session_state.update({asked: text}),
        )
        return
    try:
        make = partial(lesson_bytes, lesson)
        page = work.once("lesson page", ("lesson page", text), make, title="Making the page")
    except InputError as error:
        notice(str(error), "error")
        return
    about = "Downloads the lesson as one page."
    download("Download lesson.html", lambda: page or b"", "lesson.html", about, ready=bool(page))


def _take(text: str) -> None:
    st.session_state[f"{_KEY}-text"] = str(text)[: MOST_LETTERS + 1]


def _moment(state: PageState) -> str:
    if state.guess:
        return f"After round {state.round or 0:,}: the room then guesses the next one"
    return f"Round {state.round or 0:,} of the run above"


def _obstacle(context: PanelContext) -> str:
    """Why this moment cannot be added, if it cannot."""
    if context.shown.spec.dataset.own:
        return "A lesson cannot name uploaded data. Share its offline page instead."
    return "Pause the run at the moment that you want." if context.shown.playing else ""


def _values(context: PanelContext) -> dict[str, str]:
    """Each placeholder that has a value at this moment."""
    values = {}
    for lane, run in enumerate(context.runs, 1):
        for name, read in values_of(run.spec).items() if run.finished else ():
            with suppress(InputError):
                at = min(context.shown.round or 0, run.trace.rounds)
                values[f"{{{name}}}" if lane == 1 else f"{{{name}.{lane}}}"] = read(run, at)
    return values
