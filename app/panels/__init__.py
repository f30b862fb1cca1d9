"""The tabs beneath the player. Only the open one is computed."""

from collections.abc import Callable, Sequence

import streamlit as st

from ...data.spec import Run
from ...engine.errors import InputError
from ..session.desk import Desk
from ..ui.text import notice
from . import (
    classes,
    compare,
    feature_formulas,
    guarantee,
    held_out,
    node_formulas,
    predictions,
    projection,
    share,
    support,
    why,
)
from .showing import Showing

Panel = Callable[[Showing], None]

_BOTH: dict[str, Panel] = {"Compare": compare.show, "Share": share.show}
_PANELS: dict[str, dict[str, Panel]] = {
    "nodes": {
        "Why this prediction?": why.show,
        "Guarantee": guarantee.show,
        "Classes": classes.show,
        "Predictions": predictions.show,
        "How it works": node_formulas.show,
        **_BOTH,
    },
    "features": {
        "Support": support.show,
        "Projection": projection.show,
        "Test": held_out.show,
        "How it works": feature_formulas.show,
        **_BOTH,
    },
}


def show_panels(desk: Desk, runs: Sequence[Run]) -> None:
    task = desk.spec.dataset.task
    panels = _PANELS[task]
    tabs = st.tabs(list(panels), key=f"{task}-tab", on_change="rerun")
    for tab, panel in zip(tabs, panels.values(), strict=True):
        if tab.open:
            with tab:
                try:
                    panel(Showing(desk, runs))
                except InputError as error:
                    notice(str(error), "error")
