"""Where Roundwise keeps things on disk."""

import os
from pathlib import Path

import platformdirs


def cache_folder(name: str) -> Path:
    """The folder for one kind of thing that can be fetched or computed again."""
    return _home(platformdirs.user_cache_dir("roundwise")) / name


def work_folder(name: str) -> Path:
    """The folder for one kind of thing that a user made."""
    return _home(platformdirs.user_data_dir("roundwise")) / name


def full_path(setting: str) -> Path:
    """The absolute path that an environment variable names. It may start with ``~``."""
    # Path.expanduser raises if there is no such user, where a shell takes the name as it stands.
    return Path(os.path.expanduser(setting)).absolute()  # noqa: PTH111


def _home(default: str) -> Path:
    return full_path(os.environ.get("ROUNDWISE_HOME") or default)
