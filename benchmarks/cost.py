"""What one call costs in time and memory."""

import threading
import time
from collections.abc import Callable

import psutil


def cost_of(call: Callable[[], object]) -> tuple[float, float, float]:
    """CPU seconds, then the process's megabytes before the call and at their peak."""
    process, done = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.005):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    start = time.process_time()
    call()
    seconds = time.process_time() - start
    done.set()
    return seconds, sizes[0] / 1e6, max(sizes) / 1e6
