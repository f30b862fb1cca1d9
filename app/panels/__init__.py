"""The tabs beneath the player. Only the open one is imported and computed."""

from collections.abc import Sequence
from importlib import import_module

import streamlit as st

from ...data.spec import Run
from ...engine.errors import InputError
from ..session.desk import Desk
from ..ui.text import notice
from .showing import Showing

_BOTH = {"Compare": "compare", "Tune": "tune", "Share": "share"}
#: Each tab's title, and the module here whose ``show`` draws it.
_PANELS = {
    "nodes": {
        "Why this prediction?": "why",
        "Guarantee": "guarantee",
        "Classes": "classes",
        "Predictions": "predictions",
        "How it works": "node_formulas",
        **_BOTH,
    },
    "features": {
        "Support": "support",
        "Projection": "projection",
        "Test": "held_out",
        "How it works": "feature_formulas",
        **_BOTH,
    },
}


def show_panels(desk: Desk, runs: Sequence[Run]) -> None:
    task = desk.spec.dataset.task
    panels = _PANELS[task]
    tabs = st.tabs(list(panels), key=f"{task}-tab", on_change="rerun")
    for tab, module in zip(tabs, panels.values(), strict=True):
        if tab.open:
            with tab:
                try:
                    import_module(f".{module}", __name__).show(Showing(desk, runs))
                except InputError as error:
                    notice(str(error), "error")
