"""Plotly figures of sweeps and repeats, as plain dictionaries, for the page and for files."""

import math
from collections.abc import Collection, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np

from ...data.studies.grid import Axis, Cell
from ...data.studies.intervals import Interval, interval
from ...data.studies.points import Point
from ...data.studies.scores import TITLES
from ...engine.arrays import Floats
from ...engine.parameters import Choice, Number
from .figures import Series
from .palette import GREY, LANES
from .titles import number

#: The finished points of each cell, one for each seed.
Cells = Mapping[Cell, Sequence[Point]]
Chart = tuple[list[Series], dict[str, Any]]

#: A heat map with more cells than this leaves their numbers to the pointer.
_MOST_NUMBERED = 150
_SYMBOLS = ("circle", "diamond")
_LOWER_IS_BETTER = ("error", "regret_bound", "seconds")
# A click or a hover anywhere finds the nearest point.
_POINTING = {"hovermode": "closest", "hoverdistance": -1, "showlegend": True}
_UNDIMMED = {"unselected": {"marker": {"opacity": 1}}}


def value_text(axis: Axis, value: Any) -> str:
    if isinstance(axis.parameter, Choice):
        return axis.parameter.titles()[value]
    return number(value) if isinstance(axis.parameter, Number) else "on" if value else "off"


def cell_text(axes: Sequence[Axis], cell: Cell) -> str:
    pairs = zip(axes, cell, strict=True)
    return ", ".join(f"{axis.parameter.label} = {value_text(axis, value)}" for axis, value in pairs)


def sweep_chart(
    axes: Sequence[Axis],
    cells: Cells,
    figures: Sequence[str],
    ink: str,
    *,
    chosen: Collection[Cell] = (),
    playing: Cell | None = None,
) -> Chart:
    """Curves of ``figures`` along one axis, or a heat map of the first over two.

    Each mark's ``customdata`` is the index of its cell in ``cells``.
    """
    drawing = _Drawing(axes, cells, figures)
    data, layout = drawing.curves() if len(axes) == 1 else drawing.heat_map()
    troubled = [cell for cell in cells if cells[cell] and np.isnan(drawing.means[cell][0].mean)]
    star = {
        "symbol": "star",
        "size": 15,
        "color": "#ffd23f",
        "line": {"color": "#1b2030", "width": 1},
    }
    ring = {"symbol": "circle-open", "size": 24, "color": ink, "line": {"width": 2}}
    cross = {"symbol": "x-thin", "size": 9, "line": {"color": GREY, "width": 2}}
    if len(axes) == 1:
        data += drawing.marks("chosen", chosen, star)
        data += drawing.marks("in the player", [playing] if playing else [], ring)
    else:
        # Off the centre, the star leaves the cell's number readable.
        data += drawing.marks("chosen", chosen, star, shift=(-0.36, 0.2))
        data += drawing.outline("in the player", playing, ink)
    return data + drawing.marks("no result", troubled, cross), _POINTING | layout


def band(name: str, x: Sequence[float] | Floats, spread: Interval, lane: int) -> list[Series]:
    """A mean's line, over its 95% band where it has one."""
    color, dash = LANES[lane]
    known = np.isfinite(spread.margin)
    at, mean, margin = np.asarray(x)[known], spread.mean[known], spread.margin[known]
    shade = {
        "x": [*at.tolist(), *at[::-1].tolist()],
        "y": [*(mean + margin).tolist(), *(mean - margin)[::-1].tolist()],
        "mode": "none",
        "fill": "toself",
        "fillcolor": color,
        "opacity": 0.2,
        "hoverinfo": "skip",
        "showlegend": False,
        "legendgroup": str(lane),
    }
    line = {
        "name": escape(name, quote=False),
        "x": np.asarray(x).tolist(),
        "y": _plain(spread.mean),
        "mode": "lines",
        "line": {"color": color, "dash": dash, "width": 2.5},
        "legendgroup": str(lane),
    }
    return [shade, line]


def spread_text(mean: float, margin: float, sign: str = "") -> str:
    """A mean with its margin, where it has one.

    >>> spread_text(0.5, 0.0123), spread_text(0.02, math.nan, "+"), spread_text(math.nan, 0)
    ('0.500 ± 0.012', '+0.020', '–')
    """
    style = ".3f" if abs(mean) < 1000 else ".2e"
    if math.isnan(mean):
        return "–"
    return f"{mean:{sign}{style}}" + (f" ± {margin:{style}}" if math.isfinite(margin) else "")


def _plain(values: Any) -> list[float | None]:
    return [float(value) if math.isfinite(value) else None for value in values]


class _Drawing:
    def __init__(self, axes: Sequence[Axis], cells: Cells, figures: Sequence[str]) -> None:
        self.axes, self.cells, self.figures = axes, cells, figures
        self.means = {
            cell: [interval([point.figures.get(name) for point in points]) for name in figures]
            for cell, points in cells.items()
        }
        self.numeric = len(axes) == 1 and isinstance(axes[0].parameter, Number)

    def curves(self) -> Chart:
        (axis,), data = self.axes, []
        x = [self._place(cell)[0] for cell in self.cells]
        for lane, name in enumerate(self.figures):
            spread = Interval(
                *map(np.array, zip(*(each[lane] for each in self.means.values()), strict=True))
            )
            shade, line = band(TITLES[name], x, spread, lane)
            line |= self._pointed() | {"marker": {"symbol": _SYMBOLS[lane], "size": 8}}
            if self.numeric:
                data += [shade, line | {"mode": "lines+markers"}]
            else:
                bars = {"array": _plain(spread.margin), "thickness": 1.5}
                line["marker"] |= {"size": 11, "color": LANES[lane][0]}
                data.append(line | {"mode": "markers", "error_y": bars})
        title = TITLES[self.figures[0]] if len(self.figures) == 1 else self._measure()
        return data, {"xaxis": self._axis(axis), "yaxis": {"title": {"text": title}}}

    def heat_map(self) -> Chart:
        across, up = self.axes
        z = [_plain(self.means[x, y][0].mean for x in across.values) for y in up.values]
        name = self.figures[0]
        heat = {
            "type": "heatmap",
            "z": z,
            "colorscale": "Viridis",
            "reversescale": name.endswith(_LOWER_IS_BETTER),
            "colorbar": {"title": {"text": TITLES[name], "side": "right"}, "thickness": 12},
            "xgap": 2,
            "ygap": 2,
            "hoverinfo": "skip",
        }
        known = [value for row in z for value in row if value is not None]
        if name.endswith("error") and known and min(known) < 2 < max(known):
            # One run that blew up would flatten the colours of all the others.
            heat |= {"zmin": min(known), "zmax": 2}
        if len(self.cells) <= _MOST_NUMBERED:
            heat["text"] = [["" if each is None else f"{each:.3g}" for each in row] for row in z]
            heat["texttemplate"] = "%{text}"
        # Plotly cannot select the cells of a heat map, so an unseen mark lies on each.
        x, y = zip(*map(self._place, self.cells), strict=True)
        unseen = {"mode": "markers", "marker": {"color": "rgba(0,0,0,0)"}, "showlegend": False}
        targets = {"x": x, "y": y, **unseen, **self._pointed()}
        return [heat, targets], {"xaxis": self._axis(across), "yaxis": self._axis(up)}

    def marks(
        self,
        name: str,
        cells: Collection[Cell],
        marker: Series,
        shift: tuple[float, float] = (0, 0),
    ) -> list[Series]:
        if not cells:
            return []
        x, y = (np.array([self._place(cell) for cell in cells]) + shift).T
        if len(self.axes) == 1:
            # A point with no figure is marked at the level of the lowest that has one.
            known = [each.mean for row in self.means.values() for each in row if each.size]
            y = np.nan_to_num(y, nan=min(known, default=0))
        look = {"mode": "markers", "marker": marker, "hoverinfo": "skip", **_UNDIMMED}
        return [{"name": name, "x": x.tolist(), "y": y.tolist(), **look}]

    def outline(self, name: str, cell: Cell | None, color: str) -> list[Series]:
        if cell is None:
            return []
        corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) * 0.49
        x, y = (corners + self._place(cell)).T.tolist()
        look = {"mode": "lines", "line": {"color": color, "width": 3}, "hoverinfo": "skip"}
        return [{"name": name, "x": x, "y": y, **look}]

    def _measure(self) -> str:
        return self.figures[0].rpartition("_")[2].capitalize()

    def _place(self, cell: Cell) -> tuple[float, float]:
        x, *y = (axis.values.index(value) for axis, value in zip(self.axes, cell, strict=True))
        return cell[0] if self.numeric else x, y[0] if y else float(self.means[cell][0].mean)

    def _pointed(self) -> Series:
        """What lets a trace with a mark for each cell be hovered and clicked."""
        texts = []
        for cell, points in self.cells.items():
            lines = [
                f"{TITLES[name]}: {spread_text(each.mean, each.margin)}"
                for name, each in zip(self.figures, self.means[cell], strict=True)
            ]
            troubles = [point.trouble[:80] for point in points if point.trouble]
            lines = [cell_text(self.axes, cell), *lines, *troubles[:1]]
            texts.append("<br>".join(escape(line, quote=False) for line in lines))
        indices = list(range(len(self.cells)))
        return {"customdata": indices, "hovertext": texts, "hoverinfo": "text", **_UNDIMMED}

    def _axis(self, axis: Axis) -> dict[str, Any]:
        """The range is set, so that it holds still while points arrive."""
        parameter, values = axis.parameter, axis.values
        look = {"title": {"text": parameter.label}, "zeroline": False, "showgrid": False}
        every = math.ceil(len(values) / 16)
        look["ticktext"] = [escape(value_text(axis, each), quote=False) for each in values[::every]]
        if not self.numeric:
            places = list(range(0, len(values), every))
            return look | {"tickvals": places, "range": [-0.5, len(values) - 0.5]}
        log = isinstance(parameter, Number) and parameter.log and values[0] > 0
        first, last = np.log10([values[0], values[-1]]) if log else (values[0], values[-1])
        margin = (last - first) * 0.04 or 1
        ends = [float(first - margin), float(last + margin)]
        return look | {
            "type": "log" if log else "linear",
            "tickvals": values[::every],
            "range": ends,
        }
