"""The runs of a sweep: one spec, some parameters varied, and a number of seeds."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from ...engine.errors import InputError
from ...engine.parameters import Choice, Number, Parameter
from ..spec import Spec
from .scores import scoring_of

MOST_POINTS = 10_000
#: How many values a number takes when no count is given.
STEPS = 9

Cell = tuple[Any, ...]


@dataclass(frozen=True)
class Axis:
    """A parameter and the values that it takes."""

    name: str
    values: tuple[Any, ...]
    parameter: Parameter = field(compare=False)

    @classmethod
    def of(cls, parameter: Parameter, values: Sequence[Any]) -> "Axis":
        """An axis of checked values, each once. Numbers are put in order."""
        distinct = dict.fromkeys(map(parameter.parse, values))
        ordered = (
            sorted(distinct, key=parameter.place) if isinstance(parameter, Number) else distinct
        )
        return cls(parameter.name, tuple(ordered), parameter)

    @classmethod
    def across(cls, parameter: Parameter, steps: int = STEPS) -> "Axis":
        """Up to ``steps`` values over a number's span, or every value of a choice or a switch."""
        if isinstance(parameter, Number):
            return cls.of(parameter, parameter.steps(steps))
        named = isinstance(parameter, Choice)
        return cls.of(parameter, list(parameter.titles()) if named else [False, True])

    @classmethod
    def read(cls, parameter: Parameter, text: str) -> "Axis":
        """An axis from ``a,b,c``, from ``first:last:count``, or from nothing: the whole span.

        >>> from roundwise.engine.features.settings import GAMMA
        >>> Axis.read(GAMMA, "1:1000:4").values, Axis.read(GAMMA, "30, 10").values
        ((1.0, 10.0, 100.0, 1000.0), (10.0, 30.0))
        """
        if isinstance(parameter, Number) and ":" in text:
            return cls.of(parameter, _range(parameter, text))
        listed = [value for value in text.split(",") if value.strip()]
        return cls.of(parameter, listed) if listed else cls.across(parameter)

    def through(self, value: Any) -> "Axis":
        """This axis with ``value`` on it, in place of the nearest inner step."""
        if value in self.values:
            return self
        # Only the ends of a span can be zero, so the inner steps have a ratio to any value.
        log = isinstance(self.parameter, Number) and self.parameter.log
        inside = self.values[0] < value < self.values[-1]
        nearest = min(
            self.values[1:-1] if inside else (),
            key=lambda step: abs(math.log(step / value) if log else step - value),
            default=None,
        )
        return Axis.of(self.parameter, [value, *(step for step in self.values if step != nearest)])


def _range(parameter: Number, text: str) -> list[float]:
    parts = text.split(":")
    if len(parts) > 3:
        raise InputError(f"Give a range of {parameter.name} as first:last or first:last:count.")
    first, last = map(parameter.parse, parts[:2])
    counts = replace(parameter, name="A range's count", low=2, high=MOST_POINTS, integer=True)
    count = counts.parse(parts[2]) if parts[2:] else STEPS
    shares = [step / (count - 1) for step in range(1, count - 1)]
    if parameter.log and first > 0 and last > 0:
        inner = [first * (last / first) ** share for share in shares]
    else:
        inner = [first + (last - first) * share for share in shares]
    rounded = [round(value) if parameter.integer else float(f"{value:.6g}") for value in inner]
    return [first, *rounded, last]


def tunable(spec: Spec, name: str) -> bool:
    """Whether a parameter is the learner's to choose. The data, and how it arrives, are not."""
    of_data = (each.name for each in spec.dataset.parameters)
    protocol = (each.name for each in spec.shared if each.name in scoring_of(spec).protocol)
    return name not in ("seed", *of_data, *protocol)


def by_lane(spec: Spec, name: str) -> bool:
    """Whether each lane of a race may set a parameter for itself."""
    return tunable(spec, name) or any(each.by_lane and each.name == name for each in spec.declared)


@dataclass(frozen=True)
class Grid:
    """``spec`` at every combination of the axes' values, on ``seeds`` seeds from its own.

    A method that does not take an axis's parameter runs once for all of that axis.

    >>> from roundwise.engine.nodes.units import KAPPA
    >>> spec = Spec("karate")
    >>> axes = Axis.of(spec.task.method, ["relaxation", "vote"]), Axis.of(KAPPA, [10, 20])
    >>> [(each.method, each.given) for each in Grid(spec, axes).specs()]
    [('relaxation', {'kappa': 10.0}), ('relaxation', {'kappa': 20.0}), ('vote', {})]
    """

    spec: Spec
    axes: tuple[Axis, ...]
    seeds: int = 1

    def __post_init__(self) -> None:
        size = self.seeds * math.prod(len(axis.values) for axis in self.axes)
        if size > MOST_POINTS:
            raise InputError(
                f"A sweep takes up to {MOST_POINTS:,} points, seeds included; this one has "
                f"{size:,}. Use fewer values or seeds, or split it."
            )

    def cells(self) -> Iterator[Cell]:
        """Each combination of values, in the order of the axes."""
        return product(*(axis.values for axis in self.axes))

    def specs_at(self, cell: Cell) -> list[Spec]:
        """That cell's run on each seed."""
        spec = self._spec_at(dict(zip((axis.name for axis in self.axes), cell, strict=True)))
        return [spec, *(spec.change(seed=spec.seed + more) for more in range(1, self.seeds))]

    def specs(self) -> list[Spec]:
        """Every distinct run. Those on the same data are together, so that it is loaded once."""
        fixed = [at for at, axis in enumerate(self.axes) if not tunable(self.spec, axis.name)]
        cells = sorted(self.cells(), key=lambda cell: [cell[at] for at in fixed])
        specs = dict.fromkeys(spec for cell in cells for spec in self.specs_at(cell))
        return sorted(specs, key=lambda spec: spec.seed)

    def _spec_at(self, values: Mapping[str, Any]) -> Spec:
        spec = self.spec.change(method=values.get("method", self.spec.method))
        taken = {parameter.name for parameter in spec.declared}
        return spec.change(**{name: value for name, value in values.items() if name in taken})
