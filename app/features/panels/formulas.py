"""How a feature learner works, in formulas filled with the paused round's numbers."""

import numpy as np
import streamlit as st

from ....data.spec import FeatureRun
from ...shell.panel_context import PanelContext
from ...shell.widgets.formulas import rule, steps
from ...shell.widgets.text import prose, small_print
from .projection import snapshot_of

_LOSSES = {
    "logistic": (r"\log(1 + e^{-y m})", r"\frac{-y}{1 + e^{y m}}"),
    "squared": (r"\tfrac12 (m - y)^2", r"(m - y)"),
}


def show(context: PanelContext[FeatureRun]) -> None:
    run, t = context.run, context.round
    method, trace, settings = run.spec.learner, run.trace, run.trace.parameters
    prose(method.about)
    if not t:
        small_print("Play or step to see a round's numbers.")
        return
    learner = snapshot_of(context)
    if learner is None:
        return
    st.subheader(f"Round {t:,}", anchor=False)
    margin, target = float(trace.margin[t - 1]), float(trace.target[t - 1])
    loss, slope = _LOSSES[settings["loss"]]
    if settings["iterate"] == "average":
        slope += r"\Big|_{m = x \cdot w_{\text{last}} + b}"
    rows = [
        (
            "Score the sample, then see y",
            rf"m = x \cdot w + b = {margin:.3f}, \quad y = {target:.3g}",
        ),
        ("Suffer the loss", rf"{loss} = {trace.loss[t - 1]:.3f}"),
    ]
    if method.outside:
        steps(*rows, *[("Learn from the sample", rule(method, settings))] * bool(method.formula))
        if not method.formula:
            small_print(f"{method.title} declares no formula.")
        if trace.report and trace.report.explanations:
            prose(f"In its own words: {trace.report.explanations[t - 1]}")
        return
    rows.append(("Take its gradient", rf"g = {slope}\, x = {learner.slope:.3f}\, x"))
    if "dual average" in method.offers and learner.before is not None:
        fading = " (older ones fading)" if settings.get("forgetting") else ""
        scale = "" if fading else rf"= -\frac{{\sqrt{{{t}}}}}{{{settings['gamma']:.4g}}} \bar g"
        average = rf"z = -\frac{{\sqrt t}}{{\gamma}} \bar g {scale}"
        length = rf",\quad \|z\| = {np.linalg.norm(learner.before):.3f}"
        rows.append((f"Scale the mean of all gradients so far{fading}", average + length))
    update = rule(method, settings) or "w"
    outcome = rf"|\text{{support}}| = {len(learner.support)}, \quad \|w\| = "
    outcome += rf"{np.linalg.norm(learner.weights):.3f}, \quad b = {learner.intercept:.3f}"
    steps(*rows, ("Make the new weights", update), ("The result", outcome))
    if "projection" in method.offers:
        small_print("Connected supports are not a convex set, so no regret bound is known here.")
