"""Predictions for the nodes that have no label, and how far to trust them."""

import streamlit as st

from ...data.exports import accuracy_by_margin, csv_bytes, graphml_bytes, predictions
from ..ui.plots import download, table
from ..ui.text import prose, small_print
from .showing import Showing

_MOST_ROWS = 5000


def show(showing: Showing) -> None:
    run = showing.run
    if not run.finished:
        prose("Wait for the run.")
        return
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.subheader("Nodes with no label", anchor=False)
        predicted = showing.compute("predictions", lambda: predictions(run))
        if predicted is not None and len(predicted):
            table(predicted.head(_MOST_ROWS), height=min(38 + 35 * len(predicted), 340))
            if len(predicted) > _MOST_ROWS:
                small_print(f"The first {_MOST_ROWS:,} of {len(predicted):,}; the file has all.")
        elif predicted is not None:
            prose("Every node here has a label. Under Your data, labels may be left out.")
        with st.container(horizontal=True):
            download(
                "Predictions",
                lambda: csv_bytes(predictions(run)),
                "predictions.csv",
                "Downloads each unlabelled node's prediction and q, after all labels are seen.",
            )
            download(
                "GraphML",
                lambda: graphml_bytes(run),
                "predictions.graphml",
                "Downloads the graph with its labels and predictions, for Gephi or Cytoscape.",
            )
    with right:
        st.subheader("Accuracy by score margin", anchor=False)
        table(accuracy_by_margin(run))
        small_print(
            "q is a betting strategy, not a calibrated probability. To judge a prediction, look up "
            "its margin here: this is how often the run was right at such a margin."
        )
