"""Online prediction of the classes of a graph's nodes."""

from ..task import Task
from .problem import NodeProblem
from .readout import READOUT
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
    readout=tuple(parameter.name for parameter in READOUT),
)

__all__ = ["NODES", "run_nodes"]
