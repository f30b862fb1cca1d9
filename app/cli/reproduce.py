"""``roundwise reproduce``."""

from importlib import import_module
from pathlib import Path

import click

from ...data.learners import TASKS
from .flags import refusing


@click.command("reproduce")
@click.argument("task", type=click.Choice(list(TASKS), case_sensitive=False))
@click.option("--trials", type=click.IntRange(1, 1000), help="Random repeats. [default: 20]")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="results",
    show_default=True,
    help="The folder for the pictures.",
)
@refusing
def command(task: str, trials: int | None, out: Path) -> None:
    """Rerun a paper's experiments, and print our figures beside the paper's."""
    experiment = import_module(f"..reproduce.{task}", __package__)
    out.mkdir(parents=True, exist_ok=True)
    experiment.reproduce(trials or experiment.TRIALS, out)
