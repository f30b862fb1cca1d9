"""Answers the editor with the run of its drawing. A rerun of the page would be too slow.

``POST draw/ask/run`` takes a sketch as JSON, and ``POST draw/ask/open`` the query of a link. Both
answer with a packed outcome, or with JSON that has a ``refusal``. The server keeps
nothing for a visitor, so a restart loses no drawing.
"""

import json

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from ....engine.errors import InputError
from ...scene.packing import pack
from ...shell.live import binary_response
from .outcome import outcome_of
from .sketch import Sketch

#: About twice the JSON of the largest drawing.
_MOST_BYTES = 16_000
_UNCACHED = {"Cache-Control": "no-store"}


def answer(request: Request, body: bytes) -> Response:
    read = {"run": _sent, "open": _linked}.get(request.path_params["wanted"])
    if read is None or request.method != "POST":
        return JSONResponse({"refusal": "Post a drawing to run, or a link to open."}, 404)
    try:
        sketch, notices = read(body)
        outcome = outcome_of(sketch)
    except InputError as error:
        return JSONResponse({"refusal": str(error)}, headers=_UNCACHED)
    return binary_response(
        pack(outcome | {"sketch": sketch.to_json(), "notices": notices}), _UNCACHED
    )


def _sent(body: bytes) -> tuple[Sketch, list[str]]:
    if len(body) > _MOST_BYTES:
        raise InputError("This drawing is too large.")
    try:
        sent = json.loads(body)
    except (ValueError, RecursionError):
        raise InputError("That is not a drawing.") from None
    return Sketch.from_json(sent), []


def _linked(body: bytes) -> tuple[Sketch, list[str]]:
    if len(body) > _MOST_BYTES:
        preset, _ = Sketch.from_link("")
        return preset, ["This link is too long to be a drawing. A preset is shown instead."]
    return Sketch.from_link(body.decode(errors="replace"))
