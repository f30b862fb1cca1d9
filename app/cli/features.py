"""``roundwise features``."""

from pathlib import Path
from typing import Any

import click

from ...data.exports import support_sif, weights_table
from ...data.exports.spreadsheet import table_writers
from ...engine.methods import Method
from .flags import parameter_options, refusing, spec_from
from .learners import LearnerCommand, default_to
from .progress import run_with_progress
from .report import Output, report, report_options, write
from .sources import source_options, take_dataset

_SUPPORT = {**table_writers(weights_table), ".sif": support_sif}


@click.command("features", cls=LearnerCommand)
@parameter_options("features")
@source_options("features")
@report_options
@click.option(
    "--support",
    type=Output(*_SUPPORT),
    multiple=True,
    help="Write the learned support: .csv, a table with its weights; .sif, its edges.",
)
@refusing
def command(
    learners: tuple[Method, ...],
    as_json: bool,
    out: list[Path],
    support: list[Path],
    **options: Any,
) -> None:
    """Learn weights that are sparse and connected on a graph, on DATASET or on your own files."""
    default_to(learners, options)
    run = run_with_progress(spec_from(take_dataset(options, "features"), options))
    write(run, support, _SUPPORT)
    report(run, as_json, out)
