"""How soon the Draw page repaints after an edit, in headless Chromium.

    python -m benchmarks.draw_speed

An edit is timed from the click that makes it to the frame after its run is painted. No drawing
comes twice, so every run is computed anew. The target is 150 ms.
"""

import statistics
import tempfile

from playwright.sync_api import Page

from roundwise.app.lessons.drawing.presets import PRESETS, grid
from roundwise.data.drawing import Drawing, ShapeDrawing, name_of
from tests.support.dashboard import Server, Visitor, chromium

Point = tuple[float, float]

TARGET, PAUSE = 150, 450

ON_SCREEN = """(sheet, [x, y]) => {
  const point = new DOMPoint(x, y).matrixTransform(sheet.getScreenCTM());
  return [point.x, point.y];
}"""

# A graph changes on the release of a click, and a shape on its press.
TIME_REPAINT = """name => {
  const { dataset } = document.querySelector(".rw-results"), before = dataset.drawing;
  window.repaint = new Promise(resolve => document.addEventListener(name, ({ timeStamp }) => {
    const poll = () => {
      if (dataset.drawing === before) requestAnimationFrame(poll);
      else requestAnimationFrame(() => resolve(performance.now() - timeStamp));
    };
    poll();
  }, { once: true, capture: true }));
}"""


def spot(page: Page, point: Point) -> Point:
    """Where a point of the sheet is on screen. A shape's points are a column and a row."""
    return page.locator(".rw-paper > svg").evaluate(ON_SCREEN, list(point))


def stroke(page: Page, first: Point, *others: Point, steps: int = 2) -> None:
    """Press the mouse at a point of the sheet, drag it through any others, and let go."""
    page.mouse.move(*spot(page, first))
    page.mouse.down()
    for point in others:
        page.mouse.move(*spot(page, point), steps=steps)
    page.mouse.up()


def measure(visitor: Visitor, title: str, drawing: Drawing, tool: str, clicks: list[Point]) -> None:
    page = visitor.open(f"draw?drawing={name_of(drawing)}", ".rw-player").page
    page.wait_for_timeout(2000)
    visitor.button(tool).click()
    times = []
    for point in clicks:
        page.wait_for_timeout(PAUSE)
        page.evaluate(TIME_REPAINT, "pointerdown" if drawing.kind == "shape" else "pointerup")
        stroke(page, point)
        times.append(page.evaluate("window.repaint"))
    late = sum(each > TARGET for each in times)
    print(
        f"{title}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms, "
        f"{late} of {len(times)} over {TARGET} ms"
    )


def main(visitor: Visitor) -> None:
    lattice = grid(10)
    nodes: list[Point] = [(x, y) for x, y, label in lattice.nodes if label == 0][:20]
    measure(visitor, "100 nodes, painting a node", lattice, "Orange node", nodes)
    measure(visitor, "100 nodes, flipping an edge", lattice, "Negative edge", moved(nodes, 13, 0))
    measure(visitor, "100 nodes, adding a node", lattice, "Blue node", moved(nodes, 13, 13))
    row: list[Point] = [(column, 31) for column in range(20)]
    measure(visitor, "A face of 100 pixels", PRESETS["shape"]["Face"], "Pencil", row)
    # The exact last step of GraphDA's projection is slowest just under 400 pixels.
    for size in (380, 1000):
        measure(visitor, f"A block of {size} pixels", ShapeDrawing((*range(size),)), "Pencil", row)


def moved(points: list[Point], across: float, down: float) -> list[Point]:
    return [(x + across, y + down) for x, y in points]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, Server(home) as server, chromium() as browser:
        main(Visitor(browser, server.url))
