"""What the plain loop costs, and the built-in methods' speed against a release's.

``python -m benchmarks.learner_speed [COMMIT]``. The release is taken from the clone's history, and
compiles its kernels first, which takes a minute or two. With ``loop``, only the loop is timed.
"""

import json
import os
import subprocess
import sys
import tarfile
import time
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from roundwise.data import CATALOG
from roundwise.engine import (
    FEATURE_LEARNERS,
    FeatureProblem,
    Graph,
    NodeProblem,
    Phase,
    run_features,
    run_nodes,
)

ROOT = Path(__file__).parents[1]
RELEASE = "3e92ddc"
REPEATS, TURNS = 9, 3
NODE_RUNS = {
    "relaxation": ("cora", {}),
    "relaxation, local": ("cora", {"solver": "local", "tolerance": 0.1}),
    "harmonic": ("cora", {}),
    "manifold": ("cora", {}),
    "vote": ("cora", {}),
    "majority": ("cora", {}),
    "minimax": ("tiny", {}),
}


class Constant:
    """A learner that costs next to nothing."""

    def __init__(self, graph: Graph, n_classes: int) -> None:
        self.shares = np.arange(1.0, n_classes + 1) / np.arange(1, n_classes + 1).sum()

    def predict_proba_one(self, question: object) -> np.ndarray:
        return self.shares

    def learn_one(self, question: object, label: int) -> None:
        pass


class Weighted(Constant):
    def __init__(self, graph: Graph, n_classes: int) -> None:
        super().__init__(graph, n_classes)
        self.weights = np.ones(graph.n_nodes)


def least_seconds(work: object) -> float:
    """The least processor time of several calls."""
    times = []
    for _ in range(REPEATS):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def plain_loop() -> None:
    """A whole run's time for each round, the learner's few calls included."""
    cora, grid = CATALOG["cora"].load(), CATALOG["grid-26"].load(rounds=4000)
    untested = FeatureProblem(grid.graph, grid.train, [Phase(truth=grid.phases[0].truth)])
    runs = {
        "cora, 7 classes": (len(cora.labelled), lambda: run_nodes(cora, Constant)),
        "grid-26, no weights": (grid.rounds, lambda: run_features(untested, Constant)),
        "grid-26, 1,089 weights": (grid.rounds, lambda: run_features(untested, Weighted)),
    }
    for name, (rounds, work) in runs.items():
        print(f"plain loop on {name}: {1e6 * least_seconds(work) / rounds:.1f} µs a round")


def built_in_seconds() -> dict[str, float]:
    """Each node run is on a fresh copy of its graph, so that nothing is reused."""

    def cold(problem: NodeProblem, method: str, settings: dict) -> float:
        graphs = [Graph(problem.graph.names, problem.graph.adjacency) for _ in range(REPEATS)]
        copies = [NodeProblem(graph, problem.labels, problem.classes) for graph in graphs]
        return least_seconds(lambda: run_nodes(copies.pop(), method, **settings))

    seconds, grid = {}, CATALOG["grid-26"].load()
    for name, (dataset, settings) in NODE_RUNS.items():
        problem, method = CATALOG[dataset].load(), name.partition(",")[0]
        if method in ("relaxation", "minimax"):
            settings = settings | {"kappa": problem.graph.n_nodes}
        seconds[name] = cold(problem, method, settings)
    for method in FEATURE_LEARNERS:
        seconds[method] = least_seconds(lambda m=method: run_features(grid, m))
    return seconds


def against(commit: str) -> None:
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        with tarfile.open(fileobj=BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        turns = [[measured(tree) for tree in (Path(folder), ROOT)] for _ in range(TURNS)]
    for name in turns[0][0]:
        then, now = (min(turn[side][name] for turn in turns) for side in (0, 1))
        print(f"{name:18} {1e3 * then:7.2f} ms then, {1e3 * now:7.2f} ms now: {now / then:.2f}×")


def measured(tree: Path) -> dict[str, float]:
    environment = os.environ | {"PYTHONPATH": str(tree / "src"), "OMP_NUM_THREADS": "1"}
    command = [sys.executable, "-P", __file__, "measure"]
    return json.loads(subprocess.check_output(command, env=environment))


if __name__ == "__main__":
    wanted = sys.argv[1] if sys.argv[1:] else RELEASE
    if wanted == "measure":
        print(json.dumps(built_in_seconds()))
    else:
        plain_loop()
        if wanted != "loop":
            against(wanted)
