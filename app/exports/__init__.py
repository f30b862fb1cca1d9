"""The files that a run or a race can be written as."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from ...data.exports import csv_bytes
from ...data.races import Race
from ...data.storage.run_file import race_bytes
from .gif import gif_bytes
from .page import page_bytes

T = TypeVar("T")


@dataclass(frozen=True)
class Format(Generic[T]):
    title: str
    about: str
    write: Callable[[T], bytes]


def _rounds_csv(race: Race) -> bytes:
    return csv_bytes(race.table() if race.has_rivals else race.runs[0].table())


FORMATS: dict[str, Format[Race]] = {
    ".csv": Format("CSV", "one row per round and lane", _rounds_csv),
    ".html": Format("Offline page", "the player in one file", page_bytes),
    ".gif": Format("Animated GIF", "the run as an animation", gif_bytes),
    ".roundwise": Format("Saved run", "the run with its data, to open again", race_bytes),
}
