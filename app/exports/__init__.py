"""The files that a run can be written as."""

from collections.abc import Callable
from dataclasses import dataclass

from ...data.exports import csv_bytes
from ...data.spec import Run
from ...data.storage.run_file import run_bytes
from .gif import gif_bytes
from .page import page_bytes


@dataclass(frozen=True)
class Format:
    title: str
    about: str
    write: Callable[[Run], bytes]


FORMATS = {
    ".csv": Format("CSV", "one row per round", lambda run: csv_bytes(run.table())),
    ".html": Format("Offline page", "the player in one file", page_bytes),
    ".gif": Format("Animated GIF", "the run as an animation", gif_bytes),
    ".roundwise": Format("Saved run", "the run with its data, to open again", run_bytes),
}
