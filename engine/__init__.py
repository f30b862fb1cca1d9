"""Problems, learners and the replay loop. Nothing here touches a file or a page."""

from .errors import InputError
from .features.problem import FeatureProblem, Phase, Samples
from .graph import Graph
from .nodes.problem import NodeProblem

__all__ = ["FeatureProblem", "Graph", "InputError", "NodeProblem", "Phase", "Samples"]
