"""The tabs beneath the player. Only the open one is imported and computed."""

from collections.abc import Sequence
from importlib import import_module

import streamlit as st

from ...engine.errors import InputError
from ..scene.view import RunT, TaskView
from .panel_context import PanelContext
from .state import PageState
from .widgets.text import notice

#: The tabs that every task has, as in ``TaskView.panels``.
_SHARED = {"Compare": "..compare.race", "Tune": "..compare.tune", "Share": ".share"}


def show_panels(view: TaskView[RunT], state: PageState, runs: Sequence[RunT]) -> None:
    panels = {**view.panels, **_SHARED}
    tabs = st.tabs(list(panels), key=f"{view.task}-tab", on_change="rerun")
    for tab, module in zip(tabs, panels.values(), strict=True):
        if tab.open:
            with tab:
                try:
                    import_module(module, __package__).show(PanelContext(state, runs))
                except InputError as error:
                    notice(str(error), "error")
