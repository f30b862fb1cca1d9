"""The sidebar of a run page: the dataset, the method and their parameters."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from ...data.catalog import CATALOG
from ...data.spec import Spec
from ...engine.errors import InputError
from ...engine.parameters import SEED, Choice, Parameter
from .state import PageState
from .visit import visit
from .widgets.controls import control
from .widgets.text import small_print


def dataset_controls(state: PageState) -> None:
    """The choice of dataset. It needs no download, so it works when one has failed."""
    current = state.spec.dataset
    own = visit().uploads.datasets() | ({current.name: current} if current.own else {})
    offered = {
        name: dataset.title
        for name, dataset in (CATALOG | own).items()
        if dataset.task == current.task
    }
    choice = Choice(
        name="dataset",
        label="Dataset",
        help="The data to learn from. Some are downloaded on first use; add yours under Your data.",
        options=_distinct_titles(offered),
    )

    def switch(name: str) -> None:
        if name not in CATALOG:
            # The page opens an upload as it does a link, since its files may take a while to read.
            kept = {"dataset": name, "method": state.spec.method, "seed": str(state.spec.seed)}
            state.unread = {field: [value] for field, value in kept.items()}
            return
        bare = Spec(name, seed=state.spec.seed)
        method = state.spec.method if state.spec.method in bare.methods else bare.method
        visit().place(PageState(bare.change(method=method)))

    control(choice, current.name, switch, key=f"{current.task}-dataset")
    small_print(current.about)


def _distinct_titles(titles: Mapping[str, str]) -> dict[str, str]:
    """A select box tells its options apart by their text."""
    distinct, seen = {}, Counter[str]()
    for name, title in titles.items():
        seen[title] += 1
        distinct[name] = title + f" ({seen[title]})" * (seen[title] > 1)
    return distinct


def parameter_controls(state: PageState, marks: Mapping[str, tuple[str, float]]) -> None:
    spec = state.spec
    method = spec.learner
    values = spec.values() | {"method": spec.method, "seed": spec.seed}
    fitted = {parameter.name: parameter for parameter in spec.parameters()}
    declared = (*method.parameters, *spec.dataset.parameters, *spec.task.shared)
    ordered = [spec.method_choice, *(fitted[parameter.name] for parameter in declared), SEED]

    def change(name: str, value: Any) -> None:
        visit().notices.clear()
        try:
            state.spec = state.spec.change(**{name: value}).without_defaults()
        except InputError as error:
            visit().notices.append(f"That setting was not taken. {error}")

    def draw(parameter: Parameter) -> None:
        name = parameter.name
        key = f"{spec.dataset.task}-{name}"
        control(parameter, values[name], partial(change, name), key=key, mark=marks.get(name))

    for parameter in ordered:
        if not parameter.advanced:
            draw(parameter)
    with st.expander("Advanced"):
        for parameter in ordered:
            if parameter.advanced:
                draw(parameter)
        st.button(
            "Reset to defaults",
            help="Puts every parameter back, and keeps the dataset and the method.",
            on_click=lambda: setattr(state, "spec", Spec(spec.dataset, spec.learner)),
        )


def credit(state: PageState) -> None:
    dataset = state.spec.dataset
    if dataset.credit:
        small_print(f"Data: {dataset.credit.rstrip('.')}. {dataset.terms}")
