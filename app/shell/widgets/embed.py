"""Mounts the player, or another view from app/player, on the page."""

import hashlib
import json
from collections.abc import Callable
from functools import cache
from typing import Any

from streamlit.components.v2 import component

from ..assets import player_style, script_url
from .inbox import listen

_BRIDGE = """
const urls = %s;
const load = (path) => import(location.origin + path);
const ready = Promise.all([load(urls.mount), load(urls.view)]);
export default (component) => {
  ready.then(([{ mount }, view]) => mount(component, view[urls.name]));
  return () => ready.then(([{ unmount }]) => unmount(component));
};
"""


def embed(
    module: str, view: str, scene: bytes, *, key: str, **handlers: Callable[[Any], None]
) -> None:
    """Show a packed scene in the class ``view`` of a module in app/player.

    Each handler receives the view's messages of its name, each once and in order.
    Keep ``key`` and the place on the page fixed, or the view is built anew and loses its zoom.
    """
    # player/core/mount.js takes the address off the end of the data.
    address = hashlib.sha256(key.encode()).hexdigest()[:16]
    listen(address, handlers)
    _component(module, view)(key=key, data=scene + address.encode())


@cache
def _component(module: str, view: str) -> Any:
    urls = {
        "mount": script_url("player", "core/mount.js"),
        "view": script_url("player", module),
        "name": view,
    }
    return component(
        f"roundwise_{view.lower()}",
        js=_BRIDGE % json.dumps(urls),
        css=player_style(),
        # Plotly's hover breaks inside a shadow root.
        isolate_styles=False,
    )
