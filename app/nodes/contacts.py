"""A graph that changes over time, as a scene holds it: which edges have a contact at each step.

Step s is the time since round s − 1, up to round s. One more step holds what comes after the last.
"""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from ...data.spec import NodeRun
from ...engine.arrays import Floats, Ints
from ...engine.nodes.problem import NodeProblem
from ...engine.nodes.timed.timing import moments, timing_of
from ...engine.progress import announce
from ..scene.packing import for_each_problem, narrowed
from ..scene.picture import picture_of

#: Beyond each edge's first contact, a scene holds an even sample of at most this many.
_MOST_REPEATS = 400_000
#: A fading edge is drawn for this many half-lives, as in player/core/contacts.js.
_VISIBLE_HALF_LIVES = 4


@for_each_problem
def contact_steps(problem: NodeProblem) -> dict[str, Any] | None:
    """As ``ContactSteps`` in player/types.d.ts. None on data with no times."""
    timeline = problem.timeline
    if timeline is None:
        return None
    announce("sorting the contacts", 6e-7 * len(timeline.times))
    times, edge = moments(problem), _drawn_edges(problem, timeline.pairs)
    step = np.searchsorted(times, timeline.times[edge >= 0])
    step, edge = np.divmod(np.unique(step << 32 | edge[edge >= 0]), 1 << 32)
    kept = np.arange(len(edge)) % (1 + len(edge) // _MOST_REPEATS) == 0
    kept[np.unique(edge, return_index=True)[1]] = True
    return {
        # As a list, since arrays lose all but seven digits.
        "times": times.tolist(),
        "dates": timeline.dates,
        "offsets": np.searchsorted(step[kept], np.arange(len(times) + 1)),
        "edges": narrowed(edge[kept]),
    }


def _drawn_edges(problem: NodeProblem, pairs: Ints) -> Ints:
    """Each pair's number among the edges drawn, or -1."""
    picture = picture_of(problem.graph)

    def keys(ends: Ints) -> Ints:
        low, high = np.sort(ends.astype(np.int64), axis=1).T
        return low * problem.graph.n_nodes + high

    drawn, wanted = keys(picture.nodes[picture.scene["edges"]]), keys(pairs)
    order = np.append(np.argsort(drawn), -1)
    found = order[np.searchsorted(drawn[order[:-1]], wanted)]
    return np.where(np.append(drawn, -1)[found] == wanted, found, -1)


def lane_timing(run: NodeRun) -> dict[str, Any] | None:
    """As ``LaneTiming`` in player/types.d.ts."""
    timing = timing_of(run.problem, run.trace.parameters)
    return {"kind": timing, "halfLife": run.trace.parameters["half_life"]} if timing else None


def edges_shown(steps: Mapping[str, Any], timing: Mapping[str, Any], rounds: int) -> Ints:
    """The drawn edges that a lane has after that many rounds."""
    times, offsets = steps["times"], steps["offsets"]
    last = _step_of(steps, timing, rounds)
    oldest = times[last - 1] - _VISIBLE_HALF_LIVES * (timing["halfLife"] or np.inf)
    return np.unique(steps["edges"][offsets[np.searchsorted(times, oldest)] : offsets[last]])


def _step_of(steps: Mapping[str, Any], timing: Mapping[str, Any], rounds: int) -> int:
    return {"growing": max(rounds, 1), "frozen": 1, "final": len(steps["times"])}[timing["kind"]]


def clock_text(times: Floats | list[float], dates: bool, rounds: int) -> str:
    """The time of a round. Round 0 has that of the first.

    >>> clock_text([1385985620.0], True, 1), clock_text([2.5], False, 0)
    ('Mon 2 Dec 2013, 12:00', 'time 2.5')
    """
    time = float(times[max(rounds, 1) - 1])
    if not dates:
        return f"time {time:.12g}"
    date = datetime(1970, 1, 1) + timedelta(seconds=time)
    return f"{date:%a} {date.day} {date:%b} {date.year}, {date:%H:%M}"
