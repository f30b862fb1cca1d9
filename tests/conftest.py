import os
import urllib.request
from functools import cache
from pathlib import Path

import pytest

# Two workers share the machine, and results must not depend on the number of threads.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Tests change folder, which a relative mirror would not survive.
if (mirror := os.environ.get("ROUNDWISE_MIRROR")) and Path(mirror).is_dir():
    os.environ["ROUNDWISE_MIRROR"] = str(Path(mirror).resolve())


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail any test that would be skipped.")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Keep downloads, caches and saved work out of the developer's own folders."""
    folder = tmp_path_factory.mktemp("home")
    os.environ["ROUNDWISE_HOME"] = str(folder)
    return folder


@cache
def datasets_reachable():
    if os.environ.get("ROUNDWISE_MIRROR"):
        return True
    from roundwise.data.downloads import FILES

    try:
        urllib.request.urlopen(FILES["cora.npz"].url, timeout=10).close()
    except OSError:
        return False
    return True


def pytest_runtest_setup(item):
    if item.get_closest_marker("download") and not datasets_reachable():
        pytest.skip("needs the network or ROUNDWISE_MIRROR")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report
