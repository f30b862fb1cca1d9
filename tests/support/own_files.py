"""Two triangles joined by an edge, in every format that the readers take."""

import gzip
import io
from functools import cache
from pathlib import Path

import networkx as nx
import pandas as pd
import scipy.io
from scipy import sparse

from roundwise.data.readers import Upload

INPUTS = Path(__file__).parents[1] / "data" / "inputs"
NAMES = ["Ana", "Bo", "Cé", "Di", "Ed", "Flo"]
TEAMS = dict(zip(NAMES, ["red"] * 3 + ["blue"] * 3, strict=True))
PAIRS = [(0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (4, 5), (3, 5)]
WEIGHTS = [1.5, 2.0, 1250.5, 0.25, 3.0, 1.0, 2.0]
ROWS = [(NAMES[u], NAMES[v], weight) for (u, v), weight in zip(PAIRS, WEIGHTS, strict=True)]
KGML = """<?xml version="1.0"?>
<!DOCTYPE pathway SYSTEM "absent.dtd">
<pathway name="made up">
<entry id="1" name="g:1 g:2" type="gene"/><entry id="2" name="g:3" type="gene"/>
<entry id="3" name="g:4" type="gene"/><entry id="4" name="c:1" type="compound"/>
<entry id="5" name="undefined" type="group"><component id="2"/><component id="3"/></entry>
<entry id="6" name="g:5" type="gene"/>
<relation entry1="1" entry2="5"/><relation entry1="6" entry2="4"/>
</pathway>"""


def upload(text, name="file.csv"):
    return Upload(name, text.encode())


def written(name, write):
    stream = io.BytesIO()
    write(stream)
    return Upload(name, stream.getvalue())


def edges_of(graph):
    pairs, weights = graph.edges()
    return {
        frozenset((graph.names[u], graph.names[v])): weight
        for (u, v), weight in zip(pairs, weights, strict=True)
    }


def labels_of(problem):
    return {problem.graph.names[n]: problem.classes[problem.labels[n]] for n in problem.labelled}


def triangles():
    network = nx.Graph()
    network.add_weighted_edges_from(ROWS)
    nx.set_node_attributes(network, TEAMS, "team")
    return network


@cache
def graph_files():
    network, frame = triangles(), pd.DataFrame(ROWS, columns=["source", "target", "weight"])
    matrix = nx.to_scipy_sparse_array(network)
    files = [
        written("g.csv", lambda s: frame.to_csv(s, index=False)),
        Upload("g.csv.gz", gzip.compress(frame.to_csv(index=False).encode(), mtime=0)),
        written("g.xlsx", lambda s: frame.to_excel(s, index=False)),
        written("g.edgelist", lambda s: nx.write_edgelist(network, s)),
        written("square.csv", lambda s: nx.to_pandas_adjacency(network).to_csv(s)),
        written("g.graphml", lambda s: nx.write_graphml(network, s)),
        written("g.gexf", lambda s: nx.write_gexf(network, s)),
        written("g.gml", lambda s: nx.write_gml(network, s)),
        written("g.mtx", lambda s: scipy.io.mmwrite(s, matrix)),
        written("g.npz", lambda s: sparse.save_npz(s, matrix)),
        upload("".join(f"{u}\tpp\t{v}\n" for u, v, _ in ROWS), "g.sif"),
        upload(KGML, "g.xml"),
    ]
    return {file.name: file for file in files}
