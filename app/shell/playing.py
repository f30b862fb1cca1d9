"""Puts the runs in the player, and takes what the player reports back to the page state."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ...data.spec import Run
from ...engine.cache import SizedCache
from ..lessons import captions_for
from ..scene.packing import pack
from ..scene.picture import picture_of
from ..scene.scene import InitialView, scene_of
from ..scene.titles import primary_parameter
from ..scene.view import TaskView
from . import work
from .state import GRAPH_VIEWS, PageState
from .widgets.controls import stops
from .widgets.embed import embed

#: A press of [ or ] moves the main slider by this many stops.
_STOPS_PER_PRESS = 3

_scenes = SizedCache(megabytes=64)


def play(view: TaskView[Run], state: PageState, runs: Sequence[Run], pinned: Run | None) -> None:
    graph = runs[0].problem.graph
    if state.node is not None and state.node >= graph.n_nodes:
        state.node = None
    if state.round is None:
        # A third of the way in, every panel has something to show.
        state.round = int(runs[0].trace.planned) // 3
    if state.start is None:
        state.start = state.round
    initial = InitialView(
        state.start, state.view, state.node, captions_for(state, runs), state.tour
    )
    overlays = [_overlays(view, state.view, lane, run) for lane, run in enumerate(runs)]
    lanes = tuple(run and (run.spec, run.trace.rounds, run.finished) for run in (*runs, pinned))
    key = (lanes, initial, tuple(map(bool, overlays)))
    scene = _scenes.get_or_compute(
        key, lambda: pack(scene_of(view, runs, initial, pinned, overlays))
    )

    def report(event: dict[str, Any]) -> None:
        state.round = max(int(event["round"]), 0)
        state.view = event["view"] if event["view"] in GRAPH_VIEWS else GRAPH_VIEWS[0]
        state.node = None if event["node"] is None else int(picture_of(graph).nodes[event["node"]])

    key = f"{state.spec.dataset.task}-player"
    embed(
        "player.js",
        "Player",
        scene,
        key=key,
        report=report,
        step_primary=partial(_step_primary, state),
    )


def _overlays(view: TaskView[Run], name: str, lane: int, run: Run) -> dict[str, object]:
    """What this lane needs for the view on show, once it has been computed."""
    if name not in view.overlays or not run.finished:
        return {}
    found = work.once(f"{name} {lane}", (name, run.spec), partial(view.overlays[name], run), 0.05)
    return {} if found is None else {name: found}


def _step_primary(state: PageState, direction: int) -> None:
    if primary := primary_parameter(state.spec):
        value = state.spec.values()[primary.name]
        options = stops(primary, value)
        index = min(max(options.index(value) + _STOPS_PER_PRESS * direction, 0), len(options) - 1)
        state.spec = state.spec.change(**{primary.name: options[index]})
