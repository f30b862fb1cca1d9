"""Race other methods or settings on the same stream, and pin a run to compare with."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from ...data.races import MOST_LANES
from ...data.spec import Run, Spec
from ...data.titles import run_titles
from ..shell.panel_context import PanelContext
from ..shell.state import PageState
from ..shell.widgets.controls import control
from ..shell.widgets.plots import table
from ..shell.widgets.text import small_print
from . import repeats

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


def show(context: PanelContext) -> None:
    state = context.state
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Add a rival",
            icon=":material/add:",
            help=f"Races another method or setting on the same stream, up to {MOST_LANES} at once.",
            disabled=len(state.specs) == MOST_LANES,
            on_click=partial(_add_rival, state),
        )
        st.button(
            "Unpin" if state.pinned else "Pin this run",
            icon=":material/keep:",
            help="Keeps this run's curves in grey while you move the sliders.",
            on_click=lambda: setattr(state, "pinned", None if state.pinned else state.spec),
        )
    for index, spec in enumerate(state.specs[1:]):
        _rival_controls(state, index, spec)
    _scores(context.runs)
    repeats.show(context)


def _add_rival(state: PageState) -> None:
    racing = {spec.method for spec in state.specs}
    # Someone who has loaded a learner wants to race that first.
    methods = sorted(state.spec.methods.values(), key=lambda method: not method.outside)
    state.rivals += ({"method": next(each.name for each in methods if each.name not in racing)},)


def _rival_controls(state: PageState, index: int, spec: Spec) -> None:
    def put(*replacement: dict[str, Any]) -> None:
        state.rivals = (*state.rivals[:index], *replacement, *state.rivals[index + 1 :])

    def change(name: str, value: Any) -> None:
        put({name: value} if name == "method" else state.rivals[index] | {name: value})

    own = [parameter.name for parameter in spec.learner.parameters]
    fitted = [each for each in spec.parameters() if each.name in own]
    values = spec.values() | {"method": spec.method}

    def draw(parameter: Any) -> None:
        name = parameter.name
        control(parameter, values[name], partial(change, name), key=f"rival-{index}-{name}")

    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="medium"):
        for parameter in (spec.method_choice, *fitted):
            if not parameter.advanced:
                draw(parameter)
        if advanced := [parameter for parameter in fitted if parameter.advanced]:
            with st.popover("Advanced"):
                for parameter in advanced:
                    draw(parameter)
        st.button("Remove", key=f"rival-{index}", help="Takes this lane out.", on_click=put)


def _scores(runs: Sequence[Run]) -> None:
    titles = run_titles([run.spec for run in runs])
    # The figures of a run that stopped early would not compare with those of whole runs.
    summaries = [run.summary() if run.finished and not run.trace.stopped else {} for run in runs]
    frame = pd.DataFrame(summaries).reindex(columns=list(_COLUMNS)).dropna(axis=1, how="all")
    frame.insert(0, "Run", titles)
    table(frame.rename(columns=_COLUMNS))
    small_print("Figures are for whole runs. Seconds count the learner alone.")
