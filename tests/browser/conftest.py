import pytest
from playwright.sync_api import expect

from tests.support.dashboard import PATIENCE_MS, VIEWPORT, Server, Visitor, chromium, launch_options

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def server(home):
    with Server(home) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def profile(browser, tmp_path_factory):
    """A profile on disk keeps compiled scripts, which saves a third of each page's loading."""
    context = browser.browser_type.launch_persistent_context(
        tmp_path_factory.mktemp("profile"), viewport=VIEWPORT, **launch_options()
    )
    yield context
    context.close()


def check_clean(visitors):
    """Each must leave with no console error and no request to another host."""
    assert [error for visitor in visitors for error in visitor.errors] == []
    assert [url for visitor in visitors for url in visitor.outside] == []


@pytest.fixture
def arrive(browser, server):
    """Make visitors, each with a new profile."""
    visitors = []

    def make(url=None, **options):
        visitors.append(Visitor(browser, url or server.url, **options))
        return visitors[-1]

    yield make
    for visitor in visitors:
        visitor.context.close()
    check_clean(visitors)


@pytest.fixture
def visitor(browser, server, profile):
    visiting = Visitor(browser, server.url, profile)
    yield visiting
    visiting.forget()
    check_clean([visiting])
