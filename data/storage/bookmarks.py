"""Which labelling sessions a visitor has begun, by what they began them on.

A bookmark is an empty file that bears the session's token as its name. Its folder is named by a
digest of the visitor's secret and of the subject, so only that visitor finds it.
"""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..home import work_folder


def add(visitor: str, subject: Iterable[str], token: str) -> None:
    """A bookmark that cannot be written is no loss of answers: the session's link still works."""
    folder = _folder(visitor, subject)
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / token).touch()


def tokens(visitor: str, subject: Iterable[str]) -> list[str]:
    """The latest first. The parts of ``subject``, such as digests of files, have no order."""
    try:
        marks = sorted(_folder(visitor, subject).iterdir(), key=lambda path: -path.stat().st_mtime)
    except OSError:
        return []
    return [mark.name for mark in marks]


def _folder(visitor: str, subject: Iterable[str]) -> Path:
    digest = hashlib.sha256(json.dumps([visitor, sorted(subject)]).encode())
    return work_folder("labelling") / "bookmarks" / digest.hexdigest()
