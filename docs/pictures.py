"""Takes the manual's screenshots, the README's animation and the covers on Learn from a real server.

python -m docs.pictures
"""

import io
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image

from roundwise.app.exports.gif import in_one_palette
from roundwise.app.lessons import PRESETS
from tests.support.dashboard import Server, Visitor, chromium

IMAGES = Path(__file__).parent / "images"
COVERS = Path(__file__).parents[1] / "app" / "lessons" / "pictures"
#: The round of each lesson that its cover shows, and the part of the player.
COVER_SHOTS = {
    "first": (6, ".rw-stage"),
    "digits": (200, ".rw-stage"),
    "kappa": (1797, ".rw-lanes"),
    "crossing": (1797, ".rw-frame"),
    "adversary": (700, ".rw-lanes"),
    "shape": (400, ".rw-lanes"),
    "pathway": (200, ".rw-stage"),
    "moving": (400, ".rw-lanes"),
}


def ready(visitor: Visitor, link: str) -> Any:
    page = visitor.open(link).page
    page.get_by_text("Computing").first.wait_for(state="hidden")
    page.wait_for_timeout(2500)
    return page


def shot(target: Any) -> Image.Image:
    return Image.open(io.BytesIO(target.screenshot())).convert("RGB")


def animation(visitor: Visitor) -> None:
    frames = []
    for link, rounds in [
        ("?dataset=digits&view=beliefs", [round(1797 * (step / 23) ** 2.5) for step in range(24)]),
        ("features?dataset=grid-26", range(10, 401, 26)),
    ]:
        page = ready(visitor, link)
        scenes = []
        for number in rounds:
            visitor.scrubber.fill(str(max(number, 1)))
            visitor.scrubber.blur()
            page.wait_for_timeout(700)
            scenes.append(shot(page))
        stills = in_one_palette(scenes)
        frames += [(still, 1600 if still is stills[-1] else 280) for still in stills]
    # The first frame is what a reader sees before it plays, so it starts mid-run.
    (first, *rest), durations = zip(*frames[14:], *frames[:14], strict=True)
    first.save(
        IMAGES / "roundwise.gif", save_all=True, append_images=rest, duration=durations, loop=0
    )


def screenshots(light: Visitor, dark: Visitor) -> None:
    light.page.set_viewport_size({"width": 1366, "height": 1260})
    page = ready(light, "?dataset=cora&round=1500")
    page.add_style_tag(content=":root { --rw-height: 644px }")
    page.frame_locator("iframe").locator("[data-settled]").wait_for()
    page.wait_for_timeout(1000)
    shot(page).save(IMAGES / "why.png", optimize=True)
    shot(ready(dark, "features?dataset=kegg&round=200")).save(IMAGES / "genes.png", optimize=True)


def covers(visitor: Visitor) -> None:
    for name, (number, part) in COVER_SHOTS.items():
        task = PRESETS[name][0].spec.dataset.task
        page = ready(visitor, f"{task}?tour={name}&round={number}")
        page.add_style_tag(
            content=".rw-zoom, .rw-panel > :not(.rw-view) { display: none !important }"
            ".rw-card { border: 0 !important } .rw-lanes { background: var(--rw-panel) }"
            f"{part} {{ flex: none !important; width: 640px; height: 360px; z-index: 9; "
            "position: fixed !important; inset: 300px auto auto 400px !important; "
            "background: var(--rw-panel); box-shadow: 0 0 0 20px var(--rw-panel) }"
        )
        page.wait_for_timeout(1000)
        shot(page.locator(part).first).save(COVERS / f"{name}.webp", quality=82)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, Server(home) as server, chromium() as browser:
        covers(Visitor(browser, server.url, color_scheme="dark"))
        screenshots(*(Visitor(browser, server.url, color_scheme=s) for s in ("light", "dark")))
        animation(Visitor(browser, server.url))
