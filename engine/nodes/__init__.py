"""Online prediction of the classes of a graph's nodes."""

from ..task import Task
from .problem import NodeProblem
from .report import summary, table
from .run import METHODS, SHARED, fitted_parameters, run_nodes, stream_nodes
from .trace import NodeTrace

NODES: Task[NodeProblem, NodeTrace] = Task(
    name="nodes",
    methods=METHODS,
    shared=SHARED,
    parameters=fitted_parameters,
    stream=stream_nodes,
    summary=summary,
    table=table,
)

__all__ = ["NODES", "run_nodes"]
