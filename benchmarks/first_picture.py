"""Seconds to a usable picture, against a bare Streamlit page that is measured in turn with it.

python -m benchmarks.first_picture [--repeats N] [--cold]

A picture is usable once the graph is painted and Next round has moved the player. The bare page is
one button, and is usable once that shows. Every visit is by a browser with an empty cache.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tests.support.dashboard import COMMAND, chromium, free_port

# Each runs in the page, and resolves to the time of day in milliseconds.
_UNTIL = """const until = async (found) => {
  while (!found()) await new Promise(requestAnimationFrame);
  return found();
};"""
BARE = f"""async () => {{ {_UNTIL}
  await until(() => document.querySelector("[data-testid=stButton] button"));
  return Date.now();
}}"""
USABLE = f"""async () => {{ {_UNTIL}
  const painted = (canvas) => canvas.width && canvas.getContext("2d")
    .getImageData(0, canvas.height / 2, canvas.width, 1).data.some(Boolean);
  await until(() => [...document.querySelectorAll(".rw-stage canvas")].some(painted));
  const scrubber = document.querySelector(".rw-player input[aria-label=Round]");
  const next = scrubber.valueAsNumber + 1;
  document.querySelector("[aria-label='Next round']").click();
  await until(() => scrubber.valueAsNumber === next && document.querySelector("[aria-label=Play]"));
  return Date.now();
}}"""


@contextmanager
def serving(command: list[str], port: int) -> Iterator[str]:
    """Run a server, and give its address as soon as it answers."""
    url = f"http://127.0.0.1:{port}"
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(OSError):
                    urllib.request.urlopen(f"{url}/_stcore/health").close()
                    break
                time.sleep(0.01)
            yield url
        finally:
            server.kill()


def measure(browser: Any, command: Callable[[int], list[str]], ready: str) -> tuple[float, float]:
    """The seconds from the command, and those of a second visitor once the server is at rest."""

    def usable_at(page: Any, url: str) -> float:
        page.goto(url, wait_until="commit")
        moment = page.evaluate(ready) / 1000
        page.locator("[data-test-script-state=notRunning]").wait_for(timeout=120_000)
        page.close()
        return moment

    first, second = (browser.new_page(viewport={"width": 1366, "height": 768}) for _ in range(2))
    port, began = free_port(), time.time()
    with serving(command(port), port) as url:
        from_command = usable_at(first, url) - began
        time.sleep(1)
        began = time.time()
        return from_command, usable_at(second, url) - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--cold", action="store_true", help="Also time a start that must compile.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, chromium() as browser:
        os.environ["ROUNDWISE_HOME"] = home
        script = Path(home, "bare.py")
        script.write_text("import streamlit as st\nst.button('Bare')\n")

        def bare(port: int) -> list[str]:
            return [
                *(sys.executable, "-m", "streamlit", "run", str(script), f"--server.port={port}"),
                *("--server.address=127.0.0.1", "--server.headless=true"),
                *("--server.fileWatcherType=none", "--browser.gatherUsageStats=false"),
                "--logger.hideWelcomeMessage=true",
            ]

        def ours(port: int) -> list[str]:
            return [COMMAND, "--no-browser", "--port", str(port)]

        # The kernels are compiled and the layout is stored, as after any earlier start.
        subprocess.run([sys.executable, "-m", "roundwise.app.warm"], check=True)
        pairs = [
            (measure(browser, ours, USABLE), measure(browser, bare, BARE))
            for _ in range(options.repeats)
        ]
        print(f"| Median of {options.repeats} | Roundwise | Bare page | Ratio |\n|---|---|---|---|")
        for at, title in enumerate(("From the command", "A visit to a running server")):
            own, plain = (statistics.median(pair[side][at] for pair in pairs) for side in (0, 1))
            print(f"| {title} | {own:.2f} s | {plain:.2f} s | {own / plain:.2f}× |")
        if options.cold:
            os.environ |= {"ROUNDWISE_HOME": f"{home}/new", "NUMBA_CACHE_DIR": f"{home}/kernels"}
            seconds, _ = measure(browser, ours, USABLE)
            print(f"The first start after installing, which compiles, takes {seconds:.1f} s.")


if __name__ == "__main__":
    main()
