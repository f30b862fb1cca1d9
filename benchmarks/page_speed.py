"""The player's frame rate, and how its picture follows a slider, in headless Chromium.

    python -m benchmarks.page_speed [frames] [drag] [step] [loop]

``drag`` and ``step`` use a seed that nothing has used, so every run is computed anew. ``step``
compares with two empty reruns: of our page, between two seeds whose runs it has, and of a bare
Streamlit page whose slider changes one line of text.
``loop`` plays Cora over and over for ten minutes and watches the browser's memory.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Error, Locator, Page

from tests.support.dashboard import Server, Visitor, chromium, free_port

#: Each link, and the frames a second that it must reach.
PLAYS = {
    "?dataset=cora": 50,
    "?dataset=school": 50,
    "?dataset=school&half_life=6h": 50,
    "features?dataset=kegg&rounds=400": 50,
    "?dataset=github": 30,
}
#: Each link, its slider, and the different runs that it must paint in a second.
DRAGS = [
    ("?dataset=digits", "κ", 15),
    ("?dataset=cora", "κ", 15),
    ("features?dataset=grid-26", "γ", 10),
    ("features?dataset=grid-26", "Support size", 10),
]
MOVES, DRAG_SECONDS = 15, 2.5
BARE_PAGE = "import streamlit as st\nst.text(st.slider('Bare', 0, 100, 50))"

# Counts only the frames that show a new round.
COUNT_FRAMES = """seconds => new Promise(resolve => {
  const scrubber = document.querySelector("[aria-label=Round]"), start = performance.now();
  let frames = 0, shown = scrubber.value;
  const tick = now => {
    frames += scrubber.value !== shown;
    shown = scrubber.value;
    if (now - start < 1000 * seconds) requestAnimationFrame(tick);
    else resolve(1000 * frames / (now - start));
  };
  requestAnimationFrame(tick);
})"""

# Notes the run on screen in each frame.
WATCH_RUNS = """() => {
  const player = document.querySelector(".rw-player"), show = window.painted = new Set();
  const tick = () => {
    show.add(player.dataset.shown + player.querySelector(".rw-side").textContent);
    requestAnimationFrame(tick);
  };
  tick();
}"""

# From the key press to the frame after the element has changed.
TIME_REPAINT = """selector => {
  const read = () => {
    const shown = document.querySelector(selector);
    return shown.dataset.shown ?? shown.textContent;
  };
  const before = read();
  window.repaint = new Promise(resolve => document.addEventListener("keydown", () => {
    const start = performance.now();
    const poll = () => {
      if (read() === before) requestAnimationFrame(poll);
      else requestAnimationFrame(() => resolve(performance.now() - start));
    };
    poll();
  }, { once: true, capture: true }));
}"""


def whole(visitor: Visitor, link: str) -> None:
    visitor.open(link).page.wait_for_timeout(4000)


def frames(visitor: Visitor) -> None:
    for link, target in PLAYS.items():
        whole(visitor, f"{link}&round=0")
        visitor.page.get_by_label("Speed").select_option("1000" if "github" in link else "120")
        visitor.button("Play").click()
        print(f"{link}: {visitor.page.evaluate(COUNT_FRAMES, 2.5):.0f} frames a second ({target})")


def drag(visitor: Visitor) -> None:
    """One sweep of the mouse over the whole slider."""
    page = visitor.page
    for seed, (link, name, target) in enumerate(DRAGS, 100):
        whole(visitor, f"{link}&seed={seed}&round=200")
        visitor.drag(name, 0, steps=1)
        page.wait_for_timeout(1000)
        box, started = visitor.slider(name).bounding_box(), time.perf_counter()
        page.evaluate(WATCH_RUNS)
        while (share := (time.perf_counter() - started) / DRAG_SECONDS) < 1:
            page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        rate = (page.evaluate("painted.size") - 1) / (time.perf_counter() - started)
        page.mouse.up()
        print(f"{link}, {name}: {rate:.1f} different runs a second ({target})")


def pressed(page: Page, slider: Locator, selector: str, keys: list[str]) -> float:
    """The median milliseconds from a key to the picture."""
    times = []
    slider.focus()
    for key in keys:
        page.wait_for_timeout(1500)
        page.evaluate(TIME_REPAINT, selector)
        slider.press(key)
        times.append(page.evaluate("window.repaint"))
    return statistics.median(times)


def bare_rerun(visitor: Visitor) -> float:
    port, page = free_port(), visitor.page
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "bare.py").write_text(BARE_PAGE)
        options = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
        options += ["--browser.gatherUsageStats=false", "--logger.hideWelcomeMessage=true"]
        command = [sys.executable, "-m", "streamlit", "run", "bare.py", *options]
        with subprocess.Popen(command, cwd=folder) as bare:
            try:
                for _ in range(100):
                    try:
                        page.goto(f"http://127.0.0.1:{port}")
                        break
                    except Error:
                        time.sleep(0.3)
                slider = page.get_by_role("slider")
                return pressed(page, slider, "[data-testid=stText]", ["ArrowLeft"] * MOVES)
            finally:
                bare.kill()


def empty_rerun(visitor: Visitor) -> float:
    seed = visitor.page.get_by_role("spinbutton", name="Seed", include_hidden=True)
    visitor.unfold(seed)
    pressed(visitor.page, seed, ".rw-side", ["ArrowUp", "ArrowDown"])
    return pressed(visitor.page, seed, ".rw-side", ["ArrowUp", "ArrowDown"] * 4)


def step(visitor: Visitor) -> None:
    """The player fetches the next stop ahead, but not one that a page key leaps to."""
    bare = bare_rerun(visitor)
    print(f"a bare page's rerun: {bare:.0f} ms")
    leaps = ["PageDown"] * 5 + ["ArrowRight", "ArrowRight"] + ["PageUp"] * 5
    for seed, (link, name, _) in enumerate(DRAGS[:3], 200):
        whole(visitor, f"{link}&seed={seed}&round=200")
        empty = empty_rerun(visitor)
        print(f"{link}, a rerun with nothing to compute: {empty:.0f} ms")
        visitor.slider(name).press("End")
        for kind, keys in (("a leap", leaps), ("a step", ["ArrowLeft"] * 8)):
            ours = pressed(visitor.page, visitor.slider(name), ".rw-player", keys)
            print(f"{link}, {kind}: {ours:.0f} ms, {ours / empty:.2f}× and {ours / bare:.2f}×")


def loop(visitor: Visitor) -> None:
    whole(visitor, "?dataset=cora&round=0")
    page = visitor.page
    page.get_by_label("Speed").select_option("300")
    page.evaluate("setInterval(() => document.querySelector('[aria-label=Play]')?.click(), 600)")
    tools = visitor.context.new_cdp_session(page)
    sizes = []
    for _ in range(10):
        page.wait_for_timeout(60_000)
        tools.send("HeapProfiler.collectGarbage")
        usage = tools.send("Runtime.getHeapUsage")
        parts = ("usedSize", "embedderHeapUsedSize", "backingStorageSize")
        sizes.append(sum(usage[part] for part in parts) / 2**20)
    print("MB after each minute:", *(f"{size:.1f}" for size in sizes))
    print(f"the last five minutes grew it {sizes[-1] / sizes[4]:.2f}×")


PARTS = {"frames": frames, "drag": drag, "step": step, "loop": loop}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, Server(home) as server, chromium() as browser:
        for name in sys.argv[1:] or ["frames", "drag", "step"]:
            visitor = Visitor(browser, server.url)
            PARTS[name](visitor)
            visitor.context.close()
