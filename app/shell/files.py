"""What is on a page, as a file. A worker may write it, so this does not import Streamlit."""

from collections.abc import Callable, Sequence

from ...data.races import Race
from ...data.spec import Run
from ..exports import FORMATS
from ..exports.lesson import lesson_bytes
from ..exports.page import page_bytes
from ..exports.report import report_bytes
from ..lessons import LESSONS
from ..scene.findings import Findings
from ..scene.view import TaskView
from .state import PageState


def file_of(state: PageState, runs: Sequence[Run], suffix: str) -> bytes:
    pinned = state.pinned.run() if state.pinned else None
    race = Race(tuple(runs), pinned, state.round, state.view, state.node)
    if suffix != ".html":
        return FORMATS[suffix].write(race)
    lesson = LESSONS.get(state.tour or "")
    if lesson and any(step.shows(runs) for step in lesson.steps[state.step :][:1]):
        position = {name: getattr(state, name) for name in ("round", "view", "guess", "step")}
        return lesson_bytes(lesson, position | {"node": None})
    return page_bytes(race, state.guess)


def report_of(view: TaskView[Run], run: Run, findings: Callable[[], Findings]) -> bytes:
    return report_bytes(view, run, findings())
