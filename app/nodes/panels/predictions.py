"""Predictions for the nodes that have no label, and how far to trust them."""

import pandas as pd
import streamlit as st

from ....data.exports import accuracy_by_margin, csv_bytes, graphml_bytes, predictions
from ....data.spec import NodeRun
from ...shell.panel_context import PanelContext
from ...shell.widgets.plots import download, table
from ...shell.widgets.text import prose, small_print

_MOST_ROWS = 5000


def show(context: PanelContext[NodeRun]) -> None:
    run = context.run
    if not run.finished:
        prose("Wait for the run.")
        return
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.subheader("Nodes with no label", anchor=False)
        _unlabelled(context)
    with right:
        st.subheader("Accuracy by score margin", anchor=False)
        table(_bands(accuracy_by_margin(run)))
        small_print(
            "Take q as a bet, not a calibrated probability. To judge a prediction, look up its "
            "margin here: this is how often the run was right at such a margin."
        )


def _unlabelled(context: PanelContext[NodeRun]) -> None:
    run = context.run
    count = run.problem.graph.n_nodes - len(run.problem.labelled)
    if not count:
        prose("Every node here has a label. Under Your data, labels may be left out.")
    elif (predicted := context.compute("predictions", lambda: predictions(run))) is not None:
        table(_readable(predicted.head(_MOST_ROWS)), height=min(38 + 35 * count, 340))
        if count > _MOST_ROWS:
            small_print(f"The first {_MOST_ROWS:,} of {count:,}; the file has all.")
    with st.container(horizontal=True):
        if count:
            download(
                "Predictions",
                lambda: csv_bytes(predictions(run)),
                "predictions.csv",
                "Downloads each unlabelled node's prediction and q, after all labels are seen.",
                as_job=True,
            )
        download(
            "GraphML",
            lambda: graphml_bytes(run),
            "predictions.graphml",
            "Downloads the graph with its labels and predictions, for Gephi or Cytoscape.",
            as_job=True,
        )


def _readable(predicted: pd.DataFrame) -> pd.DataFrame:
    shown = predicted.drop(columns="no_evidence")
    shown.loc[predicted["no_evidence"], "prediction"] = "(no evidence)"
    return shown.rename(columns=lambda name: f"q: {name[2:]}" if name[:2] == "q_" else name.title())


def _bands(bands: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (
            "no evidence" if blind else f"{low:.3f} to {high:.3f}",
            f"{round(accuracy * rounds):,} of {rounds:,}",
            accuracy,
        )
        for blind, low, high, rounds, accuracy in bands.itertuples(index=False)
    ]
    return pd.DataFrame(rows, columns=pd.Index(["Margin", "Right", "Accuracy"]))
