"""A slider's stops, and its form for the player."""

from collections.abc import Sequence
from typing import Any

from ...data.titles import number, value_text
from ...engine.parameters import Number


def stops_with(parameter: Number, count: int, *exact: float) -> list[float]:
    """Up to ``count`` round values, and those of ``exact`` that the parameter allows."""
    valid = [value for value in exact if parameter.low <= value <= parameter.high]
    valid += [0.0] if parameter.zero and parameter.parse(0) == 0 else []
    # A slider tells its stops apart by their text, so an exact value displaces a round one.
    by_text = {value_text(parameter, value): value for value in (*parameter.steps(count), *valid)}
    return sorted(by_text.values(), key=parameter.place)


def slider_data(
    parameter: Number,
    value: float,
    stops: Sequence[float],
    mark: tuple[str, float] | None,
    shared: bool = False,
) -> dict[str, Any]:
    """As ``SliderData`` in player/types.d.ts."""
    return {
        **{key: getattr(parameter, key) for key in ("name", "label", "help", "ends")},
        "value": value,
        "stops": stops,
        "texts": [value_text(parameter, stop) for stop in stops],
        "mark": mark and {"name": mark[0], "value": mark[1], "text": number(mark[1])},
        "shared": shared,
    }
