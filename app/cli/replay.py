"""``roundwise replay``."""

from dataclasses import replace
from pathlib import Path

import click

from ...data.races import Race
from ...data.storage.run_file import load_race
from ...engine.errors import InputError
from .flags import refusing
from .learners import LearnerCommand
from .progress import run_with_progress
from .report import report_options, report_race


@click.command("replay", cls=LearnerCommand)
@click.argument("file")
@click.option("--again", is_flag=True, help="Run each learner anew on the saved data.")
@click.option(
    "--seed", metavar="N", help="Run anew on another seed, which reorders the saved data."
)
@click.option("--rounds", metavar="N", help="Run a feature learner anew for this many rounds.")
@report_options
@refusing
def command(
    file: str,
    again: bool,
    seed: str | None,
    rounds: str | None,
    as_json: bool,
    out: list[Path],
    **_: object,
) -> None:
    """Report on the run or race saved in FILE, or export it."""
    race = load_race(file, again=again)
    given = {"seed": seed, "rounds": rounds}
    if changes := {name: value for name, value in given.items() if value is not None}:
        race = _changed(race, changes)
    report_race(race, as_json, out)


def _changed(race: Race, changes: dict[str, str]) -> Race:
    dataset = race.runs[0].spec.dataset
    if dataset.task == "features":
        click.echo(f"Note: {dataset.about}", err=True)
    elif "rounds" in changes:
        raise InputError("--rounds cannot change a run on nodes: each label is one round.")
    runs = tuple(run_with_progress(run.spec.change(**changes)) for run in race.runs)
    return replace(race, runs=runs, round=None)
