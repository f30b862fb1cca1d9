"""The player's Plotly figures, as plain dictionaries: ``go.Figure`` costs more than a whole run."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...engine.arrays import Floats

Series = dict[str, Any]
Figure = dict[str, Any]

#: A longer curve is drawn through this many of its rounds, the last included.
MOST_POINTS = 40_000


class Mistakes(NamedTuple):
    """Says that a figure's values are mistakes divided by ``per``, so that it shows them whole too.

    ``series`` is the place of the curve that heads the chart as "27 mistakes in 599 rounds".
    """

    per: int
    series: int | None


def curve(
    name: str,
    values: Floats,
    color: str,
    dash: str = "solid",
    *,
    decimals: int | None = 3,
    width: float = 2,
    reference: bool = False,
) -> Series:
    """One value for each round. The legend shows the current one to ``decimals`` places.

    A ``reference``, such as a bound, may be left out of view to zoom in on the other curves.
    """
    points: dict[str, Any] = {"x0": 1, "dx": 1, "y": values}
    if len(values) > MOST_POINTS:
        rounds = np.linspace(1, len(values), MOST_POINTS, dtype=np.int32)
        points = {"x": rounds, "y": values[rounds - 1]}
    return {
        "type": "scatter",
        "mode": "lines",
        "name": name,
        "line": {"color": color, "dash": dash, "width": width},
        "meta": {"decimals": decimals, "reference": reference},
        "hovertemplate": f"%{{y:.{3 if decimals is None else decimals}f}}",
        **points,
    }


def level(name: str, value: float, rounds: int, color: str, dash: str, width: float = 2) -> Series:
    """A horizontal line across the run."""
    line = curve(name, np.full(2, value), color, dash, width=width, reference=True)
    del line["x0"], line["dx"]
    return line | {"x": np.array([0, rounds])}


def figure(
    title: str,
    series: Sequence[Series],
    rounds: int,
    *,
    note: str = "",
    span: tuple[float, float] | None = None,
    mistakes: Mistakes | None = None,
) -> Figure:
    """Curves over the rounds. The vertical axis covers ``span``, or else zero and the data."""
    vertical = {"range": list(span)} if span else {"rangemode": "tozero"}
    layout = {
        "xaxis": {"range": [0, max(rounds, 1)], "showgrid": False, "tickformat": ",d"},
        "yaxis": {"exponentformat": "SI", "minexponent": 2, **vertical},
        "hovermode": "x unified",
    }
    return {"title": title, "note": note, "data": list(series), "layout": layout} | {
        "mistakes": mistakes and mistakes._asdict()
    }
