"""``roundwise replay``."""

from pathlib import Path

import click

from ...data.storage.run_file import load_run
from .flags import refusing
from .report import report, report_options


@click.command("replay")
@click.argument("file")
@click.option("--again", is_flag=True, help="Run the learner anew on the saved data.")
@report_options
@refusing
def command(file: str, again: bool, as_json: bool, out: list[Path]) -> None:
    """Report on the run saved in FILE, or export it."""
    report(load_run(file, again=again), as_json, out)
