"""The sidebar of a run page: the dataset, the method and their parameters."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from ...data.catalog import CATALOG
from ...data.spec import Spec
from ...engine.errors import InputError
from ...engine.parameters import SEED, Choice, Number, Parameter
from .carry import with_method
from .live import LivePage
from .sliders import Marks, main_numbers, sidebar_sliders
from .state import PageState, opening_spec
from .visit import visit
from .widgets.controls import control
from .widgets.text import small_print


def dataset_controls(state: PageState) -> None:
    """The choice of dataset. It needs no download, so it works when one has failed."""
    current = state.spec.dataset
    own = visit().uploads.datasets() | {current.name: current}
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
        left = visit().states[current.task]
        previous = left.previous or left
        if name in CATALOG:
            visit().place(PageState(Spec(name), previous=previous))
        else:
            # The page opens an upload as it does a link, since its files may take a while to read.
            visit().place(PageState(left.spec, unread={"dataset": [name]}, previous=previous))

    control(choice, current.name, switch, key=f"{current.task}-dataset")
    small_print(current.about)


def _distinct_titles(titles: Mapping[str, str]) -> dict[str, str]:
    """A select box tells its options apart by their text."""
    distinct, seen = {}, Counter[str]()
    for name, title in titles.items():
        seen[title] += 1
        distinct[name] = title + f" ({seen[title]})" * (seen[title] > 1)
    return distinct


def parameter_controls(page: LivePage, marks: Marks) -> None:
    """The method, and in two folds all parameters but the numbers that stand in the player."""
    state = page.state
    spec = state.spec
    values = spec.values() | {"method": spec.method, "seed": spec.seed}
    fitted = {parameter.name: parameter for parameter in spec.parameters()}
    in_player = {parameter.name for parameter in main_numbers(state)}
    of_method = {each.name for each in spec.learner.parameters}
    left = [each for each in fitted.values() if each.name not in in_player]
    advanced = [each for each in left if each.advanced and each not in spec.dataset.parameters]
    plain = [each for each in left if each not in advanced]
    in_sight = [each for each in plain if each.name in of_method or each.by_lane]

    def change(name: str, value: Any) -> None:
        visitor = visit()
        visitor.notices.clear()
        try:
            if name == "method":
                changed, lost = with_method(state.spec, value, visitor.history)
                visitor.notices += [lost] if lost else []
            else:
                changed = state.spec.change(**{name: value})
            state.spec = changed.without_defaults()
        except InputError as error:
            visitor.notices.append(f"That setting was not taken. {error}")

    def draw(parameters: Sequence[Parameter], place: str) -> None:
        sliders = [each for each in parameters if isinstance(each, Number) and each is not SEED]
        for parameter in parameters:
            if parameter not in sliders:
                name = parameter.name
                key = f"{spec.dataset.task}-{name}"
                control(parameter, values[name], partial(change, name), key=key)
        sidebar_sliders(page, sliders, marks, key=f"{spec.dataset.task}-{place}-sliders")

    draw([spec.method_choice], "method")
    small_print(spec.learner.about)
    # A fold shuts if its place on the page shifts, so what varies above it has a box.
    with st.container():
        draw(in_sight, "plain")
    with st.expander("Data"):
        draw([*(each for each in plain if each not in in_sight), SEED], "data")
    with st.expander("Advanced"):
        draw(advanced, "advanced")
        st.button(
            "Reset to defaults",
            help="Puts every parameter back, and keeps the dataset and the method.",
            on_click=lambda: setattr(
                state, "spec", opening_spec(spec.dataset).change(method=spec.learner)
            ),
        )


def credit(state: PageState) -> None:
    dataset = state.spec.dataset
    if dataset.credit:
        small_print(f"Data: {dataset.credit.rstrip('.')}. {dataset.terms}")
