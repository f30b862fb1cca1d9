"""How much the nodes' features count beside the graph."""

from dataclasses import replace

from ..parameters import Number, Parameter
from .node_features import NodeFeatures

NO_FEATURES = (
    "This data has no features at its nodes. Choose a dataset that has them, such as cora, or "
    "give your own with --node-features or --text-column, or under Your data."
)
USUAL_WEIGHT = 0.3

SIDE_WEIGHT = Number(
    name="side_weight",
    label="Features' weight",
    ends=("graph", "features"),
    help="How much the nodes' features count beside the graph. At 0 the learner sees the graph "
    "alone, as in the paper. A weight of w multiplies the regret bound by √(1 + w).",
    default=0.0,
    low=0,
    high=1e6,
    span=(0.01, 10),
    log=True,
    zero=("off", 0.005),
)


def for_features(parameter: Parameter, features: NodeFeatures | None) -> Parameter:
    """``parameter`` as it stands on a problem with these ``features``."""
    if parameter.name != SIDE_WEIGHT.name:
        return parameter
    if features is None:
        return replace(parameter, inapplicable=NO_FEATURES)
    return replace(parameter, default=USUAL_WEIGHT) if features.by_default else parameter
