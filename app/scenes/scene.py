"""Assembles runs into a scene. player/types.d.ts describes its shape."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...data.spec import Run
from .feature_charts import feature_charts
from .feature_lanes import feature_parts
from .node_charts import node_charts
from .node_lanes import BeliefFrames, node_parts
from .palette import LANES
from .picture import picture_of
from .titles import dial_of, duration, run_titles, setting

MOST_LANES = len(LANES)


@dataclass(frozen=True)
class Cue:
    """How the player opens: its round, view and chosen node, and any tour's captions by round."""

    start: int = 0
    view: str = "run"
    selected: int | None = None
    captions: tuple[tuple[int, str], ...] = ()
    tour: str | None = None


def scene_of(
    runs: Sequence[Run],
    cue: Cue,
    pinned: Run | None = None,
    beliefs: Sequence[BeliefFrames | None] = (),
) -> dict[str, Any]:
    """One run, or a race of several on the same stream. ``pinned`` adds a ghost curve."""
    spec = runs[0].spec
    picture = picture_of(runs[0].problem.graph)
    titles = run_titles([run.spec for run in runs])
    if spec.dataset.task == "nodes":
        parts = node_parts(runs, beliefs or [None] * len(runs))
        charts = node_charts(runs, titles, pinned)
    else:
        parts = feature_parts(runs)
        charts = feature_charts(runs, titles, pinned)
    for lane, run, title, (color, _) in zip(parts["lanes"], runs, titles, LANES, strict=False):
        trace = run.trace
        lane.update(title=title, color=color, rounds=trace.rounds, planned=trace.planned)
        lane["stopped"] = trace.stopped
        lane["detail"] = " · ".join(filter(None, [lane["detail"], duration(trace.seconds)]))
    dial = dial_of(spec)
    slot = -1 if cue.selected is None else picture.slots[cue.selected]
    return parts | {
        "task": spec.dataset.task,
        "key": f"{spec.dataset.name} {cue.tour}",
        "title": spec.dataset.title,
        "picture": picture.scene,
        "charts": charts,
        "start": cue.start,
        "view": cue.view,
        "selected": slot if slot >= 0 else None,
        "captions": [{"round": at, "text": text} for at, text in cue.captions],
        "dial": setting(dial, runs[0].trace.parameters[dial.name])
        if dial and len(runs) == 1
        else None,
    }
