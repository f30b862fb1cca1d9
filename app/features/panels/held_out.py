"""The ROC curve at the paused round and, where the data has folds, cross-validation."""

import numpy as np
import pandas as pd
import streamlit as st
from sklearn.metrics import roc_curve

from ....data.catalog.cross_validation import count_folds, cross_validating
from ....data.spec import FeatureRun
from ....engine.arrays import Floats
from ....engine.features.evaluation import area_under_roc
from ...scene.palette import ACCENT, GREY
from ...shell import work
from ...shell.panel_context import PanelContext
from ...shell.widgets.plots import plot, table
from ...shell.widgets.text import notice, prose, small_print
from .projection import snapshot_of

_REPEATS = 4
_DIAGONAL = {"mode": "lines", "line": {"color": GREY, "dash": "dot"}, "hoverinfo": "skip"}


def show(context: PanelContext[FeatureRun]) -> None:
    problem = context.run.problem
    test = problem.phase_at(context.round).test
    left, right = st.columns(2, gap="large")
    with left:
        if test is None:
            prose("This data has no test samples.")
        elif report := context.run.trace.report:
            if report.test_scores is None:
                prose("A learner from outside is shown here once it has played its last round.")
            elif last := problem.phase_at(problem.rounds).test:
                st.subheader(f"{len(last.y):,} test samples, after the last round", anchor=False)
                (_roc if problem.classes else _fit)(report.test_scores, last.y)
        elif (learner := snapshot_of(context)) and learner.test_scores is not None:
            st.subheader(f"{len(test.y):,} test samples, round {context.round:,}", anchor=False)
            (_roc if problem.classes else _fit)(learner.test_scores, test.y)
    if count_folds(context.run.spec.dataset):
        with right:
            _cross_validation(context)


def _roc(scores: Floats, y: Floats) -> None:
    area = area_under_roc(scores, y)
    if area is None:
        prose("The test samples are all of one class, so there is no ROC curve.")
        return
    false, true, _ = roc_curve(y, scores)
    curve = {"x": false, "y": true, "mode": "lines", "line": {"color": ACCENT, "width": 3}}
    plot(
        [
            curve | {"name": f"ROC, area {area:.3f}"},
            _DIAGONAL | {"x": [0, 1], "y": [0, 1], "name": "guessing"},
        ],
        key="roc",
        height=400,
        xaxis={"title": {"text": "False positive rate"}, "range": [-0.01, 1]},
        yaxis={"title": {"text": "True positive rate"}, "range": [0, 1.01]},
    )


def _fit(scores: Floats, y: Floats) -> None:
    ends = [y.min(), y.max()]
    points = {"x": y, "y": scores, "mode": "markers", "marker": {"color": ACCENT, "size": 5}}
    plot(
        [points | {"name": "samples"}, _DIAGONAL | {"x": ends, "y": ends, "name": "a perfect fit"}],
        key="fit",
        height=400,
        xaxis={"title": {"text": "Target"}},
        yaxis={"title": {"text": "Prediction"}},
    )


def _cross_validation(context: PanelContext[FeatureRun]) -> None:
    spec, names = context.run.spec, context.run.problem.graph.names
    st.subheader("Cross-validation", anchor=False)
    job = work.follow(
        "folds",
        ("folds", spec),
        lambda: cross_validating(spec, _REPEATS),
        title="Cross-validating",
        seconds=_REPEATS * count_folds(spec.dataset) * context.run.trace.seconds,
    )
    result = work.so_far(job, 0.3)
    if result is None:
        small_print("Cancelled." if job.dropped else "Computing…")
        return
    prose(
        f"Over {result.runs} runs, with every fold held out in turn, accuracy is "
        f"{result.accuracy:.1%} and AUC {result.auc:.2f}. Always answering the commoner class "
        f"gives {result.majority_rate:.1%}."
    )
    if result.stopped:
        notice(result.stopped, "warning")
    ranking = result.ranking
    frame = pd.DataFrame(
        {
            "Gene": [names[node] for node in ranking],
            "Selected": result.selected[ranking] / result.runs,
            "Mean weight": np.asarray(result.mean_weights[ranking], float),
        }
    )
    often = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1)
    table(frame, formats={"Selected": often}, height=300)
    small_print("Moving the sliders to raise this accuracy would make it optimistic.")
