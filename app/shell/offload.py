"""Moves long calls of the PCST library out of the server's process.

The library keeps the interpreter lock for a whole solve, which on a gene graph would stall every
other visitor's page many times a rerun.
"""

from typing import Any

from joblib import cpu_count
from joblib.externals.loky import get_reusable_executor
from pcst_fast import pcst_fast  # pyright: ignore[reportAttributeAccessIssue]

#: A smaller graph is solved sooner than it could be sent.
_LEAST_EDGES = 10_000
_IDLE_SECONDS = 30


def offload_pcst() -> None:
    # The worker imports this module, and should not have to import the engine too.
    from ...engine.features.projections.pcst import PcstProjection

    PcstProjection.library = _solve_elsewhere


def _solve_elsewhere(edges: Any, *arguments: Any) -> Any:
    if len(edges) < _LEAST_EDGES:
        return _solve(edges, *arguments)
    workers = get_reusable_executor(max(cpu_count() - 1, 1), timeout=_IDLE_SECONDS)
    return workers.submit(_solve, edges, *arguments).result()


def _solve(*arguments: Any) -> Any:
    return pcst_fast(*arguments)
