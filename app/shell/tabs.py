"""The tabs beneath the player. Each holds a few panels, and only the one on show is computed."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, TypeVar

import streamlit as st

from ...data.races import last_round
from ...data.spec import Run
from ...data.titles import run_titles
from ...engine.errors import InputError
from ..scene.view import TaskView
from .panel_context import PanelContext
from .shown import Shown
from .widgets.controls import showing
from .widgets.text import literal, notice, small_print

T = TypeVar("T")

_TABS = ("Explain", "Results", "Compare", "Share")
#: The panels that every task has, as in ``TaskView.panels``. They take in all lanes of a race.
_SHARED = {
    "Compare": {"Race": "..compare.race", "Tune": "..compare.tune"},
    "Share": {"Link and files": ".share", "Write a lesson": "..lessons.draft"},
}


def panels_of(view: TaskView[Any]) -> dict[str, Mapping[str, str]]:
    """Each tab's panels. The page opens on the very first."""
    return {**view.panels, **_SHARED}


def show_panels(view: TaskView[Run], shown: Shown) -> None:
    """The widget says which tab is open, so that no rerun can take back a click.

    To open a panel, or a tab at its first panel, set the session's ``{task}-tab`` to its name.
    """
    session, panels = st.session_state, panels_of(view)
    request, widget, key = (f"{view.task}-{name}" for name in ("tab", "tabs", "panel"))
    tab_of = {name: tab for tab, names in panels.items() for name in (tab, *names)}
    asked = session.get(request) or session.get(key)
    # Streamlit forgets tabs that are off the page, and new ones would take the focus away.
    if asked and (request in session or widget not in session):
        session[widget], session[key] = tab_of[asked], asked
        session.pop(request, None)
    tabs = st.tabs(_TABS, default=next(iter(panels)), key=widget, on_change="rerun")
    tab = session[widget]
    names = list(panels[tab])
    panel = asked if asked in names else names[0]
    with tabs[_TABS.index(tab)]:
        if len(names) > 1:
            with st.container(key="panel-choice"):
                panel = _segments("Panel", names, panel, key, f"{key}-{tab}")
        session[key] = panel
        lane = lane_choice(view.task, shown.runs) if tab in view.panels else 0
        context = PanelContext(view, shown.source, shown.state(), shown.runs, lane, shown.pinned)
        # The note keeps its place, or the browser would build the whole panel anew at each Play.
        note = st.empty()
        if context.state.playing and tab == _TABS[0]:
            with note:
                small_print("The run is playing. Pause, and this follows the round on screen.")
        under_way = (context.state.round or 0) < last_round(shown.runs)
        if context.state.guess and under_way and tab != "Share":
            small_print("Guess first is on. This tab would tell the ending, so it waits for it.")
            return
        try:
            import_module(panels[tab][panel], __package__).show(context)
        except InputError as error:
            notice(str(error), "error")


def lane_choice(task: str, runs: Sequence[Run]) -> int:
    """In a race, the choice of the lane that a panel describes."""
    if len(runs) == 1:
        return 0
    key, titles = f"{task}-lane", run_titles([run.spec for run in runs])
    lane = st.session_state.get(key, 0)
    with st.container(key="lanes", horizontal=True, vertical_alignment="center"):
        st.markdown("About the lane", width="content")
        return _segments(
            "Lane",
            range(len(runs)),
            lane if lane < len(runs) else 0,
            key,
            f"{task}-lanes",
            format_func=lambda index: literal(titles[index]),
        )


def _segments(label: str, options: Sequence[T], value: T, kept: str, key: str, **more: Any) -> T:
    """A row of choices that shows ``value``, and writes a change to the session's ``kept``."""
    more |= showing(value, lambda chosen: st.session_state.update({kept: chosen}), key)
    return st.segmented_control(
        label, options, default=value, required=True, label_visibility="collapsed", **more
    )
