"""Progress bars, on standard error."""

import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from typing import Any

from tqdm import tqdm

from ...data.downloads import FILES, download, is_cached
from ...data.spec import Run, Spec
from ...engine.errors import InputError


def fetch_with_progress(files: Iterable[str]) -> None:
    for name in files:
        if not is_cached(name):
            with tqdm(desc=name, total=FILES[name].size, unit="B", unit_scale=True) as bar:
                download([name], lambda _, done, __: _reach(bar, done))


def run_with_progress(spec: Spec) -> Run:
    """Run ``spec``. A bar appears if that takes more than a moment."""
    # What someone's learner prints must not mix with a result that a program reads.
    with redirect_stdout(sys.stderr):
        return _run(spec)


def _run(spec: Spec) -> Run:
    runs = spec.stream()
    try:
        run = next(runs)
    except InputError as error:
        raise InputError(f"{spec.dataset.title}: {error}") if spec.dataset.own else error from None
    if not run.finished:
        with tqdm(total=run.trace.planned, initial=run.trace.rounds, unit=" rounds") as bar:
            for run in runs:
                _reach(bar, run.trace.rounds)
    return run


def _reach(bar: Any, done: int) -> None:
    bar.update(done - bar.n)
