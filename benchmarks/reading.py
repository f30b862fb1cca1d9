"""Time and peak memory of reading a graph with its labels, at a usual size and at ten times it.

    python -m benchmarks.reading [--formats csv,npz] [--edges 100000 1000000]

Each reading runs in a process of its own. The script fails if the cost of an edge more than
doubles from the smallest size to the largest.
"""

import argparse
import gzip
import json
import multiprocessing
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import scipy.io
from scipy import sparse

from benchmarks.cost import cost_of
from roundwise.data.readers import read_nodes

# The usual number of edges. Ten times as many stay within each format's limit on bytes.
USUAL_EDGES = {
    **dict.fromkeys(("csv", "csv.gz", "parquet", "sif", "adjlist", "mtx", "npz"), 100_000),
    **dict.fromkeys(
        ("edges.npz", "graphml", "gexf", "kgml", "gml", "net", "json", "cyjs"), 100_000
    ),
    "xlsx": 20_000,
}
EDGES_PER_NODE = 5
# What opens the file, a node, what stands between nodes and edges, an edge, and what closes it.
TEMPLATES = {
    "sif": ("", "", "", "{}\tpp\t{}\n", ""),
    "graphml": (
        '<graphml><key id="w" for="edge" attr.name="weight" attr.type="double"/><graph>\n',
        '<node id="{}"/>\n',
        "",
        '<edge source="{}" target="{}"><data key="w">1.5</data></edge>\n',
        "</graph></graphml>",
    ),
    "gexf": (
        "<gexf><graph><nodes>\n",
        '<node id="{0}" label="node {0}"/>\n',
        "</nodes><edges>\n",
        '<edge source="{}" target="{}" weight="1.5"/>\n',
        "</edges></graph></gexf>",
    ),
    "kgml": (
        "<pathway>\n",
        '<entry id="{0}" name="{0}" type="gene"/>\n',
        "",
        '<relation entry1="{}" entry2="{}"/>\n',
        "</pathway>",
    ),
    "gml": ("graph [\n", "node [ id {} ]\n", "", "edge [ source {} target {} weight 1.5 ]\n", "]"),
    "net": ("*Vertices {n}\n", '{0} "{0}"\n', "*Edges\n", "{} {} 1.5\n", ""),
}


def text_lines(kind: str, n: int, ends: list[list[int]]) -> Iterator[str]:
    if kind in TEMPLATES:
        opening, node, between, edge, closing = TEMPLATES[kind]
        yield opening.format(n=n)
        yield from map(node.format, range(n))
        yield between
        yield from (edge.format(u, v) for u, v in ends)
        yield closing
    elif kind == "adjlist":
        lines = [[node] for node in range(n)]
        for u, v in ends:
            lines[u].append(v)
        yield from (" ".join(map(str, line)) + "\n" for line in lines)
    else:
        nodes = [{"id": node} for node in range(n)]
        edges = [{"source": u, "target": v, "weight": 1.5} for u, v in ends]
        if kind == "cyjs":
            nodes, edges = ([{"data": each} for each in part] for part in (nodes, edges))
        graph = {"nodes": nodes, "edges": edges}
        yield json.dumps({"elements": graph} if kind == "cyjs" else graph)


def write_workbook(path: Path, ends: list[list[int]]) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in (["source", "target"], *ends):
        sheet.append(row)
    book.save(path)


def write(graph: Path, labels: Path, n_edges: int) -> None:
    kind, n = graph.name.partition(".")[2], n_edges // EDGES_PER_NODE
    rng = np.random.default_rng(0)
    ends = rng.integers(n, size=(n_edges, 2))
    pd.DataFrame({"node": range(n), "label": rng.integers(4, size=n)}).to_csv(labels, index=False)
    table = pd.DataFrame({"source": ends[:, 0], "target": ends[:, 1]})
    matrix = sparse.coo_array((np.ones(n_edges), tuple(ends.T)), shape=(n, n))
    writers = {
        "csv": lambda: table.to_csv(graph, index=False),
        "csv.gz": lambda: graph.write_bytes(gzip.compress(table.to_csv(index=False).encode(), 1)),
        "parquet": lambda: table.to_parquet(graph),
        "xlsx": lambda: write_workbook(graph, ends.tolist()),
        "mtx": lambda: scipy.io.mmwrite(graph, matrix),
        "npz": lambda: sparse.save_npz(graph, (matrix + matrix.T).tocsr(), compressed=False),
        "edges.npz": lambda: np.savez(graph, edge_index=np.hstack([ends.T, ends.T[::-1]])),
    }
    if kind in writers:
        writers[kind]()
    else:
        graph.write_text("".join(text_lines(kind, n, ends.tolist())))


def read(graph: Path, labels: Path) -> tuple[float, float, float]:
    return cost_of(lambda: read_nodes(graph, labels).load())


def main() -> int:
    parser = argparse.ArgumentParser(description="Time and memory of reading a graph.")
    parser.add_argument("--formats", default=",".join(USUAL_EDGES), help="%(default)s")
    parser.add_argument("--edges", type=int, nargs="+", help="in place of the usual sizes")
    arguments = parser.parse_args()
    print("format         edges  seconds  added MB  peak MB")
    linear = True
    with (
        tempfile.TemporaryDirectory() as folder,
        multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as fresh,
    ):
        for kind in arguments.formats.split(","):
            files, costs = (Path(folder, f"graph.{kind}"), Path(folder, "labels.csv")), []
            for n_edges in sorted(arguments.edges or (USUAL_EDGES[kind], 10 * USUAL_EDGES[kind])):
                fresh.apply(write, (*files, n_edges))
                seconds, before, peak = fresh.apply(read, files)
                print(f"{kind:9} {n_edges:10,} {seconds:8.2f} {peak - before:9.0f} {peak:8.0f}")
                costs.append(np.array([seconds, peak - before]) / n_edges)
            if len(costs) > 1:
                growth = costs[-1] / costs[0]
                print(f"{kind:9} cost of an edge: time ×{growth[0]:.2f}, memory ×{growth[1]:.2f}")
                linear &= bool(growth.max() <= 2)
    return 0 if linear else 1


if __name__ == "__main__":
    sys.exit(main())
