"""Draws a scene at any round with Matplotlib, for the frames of an animation."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

from ...engine.arrays import Floats
from ..scene.palette import GREY, INK

#: The player's shapes and dashes, in Matplotlib's spelling.
_MARKERS = "os^DvP>*<HX"
_DASHES = {"solid": "-", "dash": "--", "dot": ":", "dashdot": "-.", "longdash": (0, (7, 2))}
_MOST_EDGES = 20_000


class Stills:
    """The parts that never change are drawn once; each still adds the round's own to a copy."""

    def __init__(self, scene: dict[str, Any]) -> None:
        self._scene, self._lane = scene, scene["lanes"][0]
        self._figure = Figure(figsize=(10, 5.4), dpi=96)
        self._canvas = FigureCanvasAgg(self._figure)
        self._positions: Floats = scene["picture"]["positions"]
        self._area = min(0.3 * 330**2 / len(self._positions), 260)
        self._graph = self._figure.add_axes((0.01, 0.1, 0.56, 0.82))
        self._draw_ground()
        charts = [chart[0] for chart in scene["charts"]]
        cells = self._figure.add_gridspec(
            len(charts), left=0.63, right=0.98, top=0.87, bottom=0.08, hspace=0.5
        )
        self._curves = [
            line
            for row, chart in enumerate(charts)
            for line in _plot(self._figure.add_subplot(cells[row]), chart)
        ]
        title = " · ".join(filter(None, [scene["title"], self._lane["title"], scene["primary"]]))
        self._figure.text(0.02, 0.945, title, size=13, weight="bold", parse_math=False)
        self._draw_key()
        self._counter = self._figure.text(0.98, 0.945, "", size=13, ha="right", animated=True)
        self._canvas.draw()
        self._ground = self._canvas.copy_from_bbox(self._figure.bbox)

    def at(self, rounds: int) -> Image.Image:
        self._canvas.restore_region(self._ground)
        nodes = self._scene["task"] == "nodes"
        for mark in self._node_marks(rounds) if nodes else self._support_marks(rounds):
            self._graph.draw_artist(mark)
            mark.remove()
        for line, x, y in self._curves:
            line.set_data(x[x <= rounds], y[x <= rounds])
            self._figure.draw_artist(line)
        self._counter.set_text(f"Round {rounds:,}")
        self._figure.draw_artist(self._counter)
        return Image.fromarray(np.asarray(self._canvas.buffer_rgba())).convert("RGB")

    def _draw_ground(self) -> None:
        edges = self._scene["picture"]["edges"]
        edges = edges[:: 1 + len(edges) // _MOST_EDGES]
        opacity = float(np.clip(600 / max(len(edges), 1), 0.03, 0.5))
        lines: Any = self._positions[edges]
        self._graph.add_collection(LineCollection(lines, color=GREY, lw=0.6, alpha=opacity))
        self._dots(slice(None), 0.3, color="#c6cad4")
        self._graph.set(aspect="equal", autoscale_on=True)
        self._graph.autoscale_view()
        self._graph.set_autoscale_on(False)
        self._graph.invert_yaxis()
        self._graph.axis("off")

    def _draw_key(self) -> None:
        scene, ring = self._scene, {"marker": "o", "mfc": "none", "color": INK}
        if scene["task"] == "nodes":
            marks = zip(scene["classes"][:12], scene["colors"], cycle(_MARKERS))
            entries = [
                (name[:24], {"color": color, "marker": shape}) for name, color, shape in marks
            ]
            entries.append(("mistake", ring))
        else:
            signs = zip(("positive", "negative"), "so", strict=True)
            entries = [(name, {"color": scene["colors"][name], "marker": m}) for name, m in signs]
            entries += [("true support", ring)] * bool(scene["truths"])
        handles = [Line2D([], [], ls="", ms=5, **look) for _, look in entries]
        names = [name for name, _ in entries]
        columns = 11 if max(map(len, names)) < 8 else 4
        spacing = {"handletextpad": 0.1, "columnspacing": 0.6, "frameon": False, "fontsize": 8}
        key = self._figure.legend(handles, names, loc="lower left", ncols=columns, **spacing)
        for text in key.get_texts():
            text.set_parse_math(False)

    def _dots(self, nodes: Any, size: float, **look: Any) -> Any:
        look = {"linewidths": 0, "zorder": 3} | look
        return self._graph.scatter(*self._positions[nodes].T, s=self._area * size, **look)

    def _rings(self, nodes: Any, size: float) -> Any:
        return self._dots(nodes, 2.2 * size, facecolors="none", edgecolors=INK, linewidths=0.7)

    def _node_marks(self, rounds: int) -> list[Any]:
        node, label, wrong = (self._lane[name][:rounds] for name in ("node", "label", "mistakes"))
        marks = [
            self._dots(
                node[(label == each) & (node >= 0)],
                0.7,
                color=self._scene["colors"][each],
                marker=_MARKERS[each % len(_MARKERS)],
            )
            for each in np.unique(label)
        ]
        return [*marks, self._rings(node[wrong & (node >= 0)], 0.7)]

    def _support_marks(self, rounds: int) -> list[Any]:
        lane, colors = self._lane, self._scene["colors"]
        frame = int(np.searchsorted(lane["frameRounds"], rounds, "right"))
        span = slice(*lane["offsets"][frame - 1 : frame + 1]) if frame else slice(0)
        levels = lane["levels"].ravel()[span]
        nodes = np.arange(len(levels)) if lane["nodes"] is None else lane["nodes"][span]
        size = 2.2 if self._scene["picture"]["grid"] else max(24 / self._area, 1)
        marks = []
        if lane["parents"] is not None:
            pairs = np.column_stack([nodes, lane["parents"][span]])
            lines: Any = self._positions[pairs[pairs[:, 1] >= 0]]
            marks.append(self._graph.add_collection(LineCollection(lines, color=INK, lw=0.7)))
        for sign, color, marker in ((1, colors["positive"], "s"), (-1, colors["negative"], "o")):
            if (lit := sign * levels > 0).any():
                opacity = 0.25 + 0.75 * np.abs(levels[lit]) / 127
                marks.append(
                    self._dots(nodes[lit], size, color=color, marker=marker, alpha=opacity)
                )
        truths = [each for each in self._scene["truths"] if each["start"] < max(rounds, 1)]
        return marks + [self._rings(each["nodes"], size * 0.7) for each in truths[-1:]]


def _plot(axes: Axes, chart: dict[str, Any]) -> list[tuple[Any, Floats, Floats]]:
    """Draw a chart's frame and levels. Returns each growing line with its points."""
    growing = []
    for series in chart["data"]:
        y, look = series["y"], series["line"]
        x = series.get("x", np.arange(1, len(y) + 1))
        (line,) = axes.plot(
            x, y, color=look["color"], ls=_DASHES[look["dash"]], label=series["name"]
        )
        if len(x) and x[0] > 0:
            growing.append((line, x, y))
    layout = chart["layout"]
    axes.set(xlim=layout["xaxis"]["range"], ylim=layout["yaxis"].get("range", (0, None)))
    axes.set_title(chart["title"], loc="left", size=10, weight="bold")
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    if len(chart["data"]) > 1:
        axes.legend(fontsize=8, frameon=False)
    for line, _, _ in growing:
        line.set_animated(True)
    return growing
