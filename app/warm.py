"""Compiles the kernels ahead of need. ``python -m roundwise.app.warm`` fills their cache."""

import os
from contextlib import suppress

from ..data.learners import TASKS
from ..data.spec import Run, Spec, node_run
from ..engine.errors import InputError
from ..engine.nodes.explain import explain
from .nodes.lanes import belief_frames
from .scene.scene import InitialView, scene_of
from .views import view_of


def _shown(spec: Spec) -> Run:
    run = spec.run()
    scene_of(view_of(spec), [run], InitialView())
    return run


def warm_first_page() -> None:
    run = node_run(_shown(Spec("digits")))
    explain(run.problem, run.trace, 0, 1)


def warm() -> None:
    """Run each kind of thing once, the likeliest to be wanted first."""
    warm_first_page()
    _shown(Spec("grid-26"))
    specs = [Spec("tiny", method) for method in TASKS["nodes"].methods]
    for spec in (*specs, Spec("tiny", kappa=1, solver="local")):
        belief_frames(node_run(_shown(spec)))
    # Its library is not installed on every platform.
    with suppress(InputError):
        Spec("grid-26", projection="pcst", rounds=10).run()


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(15)
    warm()
