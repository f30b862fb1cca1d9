from playwright.sync_api import expect

from roundwise.app.exports.page import page_bytes
from roundwise.data import Dataset, Race, Spec
from roundwise.engine import NodeProblem, Timeline
from tests.oracles.timed import random_contacts
from tests.support.dashboard import Visitor

MONDAY, HOUR = 1_385_942_400, 3600
INKED = """canvas => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height)
  .data.filter((value, at) => at % 4 === 3 && value).length"""


def test_edges_and_nodes_appear_by_the_clock_and_go_on_stepping_back(browser, tmp_path):
    pairs, _, _ = random_contacts(0, n=30, count=30)
    timeline = Timeline(pairs, [MONDAY + HOUR * hour for hour in range(30)], dates=True)
    graph = timeline.graph([str(node) for node in range(30)])
    problem = NodeProblem(graph, [0, 1] * 15, "ab", timeline=timeline)
    dataset = Dataset(
        name="own-hours", task="nodes", title="Hours", about="", build=lambda: problem
    )
    race = Race(tuple(Spec(dataset, "vote", timing=each).run() for each in ("growing", "frozen")))
    (tmp_path / "run.html").write_bytes(page_bytes(race, seconds=0))
    visitor = Visitor(browser, tmp_path.as_uri())
    page = visitor.page
    page.goto((tmp_path / "run.html").as_uri())

    def ink_at(round_number, clock):
        """Each lane's edges, and then the first lane's nodes."""
        visitor.scrubber.fill(str(round_number))
        expect(page.locator(".rw-clock").first).to_contain_text(clock)
        canvases = page.locator(".rw-stage canvas")
        return [canvases.nth(layer).evaluate(INKED) for layer in (0, 4, 1)]

    edges, frozen, nodes = ink_at(3, "02:00Mon 2 Dec 2013")
    later = ink_at(28, "03:00Tue 3 Dec 2013")
    assert later[0] > edges > frozen == later[1] > 0
    assert later[2] > nodes
    assert ink_at(3, "02:00") == [edges, frozen, nodes]
    visitor.context.close()
    assert visitor.errors == []
