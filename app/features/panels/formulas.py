"""How a feature learner works, in formulas filled with the paused round's numbers."""

import numpy as np
import streamlit as st

from ....data.spec import FeatureRun
from ...shell.panel_context import PanelContext
from ...shell.widgets.formulas import steps
from ...shell.widgets.text import prose, small_print
from .projection import snapshot_of

#: Each method's update. A parameter's name in angle brackets stands for its value.
_UPDATES = {
    "graphda": r"w = z \text{ on a connected set of about } <sparsity> \text{ nodes}",
    "da-iht": r"w = z \text{ on its } <sparsity> \text{ largest entries}",
    "l1-rda": r"w = \operatorname{soft}\left(z,\ <l1> \sqrt{t} / \gamma + <rho>\right)",
    "da-gl": r"w_G = \left[1 - <group_penalty> \sqrt{|G|} / \|\bar g_G\|\right]_+ z_G",
    "da-sgl": r"h = \operatorname{soft}(\bar g, <l1>), \quad w_G = -\tfrac{\sqrt t}{\gamma}"
    r"\left[1 - <group_penalty> \sqrt{|G|} / \|h_G\|\right]_+ h_G",
    "adagrad": r"w_i = -\frac{<step_size> \cdot t \cdot \operatorname{soft}(\bar g_i, <l1>)}"
    r"{\delta + \sqrt{\sum g_i^2}}",
    "adam": r"w \leftarrow w - <step_size> \cdot \hat m / (\sqrt{\hat v} + \epsilon)",
    "sto-iht": r"w \leftarrow w - \tfrac{<step_size>}{\sqrt t} g \text{, on its } <sparsity>"
    r"\text{ largest entries}",
    "graph-sto-iht": r"w \leftarrow w - \tfrac{<step_size>}{\sqrt t} g \text{, on a connected "
    r"set of about } <sparsity> \text{ nodes}",
}
_LOSSES = {
    "logistic": (r"\log(1 + e^{-y m})", r"\frac{-y}{1 + e^{y m}}"),
    "squared": (r"\tfrac12 (m - y)^2", r"(m - y)"),
}


def show(context: PanelContext[FeatureRun]) -> None:
    run, t = context.run, context.round
    trace, settings = run.trace, run.trace.parameters
    prose(run.spec.learner.about)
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
        ("Take its gradient", rf"g = {slope}\, x = {learner.slope:.3f}\, x"),
    ]
    if "gamma" in settings and learner.before is not None:
        fading = " (older ones fading)" if settings.get("forgetting") else ""
        scale = "" if fading else rf"= -\frac{{\sqrt{{{t}}}}}{{{settings['gamma']:.4g}}} \bar g"
        average = rf"z = -\frac{{\sqrt t}}{{\gamma}} \bar g {scale}"
        length = rf",\quad \|z\| = {np.linalg.norm(learner.before):.3f}"
        rows.append((f"Scale the mean of all gradients so far{fading}", average + length))
    update = _UPDATES.get(trace.method, "w")
    for name, value in settings.items():
        update = update.replace(
            f"<{name}>", f"{value:.4g}" if isinstance(value, float) else str(value)
        )
    outcome = rf"|\text{{support}}| = {len(learner.support)}, \quad \|w\| = "
    outcome += rf"{np.linalg.norm(learner.weights):.3f}, \quad b = {learner.intercept:.3f}"
    steps(*rows, ("Make the new weights", update), ("The result", outcome))
    if "projection" in settings:
        small_print("Connected supports are not a convex set, so no regret bound is known here.")
