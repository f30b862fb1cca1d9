from dataclasses import replace

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from roundwise.app.scenes import picture
from roundwise.app.scenes.board import board_of, keys_for
from roundwise.app.scenes.packing import pack
from roundwise.app.session import seat as seats
from roundwise.app.session.forecaster import spec_of
from roundwise.app.session.seat import Seat
from roundwise.data import Spec, answers
from roundwise.data.exports import predictions
from roundwise.engine.nodes.learners.relaxation import Relaxation

CLUB = Spec("karate").problem()


@pytest.fixture
def seat():
    hidden = replace(CLUB, labels=np.full(34, -1))
    return Seat(answers.open(answers.create(hidden, "Club")))


def ask(seat, act, **fields):
    seat.handle({"act": act, "id": f"{seat.handled}+", **fields})
    return board_of(seat)


def test_each_proposal_and_the_tally_match_a_learner_fed_by_hand(seat):
    learner, right = Relaxation(CLUB.graph, 2, play="greedy"), 0
    board = board_of(seat)
    assert (board["question"]["node"], board["question"]["prediction"]) == (33, -1)
    for answered in range(34):
        node, beliefs = board["question"]["node"], learner.beliefs()
        assert beliefs.margin[node] == pytest.approx(beliefs.margin[~learner.revealed].min())
        assert board["question"]["q"] == pytest.approx(beliefs.q[node])
        label = int(CLUB.labels[node])
        right += answered > 0 and learner.predict_one(node) == label
        learner.learn_one(node, label)
        board = ask(seat, "answer", node=node, label=label)
    assert board["question"] is None
    assert board["tally"] == {"answered": 34, "predicted": 33, "right": right, "left": 0}


def test_any_history_gives_the_board_and_the_predictions_of_a_fresh_start(seat):
    random, board = np.random.default_rng(0), board_of(seat)
    for turn in range(60):
        node, label = int(random.integers(12)), int(random.integers(len(board["classes"])))
        act = "add" if turn % 25 == 24 else random.choice(["answer", "answer", "skip", "undo"])
        board = ask(seat, str(act), node=node, label=label, steps=board["steps"], name=str(turn))
        fresh = board_of(Seat(seat.session))
        assert not board["failed"]
        assert board["tally"] == fresh["tally"]
        assert board["believed"].tolist() == fresh["believed"].tolist()
    table = predictions(spec_of(seat.session.progress(), "Club").run())
    believed = board["believed"][board["labels"] < 0]
    assert table.prediction.tolist() == [board["classes"][label] for label in believed]


def test_skipped_nodes_come_back_last_and_in_turn(seat):
    order, board = [], board_of(seat)
    for _ in range(37):
        order.append(board["question"]["node"])
        board = ask(seat, "skip", node=order[-1])
    assert sorted(order[:34]) == list(range(34))
    assert order[34:] == order[:3]
    assert board["question"]["reason"] == "skipped"


def test_a_request_sent_twice_counts_once(seat):
    for node in (0, 5, 5):
        board = ask(seat, "answer", node=node, label=1)
    assert board["steps"] == 2
    for _ in range(2):
        seat.handle({"act": "undo", "steps": 2, "id": "same"})
    assert not seat.failed
    board = ask(seat, "undo", steps=2)
    assert (board["steps"], board["failed"], board["question"]["node"]) == (1, True, 5)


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
def test_a_bad_request_gets_a_reply_and_changes_nothing(seat, act, fields):
    board = ask(seat, act, **fields)
    assert (board["failed"], board["handled"], board["steps"]) == (True, "+", 0)
    assert len(board["classes"]) == 2


def test_a_class_that_the_learner_has_no_room_for_is_not_stored(seat, monkeypatch):
    monkeypatch.setattr(seats, "MAX_SCORES", 34 * 2)
    assert len(ask(seat, "add", name="third")["classes"]) == 2


def test_an_answer_that_cannot_be_saved_keeps_its_node_on_show(seat, monkeypatch):
    connect = answers.sqlite3.connect
    ask(seat, "choose", node=4)
    monkeypatch.setattr(
        answers.sqlite3, "connect", lambda at, **rest: connect(at.replace("=rw", "=ro"), **rest)
    )
    board = ask(seat, "answer", node=4, label=0)
    assert (board["failed"], board["question"]["node"], board["steps"]) == (True, 4, 0)
    assert "ROUNDWISE_HOME" in board["message"]


def test_a_home_that_cannot_be_written_says_what_to_do(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ROUNDWISE_HOME", str(tmp_path / "file"))
    page = AppTest.from_string(
        "from roundwise.app.pages import labelling; labelling.show()", default_timeout=120
    ).run()
    page.button[1].click().run()
    assert not page.exception
    assert any("ROUNDWISE_HOME writable" in html.proto.body for html in page.get("html"))


def test_a_node_outside_the_drawn_sample_can_be_labelled(seat, monkeypatch):
    monkeypatch.setattr(picture, "MOST_NODES", 10)
    outside = next(node for node in range(34) if node not in board_of(seat)["nodes"])
    board = ask(seat, "find", name=str(outside))
    assert (board["question"]["node"], board["question"]["slot"]) == (outside, -1)
    assert pack(board)
    board = ask(seat, "answer", node=outside, label=1)
    assert board["believed"].tolist() == [1] * 10


def test_keys_run_out_after_ten_classes():
    assert keys_for(list("abcdefghijkl")) == [*"1234567890", "", ""]
