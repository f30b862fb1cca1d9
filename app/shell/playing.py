"""Puts the runs in the player, and takes what the player reports back to the page state."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...data.spec import Run
from ..lessons import PRESETS
from ..scene.packing import pack
from ..scene.picture import picture_of
from . import work
from .assets import server_path
from .lane_marks import marks_of
from .live import LivePage, progress_of
from .placement import Placement, Position
from .scenes import packed_scene
from .shown import Shown
from .sliders import take_release
from .state import GRAPH_VIEWS, PageState
from .visit import visit
from .widgets.embed import embed
from .workers.job import PendingError


def play(
    page: LivePage, shown: Shown, sliders: Sequence[dict[str, Any]], obstacle: Exception | None
) -> None:
    """``obstacle`` is why the runs shown are not those asked for, if they are not."""
    placement, state, runs = _placement(shown), shown.state(), shown.runs
    picture = picture_of(runs[0].problem.graph)
    overlays = [_overlays(page, state.view, lane, run) for lane, run in enumerate(runs)]
    marks = [marks_of(run.spec) for run in runs]
    scene = packed_scene(page.view, state, runs, shown.pinned, overlays, marks=marks)
    progress = progress_of(obstacle.job) if isinstance(obstacle, PendingError) else ""
    hosted = {
        "scene": np.frombuffer(page.offer(scene), np.uint8),
        "route": server_path(f"live/{page.token}"),
        "sliders": sliders,
        "placement": placement.token,
        "placed": placement.placed._replace(node=picture.slot(placement.placed.node))._asdict(),
        "outdated": progress or ("The last run that worked" if obstacle else ""),
        "lastRelease": 0 if progress else page.last_release,
        "awaited": state.view in page.view.overlays and not all(overlays),
    }

    def report(event: dict[str, Any]) -> None:
        reported = Position(
            round=max(int(event["round"]), 0),
            node=None if event["node"] is None else int(picture.nodes[event["node"]]),
            view=event["view"] if event["view"] in GRAPH_VIEWS else GRAPH_VIEWS[0],
            playing=bool(event["playing"]),
            guess=bool(event.get("guess")),
            step=max(int(event.get("step", 0)), 0) if state.tour else 0,
        )
        placement.take(event["placement"], reported)

    key = f"{page.view.task}-player"
    handlers = {"report": report, "release": partial(take_release, page)}
    handlers["step"] = partial(_open_step, shown.source)
    embed("live/hosted.js", "HostedPlayer", pack(hosted), key=key, **handlers)


def _open_step(state: PageState, step: int | None) -> None:
    """Go to a step of the lesson on show or, for None, leave the lesson."""
    steps = PRESETS.get(state.tour or "", ())
    if step is None:
        visit().place(replace(state, tour=None, step=0))
    elif step in range(len(steps)):
        visit().place(replace(steps[step]))


def _placement(shown: Shown) -> Placement:
    """The last placement, or a new one if the page state has left the player behind."""
    state, run = shown.source, shown.runs[0]
    if state.node is not None and state.node >= run.problem.graph.n_nodes:
        state.node = None
    if state.round is None:
        # A third of the way in, every panel has something to show.
        state.round = 1 if state.playing else int(run.trace.planned) // 3
    placements, task = visit().placements, state.spec.dataset.task
    if task not in placements or not placements[task].holds_for(state):
        placements[task] = Placement(state)
    return placements[task]


def _overlays(page: LivePage, name: str, lane: int, run: Run) -> dict[str, object]:
    """What this lane needs for the view on show, once it has been computed."""
    overlays = page.view.overlays
    if name not in overlays or not run.finished:
        return {}
    make = partial(overlays[name], run, None)
    found = work.once(f"{name} {lane}", (name, run.spec, None), make, 0.05)
    return {} if found is None else {name: found}
