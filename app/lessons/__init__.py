"""Lessons, games and drawing. The built-in lessons are the files in ``files/``."""

from pathlib import Path

from .reader import read_lesson

_FOLDER = Path(__file__).parent / "files"
#: In the gallery's order. A link opens one as ``tour=NAME``.
_NAMES = (
    *("first", "digits", "kappa", "crossing", "adversary", "words", "time"),
    *("shape", "pathway", "moving"),
)

LESSONS = {name: read_lesson(_FOLDER / f"{name}.md") for name in _NAMES}
#: The page state of each lesson's steps.
PRESETS = {name: lesson.states(name) for name, lesson in LESSONS.items()}
