"""A whole relaxation run, factorisation included, against Algorithm 1 on the dense inverse.

    python -m benchmarks.node_speed [cora] [mnist]

Both sides get one BLAS thread. The dense run on mnist takes a minute or two and 5 GB.
"""

import argparse
import sys
from dataclasses import replace
from time import process_time

import numpy as np
from threadpoolctl import threadpool_limits

from roundwise.data.catalog import find_dataset
from roundwise.engine.nodes import run_nodes
from tests.oracles.nodes import dense_run

# The speed-up that is required, the one that is aimed at, and how often the dense run is timed.
TARGETS = {"cora": (20, 50, 3), "mnist": (20, 100, 1)}
MOST_POINTS_LOST = 0.5


def compare(name: str) -> bool:
    required, aim, repeats = TARGETS[name]
    problem = find_dataset(name).load()
    graph, k = problem.graph, problem.n_classes
    trace = run_nodes(problem)  # Compiles.
    ours, theirs, dense = [], [], None
    for _ in range(5):
        # Factorisations are kept by graph, so a copy of the graph starts cold.
        cold, started = replace(problem, graph=replace(graph)), process_time()
        run_nodes(cold)
        ours.append(process_time() - started)
    for _ in range(repeats):
        started = process_time()
        dense = dense_run(graph, trace.node, trace.label, k, graph.n_nodes)
        theirs.append(process_time() - started)
    assert dense is not None
    speed_up = min(theirs) / min(ours)
    accuracy = 100 * trace.played_true.mean()
    dense_accuracy = 100 * dense.played[np.arange(trace.rounds), trace.label].mean()
    print(f"{name}: {trace.solver} solver {min(ours):.4f} s, dense {min(theirs):.2f} s")
    print(f"  {speed_up:.0f}× as fast (required {required}×, aim {aim}×)")
    print(f"  accuracy {accuracy:.2f}%, dense {dense_accuracy:.2f}% (within {MOST_POINTS_LOST})")
    print(f"  bound {trace.regret_total:.1f} mistakes, dense {dense.regret_total:.1f}")
    return speed_up >= required and abs(accuracy - dense_accuracy) <= MOST_POINTS_LOST


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="*", help=f"any of {', '.join(TARGETS)}")
    with threadpool_limits(1):
        met = [compare(name) for name in parser.parse_args().datasets or TARGETS]
    sys.exit(0 if all(met) else 1)
