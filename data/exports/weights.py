"""What a feature run learned, by its end or after some of its ``rounds``."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...engine.arrays import Floats, Ints
from ...engine.features.enrichment import enrichment
from ...engine.features.snapshot import snapshot
from ..spec import Run, feature_run
from .spreadsheet import guarded


class _Support(NamedTuple):
    nodes: Ints
    weights: Floats
    intercept: float


def weights_table(run: Run, rounds: int | None = None) -> pd.DataFrame:
    """The support, the largest weight first, and then the intercept.

    Weights apply to the features as the learner saw them, after any scaling. ``role`` is
    ``selected``, ``connector`` (weight 0, there to join others) or ``intercept``. With two
    classes, ``favours`` is the one that a higher value speaks for.
    """
    run = feature_run(run)
    problem, (nodes, weights, intercept) = run.problem, _support(run, rounds)
    order = np.lexsort((nodes, -np.abs(weights)))
    weights = np.append(weights[order], intercept)
    table = pd.DataFrame(
        {
            "feature": [*(problem.graph.names[node] for node in nodes[order]), "(intercept)"],
            "weight": weights,
            "role": [*("selected" if w else "connector" for w in weights[:-1]), "intercept"],
        }
    )
    if problem.classes:
        table["favours"] = [problem.classes[int(w > 0)] if abs(w) > 0 else "" for w in weights]
    return table


def support_sif(run: Run, rounds: int | None = None) -> bytes:
    """The graph's edges inside the support, as SIF. A node with none has a line to itself.

    The relation is ``tree`` for an edge that the projection chose, and ``edge`` for the others.
    """
    nodes, tree = _support(run, rounds).nodes, tree_edges(run, rounds)
    inside = run.problem.graph.subgraph(nodes)
    # SIF has no quoting, so a name cannot hold its separators.
    names = [guarded(name.translate(dict.fromkeys(b"\t\r\n", " "))) for name in inside.names]
    lines = []
    for u, v in inside.edges()[0]:
        chosen = frozenset((nodes[u], nodes[v])) in tree
        lines.append(f"{names[u]}\t{'tree' if chosen else 'edge'}\t{names[v]}\n")
    # Only in a file with a tab do spaces belong to names.
    end = "\n" if lines else "\t\n"
    lines += [names[node] + end for node in np.flatnonzero(inside.degrees == 0)]
    return "".join(lines).encode()


def pathways_table(run: Run, rounds: int | None = None) -> pd.DataFrame:
    """The groups that the support overlaps, the most surprising first.

    ``overlap`` of a group's ``size`` nodes are in the support, and ``features`` names them.
    ``p_value`` is hypergeometric, and ``adjusted`` is by Benjamini and Hochberg's method.
    """
    problem, nodes = feature_run(run).problem, _support(run, rounds).nodes
    rows = []
    for row in enrichment(nodes, problem.groups, problem.graph.n_nodes):
        inside: list[int] = np.intersect1d(nodes, problem.groups[row.name]).tolist()
        rows.append((*row, "; ".join(problem.graph.names[node] for node in inside)))
    columns = ["pathway", "overlap", "size", "p_value", "adjusted", "features"]
    return pd.DataFrame(rows, columns=pd.Index(columns))


def tree_edges(run: Run, rounds: int | None = None) -> set[frozenset[int]]:
    """The edges that the projection chose. There are none if that round's frame was not kept."""
    trace = feature_run(run).trace
    frames = trace.frames
    kept = np.flatnonzero(frames.rounds == (trace.rounds if rounds is None else rounds))
    if frames.parents is None or not len(kept):
        return set()
    span = slice(*frames.offsets[kept[0] : kept[0] + 2])
    return set(map(frozenset, zip(frames.nodes[span], frames.parents[span], strict=True)))


def _support(run: Run, rounds: int | None) -> _Support:
    run = feature_run(run)
    trace = run.trace
    if rounds is None or rounds == trace.rounds:
        frames, last = trace.frames, slice(trace.frames.offsets[-2], None)
        return _Support(frames.nodes[last], frames.weights[last], trace.final_weights[-1])
    state = snapshot(run.problem, trace, rounds)
    return _Support(state.support, state.weights[state.support], state.intercept)
