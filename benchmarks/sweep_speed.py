"""``roundwise sweep`` in one process against two, start-up and storing included.

    python -m benchmarks.sweep_speed [--seeds 8]

It needs two idle cores.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

TARGET = 1.6
SWEEP = "sweep grid-92 --rounds 2000 --vary gamma=10:1000:4 --vary sparsity=30:150:4 --json"


def timed(jobs: int, flags: str) -> tuple[float, list[dict[str, Any]]]:
    """The seconds that the whole command takes on an empty store, and its points."""
    command = [Path(sys.executable).with_name("roundwise"), *flags.split(), f"--jobs={jobs}"]
    with TemporaryDirectory() as home:
        began = perf_counter()
        printed = subprocess.check_output(command, env=os.environ | {"ROUNDWISE_HOME": home})
        seconds = perf_counter() - began
    return seconds, [point | {"seconds": None} for point in json.loads(printed)["points"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=8, help="16 points are run on each")
    flags = f"{SWEEP} --seeds {parser.parse_args().seeds}"
    # Compiling is paid once for an installation, so neither side is charged for it.
    timed(1, "sweep grid-92 --vary gamma=30 --json")
    (serial, expected), (parallel, points) = timed(1, flags), timed(2, flags)
    print(f"{len(points)} points: {serial:.1f} s in one process, {parallel:.1f} s in two")
    print(f"Speed-up {serial / parallel:.2f} (target {TARGET}); same results: {points == expected}")
    sys.exit(serial / parallel < TARGET or points != expected)


if __name__ == "__main__":
    main()
