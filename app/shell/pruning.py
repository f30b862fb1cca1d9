"""Deletes old uploads and cached layouts while the server runs. Answers are never deleted."""

import time
from typing import NoReturn

from ...data.layout import prune_layouts
from ...data.storage.uploads import prune_uploads


def prune_hourly() -> NoReturn:
    while True:
        prune_uploads()
        prune_layouts()
        time.sleep(3600)
