"""Where Roundwise keeps things on disk."""

import os
from pathlib import Path

import platformdirs


def cache_folder(name: str) -> Path:
    """The folder for one kind of thing that can be fetched or computed again."""
    return Path(os.environ.get("ROUNDWISE_HOME") or platformdirs.user_cache_dir("roundwise")) / name


def work_folder(name: str) -> Path:
    """The folder for one kind of thing that a user made."""
    return Path(os.environ.get("ROUNDWISE_HOME") or platformdirs.user_data_dir("roundwise")) / name
