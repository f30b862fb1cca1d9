"""What the sign of a weight means, in the problem's own words."""

from typing import NamedTuple

from ...engine.features.problem import FeatureProblem


class SignNames(NamedTuple):
    positive: str
    negative: str


def sign_names(problem: FeatureProblem) -> SignNames:
    """What a higher value of a feature does, where its weight has each sign."""
    if problem.classes is None:
        return SignNames("raises the target", "lowers the target")
    negative, positive = problem.classes
    return SignNames(f"favours “{positive}”", f"favours “{negative}”")
