"""A trace as JSON values and plain arrays. What comes back from a file is checked."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from ...engine.features.problem import FeatureProblem
from ...engine.features.trace import FeatureTrace, Frames
from ...engine.nodes.problem import NodeProblem
from ...engine.nodes.trace import NodeTrace
from ..dataset import Problem, Trace
from .problem_file import Arrays


def trace_parts(trace: Trace, key: str, arrays: dict[str, np.ndarray]) -> dict[str, Any]:
    """The trace's JSON values. Its arrays go into ``arrays``, named from ``key``."""
    return _split(trace, key, arrays)


def trace_from_parts(problem: Problem, values: dict[str, Any], key: str, arrays: Arrays) -> Trace:
    """The inverse of :func:`trace_parts`. A trace that does not fit ``problem`` raises."""
    parts = _joined(values, key, arrays)
    nodes = isinstance(problem, NodeProblem)
    trace = _node_trace(problem, parts) if nodes else _feature_trace(problem, parts)
    _require(trace.rounds == trace.planned or trace.stopped is not None)
    _require(isinstance(trace.stopped or "", str) and trace.seconds >= 0)
    return trace


def _split(value: Any, key: str, arrays: dict[str, np.ndarray]) -> Any:
    """Move the arrays in ``value`` to ``arrays``, and return the rest as JSON values."""
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        return {name: _split(part, f"{key}.{name}", arrays) for name, part in value.items()}
    if isinstance(value, np.ndarray):
        arrays[key] = value
        return None
    return value.item() if isinstance(value, np.generic) else value


def _joined(value: Any, key: str, arrays: Arrays) -> Any:
    if isinstance(value, dict):
        return {name: _joined(part, f"{key}.{name}", arrays) for name, part in value.items()}
    return arrays.get(key, value)


def _require(holds: object) -> None:
    if not holds:
        raise ValueError("its rounds do not fit its data")


def _check(array: Any, kinds: str, *shape: int, below: int | None = None, least: int = 0) -> None:
    """Compiled loops trust shapes and indices, so a file's arrays are checked on the way in."""
    _require(array.dtype.kind in kinds and array.dtype.isnative and array.shape == shape)
    _require(below is None or ((array >= least) & (array < below)).all())


def _node_trace(problem: NodeProblem, parts: dict[str, Any]) -> NodeTrace:
    trace, k = NodeTrace(**parts), problem.n_classes
    rounds = trace.rounds
    _check(trace.node, "i", rounds, below=problem.graph.n_nodes)
    _require(len(np.unique(trace.node)) == rounds <= trace.planned == len(problem.labelled))
    _require(np.isin(trace.node, problem.labelled).all())
    _check(trace.evidence, "b", rounds)
    for classes in (trace.label, trace.prediction):
        _check(classes, "i", rounds, below=k)
    relaxation = trace.regret_total is not None
    for table in (trace.scores, trace.q, trace.played, *[trace.gradient] * relaxation):
        _check(table, "f", rounds, k)
    for column in [trace.slack, trace.energy] * relaxation:
        _check(column, "f", rounds)
    return trace


def _feature_trace(problem: FeatureProblem, parts: dict[str, Any]) -> FeatureTrace:
    p = problem.graph.n_nodes
    framed: Any = {name: _frames(parts[name], p) for name in ("frames", "projected") if parts[name]}
    trace = FeatureTrace(**parts | framed)
    _require(trace.rounds <= trace.planned == problem.rounds)
    for column in (trace.target, trace.margin, trace.loss, *trace.curves.values()):
        _check(column, "fi", trace.rounds)
    for weights in (trace.weights, trace.averaged_weights):
        _check(weights, "f", p + 1)
    return trace


def _frames(parts: dict[str, Any], p: int) -> Frames:
    frames = Frames(**parts)
    entries = len(frames.nodes)
    _check(frames.offsets, "i", len(frames.rounds) + 1, below=entries + 1)
    _require((np.diff(frames.offsets) >= 0).all() and frames.offsets[-1] == entries)
    _check(frames.nodes, "i", entries, below=p)
    _check(frames.weights, "f", entries)
    if frames.parents is not None:
        _check(frames.parents, "i", entries, below=p, least=-1)
    return frames
