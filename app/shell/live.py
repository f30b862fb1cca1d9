"""Serves the player the run at other values of its sliders, with no rerun of the page.

A rerun costs many times what a quick run does. So while a slider moves, the player asks
``live/<token>/scene`` for each value, and the page hears of the last one alone. The token is made
for one visitor's page, and is all that leads to their data.
"""

import gzip
import json
import secrets
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from weakref import WeakValueDictionary, finalize

from cachetools import LRUCache, TTLCache
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from ...data.spec import Run, Spec
from ...engine.errors import InputError
from ...engine.nodes.recent import restore
from ..scene.packing import PackedScene
from ..scene.view import TaskView
from .jobs import JOBS, Visitor
from .links import ROUND
from .run_jobs import Computed, computing, drawing
from .scenes import packed_scene
from .state import PageState
from .work import CancelledError
from .workers.job import Job, PendingError

#: A request waits this many seconds for its runs, and then answers with their progress.
_PATIENCE = 0.25
#: A page keeps this many of the large parts that its scenes have named.
_PARTS = 12
#: Past this many pages that have moved a slider lately, each further one adds to the wait.
_CROWD, _WAIT_FOR_EACH, _LONGEST_WAIT = 15, 0.25, 10.0
_WAIT = "Roundwise-Wait"
_SCENE = "application/octet-stream"
_UNCACHED = {"Cache-Control": "no-store"}

_pages: WeakValueDictionary[str, "LivePage"] = WeakValueDictionary()
_lock = threading.Lock()
_answering: set[Request] = set()
_moving = TTLCache[str, bool](maxsize=1000, ttl=5)


@dataclass(eq=False)
class LivePage:
    """One visitor's run page, as the route sees it. It lasts as long as their visit does.

    ``last_release`` is the number of the last release of a slider that ``state`` has taken in.
    ``cancelled`` are the runs that the visitor has given up, which no request may start again.
    """

    view: TaskView[Run]
    state: PageState
    last_release: int = 0
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    visitor: Visitor = field(default_factory=Visitor)
    parts: LRUCache[str, bytes] = field(default_factory=lambda: LRUCache(_PARTS))
    cancelled: Sequence[Spec] = ()
    _dropped_at: int = 0

    def __post_init__(self) -> None:
        with _lock:
            _pages[self.token] = self
        finalize(self, JOBS.leave, self.visitor)

    def offer(self, scene: PackedScene) -> bytes:
        """The scene's own bytes. The parts that it names can be fetched from now on."""
        with _lock:
            self.parts.update(scene.parts)
        return scene.content

    def drop_previews(self) -> None:
        """Once the page holds the runs of a slider's release, let go of the previews' jobs."""
        self.cancelled = ()
        if self._dropped_at != self.last_release:
            self._dropped_at = self.last_release
            JOBS.keep(self.visitor, ())

    def cancel_previews(self) -> None:
        """The player asks for a released value until its run is on show, and so holds its job."""
        self.cancelled = self.state.specs
        JOBS.keep(self.visitor, ())


def answer(request: Request) -> Response:
    with _lock:
        page = _pages.get(request.path_params["token"])
        wanted = request.path_params["wanted"]
        part = page and page.parts.get(wanted)
    if page is None or not (part or wanted == "scene"):
        # A restarted server meets old tokens in the ordinary way, so this is no error.
        return Response(status_code=204, headers=_UNCACHED)
    if part:
        return binary_response(part, {"Cache-Control": "private, max-age=86400, immutable"})
    wait = _crowd_wait(page)
    if "ahead" in request.query_params and (_answering or wait):
        return Response(status_code=204, headers=_UNCACHED)
    _answering.add(request)
    try:
        return binary_response(
            page.offer(_preview(page, request.query_params)), _UNCACHED | {_WAIT: str(wait)}
        )
    except PendingError as pending:
        return JSONResponse({"progress": progress_of(pending.job)}, headers=_UNCACHED)
    except CancelledError:
        return Response(status_code=204, headers=_UNCACHED)
    except InputError as error:
        return JSONResponse({"refusal": str(error)}, headers=_UNCACHED)
    finally:
        _answering.discard(request)


def _crowd_wait(page: LivePage) -> float:
    """Seconds for which a player should put off the page's rerun, once its slider is let go.

    Reruns for a crowd would take the whole processor, and their pictures come first.
    """
    with _lock:
        _moving[page.token] = True
        return min(max(len(_moving) - _CROWD, 0) * _WAIT_FOR_EACH, _LONGEST_WAIT)


def _preview(page: LivePage, query: Mapping[str, str]) -> PackedScene:
    """The scene with the sliders at ``values``. A paused player says which ``round`` it needs."""
    try:
        values = dict(json.loads(query.get("values", "{}")))
    except (ValueError, TypeError):
        raise InputError("The values must be a JSON object.") from None
    view, state = page.view, page.state.moved(values, "together" in query)
    if state.specs == page.cancelled:
        raise CancelledError
    deadline = time.monotonic() + _PATIENCE

    def follow(slot: str, key: Any, produce: Callable[[], Any]) -> Job[Any]:
        return JOBS.follow(page.visitor, slot, key, produce)

    def result(job: Job[Any]) -> Any:
        if not job.ended.wait(max(deadline - time.monotonic(), 0)) or job.dropped:
            raise PendingError(job)
        if job.error:
            job.retry |= not job.heavy
            raise job.error
        return job.latest

    def run_of(job: Job[Computed]) -> Run | None:
        """As on the page, a rival or a pinned run that is refused is left out."""
        try:
            return result(job).restored()
        except InputError:
            if job is jobs[0]:
                raise
            return None

    specs = [*state.specs, *filter(None, [state.pinned])]
    jobs = [follow(f"run {at}", s, partial(computing, view, s)) for at, s in enumerate(specs)]
    found = [run_of(job) for job in jobs]
    pinned = found.pop() if state.pinned else None
    runs = [run for run in found if run]
    graph = runs[0].problem.graph
    restore(graph, result(follow("picture", ("picture", graph), partial(drawing, state.spec))))
    name, overlays = query.get("view", state.view), []
    only = ROUND.parse(query["round"]) if "round" in query else None
    for lane, run in enumerate(runs if name in view.overlays else ()):
        make = partial(view.overlays[name], run, None if only is None else [only])
        job = follow(f"overlay {lane}", (name, run.spec, only), partial(_once, make))
        overlays.append({name: result(job)})
    return packed_scene(view, state, runs, pinned, overlays, only)


def _once(compute: Callable[[], Any]) -> Any:
    yield compute()


def progress_of(job: Job[Any]) -> str:
    if job.waiting:
        return "Waiting for a turn"
    if isinstance(job.latest, Computed) and not job.step:
        trace = job.latest.run.trace
        return f"Computing {trace.rounds / max(trace.planned, 1):.0%}"
    return job.step.capitalize() or "Computing"


def binary_response(content: bytes, headers: Mapping[str, str]) -> Response:
    # Streamlit would compress it harder, and on the thread that serves everyone.
    squeezed = gzip.compress(content, 1)
    return Response(squeezed, headers={**headers, "Content-Encoding": "gzip"}, media_type=_SCENE)
