"""Compiles the kernels ahead of need. ``python -m roundwise.app.warm`` fills their cache."""

import os

from ..data.spec import TASKS, Spec
from ..engine.nodes.explain import explain
from .scenes.node_lanes import belief_frames
from .scenes.scene import Cue, scene_of


def warm_first_page() -> None:
    run = Spec("digits").run()
    scene_of([run], Cue())
    explain(run.problem, run.trace, 0, 1)


def warm() -> None:
    """Run each kind of thing once, the likeliest to be wanted first."""
    warm_first_page()
    scene_of([Spec("grid-26").run()], Cue())
    specs = [Spec("tiny", method) for method in TASKS["nodes"].methods]
    for spec in (*specs, Spec("tiny", kappa=1, solver="local")):
        run = spec.run()
        scene_of([run], Cue(), beliefs=[belief_frames(run)])
    Spec("grid-26", projection="pcst", rounds=10).run()


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(15)
    warm()
