"""The support at the paused round: as a network, as a table, and against known groups."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from ....data.exports import csv_bytes, pathways_table, support_sif, weights_table
from ....data.exports.weights import tree_edges
from ....data.spec import FeatureRun
from ....engine.arrays import Ints
from ....engine.features.enrichment import enrichment
from ....engine.features.snapshot import Snapshot, first_seen
from ...scene.palette import GREY, NEGATIVE, POSITIVE
from ...shell.panel_context import PanelContext
from ...shell.widgets.network import show_network
from ...shell.widgets.plots import download, table
from ...shell.widgets.text import prose, small_print
from ..signs import sign_names
from .projection import snapshot_of

_MOST_DRAWN = 150


def show(context: PanelContext[FeatureRun]) -> None:
    run, rounds = context.run, context.round
    problem = run.problem
    if not run.trace.has_weights:
        prose(f"{run.spec.learner.title} shows no weights, so it has no support.")
        return
    learner = snapshot_of(context)
    if learner is None:
        return
    support = learner.support[np.argsort(-np.abs(learner.weights[learner.support]), kind="stable")]
    truth = problem.phase_at(rounds).truth
    seen = first_seen(run.trace, problem.graph.n_nodes)
    # This round's support need not be among those that the trace keeps.
    seen[support] = np.where(seen[support] > 0, np.minimum(seen[support], rounds), rounds)
    if problem.graph.grid:
        _listing(run, learner, support, truth, seen, rounds)
        return
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.subheader(f"The support after round {rounds:,}", anchor=False)
        _network(run, learner, support[:_MOST_DRAWN], truth, rounds)
        cut = f"The {_MOST_DRAWN} strongest are drawn. " if len(support) > _MOST_DRAWN else ""
        ringed = "" if truth is None else " Ringed nodes are in the true support."
        square, circle = sign_names(problem)
        small_print(f"{cut}Drag any node. A square {square}, and a circle {circle}.{ringed}")
    with right:
        context.node_finder("Find a gene or feature")
        if (node := context.state.node) is not None:
            standing = (
                f"has weight {learner.weights[node]:.3g}" if node in support else "is not selected"
            )
            prose(f"{problem.graph.names[node]} {standing} now, and {history_of(run, seen[node])}.")
        _listing(run, learner, support, truth, seen, rounds)
    if problem.groups and len(support):
        _overlaps(run, support, rounds)


def history_of(run: FeatureRun, first: int) -> str:
    """When a node joins the support, given the first round in which it is seen there, or 0."""
    trace, kept = run.trace, len(run.trace.frames.rounds)
    thinned = kept < trace.rounds
    if first:
        return f"is {'selected by' if thinned else 'first selected in'} round {first:,}"
    if thinned:
        return f"is in none of the {kept:,} supports kept from this run"
    if not run.finished:
        return f"has not been by round {trace.rounds:,}, as far as the run has got"
    return "never is in this run"


def _network(
    run: FeatureRun, learner: Snapshot, support: Ints, truth: Ints | None, rounds: int
) -> None:
    graph = run.problem.graph
    largest = float(np.abs(learner.weights).max()) or 1.0
    nodes = {}
    for node in support.tolist():
        weight = float(learner.weights[node])
        nodes[node] = {
            "label": graph.names[node],
            "title": f"{graph.names[node]}: weight {weight:.3g}",
            "color": POSITIVE if weight > 0 else NEGATIVE if weight else GREY,
            "glyph": int(weight > 0),
            "size": 7 + 9 * abs(weight) / largest,
            "ringed": truth is not None and node in truth,
        }
    tree = tree_edges(run, rounds)
    # The projection's tree holds the picture together; other edges only show, faintly.
    faint = {"physics": False, "color": {"color": GREY, "opacity": 0.25}} if tree else {}
    edges = [
        (u, v, {"width": 2} if frozenset((u, v)) in tree else faint)
        for u, v in support[graph.subgraph(support).edges()[0]]
    ]
    show_network(nodes, edges, description="The support as a network", height=480)


def _listing(
    run: FeatureRun, learner: Snapshot, support: Ints, truth: Ints | None, seen: Ints, rounds: int
) -> None:
    frame = pd.DataFrame(
        {
            "Name": pd.Series([run.problem.graph.names[node] for node in support], dtype=str),
            "Weight": learner.weights[support],
            "First round": seen[support],
        }
    )
    if truth is not None:
        frame["Standing"] = np.where(np.isin(support, truth), "found", "false")
    table(frame, decimals=4, height=370)
    with st.container(horizontal=True, vertical_alignment="center"):
        _download("Weights", partial(_csv, weights_table), "weights.csv", run, rounds)
        _download("Network", support_sif, "support.sif", run, rounds)
        small_print(f"{len(support):,} selected after round {rounds:,}")


def _overlaps(run: FeatureRun, support: Ints, rounds: int) -> None:
    st.subheader("Pathways that the support overlaps", anchor=False)
    rows = enrichment(support, run.problem.groups, run.problem.graph.n_nodes)
    columns = pd.Index(["Pathway", "In the support", "Size", "p-value", "Adjusted"])
    tiny = st.column_config.NumberColumn(format="%.1e")
    table(
        pd.DataFrame(rows, columns=columns), formats={"p-value": tiny, "Adjusted": tiny}, height=250
    )
    small_print(
        "Hypergeometric p-values, adjusted over all pathways by Benjamini and Hochberg's method. "
        "They assume genes drawn at random; a connected support overlaps pathways more than that."
    )
    _download("Pathways", partial(_csv, pathways_table), "pathways.csv", run, rounds)


def _download(
    label: str, write: Callable[[FeatureRun, int], bytes], file: str, run: FeatureRun, rounds: int
) -> None:
    name = f"{run.spec.method}-round-{rounds}-{file}"
    about = f"Downloads the support's {label.lower()} after round {rounds:,}."
    download(label, partial(write, run, rounds), name, about, as_job=True)


def _csv(make: Callable[[FeatureRun, int], pd.DataFrame], run: FeatureRun, rounds: int) -> bytes:
    return csv_bytes(make(run, rounds))
