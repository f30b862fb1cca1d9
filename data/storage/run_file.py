"""A saved run: its data, its spec and its trace, in one ``.npz`` archive with no pickle.

The array ``run`` is a JSON header; arrays named ``trace.…`` hold the trace, and those named
``problem…`` the data (see :mod:`.problem_file`).
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...engine.errors import InputError
from ...engine.features.problem import FeatureProblem
from ...engine.features.trace import FeatureTrace, Frames
from ...engine.nodes.problem import NodeProblem
from ...engine.nodes.trace import NodeTrace
from ..dataset import Dataset
from ..readers.files import ZIP, Upload, open_file, parsing
from ..readers.limits import check_limit
from ..spec import Run, Spec
from .atomic import write_atomically
from .problem_file import Arrays, pack, problem_arrays, problem_from_arrays, unpack

FORMAT, VERSION = "roundwise run", 1
_DESCRIPTION = ("title", "about", "credit", "terms")
# More than the bytes of an array's .npy header and its entries in the archive.
_ARRAY_OVERHEAD = 512


def save_run(run: Run, path: str | Path) -> None:
    """Write ``run`` with its data. By custom the name ends in ``.roundwise``."""
    write_atomically(path, run_bytes(run))


def run_bytes(run: Run) -> bytes:
    if not run.finished:
        raise InputError("Only a finished run can be saved.")
    arrays, dataset = problem_arrays(run.problem), run.spec.dataset
    header = {
        "format": FORMAT,
        "version": VERSION,
        "dataset": {name: getattr(dataset, name) for name in (*_DESCRIPTION, "notes")},
        "trace": _split(run.trace, "trace", arrays),
    }
    arrays["run"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    size = sum(array.nbytes + _ARRAY_OVERHEAD for array in arrays.values())
    remedy = "It could not be opened again. Export its rounds or results as CSV instead."
    check_limit("This run, with its data,", size, "bytes", remedy)
    return pack(arrays)


def load_run(source: str | Path | Upload, *, again: bool = False) -> Run:
    """Open a saved run. Its spec takes other methods and parameters, on the saved data.

    With ``again``, the learner runs anew in place of the saved trace.
    """
    file = open_file(source)
    arrays = unpack(file) if file.content.startswith(ZIP) else {}
    if "run" not in arrays:
        raise InputError(f"{file.name} is not a saved run. Choose a .roundwise file.")
    with parsing(file.name, "a saved run"):
        header = json.loads(arrays["run"].tobytes())
        if (header["format"], header["version"]) != (FORMAT, VERSION):
            raise InputError(f"{file.name} was saved by a newer Roundwise. Upgrade to open it.")
        problem = problem_from_arrays(arrays, file.name)
        parts = _joined(header["trace"], "trace", arrays)
        nodes = isinstance(problem, NodeProblem)
        trace = _node_trace(problem, parts) if nodes else _feature_trace(problem, parts)
        described: Any = {name: str(header["dataset"][name]) for name in _DESCRIPTION}
        dataset = Dataset(
            name=f"own-{hashlib.sha256(file.content + bytes([again])).hexdigest()[:24]}",
            task="nodes" if nodes else "features",
            notes=tuple(map(str, header["dataset"]["notes"])),
            build=lambda: problem,
            **described,
        )
        spec = Spec(dataset, trace.method, trace.seed, **trace.parameters)
        if not again:
            # A parameter added since the file was saved takes its default.
            trace = replace(trace, seed=spec.seed, parameters=spec.values())
            spec = spec.change(dataset=replace(dataset, recorded=trace))
        run = spec.run()
        _require(run.finished and isinstance(trace.stopped or "", str) and trace.seconds >= 0)
        json.dumps(run.summary(), allow_nan=False)
        return run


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
