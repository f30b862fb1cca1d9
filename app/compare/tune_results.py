"""A sweep's chart, the ways to open one of its points, and its table."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from ...data.spec import Spec
from ...data.studies.grid import Cell, Grid
from ...data.studies.points import Point, Points, common_split, measured, tidy
from ...data.studies.scores import TITLES, evaluation_split
from ..scene.palette import INK
from ..shell.widgets.downloads import table_download
from ..shell.widgets.plots import plot, table
from ..shell.widgets.text import small_print
from .sweep_charts import cell_text, sweep_chart


def show_results(
    spec: Spec, grid: Grid, points: Points, winner: Point | None, open_point: Callable[[Spec], None]
) -> None:
    specs = {cell: grid.specs_at(cell)[0] for cell in grid.cells()}
    cells = {cell: [points[own]] if own in points else [] for cell, own in specs.items()}
    here = Point.of(spec).settings
    playing = next((cell for cell, own in cells.items() if own and own[0].settings == here), None)
    split = common_split(points.values()) or evaluation_split(grid.spec.problem())
    choosing, reported = split.choosing.metric, split.reported.metric

    def play(cell: Cell | None) -> None:
        # A point that failed would only replace the page with its error.
        if cell in specs and not any("failed" in point.metrics for point in cells[cell]):
            open_point(specs[cell])

    chart, beside = st.columns([3, 1], gap="medium")
    with beside:
        shown = st.selectbox(
            "Show",
            list(dict.fromkeys([choosing, reported, *measured(points.values())])),
            format_func=TITLES.__getitem__,
            key=f"sweep-figure-{choosing}",
            help="The figure to draw. Find the best always chooses on the first in this list.",
        )
        labels = {cell_text(grid.axes, cell): cell for cell in cells}
        current = cell_text(grid.axes, playing) if playing else None
        if st.session_state.get("sweep-point") != current:
            st.session_state["sweep-point"] = current
        st.selectbox(
            "Open in the player",
            list(labels),
            index=None,
            placeholder="Choose, or click the chart",
            key="sweep-point",
            help="Sets the sliders to this point, as a click on the chart does.",
            on_change=lambda: play(labels.get(st.session_state["sweep-point"])),
        )
        small_print(
            f"Choose on {split.choosing.words}. The figure on {split.reported.words} "
            "is a fair report only while it has no part in the choice."
        )
        finished = list(points.values())
        if troubled := [point for point in finished if point.trouble]:
            small_print(f"{len(troubled)} of the runs did not finish. {troubled[0].trouble}")
        table_download(
            "Table as CSV",
            partial(tidy, grid, finished),
            "sweep",
            "A row for each finished run, with its settings and figures.",
            ready=bool(finished),
            note=False,
        )

    curve = len(grid.axes) == 1
    metrics = [choosing, reported] if curve and shown == choosing else [shown]
    chosen = [cell for cell, own in cells.items() if winner in own]
    data, layout = sweep_chart(grid.axes, cells, metrics, INK, chosen=chosen, playing=playing)
    with chart:
        by_index = dict(enumerate(cells))
        plot(
            data,
            key="sweep-chart",
            height=400,
            on_click=lambda at: play(by_index.get(at)),
            **layout,
        )
    numbers = st.expander("Every run", key="sweep-table", on_change="rerun")
    if numbers.open and finished:
        with numbers:
            _table(grid, finished)


def _table(grid: Grid, points: Sequence[Point]) -> None:
    varied = {axis.name: axis.parameter.label for axis in grid.axes}
    names = varied | {name: TITLES[name] for name in measured(points)}
    frame = tidy(grid, points).infer_objects().reindex(columns=list(names))
    # A parameter keeps all its digits.
    table(frame.rename(columns=names), formats={label: {} for label in varied.values()})
