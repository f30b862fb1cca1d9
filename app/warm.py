"""Compiles the kernels ahead of need. ``python -m roundwise.app.warm`` fills their cache."""

import hashlib
import math
import os
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, cast

import numba

from .. import engine
from ..data.learners import TASKS
from ..data.spec import Run, Spec, node_run
from ..engine.errors import InputError
from ..engine.nodes.explain import explain
from ..engine.nodes.recent import restore
from ..engine.nodes.solvers.factor import mirror
from .nodes.lanes import belief_frames
from .nodes.sets import set_frames
from .scene.packing import pack
from .scene.scene import InitialView, scene_of
from .shell.jobs import JOBS, Visitor
from .shell.opening import store_scene
from .shell.pages import TITLES
from .shell.run_jobs import computing, drawing
from .shell.sliders import described, main_numbers
from .shell.state import PageState, default_dataset
from .views import view_of


def _shown(spec: Spec) -> Run:
    run = spec.run()
    scene_of(view_of(spec), [run], InitialView())
    return run


def prepare_first_page() -> None:
    """Start the opening page's own jobs, which a visitor who comes meanwhile then joins."""
    spec, nobody = Spec(default_dataset(next(iter(TITLES)))), Visitor()
    graph = spec.problem().graph
    jobs = [
        JOBS.follow(nobody, "run", spec, partial(computing, view_of(spec), spec)),
        JOBS.follow(nobody, "picture", ("picture", graph), partial(drawing, spec)),
    ]
    for job in jobs:
        job.ended.wait()
    JOBS.leave(nobody)
    computed, picture = (job.latest for job in jobs)
    if computed and picture:
        restore(graph, picture)
        _store_opening(computed.restored())


def _store_opening(run: Run) -> None:
    view, state = view_of(run.spec), PageState(run.spec)
    sliders = described(main_numbers(state), state, view.slider_marks(run))
    store_scene(pack(scene_of(view, [run], InitialView(start=1)) | {"sliders": sliders}))


def warm_in_worker() -> None:
    """Compile the other kernels, unless that is done. A worker does, as it holds the GIL."""
    if not _receipt().exists():
        JOBS.follow(Visitor(), "warm", None, lambda: iter([warm()]), seconds=math.inf)


def warm() -> None:
    """Run each kind of thing once, the likeliest to be wanted first."""
    run = node_run(_shown(Spec("digits")))
    explain(run.problem, run.trace, 0, 1)
    set_frames(run)
    _shown(Spec("grid-26"))
    specs = [Spec("tiny", method) for method in TASKS["nodes"].methods]
    for spec in (*specs, Spec("tiny", kappa=1, solver="local")):
        belief_frames(node_run(_shown(spec)))
    # Its library is not installed on every platform.
    with suppress(InputError):
        Spec("grid-26", projection="pcst", rounds=10).run()
    with suppress(OSError):
        _receipt().touch()


def _receipt() -> Path:
    """A file that lies among the kernels once all are compiled, for this code and this Numba."""
    sources = sorted(Path(engine.__file__).parent.rglob("*.py"))
    # Numba too goes by the time and size of each source file.
    stamps = [(path.stat().st_mtime, path.stat().st_size) for path in sources]
    digest = hashlib.sha256(repr([stamps, numba.__version__, sys.version]).encode()).hexdigest()
    return Path(cast(Any, mirror).stats.cache_path or os.devnull) / f"warm-{digest[:12]}"


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(15)
    warm()
