"""The sliders that the picture follows, in the player and in the sidebar."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from ...data.spec import Run
from ...engine.errors import InputError
from ...engine.parameters import Number, Parameter
from ..scene.packing import pack
from ..scene.sliders import slider_data
from ..scene.titles import lane_numbers, own_numbers
from ..scene.view import TaskView
from .live import LivePage
from .state import PageState
from .visit import visit
from .widgets.controls import stops
from .widgets.embed import embed

Marks = Mapping[str, tuple[str, float]]

#: The player has room for this many sliders. A method's others go in the sidebar.
_IN_PLAYER = 3


def live_page(view: TaskView[Run], state: PageState) -> LivePage:
    key = f"{view.task}-live"
    if key not in st.session_state:
        st.session_state[key] = LivePage(view, state)
    page: LivePage = st.session_state[key]
    page.state = state
    return page


def main_numbers(state: PageState) -> list[Number]:
    """The numbers that stand in the player: the method's, and then any that are by lane."""
    own = own_numbers(state.spec)
    main = [each for each in own if not each.advanced] or own[:1]
    return [*main, *lane_numbers(state.spec)][:_IN_PLAYER]


def described(parameters: Iterable[Number], state: PageState, marks: Marks) -> list[dict[str, Any]]:
    values = state.spec.values()
    rivals = {each.name for spec in state.specs[1:] for each in spec.learner.parameters}

    def slider(parameter: Number) -> dict[str, Any]:
        value, mark = values[parameter.name], marks.get(parameter.name)
        options = stops(parameter, *([mark[1]] if mark else []), value)
        return slider_data(parameter, value, options, mark, parameter.name in rivals)

    return list(map(slider, parameters))


def sidebar_sliders(
    page: LivePage, parameters: Iterable[Parameter], marks: Marks, key: str
) -> None:
    numbers = [parameter for parameter in parameters if isinstance(parameter, Number)]
    if numbers:
        sliders = described(numbers, page.state, marks)
        scene = pack({"sliders": sliders, "lastRelease": page.last_release})
        embed("live/sliders.js", "SliderList", scene, key=key, release=partial(take_release, page))


def take_release(page: LivePage, release: Mapping[str, Any]) -> None:
    """Take in the values at which the sliders were let go."""
    state, visitor = page.state, visit()
    visitor.notices.clear()
    try:
        moved = state.moved(release["values"], release["together"])
        state.spec, state.rivals = moved.spec.without_defaults(), moved.rivals
    except InputError as error:
        visitor.notices.append(f"That setting was not taken. {error}")
    page.last_release = int(release["number"])
