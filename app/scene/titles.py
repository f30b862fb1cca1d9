"""What the player says of a run beside its title."""

from ...data.spec import Spec
from ...engine.parameters import Number


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{max(seconds * 1000, 1):.0f} ms"


def primary_parameter(spec: Spec) -> Number | None:
    """The method's main number, such as κ or γ."""
    own = [parameter.name for parameter in spec.learner.parameters]
    numbers = (each for each in spec.parameters() if isinstance(each, Number) and each.name in own)
    return next(numbers, None)
