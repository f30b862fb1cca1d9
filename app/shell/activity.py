"""A bar over the foot of the page, which says what is being computed and can cancel it."""

import time
from collections.abc import Callable, Mapping
from html import escape
from pathlib import Path
from typing import Any

import streamlit as st

from .workers.job import Job

_STYLE = f"<style>{Path(__file__).with_suffix('.css').read_text(encoding='utf-8')}</style>"
#: A job that is over within this many seconds is not worth a mention.
_BRIEF = 0.7


def status_of(job: Job[Any]) -> str:
    """What a job is doing, as the end of a sentence. Empty if there is nothing to add."""
    return "waiting for a free worker" if job.waiting else job.step


class ActivityBar:
    """One rerun's bar. It floats, so the page does not move as it comes and goes."""

    def __init__(self) -> None:
        st.html(_STYLE)
        self._box = st.container(key="activity", horizontal=True, vertical_alignment="center")
        self._text: Any = None
        self._buttons: set[str] = set()

    def running(self, jobs: Mapping[Job[Any], str], cancel: Callable[[], None]) -> None:
        ages = {job: time.monotonic() - job.created for job in jobs}
        lines = [
            f"{': '.join(filter(None, [title, status_of(job)]))} · {ages[job]:.0f} s"
            for job, title in jobs.items()
        ]
        if max(ages.values()) > _BRIEF:
            self._say(lines)
            self._button("Cancel", "Stops the work. What has arrived stays on show.", cancel)

    def halted(self, text: str, action: str, resume: Callable[[], None]) -> None:
        self._say([text])
        self._button(action, "Starts the work again.", resume)

    def hide(self) -> None:
        if self._text:
            self._text.empty()

    def _say(self, lines: list[str]) -> None:
        # Written over in place: an empty placeholder would make the bar blink on every rerun.
        body = "<br>".join(map(escape, lines))
        self._text = (self._text or self._box).html(f'<p class="rw-small rw-activity">{body}</p>')

    def _button(self, label: str, help: str, press: Callable[[], None]) -> None:
        if label not in self._buttons:
            self._buttons.add(label)
            self._box.button(label, key=f"activity-{label.split()[0]}", help=help, on_click=press)
