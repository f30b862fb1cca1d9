"""Time and peak memory of reading a graph with its labels, at 100,000 and 1,000,000 edges.

    python -m benchmarks.reading [--formats csv,npz] [--edges 100000 1000000]

Each reading runs in a process of its own. The script fails if the cost of an edge more than
doubles from the smallest size to the largest.
"""

import argparse
import gzip
import multiprocessing
import sys
import tempfile
import threading
import time
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import psutil
import scipy.io
from scipy import sparse

from roundwise.data.readers import read_nodes

FORMATS = ("csv", "csv.gz", "sif", "mtx", "npz", "graphml", "gml")
EDGES_PER_NODE = 5


def write(graph: Path, labels: Path, n_edges: int) -> None:
    n = n_edges // EDGES_PER_NODE
    rng = np.random.default_rng(0)
    ends = rng.integers(n, size=(n_edges, 2))
    pd.DataFrame({"node": range(n), "label": rng.integers(4, size=n)}).to_csv(labels, index=False)
    table = pd.DataFrame({"source": ends[:, 0], "target": ends[:, 1]})
    matrix = sparse.coo_array((np.ones(n_edges), tuple(ends.T)), shape=(n, n))
    writers = {
        ".csv": lambda: table.to_csv(graph, index=False),
        ".gz": lambda: graph.write_bytes(gzip.compress(table.to_csv(index=False).encode(), 1)),
        ".sif": lambda: graph.write_text("".join(f"{u}\tpp\t{v}\n" for u, v in ends.tolist())),
        ".mtx": lambda: scipy.io.mmwrite(graph, matrix),
        ".npz": lambda: sparse.save_npz(graph, (matrix + matrix.T).tocsr(), compressed=False),
        ".graphml": lambda: nx.write_graphml(nx.Graph(ends.tolist()), graph),
        ".gml": lambda: nx.write_gml(nx.Graph(ends.tolist()), graph),
    }
    writers[graph.suffix]()


def read(graph: Path, labels: Path) -> tuple[float, float, float]:
    """CPU seconds, then the process's megabytes before reading and at their peak."""
    process, done = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.005):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    start = time.thread_time()
    read_nodes(graph, labels).load()
    seconds = time.thread_time() - start
    done.set()
    return seconds, sizes[0] / 1e6, max(sizes) / 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description="Time and memory of reading a graph.")
    parser.add_argument("--formats", default="csv,csv.gz,sif,mtx,npz", help=", ".join(FORMATS))
    parser.add_argument("--edges", type=int, nargs="+", default=[100_000, 1_000_000])
    arguments = parser.parse_args()
    print("format        edges  seconds  added MB  peak MB")
    linear = True
    with (
        tempfile.TemporaryDirectory() as folder,
        multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as fresh,
    ):
        for kind in arguments.formats.split(","):
            files, costs = (Path(folder, f"graph.{kind}"), Path(folder, "labels.csv")), []
            for n_edges in sorted(arguments.edges):
                fresh.apply(write, (*files, n_edges))
                seconds, before, peak = fresh.apply(read, files)
                print(f"{kind:8} {n_edges:10,} {seconds:8.2f} {peak - before:9.0f} {peak:8.0f}")
                costs.append(np.array([seconds, peak - before]) / n_edges)
            if len(costs) > 1:
                growth = costs[-1] / costs[0]
                print(f"{kind:8} cost of an edge: time ×{growth[0]:.2f}, memory ×{growth[1]:.2f}")
                linear &= bool(growth.max() <= 2)
    return 0 if linear else 1


if __name__ == "__main__":
    sys.exit(main())
