"""The tabs beneath the player. Each holds a few panels, and only the one on show is computed."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

import streamlit as st

from ...data.spec import Run
from ...data.titles import run_titles
from ...engine.errors import InputError
from ..scene.view import TaskView
from .panel_context import PanelContext
from .shown import Shown
from .widgets.text import literal, notice, small_print

_TABS = ("Explain", "Results", "Compare", "Share")
#: The panels that every task has, as in ``TaskView.panels``. They take in all lanes of a race.
_SHARED = {
    "Compare": {"Race": "..compare.race", "Tune": "..compare.tune"},
    "Share": {"Share": ".share"},
}


def panels_of(view: TaskView[Any]) -> dict[str, Mapping[str, str]]:
    """Each tab's panels. The page opens on the very first."""
    return {**view.panels, **_SHARED}


def show_panels(view: TaskView[Run], shown: Shown) -> None:
    """The session's ``{task}-tab`` names the panel on show, or a tab for its first panel."""
    panels, key = panels_of(view), f"{view.task}-tab"
    places = {name: (tab, name) for tab, names in panels.items() for name in names}
    places |= {tab: (tab, next(iter(names))) for tab, names in panels.items()}
    tab, panel = places.get(st.session_state.get(key, ""), next(iter(places.values())))
    tabs = st.tabs(_TABS, **_showing(tab, f"{view.task}-tabs", key))
    with tabs[_TABS.index(tab)]:
        if len(panels[tab]) > 1:
            with st.container(key="panel-choice"):
                _segments("Panel", list(panels[tab]), **_showing(panel, f"{key}-{tab}", key))
        lane = _lane(view.task, shown.runs) if tab in view.panels else 0
        context = PanelContext(shown.source, shown.state(), shown.runs, lane, shown.pinned)
        if context.state.playing and tab == _TABS[0]:
            small_print("The run is playing. Pause, and this follows the round on screen.")
        try:
            import_module(panels[tab][panel], __package__).show(context)
        except InputError as error:
            notice(str(error), "error")


def _lane(task: str, runs: Sequence[Run]) -> int:
    """In a race, the choice of the lane that a panel describes."""
    if len(runs) == 1:
        return 0
    key, titles = f"{task}-lane", run_titles([run.spec for run in runs])
    lane = st.session_state.get(key, 0)
    lane = lane if lane < len(runs) else 0
    with st.container(key="lanes", horizontal=True, vertical_alignment="center"):
        st.markdown("About the lane", width="content")
        _segments(
            "Lane",
            range(len(runs)),
            format_func=lambda index: literal(titles[index]),
            **_showing(lane, f"{task}-lanes", key),
        )
    return lane


def _segments(label: str, options: Sequence[Any], **more: Any) -> None:
    st.segmented_control(label, options, required=True, label_visibility="collapsed", **more)


def _showing(value: object, widget: str, kept: str) -> dict[str, Any]:
    """The arguments of a widget that shows ``value`` and writes a change to ``kept``.

    Streamlit forgets a widget's own value whenever the widget is off the page, so it is put back.
    ``controls.showing`` would not do: tabs with a new default are built anew, and lose the focus.
    """
    session = st.session_state
    if session.get(widget) != value:
        session[widget] = value
    return {"key": widget, "on_change": lambda: session.update({kept: session[widget]})}
