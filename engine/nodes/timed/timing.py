"""When each round falls, which graph its learner has, and the parameters that choose that."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...arrays import Floats
from ...graph import Graph
from ...parameters import Choice, Number, Parameter
from ..problem import NodeProblem
from ..recent import cached
from ..timeline import Timeline
from ..trace import NodeTrace
from .growing import GrowingGraph, timeline_of

UNTIMED = (
    "This data's edges have no times. Choose school, or name the column that holds your own with "
    "--time-column, or under Your data."
)
NO_GUARANTEE = (
    "No guarantee applies: Theorem 6 needs the whole graph before the first round, and this one "
    "changes as the learner plays."
)
_SCOPES = {
    "growing": NO_GUARANTEE,
    "frozen": "Theorem 6 holds here because the learner ignores every contact after round 1.",
    "final": "Theorem 6 holds here only with hindsight: this learner sees contacts still to come.",
}
#: The seconds in each unit of a half-life among dates.
UNITS = {"s": 1, "min": 60, "h": 3600, "d": 86_400, "y": 31_557_600}


@dataclass(frozen=True, kw_only=True)
class Duration(Number):
    """A length of time. Among ``dates`` it is in seconds, and may be written with a unit.

    >>> HALF_LIFE.parse("1.5 h"), HALF_LIFE.word(5400)
    (5400.0, '1.5 h')
    """

    dates: bool = True

    def parse(self, value: object) -> Any:
        written = re.fullmatch(r"([\d.]{1,30}) ?([a-z]+)", str(value).strip().casefold())
        if self.dates and written and written[2] in UNITS:
            value = super().parse(written[1]) * UNITS[written[2]]
        return super().parse(value)

    def word(self, value: float) -> str | None:
        if not (self.dates and value):
            return super().word(value)
        unit = _unit_of(value)
        return f"{value / UNITS[unit]:.4g} {unit}"

    def steps(self, count: int) -> list[float]:
        values = super().steps(count)
        if self.dates:
            units = [UNITS[_unit_of(value)] for value in values]
            values = [
                float(f"{v / unit:.2g}") * unit for v, unit in zip(values, units, strict=True)
            ]
        return sorted({round(value, 9) or value for value in values})


def _unit_of(seconds: float) -> str:
    return max(
        (unit for unit in UNITS if UNITS[unit] <= seconds), key=UNITS.__getitem__, default="s"
    )


TIMING = Choice(
    name="timing",
    label="Timing",
    help="Which edges the learner has, on a graph that changes over time. Growing: those so far. "
    "Frozen: those of the first round. Final: all of them, which is hindsight.",
    default="growing",
    options={"growing": "Growing", "frozen": "Frozen at round 1", "final": "Final, with hindsight"},
    by_lane=True,
)
HALF_LIFE = Duration(
    name="half_life",
    label="Half-life",
    ends=("forgets", "remembers"),
    help="The time after which a contact counts half, in the units of the edges' times. Among "
    "dates, give seconds or a unit: 90min, 2h, 7d, 1y. With 0, or never, nothing fades.",
    default=0.0,
    low=1e-100,
    high=1e100,
    span=(1, 1e6),
    log=True,
    zero=("never", math.inf),
    by_lane=True,
)


def for_timeline(parameter: Parameter, timeline: Timeline | None) -> Parameter:
    """``parameter`` as it stands on a problem with this ``timeline``."""
    if parameter is not TIMING and parameter is not HALF_LIFE:
        return parameter
    if timeline is None:
        # A graph with no times is played whole, so asking for it to grow is a mistake.
        default = "final" if parameter is TIMING else parameter.default
        return replace(parameter, default=default, inapplicable=UNTIMED)
    if parameter is TIMING:
        return parameter
    length = float(timeline.times[-1] - timeline.times[0]) or 1.0
    return replace(HALF_LIFE, span=(length / 1000, 2 * length), dates=timeline.dates)


def timing_of(problem: NodeProblem, given: Mapping[str, Any]) -> str | None:
    """The timing that the values ``given`` name, or the default. None on data with no times."""
    if problem.timeline is None:
        return None
    return TIMING.parse(given.get("timing") or TIMING.default)


def grows(problem: NodeProblem, given: Mapping[str, Any]) -> bool:
    """Whether the learner's graph changes during the run."""
    return timing_of(problem, given) == "growing"


def guarantee_scope(problem: NodeProblem, trace: NodeTrace) -> str | None:
    """What becomes of Theorem 6 under the run's timing. None without times or the relaxation."""
    timing = timing_of(problem, trace.parameters)
    return _SCOPES[timing] if timing and trace.gradient is not None else None


def moments(problem: NodeProblem) -> Floats:
    """The time of each round, and then the end: that of the last contact or label.

    Rounds fall at the labels' own times, or else evenly among the contacts, the last at the last.

    >>> timeline = Timeline([(0, 1)] * 4, times=[10, 20, 30, 40])
    >>> moments(NodeProblem(timeline.graph("ab"), [0, 1], "xy", timeline=timeline))
    array([20., 40., 40.])
    """
    timeline, nodes = timeline_of(problem), problem.labelled
    if timeline.label_times is None:
        passed = np.arange(1, len(nodes) + 1) * len(timeline.times)
        times = timeline.times[(passed - 1) // max(len(nodes), 1)]
    else:
        times = np.sort(timeline.label_times[nodes])
    return np.append(times, times.max(initial=timeline.times[-1]))


def played_on(problem: NodeProblem, given: Mapping[str, Any]) -> NodeProblem:
    """The problem with no times that a run's learner starts from.

    Its graph is that of the first round, unless the timing is final.
    """
    if problem.timeline is None:
        return problem
    half_life = HALF_LIFE.parse(given.get("half_life") or 0)
    moment = float(moments(problem)[-1 if timing_of(problem, given) == "final" else 0])
    graph = _graph_at(problem, moment, half_life)
    return replace(problem, graph=graph, timeline=None)


def last_graph(problem: NodeProblem, given: Mapping[str, Any]) -> Graph:
    """The graph that a run's learner ends with."""
    at_the_end = {"timing": "final"} if grows(problem, given) else {}
    return played_on(problem, {**given, **at_the_end}).graph


def time_column(problem: NodeProblem, rounds: int) -> dict[str, Any]:
    """For a table: the time of each of the first ``rounds``, with dates as ISO 8601 text."""
    if problem.timeline is None:
        return {}
    times = moments(problem)[:rounds]
    if not problem.timeline.dates:
        return {"time": times}
    unit, scale = ("s", 1) if (times % 1 == 0).all() else ("ms", 1000)
    return {"time": np.rint(times * scale).astype(f"datetime64[{unit}]").astype(str).astype(object)}


def _graph_at(problem: NodeProblem, moment: float, half_life: float) -> Graph:
    def built() -> Graph:
        growing = GrowingGraph(problem, half_life)
        growing.advance(moment)
        return Graph(problem.graph.names, growing.graph().adjacency)

    # One object for each graph, since factorisations are kept by it.
    return cached(
        problem.graph, ("graph at", timeline_of(problem).digest, moment, half_life), built
    )
