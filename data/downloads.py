"""The catalog's files: fetched on first use, checked against their hashes, and cached."""

import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, cast

from ..engine.errors import InputError
from .home import cache_folder, full_path
from .manifest import FILES

__all__ = ["FILES", "DownloadError", "download", "fetch", "is_cached"]

Progress = Callable[[str, int, int], None]

CHUNK_BYTES = 2**16
TIMEOUT_SECONDS = 15
_TICK_NS = 2 * 10**9


class DownloadError(InputError):
    """A file could not be fetched. The message names it, its address and the remedy."""


def is_cached(name: str) -> bool:
    """Whether a sound copy of the file is on disk, so that using it needs no network."""
    path = cache_folder("downloads") / name
    try:
        status = path.stat()
        changed = max(status.st_mtime_ns, status.st_ctime_ns)
        # Two writes within one tick of the file system's clock leave the same times.
        digest = _digest if time.time_ns() - changed > _TICK_NS else _digest.__wrapped__
        stamp = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        return digest(path, stamp) == FILES[name].sha256
    except OSError:
        return False


@lru_cache(maxsize=256)
def _digest(path: Path, _stamp: tuple[int, ...]) -> str:
    """Remembered for as long as the file keeps its ``_stamp``."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fetch(name: str) -> Path:
    """The path of a sound copy of the file, downloaded first if need be."""
    download([name])
    return cache_folder("downloads") / name


def download(names: Iterable[str], progress: Progress | None = None) -> None:
    """Fetch those of the files that are not cached.

    ``progress`` hears the file's name, its bytes so far and its size.
    """
    for name in names:
        if not is_cached(name):
            _retrieve(name, progress or (lambda *_: None))


def _address(name: str) -> str:
    """The URL or path that the file comes from."""
    mirror = os.environ.get("ROUNDWISE_MIRROR")
    if not mirror:
        return FILES[name].url
    if _is_url(mirror):
        return f"{mirror.rstrip('/')}/{name}"
    return str(full_path(mirror) / name)


def _is_url(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))


class _Meter:
    """A file being written, which reports its progress and refuses to outgrow its known size."""

    def __init__(self, file: BinaryIO, name: str, progress: Progress) -> None:
        self.file, self.name, self.progress = file, name, progress
        self.flush = file.flush
        progress(name, 0, FILES[name].size)

    def write(self, chunk: bytes) -> None:
        size = FILES[self.name].size
        if self.file.tell() + len(chunk) > size:
            raise ValueError("longer than the pinned file")
        self.file.write(chunk)
        self.progress(self.name, self.file.tell(), size)


def _retrieve(name: str, progress: Progress) -> None:
    import pooch
    import requests

    address, folder = _address(name), cache_folder("downloads")

    def failure(cause: str, remedy: str) -> DownloadError:
        return DownloadError(f"Could not get {name} from {address}: {cause}. {remedy}")

    def transfer(_url: str, target: str, _pooch: object) -> None:
        with Path(target).open("wb") as file:
            meter = _Meter(file, name, progress)
            if _is_url(address):
                http = pooch.HTTPDownloader(chunk_size=CHUNK_BYTES, timeout=TIMEOUT_SECONDS)
                http(address, meter, None)
            else:
                with Path(address).open("rb") as original:
                    shutil.copyfileobj(original, meter, CHUNK_BYTES)

    by_hand = f"save {FILES[name].url} as {folder / name}"
    if not _is_url(address) and not (os.access(address, os.R_OK) and Path(address).is_file()):
        remedy = f"Correct or unset ROUNDWISE_MIRROR, or {by_hand}"
        raise failure("the mirror has no such file", remedy)
    retry = f"try again, or set ROUNDWISE_MIRROR to a folder or URL that has it, or {by_hand}"
    pooch.get_logger().setLevel("WARNING")
    try:
        # pooch writes to a temporary file and renames it once its hash matches, so a failed
        # download leaves nothing behind and two processes can share the folder.
        pooch.retrieve(address, FILES[name].sha256, name, folder, downloader=cast(Any, transfer))
    except requests.HTTPError as error:
        cause = f"the server answered {getattr(error.response, 'status_code', 'with an error')}"
        raise failure(cause, f"Wait and {retry}") from error
    except requests.RequestException as error:
        cause = "the connection failed or was cut"
        raise failure(cause, f"Check the network and {retry}") from error
    except ValueError as error:
        cause = "what arrived does not match the file's SHA-256 hash"
        raise failure(cause, f"Nothing was kept; {retry}") from error
    except OSError as error:
        cause = f"it cannot be saved in {folder} ({error.strerror or 'Permission denied'})"
        remedy = "Free some space, or set ROUNDWISE_HOME to a folder that you can write to."
        raise failure(cause, remedy) from error
