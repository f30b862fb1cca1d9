import math
import sqlite3
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from roundwise.app.labelling import controller as controllers
from roundwise.app.labelling import forecaster as forecasters
from roundwise.app.labelling.controller import LabellingController
from roundwise.app.labelling.forecaster import (
    Forecaster,
    LabellingForecast,
    LearnerInput,
    forecasting,
    spec_of,
)
from roundwise.app.labelling.scene import keys_for, labelling_scene, session_picture
from roundwise.app.scene import picture
from roundwise.app.scene.packing import pack
from roundwise.app.shell.jobs import Jobs, Visitor
from roundwise.data import Spec
from roundwise.data.exports import predictions
from roundwise.data.storage import answers
from roundwise.data.storage.answers import Step
from roundwise.engine.nodes.learners.relaxation import Relaxation
from roundwise.engine.progress import listening

CLUB = Spec("karate").problem()


@pytest.fixture
def controller():
    hidden = replace(CLUB, labels=np.full(34, -1))
    return LabellingController(answers.open(answers.create(hidden, "Club")))


def scene_of(controller, afresh=False):
    """By the page's own jobs, or ``afresh``, by a learner that has seen nothing yet."""
    token = controller.session.token

    def forecast_of(progress):
        given = LearnerInput.of(progress)
        if afresh:
            return LabellingForecast(progress, *Forecaster(CLUB.graph).forecast(given))
        return LabellingForecast(progress, *next(forecasting(token, given)))

    return labelling_scene(controller, next(session_picture(token)), forecast_of)


def ask(controller, act, **fields):
    controller.handle({"act": act, "id": "+", "author": str(id(controller)), **fields})
    controller.refresh()
    return scene_of(controller)


def confirm(controller, scene):
    return ask(controller, **scene["confirmation"]["request"])


def test_each_proposal_and_the_tally_match_a_learner_fed_by_hand(controller):
    learner, right = Relaxation(CLUB.graph, 2, play="greedy"), 0
    scene = scene_of(controller)
    assert (scene["question"]["node"], scene["question"]["prediction"]) == (33, -1)
    for answered in range(34):
        node, beliefs = scene["question"]["node"], learner.beliefs()
        assert beliefs.margin[node] == pytest.approx(beliefs.margin[~learner.revealed].min())
        assert scene["question"]["q"] == pytest.approx(beliefs.q[node])
        label = int(CLUB.labels[node])
        right += answered > 0 and learner.predict_one(node) == label
        learner.learn_one(node, label)
        scene = ask(controller, "answer", node=node, label=label)
    assert scene["question"] is None
    assert scene["tally"] == {"answered": 34, "predicted": 33, "right": right, "left": 0}


def test_any_history_gives_the_scene_and_the_predictions_of_a_fresh_start(controller):
    random, scene = np.random.default_rng(0), scene_of(controller)
    for turn in range(60):
        node, label = int(random.integers(12)), int(random.integers(len(scene["classes"])))
        act = "add" if turn % 25 == 24 else random.choice(["answer", "answer", "skip", "undo"])
        if turn == 40:
            controller.session.change_settings(kappa=0.5, laplacian="normalized")
            scene = scene_of(controller)
        scene = ask(
            controller, str(act), node=node, label=label, revision=scene["revision"], name=str(turn)
        )
        fresh = scene_of(LabellingController(controller.session), afresh=True)
        assert not scene["failed"]
        assert scene["tally"] == fresh["tally"]
        assert scene["believed"].tolist() == fresh["believed"].tolist()
    table = predictions(spec_of(controller.session.progress(), "Club").run())
    believed = scene["believed"][scene["labels"] < 0]
    assert table.prediction.tolist() == [scene["classes"][label] for label in believed]


def test_a_worker_reads_the_session_and_forecasts_as_a_learner_fed_by_hand(controller):
    session, learner = controller.session, Relaxation(CLUB.graph, 2, play="greedy", kappa=3)
    session.change_settings(kappa=3)
    for node in (0, 33, 5):
        session.answer(node, CLUB.labels[node])
        learner.learn_one(node, CLUB.labels[node])
    learn = partial(forecasting, session.token, LearnerInput.of(session.progress()))
    job = Jobs(idle=0).follow(Visitor(), "forecast", None, learn, seconds=math.inf)
    job.ended.wait()
    assert (job.heavy, job.error) == (True, None)
    assert job.latest[0].scores == pytest.approx(learner.beliefs().scores)


def test_learning_that_is_cancelled_goes_on_from_where_it_stopped(monkeypatch):
    given = LearnerInput(2, {}, np.column_stack([np.arange(25), CLUB.labels[:25]]))
    beliefs, foretold = Forecaster(CLUB.graph).forecast(given)
    monkeypatch.setattr(forecasters, "_BATCH", 10)
    forecaster, steps = Forecaster(CLUB.graph), []

    def cancel_once(step, _):
        steps.append(step)
        if len(steps) == 2:
            raise InterruptedError

    with listening(cancel_once):
        with pytest.raises(InterruptedError):
            forecaster.forecast(given)
        resumed = forecaster.forecast(given)
    assert steps == ["0 of 25", "10 of 25", "10 of 25", "20 of 25"]
    assert resumed[0].scores == pytest.approx(beliefs.scores)
    assert resumed[1].tolist() == foretold.tolist()


def test_skipped_nodes_come_back_last_and_in_turn(controller):
    order, scene = [], scene_of(controller)
    for _ in range(37):
        order.append(scene["question"]["node"])
        scene = ask(controller, "skip", node=order[-1])
    assert sorted(order[:34]) == list(range(34))
    assert order[34:] == order[:3]
    assert scene["question"]["reason"] == "skipped"


def test_a_request_sent_twice_counts_once(controller):
    for node in (0, 5, 5):
        scene = ask(controller, "answer", node=node, label=1)
    assert scene["steps"] == 2
    revision = scene["revision"]
    assert not ask(controller, "undo", revision=revision)["failed"]
    scene = ask(controller, "undo", revision=revision)
    assert (scene["steps"], scene["failed"], scene["question"]["node"]) == (1, True, 5)


def test_a_tab_asks_before_it_replaces_or_undoes_anothers_answer(controller):
    session, other = controller.session, LabellingController(controller.session)
    session.add_class("third")
    ask(other, "answer", node=3, label=0)
    assert ask(controller, "answer", node=3, label=0)["confirmation"] is None
    assert "in another tab" in ask(controller, "skip", node=3)["message"]
    scene = ask(controller, "answer", node=3, label=1)
    assert session.progress().steps == (Step(3, 0),)

    # Agreeing to replace one answer is not agreeing to replace the next.
    ask(other, "answer", node=3, label=2)
    scene = confirm(controller, scene)
    assert '"3" was answered "third"' in scene["confirmation"]["question"]
    scene = confirm(controller, scene)
    assert session.progress().steps == (Step(3, 0), Step(3, 2), Step(3, 1))

    scene = ask(other, "undo", revision=scene["revision"])
    assert scene["steps"] == 3
    assert confirm(other, scene)["steps"] == 2
    assert confirm(other, scene)["failed"]
    assert ask(other, "undo", revision=session.revision())["steps"] == 1


def test_an_answer_that_slips_in_just_before_the_write_is_asked_about(controller, monkeypatch):
    record = answers.Session.record

    def overtaken(session, step, revision):
        record(session, Step(3, 0, "another"))
        record(session, step, revision)

    monkeypatch.setattr(answers.Session, "record", overtaken)
    assert ask(controller, "answer", node=3, label=1)["confirmation"]
    assert controller.session.progress().steps == (Step(3, 0),)


def test_a_tab_follows_anothers_changes_and_not_its_own(controller):
    ask(controller, "answer", node=3, label=1)
    assert ask(controller, "follow")["message"].startswith("Saved")
    controller.session.change_settings(kappa=2.0)
    assert ask(controller, "follow")["message"] == "Updated from another tab."


def test_the_stored_kappa_is_that_of_the_forecast_and_of_the_run(controller):
    learner = Relaxation(CLUB.graph, 2, play="greedy", kappa=3)
    for node, label in ((0, 0), (33, 1), (1, 0)):
        learner.learn_one(node, label)
        before = ask(controller, "answer", node=node, label=label)["question"]["q"]
    controller.session.change_settings(kappa=3.0)
    question = scene_of(controller)["question"]
    assert question["q"] == pytest.approx(learner.beliefs().q[question["node"]])
    assert question["q"] != pytest.approx(before)
    table = predictions(spec_of(controller.session.progress(), "Club").run())
    assert table.margin.to_numpy() == pytest.approx(learner.beliefs().margin[~learner.revealed])


@pytest.mark.parametrize(
    ("act", "fields"),
    [
        ("answer", {"node": 34, "label": 0}),
        ("answer", {"node": 0, "label": 2}),
        ("answer", {"node": 0, "label": -1}),
        ("choose", {"node": -1}),
        ("skip", {"node": "0"}),
        ("find", {"name": "nobody"}),
        ("add", {"name": " "}),
    ],
)
def test_a_bad_request_gets_a_reply_and_changes_nothing(controller, act, fields):
    scene = ask(controller, act, **fields)
    assert (scene["failed"], scene["handled"], scene["steps"]) == (True, "+", 0)
    assert len(scene["classes"]) == 2


def test_a_class_that_the_learner_has_no_room_for_is_not_stored(controller, monkeypatch):
    monkeypatch.setattr(controllers, "MAX_SCORES", 34 * 2)
    assert len(ask(controller, "add", name="third")["classes"]) == 2


def test_an_answer_that_cannot_be_saved_keeps_its_node_on_show(controller, monkeypatch):
    connect = sqlite3.connect
    ask(controller, "choose", node=4)
    monkeypatch.setattr(
        sqlite3, "connect", lambda at, **rest: connect(at.replace("=rw", "=ro"), **rest)
    )
    scene = ask(controller, "answer", node=4, label=0)
    assert (scene["failed"], scene["question"]["node"], scene["steps"]) == (True, 4, 0)
    assert "ROUNDWISE_HOME" in scene["message"]


def test_a_home_that_cannot_be_written_says_what_to_do(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ROUNDWISE_HOME", str(tmp_path / "file"))
    page = AppTest.from_string(
        "from roundwise.app.labelling import page; page.show()", default_timeout=120
    ).run()
    page.button[1].click().run()
    assert not page.exception
    assert any("ROUNDWISE_HOME writable" in html.proto.body for html in page.get("html"))


def test_a_node_outside_the_drawn_sample_can_be_labelled(controller, monkeypatch):
    monkeypatch.setattr(picture, "MOST_NODES", 10)
    outside = next(node for node in range(34) if node not in scene_of(controller)["nodes"])
    scene = ask(controller, "find", name=str(outside))
    assert (scene["question"]["node"], scene["question"]["slot"]) == (outside, -1)
    assert pack(scene)
    scene = ask(controller, "answer", node=outside, label=1)
    assert scene["believed"].tolist() == [1] * 10


def test_keys_run_out_after_ten_classes():
    assert keys_for(list("abcdefghijkl")) == [*"1234567890", "", ""]
