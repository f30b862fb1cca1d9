"""A sweep's plot as one HTML file that needs no network."""

from collections.abc import Sequence
from html import escape
from itertools import islice, product

import plotly.io

from ...data.studies.grid import Grid
from ...data.studies.points import Point, best, common_split
from ..scene.themes import THEMES
from .sweep_charts import cell_text, sweep_chart

#: A sweep of more than two parameters has charts for this many settings of the others.
MOST_SETTINGS = 24
_CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "toImageButtonOptions": {"format": "svg"},
}
_STYLE = "body { font: 15px system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; }"


def sweep_html(grid: Grid, points: Sequence[Point], summary: Sequence[str]) -> bytes:
    """The first two axes that vary are drawn, once for each setting of any others."""
    split = common_split(points)
    assert split is not None
    parts = [split.choosing.metric, split.reported.metric]
    by_spec, winners = {point.spec: point for point in points}, set(best(points))
    varied = [axis for axis in grid.axes if len(axis.values) > 1] or grid.axes[:1]
    drawn, others = varied[:2], varied[2:]
    title = escape(f"Sweep on {grid.spec.dataset.title}")
    body = [f"<h1>{title}</h1>", *(f"<p>{escape(line)}</p>" for line in summary)]
    settings, with_script = product(*(axis.values for axis in others)), True
    for setting in islice(settings, MOST_SETTINGS):
        cells = {}
        for cell in product(*(axis.values for axis in drawn)):
            values = dict(zip(varied, (*cell, *setting), strict=True))
            whole = tuple(values.get(axis, axis.values[0]) for axis in grid.axes)
            cells[cell] = [by_spec[spec] for spec in grid.specs_at(whole)]
        chosen = [cell for cell, own in cells.items() if winners.intersection(own)]
        if others:
            body.append(f"<h2>{escape(cell_text(others, setting))}</h2>")
        for metrics in [parts] if len(drawn) == 1 else [parts[:1], parts[1:]]:
            ink = THEMES["light"]["textColor"]
            data, layout = sweep_chart(drawn, cells, metrics, ink, chosen=chosen)
            layout |= {"template": plotly.io.templates["plotly_white"].to_plotly_json()}
            layout |= {"legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"}}
            chart = {"data": data, "layout": layout | {"height": 480, "margin": {"t": 40}}}
            body.append(
                plotly.io.to_html(chart, _CONFIG, include_plotlyjs=with_script, full_html=False)
            )
            with_script = False
    if next(settings, None):
        body.append(f"<p>These are the first {MOST_SETTINGS} settings. The table has them all.</p>")
    head = f'<meta charset="utf-8"><title>{title}</title><style>{_STYLE}</style>'
    return f'<!doctype html><html lang="en">{head}{"".join(body)}</html>'.encode(errors="replace")
