"""What a feature run learned."""

import numpy as np
import pandas as pd

from ...engine.arrays import Floats, Ints
from ..spec import Run, feature_run
from .spreadsheet import guarded


def weights_table(run: Run) -> pd.DataFrame:
    """The support, the largest weight first, and then the intercept.

    Weights apply to the features as the learner saw them, after any scaling. ``role`` is
    ``selected``, ``connector`` (weight 0, there to join others) or ``intercept``. With two
    classes, ``favours`` is the one that a higher value speaks for.
    """
    run = feature_run(run)
    nodes, weights, _ = _support(run)
    problem, intercept = run.problem, run.trace.final_weights[-1]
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
        table["favours"] = [problem.classes[int(w > 0)] if w else "" for w in weights]
    return table


def support_sif(run: Run) -> bytes:
    """The graph's edges inside the support, as SIF. A node with none has a line to itself.

    The relation is ``tree`` for an edge that the projection chose, and ``edge`` for the others.
    """
    nodes, _, parents = _support(run)
    inside = run.problem.graph.subgraph(nodes)
    # SIF has no quoting, so a name cannot hold its separators.
    names = [guarded(name.translate(dict.fromkeys(b"\t\r\n", " "))) for name in inside.names]
    lines = []
    for u, v in inside.edges()[0]:
        chosen = parents is not None and (parents[u] == nodes[v] or parents[v] == nodes[u])
        lines.append(f"{names[u]}\t{'tree' if chosen else 'edge'}\t{names[v]}\n")
    # Only in a file with a tab do spaces belong to names.
    end = "\n" if lines else "\t\n"
    lines += [names[node] + end for node in np.flatnonzero(inside.degrees == 0)]
    return "".join(lines).encode()


def _support(run: Run) -> tuple[Ints, Floats, Ints | None]:
    frames = feature_run(run).trace.frames
    last = slice(frames.offsets[-2], None)
    parents = None if frames.parents is None else frames.parents[last]
    return frames.nodes[last], frames.weights[last], parents
