"""The player as one HTML file that needs no server and no network."""

import gzip
import posixpath
import re
from base64 import b64encode
from functools import cache
from html import escape
from pathlib import Path

from jinja2 import Template

from ...data.races import Race
from ...data.spec import Run
from ..scene.packing import pack
from ..scene.scene import InitialView, scene_of
from ..scene.themes import THEMES
from ..shell.assets import FOLDERS, player_style
from ..views import view_of


def page_bytes(race: Race, captions: tuple[tuple[int, str], ...] = ()) -> bytes:
    """The player, opening where ``race`` stands. ``captions`` are a tour's, by round."""
    runs = race.runs
    dataset, view = runs[0].spec.dataset, view_of(runs[0].spec)
    overlays = [{name: make(run, None) for name, make in view.overlays.items()} for run in runs]
    initial = InitialView(race.round or 0, race.view, race.node, captions)
    scene = pack(scene_of(view, runs, initial, race.pinned, overlays, race.titles))
    template = (Path(__file__).parent / "page.html").read_text(encoding="utf-8")
    page = Template(template, autoescape=True).render(
        dataset=dataset,
        themes=THEMES,
        style=player_style(),
        modules={"imports": _modules()},
        plotly=_plotly(),
        scene=_squeezed(scene),
    )
    return page.encode()


def notebook_html(shown: Run | Race) -> str:
    """The page in a frame of its own, which keeps its keys and styles from the notebook's."""
    page = escape(page_bytes(shown if isinstance(shown, Race) else Race((shown,))).decode())
    look = 'title="Roundwise player" allowfullscreen style="width: 100%; height: 680px; border: 0"'
    return f'<iframe {look} srcdoc="{page}"></iframe>'


@cache
def _modules() -> dict[str, str]:
    """An import map of the player's scripts. A data URL has no folder, so imports become bare."""
    modules = {}
    for path in sorted(FOLDERS["player"].rglob("*.js")):
        name = f"player/{path.relative_to(FOLDERS['player']).as_posix()}"
        source = re.sub(
            r'(?<=from ")\.[^"]+',
            lambda found, name=name: posixpath.normpath(f"{name}/../{found[0]}"),
            path.read_text(encoding="utf-8"),
        )
        modules[name] = f"data:text/javascript;base64,{b64encode(source.encode()).decode()}"
    return modules


@cache
def _plotly() -> str:
    return _squeezed((FOLDERS["plotly"] / "plotly.min.js").read_bytes())


def _squeezed(content: bytes) -> str:
    return b64encode(gzip.compress(content, 6, mtime=0)).decode()
