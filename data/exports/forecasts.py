"""What a node run predicts, and how far to trust it."""

import io
import re
from collections.abc import Iterator
from xml.sax.saxutils import escape, quoteattr

import numpy as np
import pandas as pd

from ...engine.arrays import Floats, Ints
from ...engine.nodes.beliefs import beliefs
from ...engine.nodes.learner import best_classes, chances
from ...engine.nodes.problem import UNLABELLED
from ..spec import Run, node_run

_BANDS = 5
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def predictions(run: Run) -> pd.DataFrame:
    """A row for each unlabelled node, from all that the run revealed.

    The columns are ``node``, ``prediction``, ``no_evidence``, ``margin`` (the best score less the
    second best) and ``q_<class>``. q is a betting strategy, not a calibrated probability. Where
    ``no_evidence`` is true, no revealed label bears on the node and the prediction is a guess.

    The prediction is the class with the best score, whatever the run's ``play``.
    """
    run = node_run(run)
    problem = run.problem
    nodes = np.flatnonzero(problem.labels == UNLABELLED)
    final = beliefs(problem, run.trace, run.trace.rounds)
    best = _best(run, nodes, final.scores[nodes])
    return pd.DataFrame(
        {
            "node": np.array(problem.graph.names, dtype=object)[nodes],
            "prediction": np.array(problem.classes, dtype=object)[best],
            "no_evidence": ~final.evidence[nodes],
            "margin": final.margin[nodes],
            **{f"q_{name}": final.q[nodes, place] for place, name in enumerate(problem.classes)},
        }
    )


def accuracy_by_margin(run: Run) -> pd.DataFrame:
    """The best class's accuracy in up to five bands of margin, each with about as many rounds.

    The columns are ``no_evidence``, ``margin_from``, ``margin_to``, ``rounds`` and ``accuracy``.
    Rounds with no evidence form a band of their own, which comes first.
    """
    trace = node_run(run).trace
    second, best = np.sort(trace.scores, axis=1)[:, -2:].T
    margin, bands = best - second, np.full(trace.rounds, -1)
    if trace.evidence.any():
        cuts = np.quantile(margin[trace.evidence], np.arange(1, _BANDS) / _BANDS)
        bands[trace.evidence] = np.searchsorted(cuts, margin[trace.evidence])
    right = _best(run, trace.node, trace.scores) == trace.label
    rounds = pd.DataFrame({"blind": ~trace.evidence, "margin": margin, "right": right})
    table = rounds.groupby(bands).agg(
        no_evidence=("blind", "any"),
        margin_from=("margin", "min"),
        margin_to=("margin", "max"),
        rounds=("right", "size"),
        accuracy=("right", "mean"),
    )
    return pd.DataFrame(table.reset_index(drop=True))


def _best(run: Run, nodes: Ints, scores: Floats) -> Ints:
    return best_classes(scores, chances(run.trace.seed, run.problem.graph.n_nodes)[nodes])


def graphml_bytes(run: Run) -> bytes:
    """The graph as GraphML, with its weights and attributes.

    A labelled node has its ``label``, and every other the columns of :func:`predictions`.
    """
    stream = io.BytesIO()
    # NetworkX's writer would first build the whole document, at many times its size.
    stream.writelines(_NOT_XML.sub("\ufffd", line).encode() for line in _graphml_lines(run))
    return stream.getvalue()


def _graphml_lines(run: Run) -> Iterator[str]:
    problem, graph = node_run(run).problem, run.problem.graph
    table = predictions(run).drop(columns="node")
    kinds = {"label": "string", "prediction": "string", "no_evidence": "boolean"}
    kinds |= dict.fromkeys(table.columns[2:], "double")
    first_attribute = len(kinds)
    for name in problem.attributes:
        while name in kinds:
            name += " (given)"
        kinds[name] = "string"
    yield '<?xml version="1.0" encoding="utf-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for key, (name, kind) in enumerate(kinds.items()):
        yield f'<key id="d{key}" for="node" attr.name={quoteattr(name)} attr.type="{kind}"/>\n'
    yield '<key id="w" for="edge" attr.name="weight" attr.type="double"/>\n'
    yield '<graph edgedefault="undirected">\n'
    ids = [quoteattr(name) for name in graph.names]
    forecasts = iter(table.itertuples(index=False))
    for node, label in enumerate(problem.labels.tolist()):
        values = [(0, problem.classes[label])] if label >= 0 else [*enumerate(next(forecasts), 1)]
        values += enumerate((each[node] for each in problem.attributes.values()), first_attribute)
        data = "".join(f'<data key="d{key}">{_text(v)}</data>' for key, v in values if v != "")
        yield f"<node id={ids[node]}>{data}</node>\n"
    for (u, v), weight in zip(*graph.edges(), strict=True):
        yield f'<edge source={ids[u]} target={ids[v]}><data key="w">{weight}</data></edge>\n'
    yield "</graph>\n</graphml>\n"


def _text(value: object) -> str:
    return escape(value, {"\r": "&#13;"}) if isinstance(value, str) else str(value).lower()
