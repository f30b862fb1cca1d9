"""The route that serves the player while a slider moves."""

import gc
import gzip
import json
import time
from urllib.parse import urlencode

import numpy as np
import pytest
from starlette.requests import Request

from benchmarks.wire import unpack
from roundwise.app.shell import live
from roundwise.app.shell.state import PageState
from roundwise.app.views import view_of
from roundwise.data import Spec
from roundwise.engine.nodes.beliefs import beliefs
from tests.support.learners import Neighbours


def page_of(spec, *rivals, **more):
    return live.LivePage(view_of(spec), PageState(spec, rivals, **more))


def ask(token, wanted="scene", **query):
    query = urlencode({k: json.dumps(v) if isinstance(v, dict) else v for k, v in query.items()})
    path = {"token": token, "wanted": wanted}
    return live.answer(Request({"type": "http", "query_string": query, "path_params": path}))


def reply_to(page, **query):
    """The scene or the refusal, however long it takes."""
    while b"progress" in (response := ask(page.token, **query)).body[:12]:
        pass
    packed = "content-encoding" in response.headers
    return unpack(gzip.decompress(response.body)) if packed else json.loads(response.body)


@pytest.fixture(autouse=True)
def no_crowd():
    live._moving.clear()


@pytest.mark.parametrize(
    ("spec", "values"),
    [
        (Spec("karate", seed=2, order="degree"), {"kappa": 3.5, "noise": 0.2}),
        (Spec("karate", Neighbours), {"prior": 2}),
        (Spec("grid-26", rounds=30), {"gamma": 7, "sparsity": 9, "signal": 1}),
    ],
    ids=["nodes", "outside", "features"],
)
def test_a_preview_is_the_run_at_those_values_and_changes_nothing(spec, values):
    page = page_of(spec)
    scene = reply_to(page, values=values)
    assert scene["shown"] == next(iter(values.values()))
    assert np.array_equal(scene["lanes"][0]["mistakes"], spec.change(**values).run().trace.mistakes)
    assert page.state.spec == spec


def test_the_beliefs_of_a_paused_round_follow():
    spec = Spec("karate", kappa=5)
    frames = reply_to(page_of(Spec("karate")), values={"kappa": 5}, view="beliefs", round=9)
    frames, run = frames["lanes"][0]["beliefs"], spec.run()
    believed = np.full(34, -1)
    believed[frames["nodes"]] = frames["classes"]
    assert frames["rounds"].tolist() == [0, 9]
    assert np.array_equal(believed, beliefs(run.problem, run.trace, 9).prediction)


def test_rivals_follow_in_proportion_and_one_that_is_refused_is_left_out():
    rivals = {"method": "relaxation", "kappa": 100}, {"method": "minimax"}, {"method": "vote"}
    page = page_of(Spec("karate", kappa=10), *rivals)
    for query, second in (({"together": ""}, 50), ({}, 100)):
        titles = [lane["title"] for lane in reply_to(page, values={"kappa": 5}, **query)["lanes"]]
        assert titles == ["Relaxation, κ = 5", f"Relaxation, κ = {second}", "Neighbour vote"]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"kappa": -1}, "kappa must be a number"),
        ({"kappa": [1]}, "kappa must be a number"),
        ({"kappa": 1e40}, "kappa must be a number"),
        ({"dataset": "cora"}, "no slider 'dataset'"),
        ({"play": "greedy"}, "no slider 'play'"),
        ("[1", "JSON object"),
    ],
)
def test_the_route_refuses_what_the_sliders_would(values, cause):
    assert cause in reply_to(page_of(Spec("karate")), values=values)["refusal"]


def test_only_a_living_pages_token_leads_to_its_data():
    mine, theirs = page_of(Spec("karate")), page_of(Spec("tiny"))
    digest = reply_to(mine, values={"kappa": 2})["parts"]["picture"]
    assert reply_to(mine, values={"kappa": 3})["parts"]["picture"] == digest
    assert len(unpack(gzip.decompress(ask(mine.token, digest).body))["part"]["names"]) == 34
    token = mine.token
    del mine
    gc.collect()
    for response in (ask(theirs.token, digest), ask("guess"), ask(token), ask(token, digest)):
        assert (response.status_code, response.body) == (204, b"")


def test_a_slow_run_reports_progress_and_gives_way_to_the_latest_value():
    class Slow(Neighbours):
        def learn_one(self, node, label):
            time.sleep(3600 * self.lazy * (self.counts.min() > 1))

    page = page_of(Spec("karate", Slow, lazy=True))
    assert "progress" in json.loads(ask(page.token, values={"prior": 2}).body)
    assert reply_to(page, values={"prior": 0.25})["shown"] == 0.25


def test_a_crowd_is_asked_to_put_off_its_reruns_and_gets_nothing_ahead():
    pages = [page_of(Spec("tiny")) for _ in range(20)]
    reply_to(pages[0], values={"kappa": 2})
    assert ask(pages[0].token, values={"kappa": 2}, ahead="").headers["Roundwise-Wait"] == "0.0"
    live._moving.update(dict.fromkeys((page.token for page in pages), True))
    assert float(ask(pages[0].token, values={"kappa": 2}).headers["Roundwise-Wait"]) > 1
    assert ask(pages[0].token, values={"kappa": 2}, ahead="").status_code == 204
