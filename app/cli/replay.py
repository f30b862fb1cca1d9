"""``roundwise replay``."""

from pathlib import Path

import click

from ...data.storage.run_file import load_race
from .flags import refusing
from .learners import LearnerCommand
from .report import report_options, report_race


@click.command("replay", cls=LearnerCommand)
@click.argument("file")
@click.option("--again", is_flag=True, help="Run each learner anew on the saved data.")
@report_options
@refusing
def command(file: str, again: bool, as_json: bool, out: list[Path], **_: object) -> None:
    """Report on the run or race saved in FILE, or export it."""
    report_race(load_race(file, again=again), as_json, out)
