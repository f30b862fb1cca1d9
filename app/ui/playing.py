"""Puts a desk's runs in the player, and takes what the player reports back to the desk."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ...data.memory import Memory
from ...data.spec import Run
from ..scenes.node_lanes import belief_frames
from ..scenes.packing import pack
from ..scenes.picture import picture_of
from ..scenes.scene import Cue, scene_of
from ..scenes.titles import dial_of
from ..session import work
from ..session.desk import VIEWS, Desk
from ..tours import captions_for
from .controls import stops
from .embed import embed

#: A press of [ or ] moves the main slider by this many stops.
_NUDGE = 3

_scenes = Memory(megabytes=64)


def play(desk: Desk, runs: Sequence[Run], pinned: Run | None) -> None:
    graph = runs[0].problem.graph
    if desk.node is not None and desk.node >= graph.n_nodes:
        desk.node = None
    if desk.round is None:
        # A third of the way in, every panel has something to show.
        desk.round = int(runs[0].trace.planned) // 3
    if desk.start is None:
        desk.start = desk.round
    cue = Cue(desk.start, desk.view, desk.node, captions_for(desk, runs), desk.tour)
    wanted = desk.view == "beliefs" and desk.spec.dataset.task == "nodes"
    beliefs = [
        work.once(f"beliefs {lane}", ("beliefs", run.spec), partial(belief_frames, run), 0.05)
        if wanted and run.finished
        else None
        for lane, run in enumerate(runs)
    ]
    lanes = tuple(run and (run.spec, run.trace.rounds, run.finished) for run in (*runs, pinned))
    key = (lanes, cue, tuple(held is None for held in beliefs))
    scene = _scenes.recall(key, lambda: pack(scene_of(runs, cue, pinned, beliefs)))

    def report(state: dict[str, Any]) -> None:
        desk.round = max(int(state["round"]), 0)
        desk.view = state["view"] if state["view"] in VIEWS else VIEWS[0]
        desk.node = None if state["node"] is None else int(picture_of(graph).nodes[state["node"]])

    key = f"{desk.spec.dataset.task}-player"
    embed("Player", scene, key=key, report=report, nudge=partial(_nudge, desk))


def _nudge(desk: Desk, direction: int) -> None:
    if dial := dial_of(desk.spec):
        value = desk.spec.values()[dial.name]
        options = stops(dial, value)
        index = min(max(options.index(value) + _NUDGE * direction, 0), len(options) - 1)
        desk.spec = desk.spec.change(**{dial.name: options[index]})
