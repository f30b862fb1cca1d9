"""Seconds from typing ``roundwise`` to the first picture, with and without compiled kernels.

python -m benchmarks.first_picture
"""

import tempfile
import time

from tests.support.dashboard import Server, Visitor, chromium

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, chromium() as browser:
        seconds = {}
        for start in ("first", "later"):
            began = time.perf_counter()
            with Server(home, NUMBA_CACHE_DIR=f"{home}/kernels") as server:
                listening = time.perf_counter() - began
                page = Visitor(browser, server.url).page
                page.goto(server.url)
                page.locator(".rw-plot svg").first.wait_for()
                seconds[start] = time.perf_counter() - began
                print(
                    f"{start} start: serving in {listening:.1f} s, drawn in {seconds[start]:.1f} s"
                )
                # Let the rest compile, as it would while someone looks at the first page.
                page.wait_for_timeout(45_000 if start == "first" else 0)
                page.close()
        print(f"the first start takes {seconds['first'] / seconds['later']:.1f}× as long")
