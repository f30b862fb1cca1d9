import pytest
from playwright.sync_api import expect

from tests.support.dashboard import PATIENCE_MS, Server, Visitor, chromium

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def server(home):
    with Server(home) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def arrive(browser, server):
    """Make visitors. Each must leave with no console error and no request to another host."""
    visitors = []

    def make(url=None, **options):
        visitors.append(Visitor(browser, url or server.url, **options))
        return visitors[-1]

    yield make
    for visitor in visitors:
        visitor.context.close()
    assert [error for visitor in visitors for error in visitor.errors] == []
    assert [url for visitor in visitors for url in visitor.outside] == []


@pytest.fixture
def visitor(arrive):
    return arrive()
