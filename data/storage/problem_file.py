"""A problem as plain arrays, and arrays as ``.npz`` bytes. Nothing is pickled or trusted."""

import io
import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from ...engine.errors import InputError
from ...engine.features.problem import FeatureProblem, Phase, Samples
from ...engine.graph import Graph
from ...engine.nodes.problem import NodeProblem
from ..dataset import Problem
from ..readers.files import Upload, archive_members, parsing
from ..readers.limits import check_limit

VERSION = 1
Arrays = Mapping[str, np.ndarray]


def pack(arrays: Arrays) -> bytes:
    stream = io.BytesIO()
    np.savez_compressed(stream, allow_pickle=False, **arrays)
    return stream.getvalue()


def unpack(file: Upload) -> dict[str, np.ndarray]:
    """The arrays of an ``.npz`` file that is within the limits."""
    archive_members(file, "bytes")
    stream = io.BytesIO(file.content)
    with parsing(file.name, "saved arrays"), np.load(stream, allow_pickle=False) as arrays:
        return {key: np.asarray(arrays[key]) for key in arrays.files}


def problem_arrays(problem: Problem) -> dict[str, np.ndarray]:
    """Everything in ``problem``. Each key starts with ``problem``; the text is JSON under that.

    >>> problem = NodeProblem(Graph.from_edges([(0, 1)]), np.array([1, -1]), ("a", "b"))
    >>> problem_from_arrays(problem_arrays(problem)).labels.tolist()
    [1, -1]
    """
    graph, matrix = problem.graph, problem.graph.adjacency
    text = {"version": VERSION, "names": list(graph.names), "grid": graph.grid}
    text["classes"] = problem.classes and list(problem.classes)
    text["defaults"] = {method: dict(values) for method, values in problem.defaults.items()}
    parts: dict[str, Any] = {"positions": graph.positions, "weights": matrix.data}
    parts |= {"indices": matrix.indices, "indptr": matrix.indptr}
    if isinstance(problem, NodeProblem):
        attributes = {name: list(values) for name, values in problem.attributes.items()}
        text |= {"task": "nodes", "attributes": attributes}
        text["defaults_weight"] = problem.defaults_weight
        parts |= {"labels": problem.labels, "listed": problem.listed, "images": problem.images}
    else:
        text |= {"task": "features", "starts": [phase.start for phase in problem.phases]}
        text["groups"] = {name: np.asarray(nodes) for name, nodes in problem.groups.items()}
        parts |= {"order": problem.order, **_sample_parts("train", problem.train)}
        for number, phase in enumerate(problem.phases):
            parts[f"truth{number}"] = phase.truth
            parts |= _sample_parts(f"test{number}", phase.test)
            parts |= _sample_parts(f"validation{number}", phase.validation)
    header = json.dumps(text, default=lambda value: value.tolist()).encode()
    arrays = {f"problem.{key}": np.asarray(part) for key, part in parts.items() if part is not None}
    return {"problem": np.frombuffer(header, dtype=np.uint8), **arrays}


def _sample_parts(key: str, samples: Samples | None) -> dict[str, Any]:
    return {f"{key}.x": samples.x, f"{key}.y": samples.y} if samples else {}


def problem_from_arrays(arrays: Arrays, name: str = "The saved problem") -> Any:
    """The inverse of :func:`problem_arrays`. Other keys are ignored; ``name`` is for messages."""
    with parsing(name, "a saved problem"):
        text = json.loads(arrays["problem"].tobytes())
        if text["version"] != VERSION:
            raise InputError(
                f"{name} was saved by another version of Roundwise. Upgrade to open it."
            )
        stored = _Stored(name, arrays, text)
        return {"nodes": stored.node_problem, "features": stored.feature_problem}[text["task"]]()


def _require(holds: object, what: str) -> None:
    if not holds:
        raise ValueError(f"its {what} are damaged")


def _texts(values: Any, what: str) -> tuple[str, ...]:
    _require(isinstance(values, list) and all(isinstance(value, str) for value in values), what)
    "".join(values).encode()  # JSON can spell half a character, which nothing can show.
    return tuple(values)


class _Stored:
    """Checks each part as it is taken: compiled loops trust shapes and indices."""

    def __init__(self, name: str, arrays: Arrays, text: dict[str, Any]) -> None:
        self.name, self.arrays, self.text = name, arrays, text

    def array(self, key: str, kinds: str, *shape: int | None) -> Any:
        """The finite array under ``key``, or None. None in ``shape`` allows any length."""
        array = self.arrays.get(f"problem.{key}")
        if array is not None:
            dtype = array.dtype
            plain = dtype.isnative and (dtype.kind != "f" or dtype.itemsize in (4, 8))
            _require(dtype.kind in kinds and plain and array.ndim == len(shape), key)
            _require(
                all(want in (None, n) for want, n in zip(shape, array.shape, strict=True)), key
            )
            _require(np.isfinite(array).all(), key)
        return array

    def graph(self) -> Graph:
        names, grid = _texts(self.text["names"], "names"), self.text["grid"]
        n = len(names)
        check_limit(self.name, n, "nodes")
        weights = self.array("weights", "fi", None)
        check_limit(self.name, len(weights) // 2, "edges")
        indices, indptr = self.array("indices", "i", len(weights)), self.array("indptr", "i", n + 1)
        _require(n and (np.diff(indptr) >= 0).all() and indptr[-1] == len(weights), "edges")
        matrix = sparse.csr_array((weights, indices, indptr), shape=(n, n))
        matrix.check_format(full_check=True)
        _require(matrix.has_canonical_format and not matrix.diagonal().any(), "edges")
        _require(weights.all() and not (matrix - matrix.T).count_nonzero(), "edges")
        if grid is not None:
            rows, columns = grid
            whole = type(rows) is type(columns) is int
            _require(whole and rows > 0 and rows * columns == n, "grid sizes")
            grid = (rows, columns)
        return Graph(names, matrix, grid, self.array("positions", "fi", n, 2))

    def node_problem(self) -> NodeProblem:
        graph, classes = self.graph(), _texts(self.text["classes"], "classes")
        check_limit(self.name, len(classes), "classes")
        n = graph.n_nodes
        labels, listed = self.array("labels", "i", n), self.array("listed", "i", None)
        attributes = {key: _texts(v, "attributes") for key, v in self.text["attributes"].items()}
        _texts(list(attributes), "attributes")
        _require(all(len(values) == n for values in attributes.values()), "attributes")
        images = self.array("images", "iu", n, None, None)
        weight = self.text.get("defaults_weight")
        _require(weight is None or (isinstance(weight, int | float) and weight > 0), "defaults")
        defaults = self.defaults()
        return NodeProblem(graph, labels, classes, listed, images, attributes, defaults, weight)

    def defaults(self) -> dict[str, dict[str, Any]]:
        """The values by method. A node problem may have been saved without any."""
        defaults = self.text.get("defaults", {})
        values = [value for each in defaults.values() for value in each.values()]
        _require(all(isinstance(value, str | int | float) for value in values), "defaults")
        return defaults

    def samples(self, key: str) -> Any:
        if (x := self.array(f"{key}.x", "fiu", None, None)) is None:
            return None
        check_limit(self.name, len(x), "samples")
        return Samples(x, self.array(f"{key}.y", "fi", len(x)))

    def feature_problem(self) -> FeatureProblem:
        text, classes = self.text, None
        if text["classes"] is not None:
            negative, positive = _texts(text["classes"], "classes")
            classes = (negative, positive)
        _require(len(text["starts"]) <= 100 and {*map(type, text["starts"])} == {int}, "phases")
        phases = [
            Phase(
                self.samples(f"test{number}"),
                self.samples(f"validation{number}"),
                self.array(f"truth{number}", "i", None),
                start,
            )
            for number, start in enumerate(text["starts"])
        ]
        _texts(list(text["groups"]), "groups")
        _require(all(type(n) is int for nodes in text["groups"].values() for n in nodes), "groups")
        groups = {name: np.array(nodes, dtype=int) for name, nodes in text["groups"].items()}
        order = self.array("order", "i", None)
        check_limit(self.name, 0 if order is None else len(order), "samples")
        train = self.samples("train")
        return FeatureProblem(self.graph(), train, phases, classes, order, groups, self.defaults())
