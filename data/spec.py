"""A spec names a run; running it gives the problem and the trace."""

from collections import deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, cast

import pandas as pd
from typing_extensions import TypeVar

from ..engine import FeatureProblem, FeatureTrace, NodeProblem, NodeTrace
from ..engine.cache import SizedCache
from ..engine.features import FEATURES
from ..engine.nodes import NODES
from ..engine.parameters import SEED, Parameter, resolve
from ..engine.task import Method, Task
from .catalog import find_dataset
from .dataset import Dataset, Problem, Trace, feature_problem, node_problem

TASKS: dict[str, Task[Any, Any]] = {task.name: task for task in (NODES, FEATURES)}

ProblemT = TypeVar("ProblemT", bound=Problem, default=Problem, covariant=True)
TraceT = TypeVar("TraceT", bound=Trace, default=Trace, covariant=True)

_problems = SizedCache(megabytes=256)


@dataclass(frozen=True, init=False)
class Spec:
    """A dataset, a method, a seed and parameters. The same spec gives the same trace.

    A parameter that is left out takes its default for that dataset.

    >>> spec = Spec("karate", kappa=20, seed=1)
    >>> spec.run().summary()["rounds"]
    34
    >>> spec.change(play="sample").given
    {'kappa': 20.0, 'play': 'sample'}
    """

    dataset: Dataset
    method: str
    seed: int
    settings: tuple[tuple[str, Any], ...]

    def __init__(
        self, dataset: str | Dataset, method: str | None = None, seed: int = 0, **parameters: Any
    ) -> None:
        found = find_dataset(dataset) if isinstance(dataset, str) else dataset
        object.__setattr__(self, "dataset", found)
        for name, value in resolve(
            [self.task.method, SEED], {"method": method, "seed": seed}
        ).items():
            object.__setattr__(self, name, value)
        given = {name: value for name, value in parameters.items() if value is not None}
        values = resolve(self.declared, given)
        object.__setattr__(self, "settings", tuple((name, values[name]) for name in sorted(given)))

    @property
    def task(self) -> Task[Problem, Trace]:
        return TASKS[self.dataset.task]

    @property
    def learner(self) -> type[Method]:
        """What the method declares about itself."""
        return self.task.methods[self.method]

    @property
    def given(self) -> dict[str, Any]:
        """The parameters that were set, as opposed to left at their defaults."""
        return dict(self.settings)

    @property
    def declared(self) -> tuple[Parameter, ...]:
        """The parameters that this dataset and method take. This loads nothing."""
        return (*self.dataset.parameters, *self.learner.parameters, *self.task.shared)

    def change(self, **changes: Any) -> "Spec":
        """A copy with another ``dataset``, ``method``, ``seed`` or parameters.

        Parameters that the new dataset or method does not take are left behind.
        """
        bare = Spec(
            changes.pop("dataset", self.dataset),
            changes.pop("method", self.method),
            changes.pop("seed", self.seed),
        )
        names = {parameter.name for parameter in bare.declared}
        kept = {name: value for name, value in self.settings if name in names}
        return Spec(bare.dataset, bare.method, bare.seed, **(kept | changes))

    @property
    def data_key(self) -> Hashable:
        """Equal for specs that face the same problem. This loads nothing."""
        options = resolve(self.dataset.parameters, self._split()[0])
        return (self.dataset, self.dataset.seeded and self.seed, *options.items())

    def problem(self) -> Problem:
        """The problem that this spec's learner faces."""
        options, _ = self._split()
        return _problems.get_or_compute(
            self.data_key, lambda: self.dataset.load(self.seed, **options)
        )

    def parameters(self) -> tuple[Parameter, ...]:
        """Every parameter, with the default and span that it has on this problem."""
        fitted = self.task.parameters(self.problem(), self.method, self._split()[1])
        return (*self.dataset.parameters, *fitted)

    def values(self) -> dict[str, Any]:
        """Every parameter's value, defaults included."""
        return resolve(self.parameters(), self.given)

    def without_defaults(self) -> "Spec":
        """The same run, with only those parameters set that differ from their defaults."""
        given = self.given
        usual = [each.name for each in self.parameters() if given.get(each.name) == each.default]
        return self.change(**dict.fromkeys(usual))

    def stream(self) -> Iterator["Run"]:
        """Ever longer runs, the whole one last."""
        problem = self.problem()
        for saved in self.dataset.recordings:
            if (saved.method, saved.seed, saved.parameters) == (
                self.method,
                self.seed,
                self.values(),
            ):
                yield Run(self, problem, saved)
                return
        for trace in self.task.stream(problem, self.method, seed=self.seed, **self._split()[1]):
            yield Run(self, problem, trace)

    def run(self) -> "Run":
        return deque(self.stream(), maxlen=1).pop()

    def _split(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The given parameters: those of the dataset, then those of the learner."""
        learner = self.given
        names = [parameter.name for parameter in self.dataset.parameters]
        return {name: learner.pop(name) for name in names if name in learner}, learner


@dataclass(frozen=True, eq=False, repr=False)
class Run(Generic[ProblemT, TraceT]):
    """A spec with its problem and its trace. In a notebook it displays as the player."""

    spec: Spec
    problem: ProblemT
    trace: TraceT

    @property
    def finished(self) -> bool:
        return self.trace.rounds == self.trace.planned or self.trace.stopped is not None

    def summary(self) -> dict[str, Any]:
        """The figures that ``--json`` prints."""
        spec = self.spec
        named = {"dataset": spec.dataset.name, "method": spec.method, "seed": spec.seed}
        return named | spec.task.summary(self.problem, self.trace)

    def table(self) -> pd.DataFrame:
        """One row per round."""
        return pd.DataFrame(dict(self.spec.task.table(self.problem, self.trace)))

    def __repr__(self) -> str:
        return (
            f"<Run of {self.spec.method} on {self.spec.dataset.name}: {self.trace.rounds} rounds>"
        )


NodeRun = Run[NodeProblem, NodeTrace]
FeatureRun = Run[FeatureProblem, FeatureTrace]


def node_run(run: Run) -> NodeRun:
    """``run``, which must be of node prediction."""
    node_problem(run.problem)
    return cast(NodeRun, run)


def feature_run(run: Run) -> FeatureRun:
    """``run``, which must be of feature learning."""
    feature_problem(run.problem)
    return cast(FeatureRun, run)
