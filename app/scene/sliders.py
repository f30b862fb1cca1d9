"""A slider, as the player takes it."""

from collections.abc import Sequence
from typing import Any

from ...data.titles import number
from ...engine.parameters import Number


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
        "texts": list(map(number, stops)),
        "mark": mark and {"name": mark[0], "value": mark[1], "text": number(mark[1])},
        "shared": shared,
    }
