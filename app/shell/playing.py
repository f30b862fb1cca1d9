"""Puts the runs in the player, and takes what the player reports back to the page state."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from ...data.spec import Run
from ..scene.packing import pack
from ..scene.picture import picture_of
from . import work
from .live import LivePage
from .scenes import packed_scene
from .sliders import Marks, described, main_numbers, settle
from .state import GRAPH_VIEWS
from .widgets.embed import embed


def play(page: LivePage, runs: Sequence[Run], pinned: Run | None, marks: Marks) -> None:
    state, graph = page.state, runs[0].problem.graph
    if state.node is not None and state.node >= graph.n_nodes:
        state.node = None
    if state.round is None:
        # A third of the way in, every panel has something to show.
        state.round = int(runs[0].trace.planned) // 3
    if state.start is None:
        state.start = state.round
    overlays = [_overlays(page, lane, run) for lane, run in enumerate(runs)]
    scene = packed_scene(page.view, state, runs, pinned, overlays)
    root = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    hosted = {
        "scene": np.frombuffer(page.offer(scene), np.uint8),
        "route": f"{root}/live/{page.token}",
        "sliders": described(main_numbers(state), state, marks),
        "settled": page.settled,
        "awaited": state.view in page.view.overlays and not all(overlays),
    }

    def report(event: dict[str, Any]) -> None:
        state.round = max(int(event["round"]), 0)
        state.view = event["view"] if event["view"] in GRAPH_VIEWS else GRAPH_VIEWS[0]
        state.node = None if event["node"] is None else int(picture_of(graph).nodes[event["node"]])

    key, handlers = f"{page.view.task}-player", {"report": report, "settle": partial(settle, page)}
    embed("live/hosted.js", "HostedPlayer", pack(hosted), key=key, **handlers)


def _overlays(page: LivePage, lane: int, run: Run) -> dict[str, object]:
    """What this lane needs for the view on show, once it has been computed."""
    name, overlays = page.state.view, page.view.overlays
    if name not in overlays or not run.finished:
        return {}
    make = partial(overlays[name], run, None)
    found = work.once(f"{name} {lane}", (name, run.spec, None), make, 0.05)
    return {} if found is None else {name: found}
