"""The games' page, and the route that answers each move without a rerun."""

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from ...scene.packing import pack
from ...shell.assets import FOLDERS, server_path
from ...shell.visit import visit
from ...shell.widgets.embed import embed
from .links import game_scene


def show() -> None:
    st.html(FOLDERS["player"] / "games" / "view.css")
    with st.container(key="leave-game"):
        st.page_link(visit().pages["learn"], label="Learn", icon=":material/arrow_back:")
    # The view reads the game from the address, since Streamlit's copy is true on arrival only.
    paths = {"page": server_path("play"), "route": server_path("play/ask/game")}
    embed("games/view.js", "GameView", pack(paths | {"home": server_path("")}), key="game")


def answer(request: Request, body: bytes) -> Response:
    """``GET play/ask/game?<link>`` gives the packed scene of the game in that link."""
    if request.path_params["wanted"] != "game":
        return PlainTextResponse("There is no such part of a game.", 404)
    return Response(
        pack(game_scene(request.query_params)),
        headers={"Cache-Control": "no-store"},
        media_type="application/octet-stream",
    )
