"""The race again on more seeds: means with their bands, and differences paired by seed."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from ...data.studies.intervals import Interval
from ...data.studies.repeats import Repeats, repeating
from ...data.studies.scores import TITLES
from ...data.titles import run_titles
from ..scene.figures import Series
from ..scene.palette import GREY
from ..shell.cancellable import CancellableJob
from ..shell.panel_context import PanelContext
from ..shell.widgets.plots import plot, table
from ..shell.widgets.text import notice, small_print
from .bands import band, spread_text

_SEEDS = (3, 5, 10, 20, 50, 100)
_TITLES = TITLES | {"accuracy": "Accuracy so far", "error": "Error so far"}


def show(context: PanelContext) -> None:
    specs = tuple(context.state.specs)
    job: CancellableJob[Repeats] | None = st.session_state.get("repeats")
    if job and st.session_state.get("repeated") != specs:
        job = st.session_state["repeats"] = None
    st.subheader("Repeat over seeds", anchor=False)
    if specs[0].dataset.task == "features" and not specs[0].dataset.seeded:
        small_print("This data has one fixed order and split, so every seed gives the same run.")
        return
    row = st.container(horizontal=True, vertical_alignment="bottom")
    count = row.selectbox(
        "Seeds",
        _SEEDS,
        _SEEDS.index(job.steps if job else 10),
        key="repeat-seeds",
        help="How many seeds to run every lane on, counted from the seed in the sidebar.",
        width=120,
    )

    def start() -> None:
        seeds = st.session_state["repeat-seeds"]
        kept = Repeats(job.latest.seeds[:seeds] if job else ())
        st.session_state["repeated"] = specs
        st.session_state["repeats"] = CancellableJob(
            ("repeats", specs, seeds),
            partial(repeating, specs, seeds),
            kept,
            seeds,
            lambda repeats: len(repeats.seeds),
        )

    row.button(
        "Repeat",
        icon=":material/repeat:",
        help=f"Runs every lane on {count} seeds, to tell a real difference from luck.",
        on_click=start,
    )
    if job is None:
        return
    job.advance("repeats")
    with st.container():
        job.progress("seeds")
    repeats = job.latest
    if repeats.seeds:
        figure = row.selectbox(
            "Show",
            repeats.metrics,
            format_func=_TITLES.__getitem__,
            key="repeat-figure",
            help="The figure to draw, and to take differences of.",
            width=200,
        )
        titles = run_titles(specs)
        _charts(repeats, figure, titles)
        _tables(repeats, figure, titles)


def _charts(repeats: Repeats, figure: str, titles: Sequence[str]) -> None:
    def draw(key: str, title: str, spreads: dict[int, Interval], *more: Series) -> None:
        lanes = [band(titles[lane], repeats.rounds, each, lane) for lane, each in spreads.items()]
        plot(
            [*(shade for shade, _ in lanes), *more, *(line for _, line in lanes)],
            key=key,
            hovermode="x unified",
            showlegend=True,
            xaxis={"title": {"text": "Round"}},
            yaxis={
                "title": {"text": title},
                "hoverformat": ".3f",
                "range": _span(list(spreads.values())),
            },
        )

    means, *beside = st.columns(min(len(titles), 2), gap="large")
    with means:
        spreads = {lane: repeats.mean(figure, lane) for lane in range(len(titles))}
        draw("repeat-means", _TITLES[figure], spreads)
    for column in beside:
        zero = {"x": [1, int(repeats.rounds[-1])], "y": [0, 0], "name": "no difference"}
        zero |= {"mode": "lines", "line": {"color": GREY, "dash": "dot"}, "hoverinfo": "skip"}
        spreads = {lane: repeats.difference(figure, lane) for lane in range(1, len(titles))}
        with column:
            draw("repeat-differences", "Difference from the first lane", spreads, zero)


def _span(spreads: Sequence[Interval]) -> list[float] | None:
    """Room for the means, and for the bands once past the first rounds, where they are wild."""
    values = pd.Series(
        [
            value
            for mean, margin, _ in spreads
            for edge in (mean - margin, mean + margin)
            for value in (*mean, *edge[len(edge) // 10 :])
        ]
    )
    low, high = float(values.min()), float(values.max())
    return [low - (high - low) / 20, high + (high - low) / 20] if low < high else None


def _tables(repeats: Repeats, figure: str, titles: Sequence[str]) -> None:
    def at_end(spread: Interval, sign: str = "") -> str:
        return spread_text(spread.mean[-1], spread.margin[-1], sign)

    lanes = range(len(titles))
    means = {
        TITLES[name]: [at_end(repeats.mean(name, lane)) for lane in lanes]
        for name in repeats.metrics
    }
    table(pd.DataFrame({"Run": titles} | means), key="repeat-table")
    if differences := [repeats.difference(figure, lane) for lane in lanes[1:]]:
        paired = {
            "Run": titles[1:],
            f"{TITLES[figure]}, minus the first lane's": [
                at_end(each, "+") for each in differences
            ],
            "Verdict": [_verdict(each) for each in differences],
        }
        table(pd.DataFrame(paired), key="repeat-paired")
    for lane, title in enumerate(titles):
        if stops := [seed[lane].stopped for seed in repeats.seeds if seed[lane].stopped]:
            notice(
                f"{title} stopped early on {len(stops)} of {len(repeats.seeds)} seeds, and its "
                f"means leave those out from there on. {stops[0]}",
                "warning",
            )
    small_print(
        f"Means after the last round, over {len(repeats.seeds)} seeds. Bands and ± are 95% "
        "intervals from Student's t. They cover what the seed draws, not other datasets."
    )


def _verdict(difference: Interval) -> str:
    mean, margin, size = (part[-1] for part in difference)
    if size < 2:
        return "Too few seeds"
    if abs(mean) <= margin:
        return "No clear difference"
    return "Higher" if mean > 0 else "Lower"
