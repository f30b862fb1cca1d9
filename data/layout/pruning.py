"""Keeps the folder of cached layouts small. One that is deleted is computed again if wanted."""

import contextlib
import time

from ..home import cache_folder

DAYS, MOST_BYTES = 30, 256 * 10**6


def prune_layouts() -> None:
    """Delete the layouts not read for ``DAYS``, and the least recently read past ``MOST_BYTES``."""
    found = []
    with contextlib.suppress(OSError):
        for path in cache_folder("layouts").glob("v*-*.zip"):
            with contextlib.suppress(FileNotFoundError):
                found.append((path.stat(), path))
    total = 0
    for status, path in sorted(found, key=lambda entry: -entry[0].st_mtime):
        total += status.st_size
        if total > MOST_BYTES or time.time() - status.st_mtime > DAYS * 86400:
            with contextlib.suppress(OSError):
                path.unlink()
