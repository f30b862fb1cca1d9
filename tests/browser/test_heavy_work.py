"""Work that moves to a worker process, as a visitor meets it."""

import time
from contextlib import suppress

import psutil
import pytest
from playwright.sync_api import expect

#: A run of minutes, of which not even the first round is played in the server.
LONG = "features?dataset=kegg&projection=pcst&rounds=1000"


def wait_for(server, busy):
    """Until the server's workers are ``busy``, or not, over half a second."""

    def used():
        total = 0
        for child in psutil.Process(server.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                total += child.cpu_times().user
        return total

    for _ in range(60):
        before = used()
        time.sleep(0.5)
        if (used() > before) == busy:
            return
    pytest.fail(f"The workers are {'idle' if busy else 'busy'}.")


@pytest.mark.download
def test_a_long_run_outlives_its_worker_is_cancelled_and_stops_on_leaving(visitor, server):
    page = visitor.open(LONG, whole=False).page
    bar = page.locator(".st-key-activity")
    expect(bar).to_contain_text("Computing the run")
    for child in psutil.Process(server.process.pid).children():
        if child.cmdline()[-1].endswith(".workers"):
            child.kill()
    expect(page.locator(".st-key-refusal")).to_contain_text("that was computing this died")
    visitor.button("Try again").click()
    expect(visitor.sentence).to_contain_text("Round")

    visitor.button("Cancel").click()
    expect(bar).to_contain_text("Cancelled.")
    expect(visitor.sentence).to_contain_text("Round")
    wait_for(server, busy=False)
    visitor.button("Resume").click()
    wait_for(server, busy=True)
    page.close()
    wait_for(server, busy=False)
