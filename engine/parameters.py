"""Parameters, declared once. Sliders, links, flags, sweeps and validation all derive from these."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Any, Self

from .errors import InputError
from .graph import Graph

NOTHING_GIVEN: Mapping[str, Any] = MappingProxyType({})


@dataclass(frozen=True, kw_only=True)
class Parameter:
    """One setting of a run.

    ``name`` is the keyword in Python and in links; the flag is ``--name`` with dashes. ``fit``
    gives the fields that depend on the graph, such as the largest sparsity. An ``advanced``
    parameter starts folded away on the page. ``inapplicable`` says why the parameter means nothing
    on the problem in hand: it then has no control and no value, and takes only its default.
    A shared parameter that is ``by_lane`` may differ between the lanes of a race.
    """

    name: str
    label: str = ""
    help: str = ""
    default: Any = None
    advanced: bool = False
    fit: Callable[[Graph], Mapping[str, Any]] | None = None
    inapplicable: str = ""
    by_lane: bool = False

    def __post_init__(self) -> None:
        if not self.label:
            object.__setattr__(self, "label", self.name.replace("_", " ").capitalize())

    def on(self, graph: Graph, given: Mapping[str, Any] = NOTHING_GIVEN) -> Self:
        """This parameter with its default and span settled for ``graph`` and the values given."""
        return replace(self, fit=None, **self.fit(graph)) if self.fit else self

    def parse(self, value: object) -> Any:
        """The checked value, from a Python value or its text."""
        raise NotImplementedError

    def _refusal(self, value: object, expected: str) -> InputError:
        return InputError(f"{self.name} must be {expected}, not {str(value)[:40]!r}.")


@dataclass(frozen=True, kw_only=True)
class Number(Parameter):
    """A number from ``low`` to ``high``. Sliders and sweeps cover ``span``, the useful part.

    ``ends`` are words for a slider's two ends. ``zero`` gives 0 a meaning outside the scale: its
    word, and the value at which a slider places it.
    """

    low: float
    high: float
    span: tuple[float, float] | None = None
    log: bool = False
    integer: bool = False
    ends: tuple[str, str] | None = None
    zero: tuple[str, float] | None = None

    def parse(self, value: object) -> Any:
        if self.zero and str(value).strip().casefold() in (self.zero[0], "0", "0.0"):
            return 0.0
        try:
            number = float(str(value))
        except ValueError:
            number = math.nan
        if not self.low <= number <= self.high or (self.integer and not number.is_integer()):
            kind = "a whole number" if self.integer else "a number"
            raise self._refusal(value, f"{kind} from {self.low:.12g} to {self.high:.12g}")
        return int(number) if self.integer else number

    def word(self, value: float) -> str | None:
        """What to show in place of the plain number, if anything."""
        return self.zero[0] if self.zero and value == 0 else None

    def place(self, value: float) -> float:
        """Where ``value`` lies along a slider."""
        return self.zero[1] if self.zero and value == 0 else value

    def steps(self, count: int) -> list[float]:
        """Up to ``count`` round values, evenly spread over the span on this parameter's scale."""
        first, last = self.span or (self.low, self.high)
        shares = [step / max(count - 1, 1) for step in range(count)]
        if self.log:
            values = [float(f"{first * (last / first) ** share:.2g}") for share in shares]
        else:
            values = [float(f"{first + (last - first) * share:.3g}") for share in shares]
        values = [min(max(value, self.low), self.high) for value in values]
        return sorted({round(value) if self.integer else value for value in values})


@dataclass(frozen=True, kw_only=True)
class Choice(Parameter):
    """One of several names. ``options`` maps each to its title, or fetches that map on demand.

    Names that are their own titles may be a list.
    """

    options: Sequence[str] | Mapping[str, str] | Callable[[], Mapping[str, str]]

    def titles(self) -> Mapping[str, str]:
        options = self.options() if callable(self.options) else self.options
        return options if isinstance(options, Mapping) else {name: name for name in options}

    def parse(self, value: object) -> Any:
        names = list(self.titles())
        for name in names:
            if name.casefold() == str(value).strip().casefold():
                return name
        more = ", …" if len(names) > 24 else ""
        raise self._refusal(value, f"one of {', '.join(names[:24])}{more}")


@dataclass(frozen=True, kw_only=True)
class Switch(Parameter):
    """On or off."""

    def parse(self, value: object) -> Any:
        text = str(value).strip().casefold()
        if text not in ("true", "1", "false", "0"):
            raise self._refusal(value, "true or false")
        return text in ("true", "1")


SEED = Number(
    name="seed",
    label="Seed",
    help="Fixes every random choice, so that the same settings give the same run.",
    default=0,
    low=0,
    high=2**32 - 1,
    integer=True,
)


def resolve(parameters: Iterable[Parameter], given: Mapping[str, object]) -> dict[str, Any]:
    """A checked value for every parameter: the given one, or its default where none is given.

    >>> resolve([SEED], {"seed": "7"})
    {'seed': 7}
    """
    declared = {parameter.name: parameter for parameter in parameters}
    for name in given:
        if name not in declared:
            known = ", ".join(declared) or "none"
            raise InputError(f"{name} does not apply to this run. Its parameters: {known}.")
    values = {}
    for name, parameter in declared.items():
        value = parameter.default if given.get(name) is None else parameter.parse(given[name])
        if not parameter.inapplicable:
            values[name] = value
        elif value != parameter.default:
            raise InputError(f"{name} does not apply to this run. {parameter.inapplicable}")
    return values
