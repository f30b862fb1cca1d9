"""Adjacency matrices: SciPy's and NumPy's own, Matrix Market and ``.npz``."""

import io
from dataclasses import replace
from typing import Any

import numpy as np
import scipy.io
from scipy import sparse

from ....engine.errors import InputError
from ..files import Upload, archive_members, parsing, text_of
from ..limits import check_limit
from ..tables.frames import cell_text
from ..tables.table import Table
from .network import Network


def row_numbers(count: int, first: int) -> list[str]:
    return list(map(str, range(first, first + count)))


def matrix_network(title: str, matrix: Any, first: int = 0) -> Network:
    """The graph of a square matrix. Nodes are named by their row, counted from ``first``."""
    _check_shape(title, matrix.shape)
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"{title} holds {matrix.dtype} values. Weights must be real numbers.")
    stored = matrix.nnz if sparse.issparse(matrix) else int(np.count_nonzero(matrix))
    check_limit(title, stored // 2, "edges")
    # Not through CSR, which would add up an entry that is listed twice.
    entries = sparse.coo_array(matrix, dtype=float)
    rows, columns, weights = entries.row, entries.col, np.asarray(entries.data, dtype=float)
    if _symmetric(entries):
        upper = rows <= columns
        rows, columns, weights = rows[upper], columns[upper], weights[upper]
    names = row_numbers(matrix.shape[0], first)
    return Network(title, names, np.column_stack([rows, columns]), weights, numbered=True)


def _symmetric(entries: sparse.coo_array) -> bool:
    matrix = entries.tocsr()
    mirror = matrix.T.tocsr()
    parts = ("indptr", "indices", "data")
    return matrix.nnz == entries.nnz and all(
        np.array_equal(getattr(matrix, part), getattr(mirror, part)) for part in parts
    )


def _check_shape(title: str, shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise InputError(
            f"{title} is a matrix of shape {' × '.join(map(str, shape))}. "
            "A graph's matrix is square, with a row and a column for each node."
        )
    check_limit(title, shape[0], "nodes")


def read_matrix_market(file: Upload) -> Network:
    """Nodes are named as the file numbers them, from 1."""
    # SciPy's parser reads past the end of a line that holds a NUL or has no line feed.
    content = text_of(file).replace("\0", "?").replace("\r", "\n").encode().strip() + b"\n"
    with parsing(file.name, "Matrix Market"):
        rows, columns, entries, layout, *_ = scipy.io.mminfo(io.BytesIO(content))
        _check_shape(file.name, (rows, columns))
        check_limit(file.name, entries, "cells" if layout == "array" else "edges")
        matrix = scipy.io.mmread(io.BytesIO(content), spmatrix=False)
    return matrix_network(file.name, matrix, first=1)


def read_npz(file: Upload) -> Network:
    """A matrix from ``scipy.sparse.save_npz``, or bare CSR arrays, perhaps with ``labels``."""
    archive_members(file, "bytes")
    stream = io.BytesIO(file.content)
    with parsing(file.name, "a sparse matrix"), np.load(stream, allow_pickle=False) as arrays:
        prefix = "adj_" if "adj_indptr" in arrays else ""
        if f"{prefix}shape" not in arrays:
            raise InputError(
                f"{file.name} holds no sparse matrix. Save it with scipy.sparse.save_npz."
            )
        shape = tuple(int(size) for size in arrays[f"{prefix}shape"][:3])
        _check_shape(file.name, shape)
        if "format" in arrays:
            matrix: Any = sparse.load_npz(io.BytesIO(file.content))
        else:
            parts = tuple(arrays[prefix + part] for part in ("data", "indices", "indptr"))
            matrix = sparse.csr_array(parts, shape=shape)
        if hasattr(matrix, "check_format"):
            # SciPy's compiled loops trust the indices.
            matrix.check_format(full_check=True)
            if (np.diff(matrix.indptr) < 0).any():
                raise ValueError("its row offsets fall")
        network = matrix_network(file.name, matrix)
        if "labels" not in arrays or (labels := arrays["labels"]).shape != shape[:1]:
            return network
        table = Table.of(file.name, [cell_text(label) for label in labels.tolist()], 1)
    return replace(network, attributes=table.named(["labels"]))


def read_npy(file: Upload) -> Any:
    with parsing(file.name, "a NumPy array"):
        array = np.load(io.BytesIO(file.content), allow_pickle=False)
    check_limit(file.name, array.size, "cells")
    return array
