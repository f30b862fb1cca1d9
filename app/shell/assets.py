"""The scripts that the page loads. All come from installed packages, none from another host."""

from importlib.util import find_spec
from pathlib import Path

import streamlit as st


def _package_folder(name: str) -> Path:
    spec = find_spec(name)
    assert spec is not None
    return Path(str(spec.origin)).parent


#: Each folder is served at ``scripts/<name>/``.
FOLDERS = {
    "player": Path(__file__).parents[1] / "player",
    "plotly": _package_folder("plotly") / "package_data",
    "vis": _package_folder("pyvis") / "lib" / "vis-9.1.2",
}


def player_style() -> str:
    """The player's style sheets as one. Later ones override earlier ones."""
    names = ("base", "transport", "frame", "graph", "round", "charts", "sliders", "modes")
    sheets = (FOLDERS["player"] / "styles" / f"{name}.css" for name in names)
    return "\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets)


def route(base_path: str, name: str) -> str:
    """The URL path of one of the folders.

    >>> route("", "player"), route("class/graphs/", "vis")
    ('/scripts/player', '/class/graphs/scripts/vis')
    """
    return "/" + "/".join(filter(None, [base_path.strip("/"), "scripts", name]))


def script_url(folder: str, file: str) -> str:
    return f"{route(st.get_option('server.baseUrlPath'), folder)}/{file}"
