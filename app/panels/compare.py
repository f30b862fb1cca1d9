"""Race other methods or settings on the same stream, and pin a run as a ghost."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from ...data.spec import Run, Spec
from ..scenes.scene import MOST_LANES
from ..scenes.titles import run_titles
from ..session.desk import Desk
from ..ui.controls import control
from ..ui.plots import table
from ..ui.text import small_print
from . import repeats
from .showing import Showing

#: The figures worth comparing, where a run has them.
_COLUMNS = {
    "accuracy": "Accuracy",
    "expected_error": "Expected error",
    "regret_bound": "Regret bound",
    "guarantee": "Guarantee",
    "mistakes": "Mistakes",
    "test_accuracy": "Test accuracy",
    "test_auc": "Test AUC",
    "test_error": "Test error",
    "support_f1": "Support F1",
    "nonzero_ratio": "Nonzero ratio",
    "seconds": "Seconds",
}


def show(showing: Showing) -> None:
    desk = showing.desk
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Add a rival",
            icon=":material/add:",
            help=f"Races another method or setting on the same stream, up to {MOST_LANES} at once.",
            disabled=len(desk.specs) == MOST_LANES,
            on_click=partial(_add_rival, desk),
        )
        st.button(
            "Unpin" if desk.pinned else "Pin this run",
            icon=":material/keep:",
            help="Keeps this run's curves in grey while you move the sliders.",
            on_click=lambda: setattr(desk, "pinned", None if desk.pinned else desk.spec),
        )
    for index, spec in enumerate(desk.specs[1:]):
        _rival_controls(desk, index, spec)
    _scores(showing.runs)
    repeats.show(showing)


def _add_rival(desk: Desk) -> None:
    racing = {spec.method for spec in desk.specs}
    desk.rivals += (
        {"method": next(name for name in desk.spec.task.methods if name not in racing)},
    )


def _rival_controls(desk: Desk, index: int, spec: Spec) -> None:
    def put(*replacement: dict[str, Any]) -> None:
        desk.rivals = (*desk.rivals[:index], *replacement, *desk.rivals[index + 1 :])

    def change(name: str, value: Any) -> None:
        put({name: value} if name == "method" else desk.rivals[index] | {name: value})

    own = [parameter.name for parameter in spec.task.methods[spec.method].parameters]
    fitted = [each for each in spec.parameters() if each.name in own]
    values = spec.values() | {"method": spec.method}

    def draw(parameter: Any) -> None:
        name = parameter.name
        control(parameter, values[name], partial(change, name), key=f"rival-{index}-{name}")

    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="medium"):
        for parameter in (spec.task.method, *fitted):
            if not parameter.advanced:
                draw(parameter)
        if advanced := [parameter for parameter in fitted if parameter.advanced]:
            with st.popover("Advanced"):
                for parameter in advanced:
                    draw(parameter)
        st.button("Remove", key=f"rival-{index}", help="Takes this lane out.", on_click=put)


def _scores(runs: Sequence[Run]) -> None:
    titles = run_titles([run.spec for run in runs])
    summaries = [run.summary() if run.finished else {} for run in runs]
    frame = pd.DataFrame(summaries).reindex(columns=list(_COLUMNS)).dropna(axis=1, how="all")
    frame.insert(0, "Run", titles)
    table(frame.rename(columns=_COLUMNS))
    small_print("Figures are for whole runs. Seconds count the learner alone.")
