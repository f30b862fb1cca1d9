"""``roundwise nodes``."""

from pathlib import Path
from typing import Any

import click

from ...data.exports import csv_bytes, graphml_bytes, predictions
from ...engine.methods import Method
from .flags import parameter_options, refusing, spec_from
from .learners import LearnerCommand, default_to
from .progress import run_with_progress
from .report import Output, report, report_options, write
from .sources import source_options, take_dataset

_PREDICTIONS = {".csv": lambda run: csv_bytes(predictions(run)), ".graphml": graphml_bytes}


@click.command("nodes", cls=LearnerCommand)
@parameter_options("nodes")
@source_options("nodes")
@report_options
@click.option(
    "--predictions",
    "predicted",
    type=Output(*_PREDICTIONS),
    multiple=True,
    help="Write a prediction for every unlabelled node: .csv, a table; .graphml, the whole graph.",
)
@refusing
def command(
    learners: tuple[Method, ...],
    as_json: bool,
    out: list[Path],
    predicted: list[Path],
    **options: Any,
) -> None:
    """Predict the classes of a graph's nodes, one by one, on DATASET or on your own files."""
    default_to(learners, options)
    run = run_with_progress(spec_from(take_dataset(options, "nodes"), options))
    write(run, predicted, _PREDICTIONS)
    if predicted and not run.spec.learner.outside:
        click.echo("Note: q is a betting strategy, not a calibrated probability.", err=True)
    report(run, as_json, out)
