"""What the server answers beside Streamlit's own routes."""

import json
from importlib import import_module
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from .assets import FOLDERS, route
from .pages import TITLES

_RECHECK = {"Cache-Control": "no-cache"}


class _Scripts(StaticFiles):
    """Files that a browser checks before reuse, so that an upgrade never meets an old script."""

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers.update(_RECHECK)
        return response


def _session_revision(request: Request) -> Response:
    # The pages load after the server is up, and every thread enters them by the same import.
    labelling = import_module("..dashboard", __package__).labelling
    revision = labelling.revision_of(request.query_params.get("session", ""))
    return PlainTextResponse(revision, headers={"Cache-Control": "no-store"})


def _live(request: Request) -> Response:
    # Only a page that is open has a token, and by then the engine has been imported.
    from .live import answer

    return answer(request)


def routes(base_path: str) -> list[BaseRoute]:
    root = f"/{base_path.strip('/')}".rstrip("/")
    # Opened at /features, Streamlit's page first looks for its server under that path, and logs
    # two errors. Telling it where the server is spares both.
    server = f"window.__streamlit = {{ BACKEND_BASE_URL: location.origin + {json.dumps(root)} }}"
    index = (Path(st.__file__).parent / "static" / "index.html").read_text(encoding="utf-8")
    index = index.replace("<head>", f"<head><script>{server}</script>", 1)
    home, *others = TITLES
    return [
        Route(f"{root}/live/{{token}}/{{wanted}}", _live),
        Route(f"{root}/{home}", lambda request: RedirectResponse(f"{root}/?{request.url.query}")),
        *(
            Route(f"{root}/{page}", lambda _: HTMLResponse(index, headers=_RECHECK))
            for page in others
        ),
        Route(f"{root}/label/revision", _session_revision),
        *(
            Mount(route(base_path, name), _Scripts(directory=path))
            for name, path in FOLDERS.items()
        ),
    ]
