"""The player's frame rate, and the time from a slider move to its picture, in headless Chromium.

    python -m benchmarks.page_speed [frames] [sliders] [loop]

``loop`` plays Cora over and over for ten minutes and watches the browser's memory.
"""

import statistics
import sys
import tempfile

from tests.support.dashboard import Server, Visitor, chromium

#: Each link, and the frames a second that it must reach.
PLAYS = {"?dataset=cora": 50, "features?dataset=kegg&rounds=400": 50, "?dataset=github": 30}
SLIDERS = {"?dataset=cora": "nodes-kappa", "features?dataset=grid-26": "features-gamma"}
MOVES = 15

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

# From the key press to the frame after the player has taken the whole new run.
TIME_REPAINT = """() => {
  const title = document.querySelector(".rw-title"), before = title.textContent;
  window.repaint = new Promise(resolve => document.addEventListener("keydown", () => {
    const start = performance.now();
    const poll = () => {
      const computing = document.querySelector(".rw-progress").textContent;
      const done = title.textContent !== before && !computing;
      if (done) requestAnimationFrame(() => resolve(performance.now() - start));
      else requestAnimationFrame(poll);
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
        print(f"{link}: {visitor.page.evaluate(COUNT_FRAMES, 3):.0f} frames a second ({target})")


def sliders(visitor: Visitor) -> None:
    """Moving left computes each run; moving back over the same stops computes nothing."""
    for link, key in SLIDERS.items():
        whole(visitor, link)
        medians = []
        for direction in ("ArrowLeft", "ArrowRight"):
            times = []
            for _ in range(MOVES):
                visitor.page.evaluate(TIME_REPAINT)
                visitor.slider(key).press(direction)
                times.append(visitor.page.evaluate("window.repaint"))
                visitor.page.wait_for_timeout(800)
            medians.append(statistics.median(times))
        new, cached = medians
        print(f"{link}: {new:.0f} ms, against {cached:.0f} ms cached: {new / cached:.2f}× (2×)")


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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, Server(home) as server, chromium() as browser:
        for name in sys.argv[1:] or ["frames", "sliders"]:
            {"frames": frames, "sliders": sliders, "loop": loop}[name](Visitor(browser, server.url))
